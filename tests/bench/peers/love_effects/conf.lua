dofile("tests/bench/peers/love_2d/conf.lua")
