-- What LÖVE has and the engine lacks. Calling it is an error that names what to use in its place.

local SHADERS = "use engine.graphics.applyEffect or setLighting, which take Lua functions"
local CURSORS = "use setVisible(false), and draw an image at getPosition()"
local FILES = "use love.filesystem.read, lines, write and append"

-- A name of "*" stands for the whole module.
local ADVICE = {
    graphics = {
        newShader = SHADERS,
        validateShader = SHADERS,
        stencil = "use setScissor, or draw to a canvas and multiply it by a mask",
        setColorMask = "use setColor, or engine.graphics.applyEffect",
        newMesh = "use polygon or a SpriteBatch, or engine.mesh.new for 3D",
        newText = "use print and printf, which keep their glyphs",
        newVideo = "draw a sheet's frames in turn: see engine.sprite.newSheet",
        applyTransform = "use translate, rotate, scale and shear",
        replaceTransform = "use origin, translate, rotate, scale and shear",
        captureScreenshot = "use engine.graphics.capture():save(path)",
        getStats = "press F1 for the engine's figures",
    },
    math = {
        newTransform = "use love.graphics.translate, rotate and scale, or engine.matrix",
        newBezierCurve = "work out the points in Lua, and give them to love.graphics.line",
        triangulate = "love.graphics.polygon fills concave shapes as they are",
    },
    filesystem = {
        newFile = FILES,
        newFileData = FILES,
        mount = "give the folder or zip to --mod",
    },
    mouse = {
        newCursor = CURSORS,
        getSystemCursor = CURSORS,
        setCursor = CURSORS,
        setPosition = "use setRelativeMode",
    },
    window = { showMessageBox = "draw the message, or use lib.menu" },
    physics = { ["*"] = "use a Lua library such as bump, or a world's move and trace" },
    thread = { ["*"] = "use coroutines" },
    video = { ["*"] = "draw a sheet's frames in turn: see engine.sprite.newSheet" },
    font = { ["*"] = "use love.graphics.newFont or newImageFont" },
    data = { ["*"] = "use string.pack, engine.json or lib.store" },
}

---@param love table
return function(love)
    for module, names in pairs(ADVICE) do
        love[module] = setmetatable(love[module] or {}, {
            __index = function(_, name)
                local advice = names[name] or names["*"]
                return advice and function()
                    error(("this engine has no love.%s.%s: %s"):format(module, name, advice), 2)
                end
            end,
        })
    end
end
