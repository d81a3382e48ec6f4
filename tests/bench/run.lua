-- Times each case of tests/bench/cases in a child engine, on all threads and on one, then its
-- peers, and prints one table. The argument, if any, is text that a case's name must hold.
--
-- A case has a name, a `size` or `everySize`, and `peers`, each of which gives a command that
-- prints samples. It has either `setup`, which returns the work of a frame (in a real window if
-- `window` is set), or `command`, which gives a process to time whole.
local harness = dofile("tests/bench/harness.lua")

local PROCESS_RUNS = 15
local EVERY_SIZE = { "320x200", "1920x1080", "3840x2160" }

local function outputOf(command)
    local pipe, lines = assert(io.popen(command)), {}
    for line in pipe:lines() do
        lines[#lines + 1] = line
    end
    return lines, pipe:close()
end

-- The median and the 99th percentile, or nothing without samples.
local function summarise(samples)
    table.sort(samples)
    return samples[(#samples + 1) // 2], samples[math.ceil(#samples * 0.99)]
end

local function readSamples(command)
    local lines, succeeded = outputOf(command)
    local samples = {}
    for _, line in ipairs(succeeded and lines or {}) do
        samples[#samples + 1] = tonumber(line)
    end
    local median, slow = summarise(samples)
    return median, slow, tonumber((lines[#lines] or ""):match("^script (.*)"))
end

local function timeProcess(command)
    local samples = {}
    for run = 1, PROCESS_RUNS do
        local start = engine.timer.getTime()
        if not os.execute(command .. " >/dev/null") then
            return
        end
        samples[run] = (engine.timer.getTime() - start) * 1000
    end
    return summarise(samples)
end

local function timeEngine(row, bench, options)
    if row.case.command then
        return timeProcess(row.case.command(bench) .. options)
    end
    local program = bench.engine .. " --headless"
    if row.case.window then
        program = ("xvfb-run -a -s '-screen 0 %sx24' %s"):format(row.size, bench.engine)
    end
    return readSamples(("%s --trusted --frames 100000 --size %s%s tests/bench/child.lua %s %d")
        :format(program, row.size, options, row.file, row.number))
end

local function fastestPeer(case, bench)
    local best, bestName
    for name, command in pairs(case.peers or {}) do
        local median = readSamples(command(bench))
        if not median then
            error(("the peer %s failed in '%s'"):format(name, case.name), 0)
        elseif not best or median < best then
            best, bestName = median, name
        end
    end
    return best, bestName
end

local function milliseconds(time)
    return (time < 1 and "%.3f" or time < 10 and "%.2f" or "%.1f"):format(time)
end

local function measure(row)
    local bench = harness.context(row.size)
    local median, slow = timeEngine(row, bench, "")
    local alone, _, script = timeEngine(row, bench, " --threads 1")
    if not (median and alone) then
        error(("the engine failed in '%s'"):format(row.case.name), 0)
    end
    local peer, peerName = fastestPeer(row.case, bench)
    print("| " .. table.concat({
        row.case.name, row.size, milliseconds(median), milliseconds(slow), milliseconds(alone),
        script and milliseconds(script) or "", peerName or "", peer and milliseconds(peer) or "",
        peer and ("%.1fx"):format(peer / median) or "",
    }, " | ") .. " |")
    io.stdout:flush()
end

local function findRows(wanted)
    local rows = {}
    for _, file in ipairs((outputOf("ls tests/bench/cases/*.lua"))) do
        for number, case in ipairs(dofile(file)) do
            local sizes = case.everySize and EVERY_SIZE or { case.size or harness.DEFAULT_SIZE }
            for _, size in ipairs(sizes) do
                if (case.name .. " " .. size):find(wanted, 1, true) then
                    rows[#rows + 1] = { file = file, number = number, case = case, size = size }
                end
            end
        end
    end
    return rows
end

function engine.load(args)
    os.execute("mkdir -p " .. harness.context(harness.DEFAULT_SIZE).scratch)
    print("| Case | Size | Median | 99th | One thread | Script | Fastest peer | Median | Ratio |")
    print("| --- | --- | ---: | ---: | ---: | ---: | --- | ---: | ---: |")
    local failures = 0
    for _, row in ipairs(findRows(args[1] or "")) do
        local succeeded, message = pcall(measure, row)
        if not succeeded then
            failures = failures + 1
            io.stderr:write(message, "\n")
        end
    end
    engine.event.quit(failures > 0 and 1 or 0)
end
