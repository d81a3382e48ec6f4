-- Gives os.date the conversions of C99 that Windows' C library lacks, or has in another form.

-- luacheck: globals os.date
local date, time = os.date, os.time

local SPELLED_OUT = {
    c = "%a %b %e %T %Y", D = "%m/%d/%y", F = "%Y-%m-%d", h = "%b", n = "\n", r = "%I:%M:%S %p",
    R = "%H:%M", t = "\t", T = "%H:%M:%S",
}

---@param format string
---@param zone string "!" for UTC, or ""
---@param moment integer
---@return string format with only the conversions that every system has
local function simplify(format, zone, moment)
    return (format:gsub("%%[EO]?(.)", function(letter)
        if SPELLED_OUT[letter] then
            return simplify(SPELLED_OUT[letter], zone, moment)
        elseif not letter:find("[CegGuVz]") then
            return "%" .. letter
        end
        local day, utc = date(zone .. "*t", moment), date("!*t", moment)
        local weekday = (day.wday + 5) % 7 + 1
        -- An ISO week belongs to the year of its Thursday.
        local shift = (4 - weekday) * 86400 + (12 - day.hour) * 3600
        local thursday = date(zone .. "*t", moment + shift)
        local days = day.wday == utc.wday and 0 or (day.wday - utc.wday + 1) % 7 - 1
        local east = (days * 24 + day.hour - utc.hour) * 60 + day.min - utc.min
        local hours, minutes = math.abs(east) // 60, math.abs(east) % 60
        return ({
            C = ("%02d"):format(day.year // 100), e = ("%2d"):format(day.day), u = weekday,
            g = ("%02d"):format(thursday.year % 100), G = thursday.year,
            V = ("%02d"):format((thursday.yday + 6) // 7),
            z = ("%s%02d%02d"):format(east < 0 and "-" or "+", hours, minutes),
        })[letter]
    end))
end

local function portableDate(format, moment)
    format, moment = format or "%c", moment or time()
    if type(format) == "string" and math.tointeger(moment) then
        format = simplify(format, format:match("^!?"), moment)
    end
    return (date(format, moment))
end

function os.date(format, moment)
    local succeeded, result = pcall(portableDate, format, moment)
    if not succeeded then -- at the caller's line
        error(result:gsub("^[^:]*:%d+: ", ""), 2)
    end
    return result
end
