-- Renders models from eight sides into a tileset, a row for each model, and shows the result:
--     engine scripts/bake.lua model.off [more.obj ...] [size=112] [views=1] [up=z] [outline=no]
--            [elevation=DEGREES] --out sprites.png [--headless]
local bake = require("lib.bake")
local hud = require("lib.hud")

local g = engine.graphics

local STOCK_MODELS = { "models/bunny.off", "models/bunny_leap.off" }

local function between(low, high, number)
    return number and number >= low and number <= high and number or nil
end

-- Each gives the option's value, or nil.
local OPTIONS = {
    size = { "from 4 to 512", function(text) return between(4, 512, tonumber(text)) end },
    views = { "1 or 8", function(text) return ({ ["1"] = 1, ["8"] = 8 })[text] end },
    up = { "y or z", function(text) return text:match("^[yz]$") end },
    outline = { "yes or no", function(text) return ({ yes = true, no = false })[text] end },
    elevation = {
        "from -80 to 80",
        function(text) return between(-80, 80, tonumber(text)) and text * math.pi / 180 end,
    },
}

local function readArguments(args)
    local paths, options = {}, {}
    for _, argument in ipairs(args) do
        local name, text = argument:match("^(%a+)=(.*)$")
        if not name then
            paths[#paths + 1] = argument
        elseif not OPTIONS[name] then
            error(argument .. ": the options are size, views, up, outline and elevation", 0)
        else
            options[name] = OPTIONS[name][2](text)
            if options[name] == nil then error(name .. " must be " .. OPTIONS[name][1], 0) end
        end
    end
    return paths[1] and paths or STOCK_MODELS, options
end

local sheet, caption

function engine.load(args)
    local paths, options = readArguments(args)
    local meshes = {}
    for i, path in ipairs(paths) do
        meshes[i] = engine.mesh.load(path)
    end
    local tiles, output = bake.render(meshes, options), engine.filesystem.getOutput()
    sheet, caption = bake.sheet(tiles, options.views or 8), "To save this, add --out FILE.png"
    if output then
        local isFile = output:lower():find("%.png$")
        output = isFile and output or output .. "/" .. paths[1]:match("([^/]-)%.?%w*$") .. ".png"
        sheet:save(output)
        caption = ("Wrote %d tiles to %s"):format(#tiles, output)
    end
    print(caption)
end

function engine.draw()
    local width, height = g.getDimensions()
    local across, down = sheet:getDimensions()
    local scale = 0.9 * math.min(width / across, height / down)
    g.clear(0.12, 0.13, 0.16)
    g.draw(sheet, width / 2, height / 2, 0, scale, scale, across / 2, down / 2)
    hud.label(caption, width / 2, hud.margin, "center")
end

function engine.keypressed(key)
    if key == "escape" then engine.event.quit() end
end
