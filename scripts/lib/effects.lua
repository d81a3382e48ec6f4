-- Effects to use or to copy. Each changes what the target holds so far: call effects.crt() last in
-- engine.draw, or before the HUD to leave that alone.
local Dither = require("lib.effects.dither")
local Palette = require("lib.effects.palette")
local Pyramid = require("lib.effects.pyramid")
local check = require("lib.check")

local g, L = engine.graphics, engine.light

local effects = {}

local BRIGHTNESS = { 0.3, 0.59, 0.11 }
local RIM = 1 / 2000 -- how far from the edge of the glass the picture fades
local STRIPES = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }

---@class effects.CrtOptions
---@field curvature? number How far the glass bulges. The default is 0.06.
---@field lines? number How many scan lines there are. The default is 270, or a third of the height.
---@field scanlines? number How dark the gaps between them are, from 0 to 1. The default is 0.45.
---@field mask? number How strong the red, green and blue stripes are. The default is 0.2.
---@field vignette? number How dark the corners are. The default is 0.3.

local crt, readCrt = check.newOptionReader("crt option", {
    curvature = 0.06, lines = false, scanlines = 0.45, mask = 0.2, vignette = 0.3,
})

-- Terms that change only across or only down are grouped, since those cost next to nothing.
local function tube(p)
    local x, y = p.u - 0.5, p.v - 0.5
    local u = 0.5 + x * (1 + 4 * crt.curvature * y * y)
    local v = 0.5 + y * (1 + 4 * crt.curvature * x * x)
    local glass = L.clamp(L.max(u - u * u, 0) * (v - v * v), 0, RIM)
    local phase = L.fract(v * (crt.lines or math.min(270, p.height / 3)))
    local down = (1 - 2 * crt.vignette * y * y) / RIM
    local gap, swell = (1 - crt.scanlines / 2) * down, 4 * crt.scanlines * down
    local beam = gap + (phase - phase * phase) * swell
    local stripe = 1 + crt.mask * (L.lookup(STRIPES, p.screenX % 3 + 1) * 1.5 - 0.5)
    local across = stripe * (1 - 2 * crt.vignette * x * x)
    p.image:setFilter("linear")
    local color, alpha = L.sample(p.image, u, v)
    return color * (glass * beam * across), alpha
end

---An old television: bulging glass, scan lines and stripes of phosphor.
---@param options? effects.CrtOptions
function effects.crt(options)
    readCrt(options)
    g.applyEffect(tube)
end

---@class effects.PaletteOptions
---@field colors? number[][] Up to 256 of {r, g, b}. The default is 16 of all hues.
---@field dither? number How far a pixel may stray to mix two of them. The default is 0.22.

local palette, readPalette = check.newOptionReader("palette option", {
    colors = Palette.DEFAULT, dither = 0.22,
})
local nearest

local function fewColors(p)
    local color = p.color + (Dither.threshold(p) - 0.5) * palette.dither
    return Palette.lookup(nearest, color)
end

---Draws with a fixed set of colours, mixed by an ordered pattern.
---@param options? effects.PaletteOptions
function effects.palette(options)
    readPalette(options)
    nearest = Palette.tableFor(palette.colors)
    g.applyEffect(fewColors)
end

---@class effects.BloomOptions
---@field threshold? number What is brighter than this glows. The default is 0.7.
---@field strength? number The default is 1.5.
---@field radius? number How far the glow spreads, as a part of the height. The default is 0.06.

local bloom, readBloom = check.newOptionReader("bloom option", {
    threshold = 0.7, strength = 1.5, radius = 0.06,
})
local glow

local function brightPart(color)
    local excess = L.max(color.r, color.g, color.b) - bloom.threshold
    return color * L.clamp(excess * (1 / math.max(1 - bloom.threshold, 1e-3)))
end

-- The glow is screened over the picture, so that what is bright already keeps its detail.
local function addGlow(p)
    local light, cover = L.sample(glow, p.u, p.v)
    light = light * bloom.strength
    return p.color * (1 - light) + light, p.a + cover * bloom.strength
end

---Makes bright things glow.
---@param options? effects.BloomOptions
function effects.bloom(options)
    readBloom(options)
    glow = Pyramid.blur(brightPart, bloom.radius)
    g.applyEffect(addGlow)
end

---@class effects.OutlineOptions
---@field color? number[] The default is nearly black.
---@field width? integer In pixels. The default is 1.
---@field threshold? number The least jump in distance, as a part of it. The default is 0.03.

local outline, readOutline = check.newOptionReader("outline option", {
    color = { 0.04, 0.03, 0.06 }, width = 1, threshold = 0.03,
})

-- Over any flat surface 1 / distance changes evenly, so a pixel stands out from the average of its
-- neighbours only at the edge of something.
local function ink(p)
    local across, down = outline.width / p.width, outline.width / p.height
    local around = 1 / L.sampleDepth(p.image, p.u - across, p.v)
        + 1 / L.sampleDepth(p.image, p.u + across, p.v)
        + 1 / L.sampleDepth(p.image, p.u, p.v - down)
        + 1 / L.sampleDepth(p.image, p.u, p.v + down)
    local edge = L.smoothstep(outline.threshold, outline.threshold * 2, 4 - around * p.depth)
    return L.mix(p.color, outline.color, edge)
end

---Draws a line round whatever stands in front of something else.
---@param options? effects.OutlineOptions
function effects.outline(options)
    readOutline(options)
    g.applyEffect(ink)
end

---@class effects.SmoothOptions
---@field threshold? number Edges of less contrast are left alone. The default is 0.06.

local smooth, readSmooth = check.newOptionReader("smooth option", { threshold = 0.06 })

local function near(p, across, down)
    return (L.sample(p.image, p.u + across / p.width, p.v + down / p.height))
end

-- A blur along an edge turns its steps into slopes, and leaves it as sharp as it was.
local function blurAlongEdges(p)
    p.image:setFilter("linear")
    local falling = L.dot(near(p, 0.5, 0.5) - near(p, -0.5, -0.5), BRIGHTNESS)
    local rising = L.dot(near(p, 0.5, -0.5) - near(p, -0.5, 0.5), BRIGHTNESS)
    local across, down = (falling + rising) ^ 2, (falling - rising) ^ 2
    local level = down / (across + down + 1e-9)
    local upright = near(p, 0, -1.4) + near(p, 0, 1.4)
    local along = L.mix(upright, near(p, -1.4, 0) + near(p, 1.4, 0), level)
    local contrast = L.clamp((across + down) * (1 / smooth.threshold ^ 2) - 1)
    return L.mix(p.color, along * 0.5, contrast * (0.35 + 0.8 * L.abs(level - 0.5)))
end

---Smooths the steps in edges.
---@param options? effects.SmoothOptions
function effects.smooth(options)
    readSmooth(options)
    g.applyEffect(blurAlongEdges)
end

return effects
