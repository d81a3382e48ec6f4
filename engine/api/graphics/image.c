// Images and canvases: making them, reading and writing their pixels, saving them.
#include "api/graphics/image.h"

#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/modules.h"
#include "api/core/results.h"
#include "api/graphics/graphics_state.h"
#include "base/memory.h"
#include "base/pool.h"
#include "formats/image/image_file.h"
#include "render/2d/shrink.h"
#include "render/core/target.h"

#include <string.h>

const char *const FILTER_NAMES[] = {"nearest", "linear", NULL}; // as MipmapFilters too
static const char *const WRAP_NAMES[] = {"repeat", "clamp", "mirroredrepeat", NULL};

Image *load_image(const char *path, Error *error) {
    FileData file;
    if (!files_read(path, &file, error)) return NULL;
    Image *image = image_decode(file.bytes, file.size, path, error);
    memory_free(file.bytes);
    return image;
}

static int push_new_image(lua_State *L, const ObjectType *type, Image *image, const Error *error) {
    if (!image) api_raise(L, error);
    size_t bytes = sizeof(Pixel) * image->width * image->height;
    image->sampler.filter = api_of(L)->graphics->smooth;
    push_new(L, type, image, error);
    object_report_size(L, bytes);
    return 1;
}

Image *check_image_or_path(lua_State *L, int index) {
    index = lua_absindex(L, index);
    if (lua_type(L, index) == LUA_TSTRING) {
        Error error;
        push_new_image(L, &image_type, load_image(check_path(L, index), &error), &error);
        lua_replace(L, index);
    }
    return check_image(L, index);
}

void check_not_target(lua_State *L, const Image *image) {
    if (image == renderer_target(api_of(L)->renderer))
        luaL_error(L, "a canvas cannot be drawn onto itself: call setCanvas() first");
}

const Image *image_finished(lua_State *L, const Image *image) {
    Renderer *renderer = api_of(L)->renderer;
    if (image == renderer_target(renderer)) api_check_memory(L, renderer_flush(renderer));
    return image;
}

// Places and sizes worked out by division are welcome, and rounded down.
static int check_rounded(lua_State *L, int index, int low, int high) {
    double number = luaL_checknumber(L, index);
    if (!(number >= low && number < high + 1))
        luaL_argerror(
            L, index,
            lua_pushfstring(L, "%s is out of range %d..%d", lua_tostring(L, index), low, high));
    return (int)number;
}

static int check_coordinate(lua_State *L, int index, int size) {
    return check_rounded(L, index, 0, size - 1);
}

int push_pixel(lua_State *L, const Image *image, int index) {
    int x = check_coordinate(L, index, image->width);
    int y = check_coordinate(L, index + 1, image->height);
    return push_color(L, color_unpremultiply(image_row(image_finished(L, image), y)[x]));
}

int push_depth(lua_State *L, Image *image, int index) {
    int x = check_coordinate(L, index, image->width);
    int y = check_coordinate(L, index + 1, image->height);
    image_finished(L, image);
    api_check_memory(L, target_complete_depth(image));
    lua_pushnumber(L, distance_of_depth(image->depth[(size_t)y * image->width + x]));
    return 1;
}

static int get_depth(lua_State *L) {
    return push_depth(L, object_check(L, 1, &canvas_type), 2);
}

static int get_pixel(lua_State *L) {
    return push_pixel(L, check_image(L, 1), 2);
}

static void write_pixel(lua_State *L, Image *image, int x, int y, Color color) {
    api_check_memory(L, renderer_settle(api_of(L)->renderer, image));
    image_row(image, y)[x] = color_premultiply(color);
    image_changed(image);
}

static int set_pixel(lua_State *L) {
    Color color = check_color(L, 4);
    Image *image = check_image(L, 1);
    int x = check_coordinate(L, 2, image->width), y = check_coordinate(L, 3, image->height);
    write_pixel(L, image, x, y, color);
    return 0;
}

