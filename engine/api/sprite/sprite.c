// engine.sprite: loading tilesets, and what they tell about themselves.
#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/modules.h"
#include "api/core/results.h"
#include "api/graphics/graphics_state.h"
#include "api/graphics/image.h"
#include "api/sprite/tileset.h"
#include "formats/image/image_file.h"
#include "formats/image/tileset.h"

#include <string.h>

static Image *load_marked(const char *path, SheetTiles *tiles, Error *error) {
    FileData file;
    if (!files_read(path, &file, error)) return NULL;
    Image *sheet = image_decode_colors(file.bytes, file.size, path, error);
    memory_free(file.bytes);
    if (!sheet || !tileset_cut_marked(sheet, path, tiles, error)) {
        shared_release(sheet);
        return NULL;
    }
    image_premultiply(sheet);
    return sheet;
}

static Image *load_grid(const Tileset *set, SheetTiles *tiles, Error *error) {
    Image *sheet = set->path ? load_image(set->path, error) : shared_retain(set->sheet);
    const char *name = set->path ? set->path : "the sheet";
    if (sheet && tileset_cut_grid(sheet, &set->grid, name, tiles, error)) return sheet;
    shared_release(sheet);
    return NULL;
}

// Cuts the tiles anew, keeping those that were added. On an error the set is as it was.
static void cut_tiles(lua_State *L, Tileset *set) {
    if (set->sheet) api_check_memory(L, renderer_settle(api_of(L)->renderer, set->sheet));
    Error error;
    SheetTiles tiles = {0};
    Image *sheet =
        set->grid.width ? load_grid(set, &tiles, &error) : load_marked(set->path, &tiles, &error);
    if (!sheet || !(tileset_replace(set, sheet, &tiles) || fail_memory(&error))) {
        shared_release(sheet);
        sheet_tiles_free(&tiles);
        api_raise(L, &error);
    }
}

static void report_size(lua_State *L, const Tileset *set) {
    object_report_size(L, 2 * sizeof(Pixel) * set->sheet->width * set->sheet->height);
}

static void push_copy(lua_State *L, int table) {
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, table); lua_rawset(L, -4)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
}

// The first field that a script sets gives the handle a metatable of its own, whose fields stand
// before the methods. Sets that are not extended keep the shorter look-up.
static int add_field(lua_State *L) {
    enum { SELF = 1, KEY, VALUE, SHARED_METATABLE, METHODS };
    check_tileset(L);
    lua_settop(L, VALUE);
    lua_getmetatable(L, SELF);
    lua_getfield(L, SHARED_METATABLE, "__index");
    push_copy(L, SHARED_METATABLE);
    push_copy(L, METHODS);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__index");
    lua_setfield(L, -2, "__newindex");
    lua_setmetatable(L, SELF);
    lua_settop(L, VALUE);
    lua_settable(L, SELF);
    return 0;
}

// The source is argument 1.
static int push_tileset(lua_State *L, SheetGrid grid) {
    Tileset *set = object_push_new(L, &tileset_type, sizeof *set, tileset_destroy);
    lua_newtable(L);
    lua_setiuservalue(L, -2, 1);
    lua_getmetatable(L, -1);
    lua_pushcfunction(L, add_field);
    lua_setfield(L, -2, "__newindex");
    lua_pop(L, 1);
    const char *path = grid.width && lua_type(L, 1) != LUA_TSTRING ? NULL : check_path(L, 1);
    set->sheet = path ? NULL : shared_retain(check_image(L, 1));
    set->path = path ? memory_duplicate(path, strlen(path) + 1, 1) : NULL;
    set->grid = grid;
    set->smooth = api_of(L)->graphics->smooth;
    api_check_memory(L, set->sheet || set->path);
    cut_tiles(L, set);
    report_size(L, set);
    return 1;
}

static int new_tileset(lua_State *L) {
    check_path(L, 1);
    return push_tileset(L, (SheetGrid){0});
}

static int check_pixels(lua_State *L, double pixels, int least, const char *name) {
    if (pixels < least || pixels > IMAGE_MAX_SIDE || pixels != floor(pixels))
        luaL_error(L, "%s must be whole pixels, from %d to %d", name, least, IMAGE_MAX_SIDE);
    return (int)pixels;
}

static int new_sheet(lua_State *L) {
    static const char *const options[] = {"margin", "spacing", "anchor", "key", NULL};
    SheetGrid grid = {.width = (int)check_range(L, 2, 1, IMAGE_MAX_SIDE)};
    grid.height = (int)check_range(L, 3, 1, IMAGE_MAX_SIDE);
    if (check_options(L, 4, options)) {
        double anchor[2] = {0, 0};
        field_numbers(L, 4, "anchor", 2, anchor);
        grid.anchor_x = check_pixels(L, anchor[0], -IMAGE_MAX_SIDE, "anchor");
        grid.anchor_y = check_pixels(L, anchor[1], -IMAGE_MAX_SIDE, "anchor");
        grid.margin = check_pixels(L, field_number(L, 4, "margin", 0), 0, "margin");
        grid.spacing = check_pixels(L, field_number(L, 4, "spacing", 0), 0, "spacing");
        grid.key = field_color(L, 4, "key", 0);
    }
    return push_tileset(L, grid);
}

