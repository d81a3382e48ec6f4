-- What Lua leaves to chance is the same in every run: the order of keys, and of equal items.

local lu = require("luaunit")
local process = require("tests.support.process")
local support = require("tests.support")

local tests = {}

local function run(source, ...)
    local folder = support.tempFolder({ ["main.lua"] = source })
    return support.succeeds(support.run({ "--headless", "main.lua", ... }, { directory = folder }))
end

-- Keys of every kind come and go. Each frame draws and prints the order that it finds them in.
local GAME = [[
    local g = engine.graphics
    local image = g.newImage(1, 1)
    local keys = { print, math.sin, g.circle, image.getWidth, image.setPixel, true, 0.5, -3 }
    for i = 1, 12 do
        for _, key in ipairs({ "key" .. i, ("long"):rep(20) .. i, {}, function() return i end,
            i * 7, coroutine.create(print), coroutine.wrap(print), g.newImage(1, 1),
            engine.matrix.identity() }) do
            keys[#keys + 1] = key
        end
    end
    local small, large, frames = {}, {}, 0
    function engine.draw()
        local order = {}
        for set, size in pairs({ [small] = 20, [large] = #keys }) do
            for _ = 1, size do
                local index = math.random(size)
                set[keys[index] ] = math.random(4) > 1 and index or nil
            end
            if engine.window.isOpen() then collectgarbage() end
            for _, index in next, set do order[#order + 1] = index end
            for _, index in pairs(set) do order[#order + 1] = index end
        end
        for x, index in ipairs(order) do g.line(x, 0, x, index) end
        print(table.concat(order, " "))
        frames = frames + 1
        if frames == 20 then print("done") end
    end]]

function tests.testEveryHeadlessRunFindsKeysInOneOrder()
    local first = run(GAME, "--frames", "20")
    lu.assertStrContains(first, "done")
    lu.assertEquals(run(GAME, "--frames", "20"), first)
    lu.assertEquals(run("collectgarbage('generational')" .. GAME, "--frames", "20"), first)
end

function tests.testARecordingFromAWindowReplays()
    local folder, recording = support.tempFolder({ ["main.lua"] = GAME }), support.tempPath("a.txt")
    local game <close> = process.inWindow({ folder, "--size=320x200", "--record", recording })
    game:waitFor("done")
    game:clickClose()
    lu.assertEquals(game:status(), 0)
    local replay = support.run({ "--headless", ".", "--replay", recording }, { directory = folder })
    lu.assertEquals(support.succeeds(replay), game:output())
end

function tests.testTheOrderDoesNotDependOnTheSystem()
    lu.assertEquals(run([[
        local old, young = {}, print
        local t = { [{}] = "young", [old] = "old", [young] = "print", [true] = "true", b = "b",
            abcdefghz = "z", abcdefgh = "h", [0.5] = "half", [0] = "0", [9] = "9", "1", "2" }
        local found = {}
        for _, name in pairs(t) do found[#found + 1] = name end
        print(table.concat(found, " "))]]), "1 2 9 0 half h z b true print old young\n")
end

function tests.testEachKeyComesOnceWhateverTheLoopDoes()
    lu.assertEquals(run([[
        local function traverse(t, depth)
            local due, seen = {}, {}
            for key = -60, 60 do
                due[key], due["k" .. key] = t[key], t["k" .. key]
            end
            for key, value in math.random(2) == 1 and next or pairs(t), t do
                assert(not seen[key] and due[key] and t[key] == value)
                seen[key] = true
                local act = math.random(depth == 0 and 12 or 200)
                if act <= 3 then t[key] = nil end
                if act == 3 or act == 4 then t[next(t) or 0] = nil end
                if act == 5 then t[math.random(60)] = nil end
                if act == 6 then for i = 1, 10 do next({ x = i }) end end
                if depth < 2 and math.random(20) == 1 or depth == 0 and act == 2 then
                    traverse(t, depth + 1)
                end
            end
            for key = -60, 60 do
                assert((seen[key] or not t[key]) and (seen["k" .. key] or not t["k" .. key]))
            end
        end
        for _ = 1, 100 do
            local t = {}
            for _ = 1, 8 do
                for i = 1, math.random(0, 1) * math.random(50) do t[i] = i end
                for i = 1, math.random(60) do
                    local key = math.random(-60, 60)
                    t[math.random(2) == 1 and key or "k" .. key] = i
                end
                if math.random(2) == 1 then t[next(t)] = nil end
                traverse(t, 0)
            end
        end
        print("whole")]]), "whole\n")
end

function tests.testTraversingKeepsNoKeyAliveAndHonoursPairs()
    lu.assertEquals(run([[
        for _, size in ipairs({ 3, 300 }) do
            local weak = setmetatable({}, { __mode = "k" })
            for i = 1, size do weak[{}] = i end
            for _ in pairs(weak) do end
            collectgarbage()
            print(next(weak))
        end
        local own = setmetatable({}, { __pairs = function() return ipairs({ "own" }) end })
        for _, value in pairs(own) do print(value) end]]), "nil\nnil\nown\n")
end

function tests.testDatesHaveEveryConversionOfC99()
    local format = "!%c|%F %T|%D %e %R %r|%C %G %g %V %u %z %h%n%t%Ey %Od %%F"
    lu.assertEquals(os.date(format, 4102444800), "Fri Jan  1 00:00:00 2100|2100-01-01 00:00:00|"
        .. "01/01/00  1 00:00 12:00:00 AM|21 2099 99 53 5 +0000 Jan\n\t00 01 %F")
end

function tests.testSortKeepsEqualItemsInOrder()
    lu.assertEquals(run([[
        for _, count in ipairs({ 2, 7, 256, 257, 3000 }) do
            local list, plain = {}, {}
            for i = 1, count do list[i], plain[i] = { math.random(9), i }, math.random(count) end
            table.sort(list, function(a, b) return a[1] < b[1] end)
            table.sort(plain)
            for i = 2, count do
                local a, b = list[i - 1], list[i]
                assert((a[1] < b[1] or a[1] == b[1] and a[2] < b[2]) and plain[i - 1] <= plain[i])
            end
        end
        print((pcall(table.sort, { 1, "a" })))]]), "false\n")
end

return tests
