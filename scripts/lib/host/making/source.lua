-- Reads Lua source without running it.

local source = {}

---Calls `visit` with each string and comment: where it starts, where what follows it starts, and
---for a string the text between its marks.
---@param code string
---@param visit fun(at: integer, after: integer, text?: string)
local function scan(code, visit)
    local at = code:find("[-\"'[]")
    while at do
        local isComment = code:find("^%-%-", at)
        local level, first = code:match("^%[(=*)%[()", isComment and at + 2 or at)
        local quote, last, after = code:match("^[\"']", at), nil, at + 1
        if level then
            last = code:find("]" .. level .. "]", first, true) or #code + 1
            after = last + #level + 2
        elseif isComment then
            after = code:find("[\r\n]", at) or #code + 1
        elseif quote then
            first, last = at + 1, at - 1
            repeat
                last = code:find("[\\" .. quote .. "]", last + 2) or #code + 1
            until code:sub(last, last) ~= "\\"
            after = last + 1
        end
        if isComment or last then
            visit(at, after, not isComment and code:sub(first, last - 1) or nil)
        end
        at = code:find("[-\"'[]", after)
    end
end

---Calls `visit` with each string, and with what stands around it.
---@param code string
---@param visit fun(text: string, before: string, after: string)
function source.eachString(code, visit)
    scan(code, function(at, after, text)
        if text then
            visit(text, code:sub(math.max(1, at - 24), at - 1), code:sub(after, after + 20))
        end
    end)
end

---Every line keeps its number.
---@param code string
---@return string
function source.withoutComments(code)
    local parts, from = {}, 1
    scan(code, function(at, after, text)
        if not text then
            local lineEnds = code:sub(at, after - 1):gsub("[^\r\n]+", "")
            parts[#parts + 1] = code:sub(from, at - 1) .. " " .. lineEnds
            from = after
        end
    end)
    return table.concat(parts) .. code:sub(from)
end

return source
