// engine.wad: a base WAD with its patches, and the levels, pictures and lumps in them.
#include "api/world/wad.h"

#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/handles.h"
#include "api/core/modules.h"
#include "api/core/results.h"
#include "api/graphics/image.h"
#include "api/world/world.h"
#include "formats/doom/wad_level.h"
#include "formats/doom/wad_picture.h"
#include "platform/files/wad_files.h"
#include "scene/world/world_draw.h"

#include <string.h>

static const ObjectType wad_type;

static WadName check_name(lua_State *L, int index) {
    size_t length;
    const char *text = luaL_checklstring(L, index, &length);
    return wad_name_from_text(text, length);
}

// Every method allocates while it reads.
static Wad *hold_wad(lua_State *L) {
    return object_hold(L, 1, &wad_type);
}

// Opens the paths that are the first `count` arguments.
static Wad *push_wad(lua_State *L, int count) {
    for (int i = 1; i <= count; i++)
        check_path(L, i);
    void **slot = object_push_empty(L, &wad_type);
    Wad *wad = *slot = wad_create();
    api_check_memory(L, wad != NULL);
    Error error;
    for (int i = 1; i <= count; i++)
        if (!wad_files_add(wad, lua_tostring(L, i), (uint32_t)i, &error)) api_raise(L, &error);
    if (!wad_read_directories(wad, &error)) api_raise(L, &error);
    return wad;
}

static int open_wad(lua_State *L) {
    const Wad *wad = push_wad(L, MAX(lua_gettop(L), 1));
    for (size_t i = 0; i < wad->files.count; i++)
        object_report_size(L, wad->files.items[i].size);
    return 1;
}

// With no name, the first level of the topmost file that has any.
static const WadLump *check_level(lua_State *L, const Wad *wad, const char *text) {
    WadName name = text ? wad_name_from_text(text, strlen(text)) : 0;
    const WadLump *found = NULL, *first = NULL;
    for (size_t i = 0; i < wad->lumps.count; i++) {
        const WadLump *lump = &wad->lumps.items[i];
        if (!wad_is_level(wad, lump)) continue;
        if (!first || first->source != lump->source) first = lump;
        if (lump->name == (text ? name : first->name)) found = lump;
    }
    const WadFile *top = &wad->files.items[wad->files.count - 1];
    int length = (int)(top->inner ? top->inner - 1 : strlen(top->name)); // a PK3's own name
    if (found) return found;
    Error error;
    if (first)
        error_set(&error, "%.*s: there is no level %s (the first is %s)", length, top->name, text,
                  wad_lump_name(first).text);
    else
        error_set(&error, "%.*s: there are no levels in it", length, top->name);
    api_raise(L, &error);
}

static int load_level(lua_State *L) {
    const char *name = luaL_optstring(L, 2, NULL);
    Wad *wad = hold_wad(L);
    api_push_wad_level(L, wad, check_level(L, wad, name));
    world_prepare(api_of(L)->renderer, api_check_world(L, lua_gettop(L)));
    return 1;
}

bool api_load_wad_world(lua_State *L, const char *path) {
    luaL_argcheck(L, !lua_istable(L, 2), 2, "only a Quake .map or a model takes options");
    const char *name = luaL_optstring(L, 2, NULL);
    if (!name && !path_has_extension(path, (const char *[]){"wad", "udmf", "pk3", NULL}) &&
        files_info(path).kind != FILE_FOLDER)
        return false;
    Wad *wad = push_wad(L, 1);
    lua_toclose(L, -1);
    api_push_wad_level(L, wad, check_level(L, wad, name));
    return true;
}

