dofile("tests/bench/peers/love_2d/main.lua") -- it times this folder's scenes.lua
