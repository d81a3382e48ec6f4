// The state of engine.graphics: colour, target, scissor and the transform stack.
#include "api/graphics/graphics.h"

#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/core/results.h"
#include "api/graphics/graphics_state.h"
#include "api/graphics/image.h"
#include "base/memory.h"

#include <string.h>

static const Settings DEFAULT_SETTINGS = {
    .color = {1, 1, 1, 1}, .background = {0, 0, 0, 1}, .line_width = 1, .point_size = 1};

static const char *const BLEND_NAMES[] = {"alpha", "add", "multiply", "replace", NULL};
static const char *const JOIN_NAMES[] = {"miter", "bevel", "none", NULL};

static Graphics *state_of(lua_State *L) {
    return api_of(L)->graphics;
}

static Color pack(const double channels[4]) {
    return color_pack(channels[0], channels[1], channels[2], channels[3]);
}

static void release_settings(const Settings *settings) {
    shared_release(settings->font);
    shared_release(settings->canvas);
}

// Hands the target, the scissor and the blend mode to the renderer.
static bool apply_settings(Api *api) {
    const Settings *settings = &api->graphics->settings;
    bool succeeded =
        renderer_set_target(api->renderer, settings->canvas ? settings->canvas : api->screen);
    renderer_set_scissor(api->renderer, settings->has_scissor ? &settings->scissor : NULL);
    renderer_set_blend(api->renderer, settings->blend);
    return succeeded;
}

static void empty_stack(Graphics *graphics) {
    while (graphics->depth) {
        const SavedState *saved = &graphics->stack[--graphics->depth];
        if (saved->all) release_settings(&saved->settings);
    }
}

bool graphics_skip_frame(Api *api) {
    Graphics *graphics = api->graphics;
    Settings *settings = &graphics->settings;
    empty_stack(graphics);
    graphics->transform = TRANSFORM_IDENTITY;
    shared_release(settings->canvas);
    settings->canvas = NULL;
    settings->has_scissor = false;
    return apply_settings(api);
}

bool graphics_begin_frame(Api *api) {
    Pixel background = color_premultiply(pack(api->graphics->settings.background));
    return graphics_skip_frame(api) && renderer_clear(api->renderer, background);
}

void graphics_free(Api *api) {
    if (!api->graphics) return;
    empty_stack(api->graphics);
    release_settings(&api->graphics->settings);
    shared_release(api->graphics->default_font);
    memory_free(api->graphics);
    api->graphics = NULL;
}

static int reset(lua_State *L) {
    Graphics *graphics = state_of(L);
    release_settings(&graphics->settings);
    graphics->settings = DEFAULT_SETTINGS;
    graphics->transform = TRANSFORM_IDENTITY;
    api_of(L)->color = COLOR_WHITE;
    api_check_memory(L, apply_settings(api_of(L)));
    return 0;
}

static int clear(lua_State *L) {
    const Settings *settings = &state_of(L)->settings;
    Color color = settings->canvas ? 0 : pack(settings->background);
    if (!lua_isnoneornil(L, 1)) color = check_color(L, 1);
    api_check_memory(L, renderer_clear(api_of(L)->renderer, color_premultiply(color)));
    return 0;
}

// A bad argument leaves `kept` as it was.
static Color keep_color(lua_State *L, double kept[4]) {
    double channels[4];
    Color color = check_channels(L, 1, channels);
    memcpy(kept, channels, sizeof channels);
    return color;
}

static int set_color(lua_State *L) {
    api_of(L)->color = keep_color(L, state_of(L)->settings.color);
    return 0;
}

static int get_color(lua_State *L) {
    return push_numbers(L, state_of(L)->settings.color, 4);
}

static int set_background_color(lua_State *L) {
    keep_color(L, state_of(L)->settings.background);
    return 0;
}

static int get_background_color(lua_State *L) {
    return push_numbers(L, state_of(L)->settings.background, 4);
}

static int set_blend_mode(lua_State *L) {
    state_of(L)->settings.blend = (Blend)check_choice(L, 1, BLEND_NAMES, -1);
    renderer_set_blend(api_of(L)->renderer, state_of(L)->settings.blend);
    return 0;
}

