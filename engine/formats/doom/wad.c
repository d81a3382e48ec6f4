// Reads WAD directories.
#include "formats/doom/wad.h"

#include "base/numbers.h"
#include "formats/doom/pk3.h"
#include "formats/doom/texture_definitions.h"

#include <string.h>

enum { HEADER_SIZE = 12, ENTRY_SIZE = 16 };

static void free_file(WadFile *file) {
    memory_free((void *)file->name);
    memory_free(file->bytes);
}

static void destroy_wad(void *object) {
    Wad *wad = object;
    for (size_t i = 0; i < wad->files.count; i++)
        free_file(&wad->files.items[i]);
    array_free(&wad->files);
    array_free(&wad->lumps);
    memory_free(wad->by_name);
    memory_free(wad);
}

Wad *wad_create(void) {
    Wad *wad = memory_allocate(1, sizeof *wad);
    if (wad) *wad = (Wad){.shared = SHARED(destroy_wad)};
    return wad;
}

static bool has_signature(const WadFile *file, const char *signature) {
    return file->size >= 4 && memcmp(file->bytes, signature, 4) == 0;
}

static bool is_base(const WadFile *file) {
    return !file->inner && has_signature(file, "IWAD");
}

static bool check_header(const WadFile *file, Error *error) {
    if (file->is_text || pk3_is_lump(file))
        return file->size <= UINT32_MAX || fail(error, "%s: larger than 4 GB", file->name);
    if (!has_signature(file, "IWAD") && !has_signature(file, "PWAD"))
        return fail(error, "%s: not a WAD: it does not start with IWAD or PWAD", file->name);
    if (file->size < HEADER_SIZE) return fail(error, "%s: the header is cut short", file->name);
    uint32_t count = little_u32(file->bytes + 4), start = little_u32(file->bytes + 8);
    if (start + (uint64_t)count * ENTRY_SIZE <= file->size) return true;
    return fail(error,
                "%s: cut short: the directory of %u lumps at byte %u does not fit in %zu bytes",
                file->name, count, start, file->size);
}

bool wad_add_file(Wad *wad, WadFile file, Error *error) {
    file.name = memory_duplicate(file.name, strlen(file.name) + 1, 1);
    bool added = file.name && array_reserve(&wad->files, 1) ? check_header(&file, error)
                                                            : fail_memory(error);
    if (!added) {
        free_file(&file);
        return false;
    }
    WadFile *place = wad->files.items + wad->files.count++;
    for (; is_base(&file) && place > wad->files.items && !is_base(place - 1); place--)
        *place = place[-1];
    *place = file;
    return true;
}

// Changes the group if the name is a marker.
static void follow_marker(WadName name, WadGroup *group) {
    static const struct {
        char name[9];
        WadGroup group;
    } markers[] = {
        {"F_START", WAD_FLATS},    {"FF_START", WAD_FLATS},    {"S_START", WAD_SPRITES},
        {"SS_START", WAD_SPRITES}, {"TX_START", WAD_PICTURES}, {"F_END", WAD_PLAIN},
        {"FF_END", WAD_PLAIN},     {"S_END", WAD_PLAIN},       {"SS_END", WAD_PLAIN},
        {"TX_END", WAD_PLAIN},
    };
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (name == wad_name(markers[i].name, 8)) *group = markers[i].group;
}

static bool add_text_level(Wad *wad, const WadFile *file) {
    WadLump marker = {.name = WAD_NAME("MAP01"), .file = file->name, .source = file->source};
    WadLump text = marker;
    text.name = WAD_NAME("TEXTMAP");
    text.bytes = file->bytes;
    text.size = (uint32_t)file->size;
    return array_push(&wad->lumps, marker) && array_push(&wad->lumps, text);
}

