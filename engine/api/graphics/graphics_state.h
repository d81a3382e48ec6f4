// The 2D state, which the files of engine.graphics share.
#pragma once

#include "api/core/api.h"
#include "render/2d/stroke.h"

enum { GRAPHICS_STACK_DEPTH = 64 };

// What push("all") saves.
typedef struct {
    double color[4], background[4]; // as given, for the getters
    Blend blend;
    double line_width, point_size;
    Join line_join;
    bool has_scissor;
    Rect scissor;
    struct Font *font; // a reference, or NULL for the default
    Image *canvas;     // a reference, or NULL for the screen
} Settings;

typedef struct {
    Transform transform;
    bool all, has_camera; // whether each of the rest is in use
    Settings settings;
    Camera camera;
} SavedState;

typedef struct Graphics {
    Transform transform;
    Settings settings;
    bool smooth;               // the filter that new images get
    struct Font *default_font; // NULL until it is first used
    uint64_t particle_seed;    // the last that a new particle system was given
    int depth;
    SavedState stack[GRAPHICS_STACK_DEPTH];
} Graphics;

static inline Paint graphics_paint(const Api *api) {
    Color color = api->color;
    return (Paint){color >= COLOR_BLACK ? color : color_premultiply(color),
                   api->graphics->settings.blend};
}

// x and y, which may be any numbers.
Point check_point(lua_State *L, int index);
// x, y, width and height, as the pixels whose centres they hold.
Rect check_rect(lua_State *L, int index);
// Pushes x, y, width and height, and returns 4.
int push_rect(lua_State *L, Rect rect);
// The optional x, y that stand from `place` on, and r, sx, sy, ox, oy, kx, ky from `rest` on.
Transform check_placement(lua_State *L, int place, int rest);