static int get_blend_mode(lua_State *L) {
    lua_pushstring(L, BLEND_NAMES[state_of(L)->settings.blend]);
    return 1;
}

static double check_size(lua_State *L, int index) {
    double size = check_finite(L, index);
    luaL_argcheck(L, size >= 0, index, "must not be negative");
    return size;
}

static int set_line_width(lua_State *L) {
    state_of(L)->settings.line_width = check_size(L, 1);
    return 0;
}

static int get_line_width(lua_State *L) {
    lua_pushnumber(L, state_of(L)->settings.line_width);
    return 1;
}

static int set_line_join(lua_State *L) {
    state_of(L)->settings.line_join = (Join)check_choice(L, 1, JOIN_NAMES, -1);
    return 0;
}

static int get_line_join(lua_State *L) {
    lua_pushstring(L, JOIN_NAMES[state_of(L)->settings.line_join]);
    return 1;
}

static int set_point_size(lua_State *L) {
    state_of(L)->settings.point_size = check_size(L, 1);
    return 0;
}

static int get_point_size(lua_State *L) {
    lua_pushnumber(L, state_of(L)->settings.point_size);
    return 1;
}

static int get_width(lua_State *L) {
    lua_pushinteger(L, api_of(L)->screen->width);
    return 1;
}

static int get_height(lua_State *L) {
    lua_pushinteger(L, api_of(L)->screen->height);
    return 1;
}

static int get_dimensions(lua_State *L) {
    get_width(L);
    return 1 + get_height(L);
}

static int get_pixel(lua_State *L) {
    return push_pixel(L, renderer_target(api_of(L)->renderer), 1);
}

static int get_depth(lua_State *L) {
    return push_depth(L, renderer_target(api_of(L)->renderer), 1);
}

// False when out of memory.
static bool use_canvas(lua_State *L, Image *canvas) {
    Settings *settings = &state_of(L)->settings;
    shared_retain(canvas);
    shared_release(settings->canvas);
    settings->canvas = canvas;
    return apply_settings(api_of(L));
}

static int set_canvas(lua_State *L) {
    Image *canvas = lua_isnoneornil(L, 1) ? NULL : object_check(L, 1, &canvas_type);
    api_check_memory(L, use_canvas(L, canvas));
    return 0;
}

static int get_canvas(lua_State *L) {
    Image *canvas = state_of(L)->settings.canvas;
    if (canvas)
        push_shared(L, &canvas_type, canvas);
    else
        lua_pushnil(L);
    return 1;
}

static int get_screen(lua_State *L) {
    push_image(L, api_of(L)->screen);
    return 1;
}

// The earlier target is held, since the function may release it. Nothing raises while it is.
static int render_to(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    Image *canvas = object_check(L, 1, &canvas_type);
    Image *earlier = shared_retain(state_of(L)->settings.canvas);
    bool entered = use_canvas(L, canvas);
    int status = entered ? lua_pcall(L, lua_gettop(L) - 2, 0, 0) : LUA_OK;
    bool left = use_canvas(L, earlier);
    shared_release(earlier);
    api_check_memory(L, entered && left);
    return status == LUA_OK ? 0 : lua_error(L);
}

Rect check_rect(lua_State *L, int index) {
    double x = check_finite(L, index), y = check_finite(L, index + 1);
    double width = check_size(L, index + 2), height = check_size(L, index + 3);
    return (Rect){pixel_edge(x), pixel_edge(y), pixel_edge(x + width), pixel_edge(y + height)};
}

int push_rect(lua_State *L, Rect rect) {
    lua_pushinteger(L, rect.left);
    lua_pushinteger(L, rect.top);
    lua_pushinteger(L, MAX(rect.right - rect.left, 0));
    lua_pushinteger(L, MAX(rect.bottom - rect.top, 0));
    return 4;
}

