-- Times each case of tests/bench/cases beside its peers, and prints one table, then how each file's
-- frames gain from threads. The argument, if any, is text that a row's name and size must hold, or
-- "headline" for the cases of headline.txt.
--
-- A case has a name, `sizes` unless it runs at all three, and `peers`, each of which gives a
-- command that prints samples. It has either `setup`, which returns the work of a frame (in a real
-- window if `window` is set), or `command`, which gives a process to time whole: `runs` times,
-- each after the untimed command that `before` gives.
local harness = dofile("tests/bench/harness.lua")
local timing = dofile("tests/bench/timing.lua")

local SIZES = { "320x200", "1920x1080", "3840x2160" }

local function printRow(cells)
    print("| " .. table.concat(cells, " | ") .. " |")
    io.stdout:flush()
end

local function milliseconds(time)
    return time and (time < 1 and "%.3f" or time < 10 and "%.2f" or "%.1f"):format(time) or ""
end

local function times(ratio)
    return ("%.1fx"):format(ratio)
end

local function measure(row)
    local all, avx2, alone, peer = timing.measure(row, harness.context(row.size))
    printRow({
        row.case.name, row.size == harness.NO_FRAME and "" or row.size, milliseconds(all.median),
        milliseconds(timing.percentile(all, 0.99)), milliseconds(avx2.median),
        milliseconds(alone.median), milliseconds(alone.script), peer and peer.name or "",
        milliseconds(peer and peer.median), peer and times(peer.median / all.median) or "",
        peer and avx2.median and times(peer.median / avx2.median) or "",
    })
    row.gain = alone.median / all.median
    row.serialShare = (alone.script or alone.median) / alone.median
end

-- A case that is nearly all script, such as loading a file, is not a frame.
local function printThreads(files, rows)
    print("\n| Cases | 320x200 | Its least | 1920x1080 | Serial share | 8 cores | 16 cores |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    for _, file in ipairs(files) do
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

local function findRows(files, wanted)
    local rows, headlines = {}, {}
    for name in io.lines("tests/bench/headline.txt") do
        headlines[name] = wanted == "headline"
    end
    for _, file in ipairs(files) do
        for number, case in ipairs(dofile(file)) do
            for _, size in ipairs(case.sizes or SIZES) do
                local isHeadline = headlines[case.name]
                    and (size == SIZES[2] or case.sizes and #case.sizes == 1)
                if isHeadline or (case.name .. " " .. size):find(wanted, 1, true) then
                    rows[#rows + 1] = { file = file, number = number, case = case, size = size }
                end
            end
        end
    end
    return rows
end

function engine.load(args)
    os.execute("mkdir -p " .. harness.context(SIZES[1]).scratch)
    local files = timing.outputOf("ls tests/bench/cases/*.lua")
    local rows, failures = findRows(files, args[1] or ""), 0
    print("| Case | Size | Median | 99th | AVX2 | One thread | Script | Fastest peer | Median "
        .. "| Ratio | With AVX2 |")
    print("| --- | --- | ---: | ---: | ---: | ---: | ---: | --- | ---: | ---: | ---: |")
    for _, row in ipairs(rows) do
        local succeeded, message = pcall(measure, row)
        if not succeeded then
            failures = failures + 1
            io.stderr:write(message, "\n")
        end
    end
    if args[1] ~= "headline" then printThreads(files, rows) end
    engine.event.quit(failures > 0 and 1 or 0)
end
