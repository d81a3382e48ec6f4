-- What the user names brings the files that it refers to, for loaders alone.

local lu = require("luaunit")
local support = require("tests.support")
local succeeds, fails = support.succeeds, support.fails

local PICTURE = support.read("maps/bunnies/brick.png")
local MODEL = "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\n"
    .. "usemtl m\nf 1/1 2/2 3/3\n"
local TILED = [[return { orientation = "orthogonal", width = 2, height = 1, tilewidth = 8,
    tileheight = 8, layers = { { type = "tilelayer", name = "walls", data = { 1, 0 } } },
    tilesets = { { firstgid = 1, tilewidth = 8, tileheight = 8, image = "../art/T.png" } } }]]

local function runIn(folder, arguments)
    local options = { directory = folder, prefix = "HOME=" .. folder }
    return support.run("--headless --size 64x64 " .. arguments, options)
end

local function gameOf(source)
    return support.tempFolder({ ["main.lua"] = source }) .. " "
end

-- Whether a named model in a/b/c/d gets the texture that its material calls `name`.
local function findsTexture(name, place, prepare)
    local home = support.tempFolder({
        ["a/b/c/d/x.obj"] = MODEL, ["a/b/c/d/M.MTL"] = "newmtl m\nmap_Kd " .. name,
        [place] = PICTURE,
    })
    support.shell("cd " .. home .. " && " .. (prepare or "true"))
    local result = runIn(home, "a/b/c/d/x.obj")
    succeeds(result)
    return result.stderr == ""
end

TestReferences = {}

function TestReferences.testTexturesAreFoundAsTheirMakersLeftThem()
    lu.assertTrue(findsTexture("../images/t.png", "a/b/c/images/t.png"))
    lu.assertTrue(findsTexture("..\\..\\Art\\T.PNG", "a/b/art/t.png"))
    lu.assertTrue(findsTexture("./Skins/t.png", "a/b/c/d/skins/T.png"))
    lu.assertTrue(findsTexture("C:\\Users\\me\\work\\skins\\t.png", "a/b/c/d/skins/t.png"))
    lu.assertTrue(findsTexture("/home/me/t.png", "a/b/c/d/t.png"))
end

function TestReferences.testAReferenceReachesOnlyNearbyAssets()
    lu.assertFalse(findsTexture("../../../t.png", "a/t.png"))
    lu.assertFalse(findsTexture("x/../../../../t.png", "a/t.png", "mkdir a/b/c/d/x"))
    lu.assertFalse(findsTexture("../.cache/t.png", "a/b/c/.cache/t.png"))
    lu.assertFalse(findsTexture("../t.key", "a/b/c/t.key"))
    lu.assertFalse(findsTexture("up/t.png", "t.png", "ln -s ../../../.. a/b/c/d/up"))
    local home = support.tempFolder({
        ["Downloads/x.obj"] = MODEL, ["Downloads/m.mtl"] = "newmtl m\nmap_Kd ../Pictures/t.png",
        ["Pictures/t.png"] = PICTURE,
    })
    lu.assertStrContains(runIn(home, "Downloads/x.obj").stderr, "left out")
end

function TestReferences.testTheSharedModelsAreTextured()
    local models = {
        texture_in_parent = "models/a.obj", texture_case = "tex_case.obj",
        mtllib_case = "mtl_case.obj",
    }
    for folder, model in pairs(models) do
        local picture = support.tempPath("a.png")
        local result = support.run({ "--headless", model, "--screenshot", picture },
            { directory = support.shared("faults/models/" .. folder) })
        lu.assertEquals({ result.status, result.stderr }, { 0, "" })
        local red, green, blue = engine.graphics.newImage(picture):getPixel(240, 240)
        lu.assertTrue(math.max(red, green, blue) - math.min(red, green, blue) > 0.3, folder)
    end
end

function TestReferences.testEveryKindOfMapBringsItsImagesButNotTheirBytes()
    local home = support.tempFolder({
        ["art/t.png"] = PICTURE, ["art/other.png"] = PICTURE, ["maps/tiled.lua"] = TILED,
        ["maps/my.grid"] = "# = wall ../art/t.png\nmap\n###\n#@#\n###\n",
        ["maps/walls.txt"] = '1 0 0 9 0 "../art/t.png"',
    })
    local game = gameOf([[
        engine.world.load(...)
        local bytes, failure = engine.filesystem.read("maps/../art/t.png")
        assert(not bytes and failure:find("only loaders"))
        assert(not pcall(engine.graphics.newImage, "maps/../art/other.png"))]])
    for _, map in ipairs({ "maps/my.grid", "maps/walls.txt", "maps/tiled.lua" }) do
        succeeds(runIn(home, game .. map))
    end
    succeeds(runIn(home .. "/maps", "my.grid"))
    succeeds(runIn(home .. "/maps", "walls.txt"))
end

function TestReferences.testAGamesOwnFilesAreFoundInAnyCaseAndBringNothing()
    local home = support.tempFolder({
        ["t.png"] = PICTURE, ["game/art/t.png"] = PICTURE,
        ["game/main.lua"] = "engine.world.load((...):sub(2))",
        ["game/in.grid"] = "# = wall Art/T.png\nmap\n#@#\n",
        ["game/out.grid"] = "# = wall ../t.png\nmap\n#@#\n",
    })
    succeeds(runIn(home, "game @in.grid"))
    fails(runIn(home, "game @out.grid"), "../t.png: outside")
    fails(runIn(home, "game @game/out.grid"), "no such file")
end

function TestReferences.testAScriptCannotMakeAReferenceUp()
    local home = support.tempFolder({
        ["m/x.obj"] = "", ["m/m.mtl"] = "", ["m/secret.png"] = PICTURE, ["m/tiled.lua"] = TILED,
    })
    local game = gameOf(([[
        engine.mesh.decode(%q, "m/x.obj")
        assert(not engine.filesystem.getInfo("m/m.mtl"))
        package.loaded["lib.tiled"] = { newWorld = function(file) file.find("secret.png") end }
        pcall(engine.world.load, "m/tiled.lua")
        assert(not engine.filesystem.getInfo("m/secret.png"))]]):format(MODEL))
    succeeds(runIn(home, game .. "m/x.obj m/tiled.lua"))
end