static bool read_directory(Wad *wad, const WadFile *file, Error *error) {
    if (file->is_text) return add_text_level(wad, file) || fail_memory(error);
    if (pk3_is_lump(file)) return pk3_add_lumps(wad, file) || fail_memory(error);
    uint32_t count = little_u32(file->bytes + 4);
    const uint8_t *entry = file->bytes + little_u32(file->bytes + 8);
    if (!array_reserve(&wad->lumps, count)) return fail_memory(error);
    WadGroup group = WAD_PLAIN;
    for (uint32_t i = 0; i < count; i++, entry += ENTRY_SIZE) {
        WadLump lump = {.name = wad_name(entry + 8, 8),
                        .file = file->name,
                        .size = little_u32(entry + 4),
                        .source = file->source};
        uint32_t start = lump.size ? little_u32(entry) : 0; // a marker's offset may be anything
        if ((uint64_t)start + lump.size > file->size)
            return wad_fail(error, &lump,
                            "directory record %u: %u bytes at byte %u do not fit in the file's %zu",
                            i, lump.size, start, file->size);
        lump.bytes = file->bytes + start;
        lump.is_packed = file->inner;
        follow_marker(lump.name, &group);
        if (lump.size) lump.group = group;
        if (i == 0) pk3_name_level(file, &lump);
        wad->lumps.items[wad->lumps.count++] = lump;
    }
    return true;
}

// Lists each texture of the table as a lump of its own. ZDoom keeps its scale in two spare bytes.
static bool read_texture_table(Wad *wad, WadLump table, size_t patch_names, Error *error) {
    if (table.size == 0) return true;
    if (table.size < 4 || little_u32(table.bytes) > table.size / 4 - 1)
        return wad_fail(error, &table, "cut short in its list of offsets");
    uint32_t count = little_u32(table.bytes);
    if (!array_reserve(&wad->lumps, count)) return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        uint64_t start = little_u32(table.bytes + 4 + 4 * i), end = start + TEXTURE_HEADER_SIZE;
        if (end <= table.size)
            end += (uint64_t)little_u16(table.bytes + end - 2) * TEXTURE_PATCH_SIZE;
        if (end > table.size)
            return wad_fail(error, &table, "record %zu runs past the lump's %u bytes", i,
                            table.size);
        const uint8_t *record = table.bytes + start;
        wad->lumps.items[wad->lumps.count++] =
            (WadLump){.name = wad_name(record, 8),
                      .group = WAD_COMPOSED,
                      .file = table.file,
                      .bytes = record,
                      .size = (uint32_t)(end - start),
                      .patch_names = patch_names,
                      .scale = {record[10] / 8.0F, record[11] / 8.0F}};
    }
    return true;
}

// The indices plus 1 of the last of each of these among some lumps, or 0.
typedef struct {
    size_t tables[2], patch_names;
} TextureLumps;

static void note_texture_lump(const Wad *wad, size_t index, TextureLumps *found) {
    const WadLump *lump = &wad->lumps.items[index];
    if (lump->group != WAD_PLAIN) return;
    if (lump->name == WAD_NAME("TEXTURE1")) found->tables[0] = index + 1;
    if (lump->name == WAD_NAME("TEXTURE2")) found->tables[1] = index + 1;
    if (lump->name == WAD_NAME("PNAMES")) found->patch_names = index + 1;
}

static bool read_tables(Wad *wad, TextureLumps found, Error *error) {
    for (int i = 0; i < 2; i++)
        if (found.tables[i] && !read_texture_table(wad, wad->lumps.items[found.tables[i] - 1],
                                                   found.patch_names, error))
            return false;
    return true;
}

// A WAD's tables replace those before them, as in Doom. Those in a PK3 add to them, as in ZDoom,
// and are listed from the last, since the first record of a name wins.
static bool read_texture_tables(Wad *wad, Error *error) {
    TextureLumps all = {0}, unpacked = {0};
    for (size_t i = 0; i < wad->lumps.count; i++) {
        note_texture_lump(wad, i, &all);
        if (!wad->lumps.items[i].is_packed) note_texture_lump(wad, i, &unpacked);
    }
    for (size_t end = wad->lumps.count, start; end > 0; end = start) {
        WadLump last = wad->lumps.items[end - 1];
        TextureLumps own = {.patch_names = all.patch_names};
        for (start = end; start > 0 && wad->lumps.items[start - 1].file == last.file;)
            start--;
        for (size_t i = start; last.is_packed && i < end; i++)
            note_texture_lump(wad, i, &own);
        if (!read_tables(wad, own, error)) return false;
    }
    return read_tables(wad, unpacked, error);
}

bool wad_read_directories(Wad *wad, Error *error) {
    for (size_t i = 0; i < wad->files.count; i++)
        if (!read_directory(wad, &wad->files.items[i], error)) return false;
    if (!read_texture_tables(wad, error) || !texture_definitions_list(wad, error)) return false;
    return wad_sort_names(wad, error);
}
