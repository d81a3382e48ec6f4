-- Times a row of the table: its case on all threads, with AVX2 and on one thread, and its peers.
local timing = {}

-- A shared machine is slower for seconds at a time. So the contenders take turns, and each counts
-- its best round. A row whose round is long has already spanned such spells.
local ROUNDS, LONG_ROUND_SECONDS, PROCESS_RUNS = 3, 8, 7

function timing.outputOf(command)
    local pipe, lines = assert(io.popen(command)), {}
    for line in pipe:lines() do
        lines[#lines + 1] = line
    end
    return lines, pipe:close()
end

function timing.percentile(samples, part)
    table.sort(samples)
    return samples[math.ceil(#samples * part)]
end

-- Each of these two gives a list of times in ms, which is empty if the command fails.
local function readSamples(command)
    local lines, succeeded = timing.outputOf(command)
    local samples = { script = tonumber((lines[#lines] or ""):match("^script (.*)")) }
    for _, line in ipairs(succeeded and lines or {}) do
        samples[#samples + 1] = tonumber(line)
    end
    return samples
end

local function timeProcess(case, bench, options)
    local command = case.command(bench) .. options
    local samples = {}
    for run = 1, case.runs or PROCESS_RUNS do
        if case.before then os.execute(case.before(bench)) end
        local start = engine.timer.getTime()
        if not os.execute(command .. " >/dev/null") then return {} end
        samples[run] = (engine.timer.getTime() - start) * 1000
    end
    return samples
end

local function timeEngine(row, bench, options)
    if row.case.command then return timeProcess(row.case, bench, options) end
    local program = row.case.window and bench.inDisplay .. " " .. bench.engine
        or bench.engine .. " --headless"
    return readSamples(("%s --trusted --frames 100000 --size %s%s tests/bench/child.lua %s %d")
        :format(program, row.size, options, row.file, row.number))
end

-- Keeps the round with the lowest median, and every sample for the 99th percentile.
local function addRound(result, samples, row)
    if #samples == 0 then error(("%s failed in '%s'"):format(result.name, row.case.name), 0) end
    table.move(samples, 1, #samples, #result + 1, result)
    local median = timing.percentile(samples, 0.5)
    if median < (result.median or math.huge) then
        result.median, result.script = median, samples.script
    end
end

-- Gives the results on all threads, with AVX2, on one thread, and of the fastest peer, if any.
function timing.measure(row, bench)
    local all, alone, peers = { name = "the engine" }, { name = "one thread" }, {}
    local avx2 = { name = "AVX2" }
    local hasAvx2 = os.execute(bench.engine .. " --isa avx2 --version >/dev/null 2>&1")
    for name, command in pairs(row.case.peers or {}) do
        peers[#peers + 1] = { name = name, command = command(bench) }
    end
    for _ = 1, ROUNDS do
        local start = engine.timer.getTime()
        addRound(all, timeEngine(row, bench, ""), row)
        if hasAvx2 then addRound(avx2, timeEngine(row, bench, " --isa avx2"), row) end
        for _, peer in ipairs(peers) do
            addRound(peer, readSamples(peer.command), row)
        end
        addRound(alone, timeEngine(row, bench, " --threads 1"), row)
        if engine.timer.getTime() - start > LONG_ROUND_SECONDS then break end
    end
    table.sort(peers, function(a, b) return a.median < b.median end)
    return all, avx2, alone, peers[1]
end

return timing