// The function may release or draw the image, so that is looked up afresh after each call.
static int map_pixel(lua_State *L) {
    Rect area = image_rect(check_image(L, 1));
    luaL_checktype(L, 2, LUA_TFUNCTION);
    if (!lua_isnoneornil(L, 3)) {
        area.left = check_coordinate(L, 3, area.right);
        area.top = check_coordinate(L, 4, area.bottom);
        area.right = area.left + (int)check_range(L, 5, 0, area.right - area.left);
        area.bottom = area.top + (int)check_range(L, 6, 0, area.bottom - area.top);
    }
    for (int y = area.top; y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x++) {
            lua_pushvalue(L, 2);
            lua_pushinteger(L, x);
            lua_pushinteger(L, y);
            push_color(L,
                       color_unpremultiply(image_row(image_finished(L, check_image(L, 1)), y)[x]));
            lua_call(L, 6, 4);
            Color color;
            if (!pop_returned_color(L, "mapPixel's function", &color))
                return luaL_error(L, "mapPixel's function gave no r, g, b for (%d, %d)", x, y);
            write_pixel(L, check_image(L, 1), x, y, color);
        }
    }
    return 0;
}

static int get_width(lua_State *L) {
    lua_pushinteger(L, check_image(L, 1)->width);
    return 1;
}

static int get_height(lua_State *L) {
    lua_pushinteger(L, check_image(L, 1)->height);
    return 1;
}

static int get_dimensions(lua_State *L) {
    get_width(L);
    return 1 + get_height(L);
}

// Call once the other arguments are read.
static int use_sampler(lua_State *L, Sampler sampler) {
    Image *image = check_image(L, 1);
    if (memcmp(&sampler, &image->sampler, sizeof sampler) == 0) return 0;
    api_check_memory(L, !image->shared.queued || renderer_flush(api_of(L)->renderer));
    image_set_sampler(image, sampler);
    return 0;
}

static int set_filter(lua_State *L) {
    Sampler sampler = check_image(L, 1)->sampler;
    sampler.filter = check_choice(L, 2, FILTER_NAMES, -1);
    return use_sampler(L, sampler);
}

static int set_wrap(lua_State *L) {
    Sampler sampler = check_image(L, 1)->sampler;
    sampler.wrap[0] = check_choice(L, 2, WRAP_NAMES, -1);
    sampler.wrap[1] = check_choice(L, 3, WRAP_NAMES, sampler.wrap[0]);
    return use_sampler(L, sampler);
}

static int get_wrap(lua_State *L) {
    Sampler sampler = check_image(L, 1)->sampler;
    lua_pushstring(L, WRAP_NAMES[sampler.wrap[0]]);
    lua_pushstring(L, WRAP_NAMES[sampler.wrap[1]]);
    return 2;
}

static int set_mipmap_filter(lua_State *L) {
    Sampler sampler = check_image(L, 1)->sampler;
    sampler.mipmaps = check_choice(L, 2, FILTER_NAMES, MIPMAPS_OFF);
    return use_sampler(L, sampler);
}

static int get_mipmap_filter(lua_State *L) {
    lua_pushstring(L, FILTER_NAMES[check_image(L, 1)->sampler.mipmaps]);
    return 1;
}

static int get_filter(lua_State *L) {
    lua_pushstring(L, FILTER_NAMES[check_image(L, 1)->sampler.filter]);
    return 1;
}

static int push_shrunk(lua_State *L, const Image *image, int factor) {
    Error error;
    image_finished(L, image);
    Image *result =
        image_create_uninitialised(image->width / factor, image->height / factor, &error);
    if (result)
        pool_run(result->height, KERNEL_FOR_CPU(shrink_row), &(Shrink){image, result, factor});
    return push_new_image(L, &image_type, result, &error);
}

static int shrink(lua_State *L) {
    const Image *image = check_image(L, 1);
    int most = MIN(SHRINK_MAX_FACTOR, MIN(image->width, image->height));
    return push_shrunk(L, image, (int)check_range(L, 2, 1, most));
}

static int optional_offset(lua_State *L, int index, int fallback) {
    return lua_isnoneornil(L, index) ? fallback
                                     : (int)check_range(L, index, -IMAGE_MAX_SIDE, IMAGE_MAX_SIDE);
}

