-- Times each case of tests/bench/cases beside its peers, and prints one table, then how each file's
-- frames gain from threads. The argument, if any, is text that a row's name and size must hold,
-- with "|" between alternatives, or "headline" for the rows of headline.txt.
--
-- A case has a name, `sizes` unless it runs at all three, and `peers`, each of which gives a
-- command that prints samples. It has either `setup`, which returns the work of a frame (in a real
-- window if `window` is set), or `command`, which gives a process to time whole: `runs` times,
-- each after the untimed command that `before` gives.
local harness = dofile("tests/bench/harness.lua")
local timing = dofile("tests/bench/timing.lua")

local SIZES = harness.SIZES
local printRow, milliseconds = timing.printRow, timing.milliseconds
local HAS_AVX2 = os.execute("build/engine --isa avx2 --version >/dev/null 2>&1")

local function times(ratio)
    return ("%.1fx"):format(ratio)
end

local function measure(row)
    local best, alone = timing.engine("the engine", row, ""),
        timing.engine("one thread", row, (HAS_AVX2 and " --isa avx2" or "") .. " --threads 1")
    local all = HAS_AVX2 and timing.engine("AVX2", row, " --isa avx2") or best
    local contenders, peers = { best, alone, HAS_AVX2 and all or nil }, {}
    for name, command in pairs(row.case.peers or {}) do
        peers[#peers + 1] = timing.peer(name, command(row.bench))
        contenders[#contenders + 1] = peers[#peers]
    end
    timing.race(contenders, row)
    table.sort(peers, function(a, b) return a.median < b.median end)
    local peer = peers[1]
    printRow({
        row.case.name, row.size == harness.NO_FRAME and "" or row.size, milliseconds(all.median),
        milliseconds(timing.percentile(all, 0.99)), milliseconds(alone.median),
        milliseconds(alone.script), peer and peer.name or "", milliseconds(peer and peer.median),
        peer and times(peer.median / all.median) or "",
        peer and times(peer.median / best.median) or "",
    })
    row.gain = alone.median / all.median
    row.serialShare = (alone.script or alone.median) / alone.median
end

-- A case that is nearly all script, such as loading a file, is not a frame.
local function printThreads(rows)
    print("\n| Cases | 320x200 | Its least | 1920x1080 | Serial share | 8 cores | 16 cores |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    for _, file in ipairs(timing.outputOf("ls tests/bench/cases/*.lua")) do
        local small, large, shares = {}, {}, {}
        for _, row in ipairs(rows) do
            local isFrame = row.file == file and row.gain and row.serialShare < 0.9
            if isFrame and row.size == SIZES[1] then small[#small + 1] = row.gain end
            if isFrame and row.size == SIZES[2] then
                large[#large + 1], shares[#shares + 1] = row.gain, row.serialShare
            end
        end
        local share = timing.percentile(shares, 0.5)
        if share and small[1] then
            printRow({
                file:match("(%w+)%.lua"), ("%.2fx"):format(timing.percentile(small, 0.5)),
                ("%.2fx"):format(small[1]), ("%.2fx"):format(timing.percentile(large, 0.5)),
                ("%.0f%%"):format(share * 100), times(1 / (share + (1 - share) / 8)),
                times(1 / (share + (1 - share) / 16)),
            })
        end
    end
end

local function findRows(wanted)
    local all, rows = timing.listRows(), {}
    local lines = wanted == "headline" and io.lines("tests/bench/headline.txt")
    for line in lines or wanted:gmatch("[^|]*") do
        for _, row in ipairs(all) do
            local label = row.case.name .. (row.size == harness.NO_FRAME and "" or " " .. row.size)
            if label == line or not lines and label:find(line, 1, true) then
                rows[#rows + 1] = row
            end
        end
    end
    return rows
end

function engine.load(args)
    local rows, failures = findRows(args[1] or ""), 0
    print("| Case | Size | Median | 99th | One thread | Script | Fastest peer | Its median | Ratio "
        .. "| At best |")
    print("| --- | --- | ---: | ---: | ---: | ---: | --- | ---: | ---: | ---: |")
    for _, row in ipairs(rows) do
        local succeeded, message = pcall(measure, row)
        if not succeeded then
            failures = failures + 1
            io.stderr:write(message, "\n")
        end
    end
    if args[1] ~= "headline" then printThreads(rows) end
    engine.event.quit(failures > 0 and 1 or 0)
end