static int get_levels(lua_State *L) {
    const Wad *wad = hold_wad(L);
    lua_newtable(L); // the names listed so far
    lua_newtable(L);
    lua_Integer count = 0;
    for (size_t i = 0; i < wad->lumps.count; i++) {
        const WadLump *lump = &wad->lumps.items[i];
        if (!wad_is_level(wad, lump)) continue;
        bool listed = lua_rawgeti(L, -2, (lua_Integer)lump->name) != LUA_TNIL;
        lua_pop(L, 1);
        if (listed) continue;
        lua_pushboolean(L, true);
        lua_rawseti(L, -3, (lua_Integer)lump->name);
        push_lump_name(L, lump);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int get_names(lua_State *L) {
    static const char *const kinds[] = {"lumps", "flats", "sprites", "textures", NULL};
    WadGroup group = check_choice(L, 2, kinds, WAD_PLAIN);
    const Wad *wad = hold_wad(L);
    lua_newtable(L);
    lua_Integer count = 0;
    for (size_t i = 0; i < wad->lumps.count; i++) {
        const WadLump *lump = &wad->lumps.items[i];
        if (lump->group == WAD_PATHS) continue;
        if (MIN(lump->group, WAD_PICTURES) != group || !wad_is_first_of_name(wad, lump)) continue;
        if (lump->group == WAD_PICTURES && wad_find(wad, WAD_COMPOSED, lump->name)) continue;
        if (lump->group == WAD_DEFINED &&
            (wad_find(wad, WAD_COMPOSED, lump->name) || wad_find(wad, WAD_PICTURES, lump->name)))
            continue;
        push_lump_name(L, lump);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static const WadLump *find_any_lump(const Wad *wad, WadName name) {
    const WadLump *lump = NULL;
    for (WadGroup group = WAD_PLAIN; !lump && group < WAD_COMPOSED; group++)
        lump = wad_find(wad, group, name);
    return lump ? lump : wad_find(wad, WAD_PATHS, name);
}

static int get_lump(lua_State *L) {
    WadName name = check_name(L, 2);
    const WadLump *lump = find_any_lump(hold_wad(L), name);
    if (!lump) return push_nil(L);
    lua_pushlstring(L, (const char *)lump->bytes, lump->size);
    return 1;
}

static int push_texture(lua_State *L, const WadLump *(*find)(const Wad *, WadName)) {
    WadName name = check_name(L, 2);
    const Wad *wad = hold_wad(L);
    const WadLump *lump = find(wad, name);
    if (!lump) return push_nil(L);
    Error error;
    push_new(L, &image_type, wad_decode_texture(wad, lump, &(WadTextureNotes){0}, &error), &error);
    return 1;
}

static int get_texture(lua_State *L) {
    return push_texture(L, wad_find_texture);
}

static int get_flat(lua_State *L) {
    return push_texture(L, wad_find_flat);
}

// Pushes the image and the two numbers of its anchor.
static void push_patch(lua_State *L, const Wad *wad, const WadLump *lump, bool mirrored) {
    Error error;
    int anchor[2];
    Image *image = wad_decode_patch(wad, lump, anchor, &error);
    if (!image) api_raise(L, &error);
    if (mirrored) wad_mirror(image);
    push_new(L, &image_type, image, &error);
    push_integer_pair(L, mirrored ? (lua_Integer)image->width - anchor[0] : anchor[0], anchor[1]);
}

static int get_patch(lua_State *L) {
    WadName name = check_name(L, 2);
    const Wad *wad = hold_wad(L);
    const WadLump *lump = find_any_lump(wad, name);
    if (!lump) return 0;
    push_patch(L, wad, lump, false);
    return 3;
}

static void push_view(lua_State *L, const Wad *wad, WadSpriteView view) {
    lua_createtable(L, 0, 3);
    push_patch(L, wad, view.lump, view.mirrored);
    lua_setfield(L, -4, "anchorY");
    lua_setfield(L, -3, "anchorX");
    lua_setfield(L, -2, "image");
}

static int get_sprite(lua_State *L) {
    enum { FACING_VIEW = 6 }; // the engine's views go round the other way, and start facing right
    WadName sprite = check_name(L, 2), frame = lua_isnoneornil(L, 3) ? 'A' : check_name(L, 3);
    luaL_argcheck(L, frame > 0 && frame < 128, 3, "a frame is one letter");
    const Wad *wad = hold_wad(L);
    WadSpriteView views[WAD_SPRITE_VIEWS], last = {0};
    if (!wad_find_sprite(wad, sprite, (char)frame, views)) return push_nil(L);
    lua_createtable(L, WAD_SPRITE_VIEWS, 0);
    for (int i = 0; i < WAD_SPRITE_VIEWS; i++) {
        WadSpriteView view = views[(WAD_SPRITE_VIEWS + FACING_VIEW - i) % WAD_SPRITE_VIEWS];
        if (view.lump == last.lump && view.mirrored == last.mirrored)
            lua_rawgeti(L, -1, i);
        else
            push_view(L, wad, view);
        lua_rawseti(L, -2, i + 1);
        last = view;
    }
    return 1;
}

static const luaL_Reg METHODS[] = {
    {"getLevels", get_levels},   {"loadLevel", load_level}, {"getNames", get_names},
    {"getLump", get_lump},       {"getFlat", get_flat},     {"getPatch", get_patch},
    {"getTexture", get_texture}, {"getSprite", get_sprite}, {NULL, NULL},
};
static const ObjectType wad_type = {"Wad", METHODS, NULL};

void api_open_wad(lua_State *L) {
    static const luaL_Reg functions[] = {{"open", open_wad}, {NULL, NULL}};
    api_register(L, "wad", functions);
}
