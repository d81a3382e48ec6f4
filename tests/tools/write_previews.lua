-- Draws the launcher's picture of each demo:
--   build/engine --headless --trusted tests/tools/write_previews.lua
local support = require("tests.support")

local NO_TEXT = [[
    local hud = require("lib.hud")
    local function nothing() return 0 end
    hud.help, hud.panel, hud.label = nothing, nothing, nothing
    require("lib.menu.view").draw = nothing
]]

local mod = support.tempFolder({ ["mod.lua"] = NO_TEXT })
for _, entry in ipairs(require("lib.ui.catalog").findDemos()) do
    local large = support.tempPath("large.png")
    support.succeeds(support.run({
        "--headless", entry.path, "--mod", mod, "--size", "960x540", "--frames", "45",
        "--screenshot", large,
    }))
    local picture = engine.graphics.newImage(large):shrink(3)
    support.write("scripts/previews/" .. entry.name .. ".png", picture:encode())
end
support.cleanUp()