static int paste(lua_State *L) {
    Image *image = check_image(L, 1);
    const Image *source = image_finished(L, check_image(L, 2));
    int x = optional_offset(L, 3, 0), y = optional_offset(L, 4, 0);
    int left = optional_offset(L, 5, 0), top = optional_offset(L, 6, 0);
    Rect from = {left, top, left + optional_offset(L, 7, source->width),
                 top + optional_offset(L, 8, source->height)};
    Rect room = {left - x, top - y, left - x + image->width, top - y + image->height};
    from = rect_intersect(rect_intersect(from, image_rect(source)), room);
    if (rect_is_empty(from)) return 0;
    api_check_memory(L, renderer_settle(api_of(L)->renderer, image));
    for (int i = 0; i < rect_height(from); i++) {
        int row = y > top ? from.bottom - 1 - i : from.top + i; // the two may be one image
        memmove(image_row(image, row - room.top) + (from.left - room.left),
                image_row(source, row) + from.left, rect_width(from) * sizeof(Pixel));
    }
    image_changed(image);
    return 0;
}

static int clone(lua_State *L) {
    return push_shrunk(L, check_image(L, 1), 1);
}

static FileData encode_png(lua_State *L) {
    Error error;
    FileData png;
    png.bytes = image_encode_png(image_finished(L, check_image(L, 1)), &png.size, &error);
    if (!png.bytes) api_raise(L, &error);
    return png;
}

static int encode(lua_State *L) {
    static const char *const formats[] = {"png", NULL};
    check_choice(L, 2, formats, 0);
    luaL_argcheck(L, lua_isnoneornil(L, 3), 3, "to write a file, use image:save(path)");
    api_push_bytes(L, encode_png(L));
    return 1;
}

static int save(lua_State *L) {
    const char *path = check_path(L, 2);
    api_save_bytes(L, path, encode_png(L));
    return 0;
}

static const luaL_Reg IMAGE_METHODS[] = {
    {"getWidth", get_width},
    {"getHeight", get_height},
    {"getDimensions", get_dimensions},
    {"setFilter", set_filter},
    {"getFilter", get_filter},
    {"setWrap", set_wrap},
    {"getWrap", get_wrap},
    {"setMipmapFilter", set_mipmap_filter},
    {"getMipmapFilter", get_mipmap_filter},
    {"getPixel", get_pixel},
    {"setPixel", set_pixel},
    {"mapPixel", map_pixel},
    {"paste", paste},
    {"clone", clone},
    {"shrink", shrink},
    {"encode", encode},
    {"save", save},
    {NULL, NULL},
};
static const luaL_Reg CANVAS_METHODS[] = {{"getDepth", get_depth}, {NULL, NULL}};

const ObjectType image_type = {"Image", IMAGE_METHODS, NULL};
const ObjectType canvas_type = {"Canvas", CANVAS_METHODS, &image_type};

static int push_blank(lua_State *L, const ObjectType *type) {
    int width = check_rounded(L, 1, 1, IMAGE_MAX_SIDE);
    int height = check_rounded(L, 2, 1, IMAGE_MAX_SIDE);
    Error error;
    return push_new_image(L, type, image_create(width, height, &error), &error);
}

static int new_image(lua_State *L) {
    if (lua_type(L, 1) == LUA_TNUMBER) return push_blank(L, &image_type);
    if (lua_type(L, 1) != LUA_TSTRING) return clone(L);
    lua_settop(L, 1);
    check_image_or_path(L, 1);
    return 1;
}

static int new_canvas(lua_State *L) {
    static const char *const options[] = {"format", NULL};
    static const char *const formats[] = {"normal", "depth32f", NULL};
    bool depth_only = check_options(L, 3, options) && field_choice(L, 3, "format", formats, 0);
    if (lua_isnoneornil(L, 1) && lua_isnoneornil(L, 2)) {
        lua_settop(L, 0);
        lua_pushinteger(L, api_of(L)->screen->width);
        lua_pushinteger(L, api_of(L)->screen->height);
    }
    push_blank(L, &canvas_type);
    check_image(L, -1)->depth_only = depth_only;
    return 1;
}

static int capture(lua_State *L) {
    return push_shrunk(L, renderer_target(api_of(L)->renderer), 1);
}

static int set_default_filter(lua_State *L) {
    api_of(L)->graphics->smooth = check_choice(L, 1, FILTER_NAMES, -1);
    return 0;
}

static int get_default_filter(lua_State *L) {
    lua_pushstring(L, FILTER_NAMES[api_of(L)->graphics->smooth]);
    return 1;
}

void api_open_image(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"newImage", new_image},
        {"newCanvas", new_canvas},
        {"capture", capture},
        {"setDefaultFilter", set_default_filter},
        {"getDefaultFilter", get_default_filter},
        {NULL, NULL},
    };
    api_register(L, "graphics", functions);
}
