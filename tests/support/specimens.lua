-- A way to make a small object of each class that has methods.

local support = require("tests.support")
local g = engine.graphics

local ROOM = '1 0 0 99 0 "FF0000"\n2 99 0 50 99 "00FF00"\n3 50 99 0 0 "0000FF"\n'
local room = support.tempFile("room.txt", ROOM)
local wad = support.tempFile("empty.wad", string.pack("<c4i4i4", "IWAD", 0, 12))

return {
    ["engine.Bsp"] = function() return engine.bsp.build({ { 0, 0, 9, 0 }, { 5, -5, 5, 5 } }) end,
    ["engine.Canvas"] = function() return g.newCanvas(9, 7) end,
    ["engine.Font"] = function() return g.newFont(9) end,
    ["engine.GridWorld"] = function()
        return engine.world.newGrid({ rows = { "#####", "#@D.#", "#####" } })
    end,
    ["engine.Image"] = function() return g.newImage(8, 8) end,
    ["engine.Joystick"] = function() return engine.joystick.getJoysticks()[1] end,
    ["engine.Matrix"] = engine.matrix.identity,
    ["engine.Mesh"] = function() return engine.mesh.load("models/cube.off") end,
    ["engine.MeshLoader"] = function() return engine.mesh.newLoader("models/cube.off") end,
    ["engine.Model"] = function() return engine.model.load("models/robot.glb") end,
    ["engine.ParticleSystem"] = function() return g.newParticleSystem(g.newImage(4, 4), 9) end,
    ["engine.Quad"] = function() return g.newQuad(1, 1, 4, 4) end,
    ["engine.Quaternion"] = engine.matrix.quaternion,
    ["engine.SoundData"] = function() return engine.sound.newSoundData(16) end,
    ["engine.Source"] = function() return engine.audio.newSource("maps/bunnies/crunch.wav") end,
    ["engine.SpriteBatch"] = function() return g.newSpriteBatch(g.newImage(4, 4)) end,
    ["engine.Tileset"] = function() return engine.sprite.newSheet(g.newImage(8, 8), 4, 4) end,
    ["engine.Wad"] = function() return engine.wad.open(wad) end,
    ["engine.World"] = function() return engine.world.load(room) end,
}
