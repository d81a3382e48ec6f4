-- The formulas of cases/lighting.lua in GLSL, on one textured quad that fills the frame. The quad
-- stands for a slanting wall, so a pixel's position costs one multiplication and addition.
local love = rawget(_G, "love")

local SHADER = [[
uniform float reach;
uniform vec3 normal, torch, places[8], colors[8];
vec4 effect(vec4 tint, Image image, vec2 uv, vec2 screen) {
    vec3 color = Texel(image, uv).rgb;
    vec3 position = vec3(uv.x * 20.0 + 100.0, uv.x * 30.0 - 240.0, uv.y * 14.0);
    float depth = position.x;
    %s
}]]

local function scene(body)
    return function(g, width, height)
        local pixels = love.image.newImageData(128, 128)
        pixels:mapPixel(function(x, y)
            return x / 128, y / 128, x * y % 16 / 16, 1
        end)
        local image = g.newImage(pixels)
        image:setFilter("nearest", "nearest")
        image:setWrap("repeat", "repeat")
        local quad = g.newQuad(0, 0, width, height, 128, 128)
        local shader = g.newShader(SHADER:format(body))
        local points = {}
        for index = 1, 8 do
            points[index] = { index * 0.1, 1, 0.5 }
        end
        local uniforms =
            { reach = { 600 }, normal = { { -0.8, 0.6, 0 } }, torch = { { 9, 9, 50 } } }
        uniforms.places, uniforms.colors = points, points
        for name, values in pairs(uniforms) do
            if shader:hasUniform(name) then
                shader:send(name, rawget(_G, "unpack")(values))
            end
        end
        g.setShader(shader)
        g.setBlendMode("replace", "premultiplied")
        return function()
            g.draw(image, quad)
        end
    end
end

return {
    fade = scene("return vec4(color * clamp(reach / 4.0 / depth, 0.0, 1.0), 1.0);"),
    torch = scene([[
        float glow = clamp(1.0 - distance(position, torch) / reach, 0.0, 1.0);
        vec3 lit = color * (glow * glow * vec3(1.9, 1.3, 0.7) + 0.05);
        return vec4(mix(lit, vec3(0.1, 0.12, 0.2), clamp(depth / 1000.0, 0.0, 1.0)), 1.0);]]),
    points = scene([[
        vec3 sum = vec3(0.1);
        for (int i = 0; i < 8; i++) {
            vec3 toLight = places[i] - position;
            float away = length(toLight), falloff = max(1.0 - away / reach, 0.0);
            sum += max(dot(normal, toLight) / away, 0.0) * falloff * falloff * colors[i];
        }
        return vec4(color * sum, 1.0);]]),
}