static int use_scissor(lua_State *L, bool wanted, Rect scissor) {
    state_of(L)->settings.has_scissor = wanted;
    state_of(L)->settings.scissor = scissor;
    api_check_memory(L, apply_settings(api_of(L)));
    return 0;
}

static int set_scissor(lua_State *L) {
    bool wanted = !lua_isnoneornil(L, 1);
    return use_scissor(L, wanted, wanted ? check_rect(L, 1) : (Rect){0});
}

static int intersect_scissor(lua_State *L) {
    Rect scissor = check_rect(L, 1);
    const Settings *settings = &state_of(L)->settings;
    if (settings->has_scissor) scissor = rect_intersect(scissor, settings->scissor);
    return use_scissor(L, true, scissor);
}

static int get_scissor(lua_State *L) {
    const Settings *settings = &state_of(L)->settings;
    return settings->has_scissor ? push_rect(L, settings->scissor) : 0;
}

static int push(lua_State *L) {
    static const char *const kinds[] = {"transform", "all", "camera", NULL};
    int kind = check_choice(L, 1, kinds, 0);
    Graphics *graphics = state_of(L);
    if (graphics->depth == GRAPHICS_STACK_DEPTH)
        return luaL_error(L, "more than %d pushes without a pop", GRAPHICS_STACK_DEPTH);
    SavedState *saved = &graphics->stack[graphics->depth++];
    saved->transform = graphics->transform;
    saved->all = kind == 1;
    saved->has_camera = kind == 2;
    if (saved->has_camera) saved->camera = *renderer_camera(api_of(L)->renderer);
    if (!saved->all) return 0;
    saved->settings = graphics->settings;
    shared_retain(graphics->settings.font);
    shared_retain(graphics->settings.canvas);
    return 0;
}

static int pop(lua_State *L) {
    Graphics *graphics = state_of(L);
    if (!graphics->depth) return luaL_error(L, "more pops than pushes");
    const SavedState *saved = &graphics->stack[--graphics->depth];
    graphics->transform = saved->transform;
    if (saved->has_camera) renderer_set_camera(api_of(L)->renderer, &saved->camera);
    if (!saved->all) return 0;
    release_settings(&graphics->settings);
    graphics->settings = saved->settings;
    api_of(L)->color = pack(saved->settings.color);
    api_check_memory(L, apply_settings(api_of(L)));
    return 0;
}

static int get_stack_depth(lua_State *L) {
    lua_pushinteger(L, state_of(L)->depth);
    return 1;
}

void api_open_graphics(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"reset", reset},
        {"clear", clear},
        {"setColor", set_color},
        {"getColor", get_color},
        {"setBackgroundColor", set_background_color},
        {"getBackgroundColor", get_background_color},
        {"setBlendMode", set_blend_mode},
        {"getBlendMode", get_blend_mode},
        {"setLineWidth", set_line_width},
        {"getLineWidth", get_line_width},
        {"setLineJoin", set_line_join},
        {"getLineJoin", get_line_join},
        {"setPointSize", set_point_size},
        {"getPointSize", get_point_size},
        {"getWidth", get_width},
        {"getHeight", get_height},
        {"getDimensions", get_dimensions},
        {"getPixel", get_pixel},
        {"getDepth", get_depth},
        {"setCanvas", set_canvas},
        {"getCanvas", get_canvas},
        {"getScreen", get_screen},
        {"setScissor", set_scissor},
        {"intersectScissor", intersect_scissor},
        {"getScissor", get_scissor},
        {"push", push},
        {"pop", pop},
        {"getStackDepth", get_stack_depth},
        {NULL, NULL},
    };
    Api *api = api_of(L);
    api->graphics = memory_allocate_zeroed(1, sizeof *api->graphics);
    api_check_memory(L, api->graphics);
    api->graphics->transform = TRANSFORM_IDENTITY;
    api->graphics->settings = DEFAULT_SETTINGS;
    api->color = COLOR_WHITE;
    object_add_methods(L, &canvas_type, (const luaL_Reg[]){{"renderTo", render_to}, {NULL, NULL}});
    api_register(L, "graphics", functions);
}
