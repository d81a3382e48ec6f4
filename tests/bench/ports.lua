-- Times the Windows runtime beside Linux's, and the web's beside SSE2, whose vectors are as wide.
-- The argument, if any, is text that a case's name must hold.
local harness = dofile("tests/bench/harness.lua")
local timing = dofile("tests/bench/timing.lua")

local CASES = {
    ["mesh 1k, smooth"] = "1920x1080", ["mesh 70k, smooth"] = "1920x1080",
    ["mesh 1M, smooth"] = "1920x1080", ["mesh 1k, textured"] = "1920x1080",
    ["wad E1M1 turning"] = "1920x1080", ["wad MAP29 pitched and rolled"] = "1920x1080",
    ["dog3d"] = "1920x1080", ["lighting, torch and fog"] = "1920x1080",
    ["lighting, lights.lua"] = "1920x1080", ["10000 sprites 32x32 alpha"] = "1920x1080",
    ["Beacon, court"] = "960x540",
}
local LINUX, WINDOWS = "build/linux/engine --headless", "tests/ports/wine-engine --headless"
local WEB = "tests/web/engine.mjs --with tests/bench --with tests/support %s --headless"
-- A browser first runs code that it has compiled in haste, and replaces what proves hot.
local WEB_WARM_UP_SECONDS = 2

-- A page has no files but those that it is given.
local function webProgram(case)
    local mesh = case.name:match("^mesh (%w+)")
    return WEB:format(mesh and ("--with build/bench/mesh_%s.off"):format(mesh)
        or "--with /usr/share/games/doom")
end

local function measure(row)
    local linux = timing.engine("Linux", row, " --isa avx2", LINUX)
    local windows = timing.engine("Windows", row, " --isa avx2", WINDOWS)
    local sse2 = timing.engine("SSE2", row, " --isa sse2 --threads 1", LINUX)
    local web = timing.engine("the web", row, "", webProgram(row.case), WEB_WARM_UP_SECONDS)
    timing.race({ linux, windows, sse2, web }, row)
    local cells = { row.case.name, row.size }
    for _, pair in ipairs({ { linux, windows }, { sse2, web } }) do
        local native, port = pair[1].median, pair[2].median
        table.move({ timing.milliseconds(native), timing.milliseconds(port),
            ("%.2f"):format(port / native) }, 1, 3, #cells + 1, cells)
    end
    timing.printRow(cells)
end

function engine.load(args)
    print("| Case | Size | Linux | Windows | Over Linux | SSE2, one thread | Web | Over SSE2 |")
    print("| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    for _, row in ipairs(timing.listRows()) do
        local size = row.size == harness.SIZES[2] and CASES[row.case.name]
        if size and row.case.name:find(args[1] or "", 1, true) then
            row.size = size
            measure(row)
        end
    end
    engine.event.quit()
end
