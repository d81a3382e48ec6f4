#include "formats/doom/pk3.h"

#include "base/numbers.h"

#include <string.h>

static const struct {
    const char *name;
    WadGroup group;
} folders[] = {
    {"maps", WAD_PLAIN},  {"patches", WAD_PLAIN},   {"graphics", WAD_PLAIN},
    {"flats", WAD_FLATS}, {"sprites", WAD_SPRITES}, {"textures", WAD_PICTURES},
};

bool pk3_reads_folder(const char *name) {
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (strcasecmp(name, folders[i].name) == 0) return true;
    return false;
}

static bool is_under(Token path, const char *folder) {
    size_t length = strlen(folder);
    return path.length > length && path.text[length] == '/' &&
           token_is((Token){path.text, length}, folder);
}

WadGroup pk3_group_of(Token path) {
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (is_under(path, folders[i].name)) return folders[i].group;
    return WAD_PLAIN;
}

static Token path_of(const WadFile *file) {
    return (Token){file->name + file->inner, strlen(file->name + file->inner)};
}

// The file's name with no folder and no extension.
static Token stem_of(const WadFile *file) {
    const char *path = file->name + file->inner, *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    return (Token){name, dot ? (size_t)(dot - name) : strlen(name)};
}

static bool has_extension(const WadFile *file, const char *extension) {
    Token stem = stem_of(file);
    return strcasecmp(stem.text + stem.length, extension) == 0;
}

bool pk3_is_lump(const WadFile *file) {
    return file->inner && !has_extension(file, ".wad");
}

static void set_name(WadLump *lump, Token name) {
    lump->name = wad_name_from_text(name.text, name.length);
    lump->spelling = name;
}

// A backslash is one of a sprite's frames, but cannot be in a file's name, so a caret stands for
// it.
static WadName restore_backslashes(WadName name) {
    for (int shift = 0; shift < 64; shift += 8)
        if ((name >> shift & 255) == '^') name ^= (WadName)('^' ^ '\\') << shift;
    return name;
}

static bool add_lump(Wad *wad, WadLump lump, WadGroup group, Token name) {
    lump.group = group;
    set_name(&lump, name);
    if (group == WAD_SPRITES && name.length <= 8) lump.name = restore_backslashes(lump.name);
    return array_push(&wad->lumps, lump);
}

bool pk3_add_lumps(Wad *wad, const WadFile *file) {
    static const char *const images[] = {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".gif"};
    WadLump lump = {.file = file->name,
                    .bytes = file->bytes,
                    .size = (uint32_t)file->size,
                    .source = file->source,
                    .is_packed = true};
    for (size_t i = 0; i < COUNT_OF(images); i++)
        lump.is_image_file |= has_extension(file, images[i]);
    Token path = path_of(file), stem = stem_of(file);
    WadGroup group = pk3_group_of(path);
    if (stem.text == path.text)
        stem.length = MIN(stem.length, strcspn(stem.text, ".")); // TEXTURES.2
    // Editors cut a name to eight characters, unless they write the whole path.
    return add_lump(wad, lump, group, (Token){stem.text, MIN(stem.length, 8)}) &&
           (stem.length <= 8 || add_lump(wad, lump, group, stem)) &&
           (stem.text == path.text || add_lump(wad, lump, WAD_PATHS, path));
}

void pk3_name_level(const WadFile *file, WadLump *marker) {
    if (file->inner && is_under(path_of(file), "maps")) set_name(marker, stem_of(file));
}
