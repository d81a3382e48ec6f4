-- lib.effects' CRT and bloom in GLSL, over a texture that is drawn already.
local love = rawget(_G, "love")

local CRT = [[
vec4 effect(vec4 tint, Image image, vec2 uv, vec2 screen) {
    vec2 off = uv - 0.5, at = 0.5 + off * (1.0 + 0.24 * off.yx * off.yx), rim = at - at * at;
    vec2 shade = 1.0 - 0.6 * off * off;
    float glass = clamp(max(rim.x, 0.0) * rim.y * 2000.0, 0.0, 1.0) * shade.x * shade.y;
    float phase = fract(at.y * 270.0), beam = 0.775 + (phase - phase * phase) * 1.8;
    vec3 stripe = 0.9 + 0.3 * vec3(equal(vec3(floor(mod(screen.x, 3.0))), vec3(0.0, 1.0, 2.0)));
    return vec4(Texel(image, at).rgb * (glass * beam) * stripe, 1.0);
}]]

local BRIGHT = [[
vec4 effect(vec4 tint, Image image, vec2 uv, vec2 screen) {
    vec3 color = Texel(image, uv).rgb;
    return vec4(color * clamp((max(color.r, max(color.g, color.b)) - 0.7) / 0.3, 0.0, 1.0), 1.0);
}]]

local BLUR = [[
uniform vec2 reach;
vec4 effect(vec4 tint, Image image, vec2 uv, vec2 screen) {
    vec2 other = vec2(reach.x, -reach.y);
    vec4 sum = Texel(image, uv + reach) + Texel(image, uv - reach) + Texel(image, uv + other) +
               Texel(image, uv - other);
    return vec4(sum.rgb * 0.25, 0.7);
}]]

local GLOW = [[
uniform Image glow;
vec4 effect(vec4 tint, Image image, vec2 uv, vec2 screen) {
    vec3 light = Texel(glow, uv).rgb * 1.5;
    return vec4(Texel(image, uv).rgb * (1.0 - light) + light, 1.0);
}]]

local function newPicture(g, width, height)
    local pixels = love.image.newImageData(width, height)
    pixels:mapPixel(function(x, y)
        return x % 256 / 255, y % 256 / 255, x * y % 16 / 16, 1
    end)
    return g.newImage(pixels)
end

local function crt(g, width, height)
    local picture = newPicture(g, width, height)
    g.setShader(g.newShader(CRT))
    g.setBlendMode("replace", "premultiplied")
    return function()
        g.draw(picture)
    end
end

local function bloom(g, width, height)
    local picture, levels = newPicture(g, width, height), {}
    local bright, blur, glow = g.newShader(BRIGHT), g.newShader(BLUR), g.newShader(GLOW)
    for index = 1, math.floor(math.log(0.06 * height) / math.log(2)) do
        levels[index] = g.newCanvas(math.ceil(width / 2 ^ index), math.ceil(height / 2 ^ index))
    end
    glow:send("glow", levels[2])
    local function pass(from, to, shader, reach)
        if reach then
            shader:send("reach", { reach / from:getWidth(), reach / from:getHeight() })
        end
        g.setCanvas(to)
        g.setShader(shader)
        g.draw(from, 0, 0, 0, to:getWidth() / from:getWidth(), to:getHeight() / from:getHeight())
    end
    return function()
        local frame = g.getCanvas()
        g.setBlendMode("replace", "premultiplied")
        picture:setFilter("linear")
        pass(picture, levels[1], bright)
        pass(levels[1], levels[2])
        for index = 3, #levels do
            pass(levels[index - 1], levels[index], blur, 1)
        end
        g.setBlendMode("alpha")
        for index = #levels - 1, 2, -1 do
            pass(levels[index + 1], levels[index], blur, 0.5)
        end
        g.setBlendMode("replace", "premultiplied")
        picture:setFilter("nearest")
        pass(picture, frame, glow)
    end
end

return { crt = crt, bloom = bloom }
