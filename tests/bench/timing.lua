-- Times the contenders of a table's row: engines, and peers.
local harness = dofile("tests/bench/harness.lua")

local timing = {}

-- A shared machine is slower for seconds at a time. So the contenders take turns, and each counts
-- its best round. A row whose round is long has already spanned such spells.
local ROUNDS, LONG_ROUND_SECONDS, PROCESS_RUNS = 3, 2.5, 7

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

-- A contender that runs the row's case. Unless `program` names another, it is the built engine.
function timing.engine(name, row, options, program, warmUpSeconds)
    local case, bench = row.case, row.bench
    program = program or case.window and bench.inDisplay .. " " .. bench.engine
        or bench.engine .. " --headless"
    local command = ("%s --trusted --frames 1000000 --size %s%s tests/bench/child.lua %s %q %s")
        :format(program, row.size, options, row.file, case.name, warmUpSeconds or "")
    return {
        name = name,
        run = function()
            return case.command and timeProcess(case, bench, options) or readSamples(command)
        end,
    }
end

function timing.peer(name, command)
    return { name = name, run = function() return readSamples(command) end }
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

-- Each contender gains its samples, and their `median`.
function timing.race(contenders, row)
    for _ = 1, ROUNDS do
        local start = engine.timer.getTime()
        for _, contender in ipairs(contenders) do
            addRound(contender, contender.run(), row)
        end
        if engine.timer.getTime() - start > LONG_ROUND_SECONDS * #contenders then break end
    end
end

function timing.printRow(cells)
    print("| " .. table.concat(cells, " | ") .. " |")
    io.stdout:flush()
end

function timing.milliseconds(time)
    return time and (time < 1 and "%.3f" or time < 10 and "%.2f" or "%.1f"):format(time) or ""
end

-- Every case, at each of its sizes.
function timing.listRows()
    local rows = {}
    os.execute("mkdir -p " .. harness.context(harness.NO_FRAME).scratch)
    for _, file in ipairs(timing.outputOf("ls tests/bench/cases/*.lua")) do
        for _, case in ipairs(dofile(file)) do
            for _, size in ipairs(case.sizes or harness.SIZES) do
                local bench = harness.context(size)
                rows[#rows + 1] = { file = file, case = case, size = size, bench = bench }
            end
        end
    end
    return rows
end

return timing
