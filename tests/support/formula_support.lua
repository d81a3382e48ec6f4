-- A small room, and what a formula should be told about each of its pixels, found by casting rays.
local g, L = engine.graphics, engine.light

local room = { width = 72, height = 80 }
room.fields = {
    "color", "r", "g", "b", "position", "x", "y", "z", "normal", "eye", "view", "light",
    "distance", "depth", "screenX", "screenY", "value",
}

local texture = g.newImage(8, 8)
texture:mapPixel(function(x, y)
    return (x + 1) / 8, (y + 1) / 8, (x * 3 + y * 5) % 8 / 7, 1
end)
local VALUES = { wall = 0.5, floor = 2, ceiling = -1 }
local LIGHT = 0.8
local world = engine.world.new({
    sectors = {
        {
            points = { -3, -2, 4, -3, 5, 3, -2, 4 },
            floorHeight = -1,
            ceilingHeight = 3,
            light = LIGHT,
            floor = { texture = texture, value = VALUES.floor },
            ceiling = { color = { 0.9, 0.5, 0.2 }, value = VALUES.ceiling },
            wall = { texture = texture, value = VALUES.wall },
        },
    },
})

function room.draw(formula)
    g.setCamera({ position = { -1, 0.3, 0.6 }, yaw = 0.4, pitch = -0.2, near = 0.01 })
    g.setLighting(formula)
    world:draw()
    g.setLighting()
end

function room.render(formula, draw)
    local canvas = g.newCanvas(room.width, room.height)
    canvas:renderTo(function()
        g.clear(0, 0, 0);
        (draw or room.draw)(formula)
    end)
    return canvas
end

local function describe(x, y, color)
    local ex, ey, ez, dx, dy, dz = g.getRay(x + 0.5, y + 0.5)
    local distance, px, py, pz, what, _, nx, ny, nz = world:hitscan(ex, ey, ez, dx, dy, dz)
    return {
        color = color,
        r = color.r,
        g = color.g,
        b = color.b,
        position = L.vec(px, py, pz),
        x = px,
        y = py,
        z = pz,
        normal = L.vec(nx, ny, nz),
        eye = L.vec(ex, ey, ez),
        view = -L.normalize(dx, dy, dz),
        light = LIGHT,
        distance = distance,
        depth = distance / L.length(dx, dy, dz),
        screenX = x,
        screenY = y,
        value = VALUES[what],
    }
end

-- Plain `p` tables for a spread of pixels, none of them on a corner between surfaces.
function room.pixels()
    local pixels = {}
    local unlit = room.render(function(p)
        return p.color
    end)
    room.render(nil, function()
        room.draw()
        for place = 0, room.width * room.height - 1, 101 do
            local x, y = place % room.width, place // room.width
            local red, green, blue = unlit:getPixel(x, y)
            local color = L.vec(red, green, blue)
            local a, b = describe(x - 0.1, y - 0.1, color), describe(x + 0.1, y + 0.1, color)
            if L.dot(a.normal, b.normal) > 0.99 then
                pixels[#pixels + 1] = describe(x, y, color)
            end
        end
    end)
    return pixels
end

-- A random formula's source text. `random` is like math.random.
function room.randomFormula(random)
    local numbers = "p.r p.g p.b p.x p.y p.z p.light p.depth p.distance p.value p.normal.z"
        .. " p.screenX/50 p.screenY/50 K K K"
    local vectors = "p.color p.color p.position p.normal p.view p.eye L.vec(K,K,K)"
    local shared = "X+X X-X X*X X*N N*X X/X X*X+X X-X*X -X X%K X//K X^2 X^3 X^-1 L.abs(X)^N"
        .. " L.min(X,X) L.max(X,N,X) L.clamp(X,K,1) L.mix(X,X,N) L.step(N,X) L.smoothstep(K,3,X)"
        .. " L.select(X,X,X) L.abs(X) L.floor(X) L.fract(X) L.sqrt(L.abs(X)) L.exp(L.min(X,3))"
        .. " L.log(L.abs(X)+0.1) L.sin(X) L.cos(X*9) L.equal(L.floor(X),1)"
        .. " L.atan(X) L.atan(X,N) L.asin(L.sin(X)*0.9) L.round(X) L.sign(X)"
    local grammar = {
        N = { numbers, shared:gsub("X", "N") .. " L.dot(V,V) L.length(V) L.distance(V,V)"
            .. " L.noise(V) L.noise(N,N) V.y L.lookup({K,K,K},N) L.gradient({K,K,K},N)" },
        V = { vectors, shared:gsub("X", "V") .. " L.vec(N,N,N) L.normalize(V) L.cross(V,V)"
            .. " p.color*N L.gradient({{K,K,K},{K,K,K}},N)" },
    }
    local function expand(symbol, depth)
        if symbol == "K" then
            return ("(%.3f)"):format(random() * 2.6 - 0.6)
        end
        local choices = {}
        for choice in grammar[symbol][depth > 0 and 2 or 1]:gmatch("%S+") do
            choices[#choices + 1] = choice
        end
        local text = choices[random(#choices)]:gsub("[KNV]", function(inner)
            return expand(inner, depth - random(2))
        end)
        return "(" .. text .. ")"
    end
    local shapes = { "L.sin(%s) * 0.6 + 0.5", "%s * 0.4", "p.color * %s.x" }
    local body = shapes[random(#shapes)]:format(expand("V", 4))
    return "local L = engine.light return function(p) return " .. body .. " end"
end

return room