// Added tiles follow the sheet's, so their names move when it has more or fewer.
static int reload(lua_State *L) {
    Tileset *set = check_tileset(L);
    size_t first_added = set->tiles.count - set->added;
    cut_tiles(L, set);
    lua_getiuservalue(L, 1, 1);
    for (lua_pushnil(L); set->added && lua_next(L, -2); lua_pop(L, 1))
        animation_shift(lua_touserdata(L, -1), first_added, set->tiles.count - set->added);
    report_size(L, set);
    return 0;
}

static int add_tile(lua_State *L) {
    SheetTile tile = {.x = -check_pixels(L, optional_finite(L, 3, 0), -IMAGE_MAX_SIDE, "anchorX")};
    tile.y = -check_pixels(L, optional_finite(L, 4, 0), -IMAGE_MAX_SIDE, "anchorY");
    tile.image = check_image_or_path(L, 2);
    Tileset *set = check_tileset(L);
    api_check_memory(L, array_push(&set->tiles, tile));
    shared_retain(tile.image);
    set->added++;
    lua_pushinteger(L, (lua_Integer)set->tiles.count);
    return 1;
}

static SheetTile tile_argument(lua_State *L) {
    const Tileset *set = check_tileset(L);
    return set->tiles.items[check_tile(L, set, 1, 2)];
}

static int get_tile_count(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)check_tileset(L)->tiles.count);
    return 1;
}

static int get_dimension(lua_State *L) {
    const Image *image = tile_argument(L).image;
    return push_integer_pair(L, image->width, image->height);
}

static int get_largest_dimension(lua_State *L) {
    const SheetTiles *tiles = &check_tileset(L)->tiles;
    int width = 0, height = 0;
    for (size_t i = 0; i < tiles->count; i++) {
        width = MAX(width, tiles->items[i].image->width);
        height = MAX(height, tiles->items[i].image->height);
    }
    return push_integer_pair(L, width, height);
}

static int get_extent(lua_State *L) {
    SheetTile tile = tile_argument(L);
    push_integer_pair(L, tile.x, tile.y);
    return 2 + push_integer_pair(L, tile.image->width, tile.image->height);
}

static int get_cell(lua_State *L) {
    Rect cell = tile_argument(L).cell;
    return rect_is_empty(cell) ? 0 : push_rect(L, cell);
}

static int get_anchor(lua_State *L) {
    SheetTile tile = tile_argument(L);
    return rect_is_empty(tile.cell) ? 0 : push_integer_pair(L, tile.anchor_x, tile.anchor_y);
}

static int get_image(lua_State *L) {
    push_image(L, check_tileset(L)->sheet);
    return 1;
}

static int get_tile_image(lua_State *L) {
    push_image(L, tile_argument(L).image);
    return 1;
}

static int get_file_name(lua_State *L) {
    lua_pushstring(L, check_tileset(L)->path);
    return 1;
}

static const luaL_Reg TILESET_METHODS[] = {
    {"getTileCount", get_tile_count},
    {"getDimension", get_dimension},
    {"getLargestDimension", get_largest_dimension},
    {"getExtent", get_extent},
    {"getCell", get_cell},
    {"getAnchor", get_anchor},
    {"getImage", get_image},
    {"getTileImage", get_tile_image},
    {"getFileName", get_file_name},
    {"reload", reload},
    {"addTile", add_tile},
    {"setName", tileset_set_name},
    {"setAnimation", tileset_set_animation},
    {"getFrame", tileset_get_frame},
    {"drawTile", tileset_draw_tile},
    {"drawTiles", tileset_draw_tiles},
    {"drawLayout", tileset_draw_layout},
    {"drawBillboard", tileset_draw_billboard},
    {NULL, NULL},
};

// A boundary belongs to the view before it. The tolerance keeps that so for angles that were
// rounded on their way from degrees.
static int get_view(lua_State *L) {
    enum { VIEWS = 8 };
    const double tolerance = 1e-9;
    double facing = check_finite(L, 1) / M_PI_4, bearing = check_finite(L, 2) / M_PI_4;
    double eighths = ceil(1.5 + facing - bearing - tolerance);
    lua_pushinteger(L, ((int64_t)CLAMP(eighths, -0x1p53, 0x1p53) & (VIEWS - 1)) + 1);
    return 1;
}

void api_open_sprite(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"newTileset", new_tileset}, {"newSheet", new_sheet}, {"getView", get_view}, {NULL, NULL}};
    api_register(L, "sprite", functions);
    object_add_methods(L, &tileset_type, TILESET_METHODS);
}
