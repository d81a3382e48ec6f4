// g.saveImages: many PNG files at once, of colour or of depth.
#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/modules.h"
#include "api/graphics/image.h"
#include "base/memory.h"
#include "formats/image/image_file.h"
#include "platform/files/file_format.h"
#include "render/core/target.h"

enum { MOST_FILES = 4096 };

// Leaves the entry's path and its image on the stack.
static PngFile read_entry(lua_State *L, int nth) {
    static const char *const names[] = {"image", "path", "content", "unit", NULL};
    static const char *const contents[] = {"color", "depth", "mask", NULL};
    if (lua_geti(L, 1, nth) != LUA_TTABLE)
        luaL_error(L, "entry %d of the list is not a table", nth);
    int entry = lua_gettop(L);
    check_options(L, entry, names);
    PngFile file = {.content = field_choice(L, entry, "content", contents, PNG_COLOR),
                    .depth_unit = field_number(L, entry, "unit", 0)};
    if (file.content == PNG_DEPTH ? !(file.depth_unit > 0) : file.depth_unit != 0)
        luaL_error(L, "entry %d: depth needs a unit above 0, and nothing else takes one", nth);
    if (lua_getfield(L, entry, "path") != LUA_TSTRING) luaL_error(L, "entry %d has no path", nth);
    lua_getfield(L, entry, "image");
    if (!object_test(L, -1, file.content == PNG_COLOR ? &image_type : &canvas_type))
        luaL_error(L, "entry %d needs %s", nth,
                   file.content == PNG_COLOR ? "an image" : "a canvas");
    lua_remove(L, entry);
    Error error;
    if (!file_format_check_name(check_path(L, entry), FORMAT_PNG, &error)) api_raise(L, &error);
    return file;
}

static int save_images(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    lua_Integer length = luaL_len(L, 1);
    luaL_argcheck(L, length >= 0 && length <= MOST_FILES, 1, "it may list at most 4096 files");
    int count = (int)length, first = 4;
    PngFile *files = api_push_scratch(L, count, sizeof *files);
    FileToSave *saved = api_push_scratch(L, count, sizeof *saved);
    luaL_checkstack(L, 2 * count + LUA_MINSTACK, NULL);
    for (int i = 0; i < count; i++)
        files[i] = read_entry(L, i + 1);
    for (int i = 0; i < count; i++) {
        Image *image = check_image(L, first + 2 * i + 1);
        files[i].image = image_finished(L, image);
        api_check_memory(L, files[i].content == PNG_COLOR || target_complete_depth(image));
    }
    image_encode_pngs(files, count);
    Error error;
    bool good = true;
    for (int i = 0; i < count; i++) {
        saved[i] = (FileToSave){lua_tostring(L, first + 2 * i), {files[i].bytes, files[i].size}};
        good = good && (files[i].bytes || fail_memory(&error));
    }
    good = good && saves_write_all(saved, count, &error);
    for (int i = 0; i < count; i++)
        memory_free(files[i].bytes);
    if (!good) api_raise(L, &error);
    return 0;
}

void api_open_image_save(lua_State *L) {
    static const luaL_Reg functions[] = {{"saveImages", save_images}, {NULL, NULL}};
    api_register(L, "graphics", functions);
}
