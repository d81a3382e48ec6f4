-- Renders models from eight sides into a tileset, a row for each model or frame, and shows it:
--     engine scripts/bake.lua model.off [more.obj ...] [size=112] [views=1] [up=z] [outline=no]
--            [elevation=DEGREES] [clip=Walk] [frames=8] [loop=no] [hide=Axe,Bow] [crease=DEGREES]
--            --out sprites.png [--headless]
local bake = require("lib.bake")
local framing = require("lib.viewer.framing")
local hud = require("lib.hud")

local g = engine.graphics

local STOCK_MODELS = { "models/bunny.off", "models/bunny_leap.off" }
local FRAMES = 8 -- of a clip
local BACKGROUND = { 0.12, 0.13, 0.16 }

local function between(low, high, text)
    local number = tonumber(text)
    return number and number >= low and number <= high and number or nil
end

local function yesOrNo(text)
    return ({ yes = true, no = false })[text]
end

-- What each takes, and a function that gives its value or nil.
local OPTIONS = {
    size = { "from 4 to 512", function(text) return between(4, 512, text) end },
    views = { "1 or 8", function(text) return ({ ["1"] = 1, ["8"] = 8 })[text] end },
    up = { "y or z", function(text) return text:match("^[yz]$") end },
    outline = { "yes or no", yesOrNo },
    clip = {
        "a name or a number",
        function(text) return math.tointeger(tonumber(text)) or text end,
    },
    frames = { "from 1 to 64", function(text) return math.tointeger(between(1, 64, text)) end },
    loop = { "yes or no", yesOrNo },
    hide = { "names of nodes", function(text) return text end },
    crease = {
        "from 0 to 180",
        function(text) return between(0, 180, text) and math.rad(text) end,
    },
    elevation = {
        "from -80 to 80",
        function(text) return between(-80, 80, text) and math.rad(text) end,
    },
}

local function readArguments(args)
    local paths, options = {}, {}
    for _, argument in ipairs(args) do
        local name, text = argument:match("^(%a+)=(.*)$")
        if not name then
            paths[#paths + 1] = argument
        elseif not OPTIONS[name] then
            error(argument .. ": the options are size, views, up, outline, elevation, clip, "
                .. "frames, loop, hide and crease", 0)
        else
            options[name] = OPTIONS[name][2](text)
            if options[name] == nil then error(name .. " must be " .. OPTIONS[name][1], 0) end
        end
    end
    if not options.clip and (options.frames or options.loop ~= nil) then
        error("frames and loop need a clip=", 0)
    end
    return paths[1] and paths or STOCK_MODELS, options
end

-- An STL file is most often of a machined part, with z up.
local function loadRows(path, options)
    local model = engine.model.load(path, { prepare = false })
    local isPart = path:lower():find("%.stl$")
    framing.hide(model, options.hide or "")
    if options.crease or isPart then model:smooth(options.crease or framing.CREASE) end
    options.up = options.up or isPart and "z" or "y"
    if not options.clip then return { model } end
    return bake.frames(model, options.clip, options.frames or FRAMES, options.loop == false)
end

local sheet, caption, job

-- Yields after each tile, so that no callback runs out of time.
local function makeSheet(paths, options)
    local meshes = {}
    for _, path in ipairs(paths) do
        local rows = loadRows(path, options)
        table.move(rows, 1, #rows, #meshes + 1, meshes)
        coroutine.yield()
    end
    options.onTile = coroutine.yield
    local tiles, output = bake.render(meshes, options), engine.filesystem.getOutput()
    sheet = bake.sheet(tiles, options.views or 8, coroutine.yield)
    caption = "To save this, add --out FILE.png"
    if output then
        local stem = paths[1]:match("[^/]*$"):gsub("%.%w*$", "")
        output = output:lower():find("%.png$") and output or output .. "/" .. stem .. ".png"
        sheet:save(output)
        caption = ("Wrote %d tiles to %s"):format(#tiles, output)
    end
    print(caption)
    if not engine.window.isOpen() then engine.event.quit() end
end

function engine.load(args)
    local paths, options = readArguments(args)
    job = coroutine.wrap(function() makeSheet(paths, options) end)
    if not engine.window.isOpen() then engine.event.setFrameLimit(math.huge) end
end

function engine.update()
    if not sheet then job() end
end

function engine.quit()
    if not sheet and not engine.window.isOpen() then error("stopped before the last tile", 0) end
end

function engine.draw()
    g.clear(BACKGROUND)
    if not sheet then return hud.label("Baking", g.getWidth() / 2, hud.margin, "center") end
    local width, height = g.getDimensions()
    local across, down = sheet:getDimensions()
    local scale = 0.9 * math.min(width / across, height / down)
    g.draw(sheet, width / 2, height / 2, 0, scale, scale, across / 2, down / 2)
    hud.label(caption, width / 2, hud.margin, "center")
end

function engine.keypressed(key)
    if key == "escape" then engine.event.quit() end
end
