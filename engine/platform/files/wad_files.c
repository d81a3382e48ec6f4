#include "platform/files/wad_files.h"

#include "formats/doom/pk3.h"
#include "platform/files/files.h"
#include "platform/files/path_set.h"

#include <string.h>

enum { MOST_UNPACKED_MIB = 1024, MOST_DEPTH = 16 };

// Paths here start with the pack's own.
typedef struct {
    Wad *wad;
    const Archive *zip; // NULL for a folder
    size_t root_length; // with the slash after it
    size_t top_length;  // the same, or with the one folder that holds everything
    uint32_t source;
    uint64_t unpacked;
    Error *error;
} Pack;

typedef struct {
    PathSet names;
    bool is_whole;
} Listing;

static void note_name(void *context, const char *name) {
    Listing *listing = context;
    if (*name != '.' && strcmp(name, "__MACOSX") != 0)
        listing->is_whole &= path_set_add(&listing->names, name);
}

static const char *within_zip(const Pack *pack, const char *path) {
    return strlen(path) < pack->root_length ? "" : path + pack->root_length;
}

static bool add_file(Pack *pack, const char *path, uint64_t size) {
    uint64_t most = (uint64_t)MOST_UNPACKED_MIB << 20;
    if (size > most - pack->unpacked)
        return fail(pack->error, "%s: the levels and pictures of a PK3 may take at most %d MiB",
                    path, MOST_UNPACKED_MIB);
    pack->unpacked += size;
    FileData data;
    Error cause;
    if (!pack->zip && !files_read_for_script(path, &data, pack->error)) return false;
    if (pack->zip && !archive_read(pack->zip, within_zip(pack, path), &data, &cause))
        return fail(pack->error, "%s: %s", path, cause.message);
    WadFile file = {path, (uint8_t *)data.bytes, data.size, .inner = pack->top_length,
                    .source = pack->source};
    return wad_add_file(pack->wad, file, pack->error);
}

static bool add_folder(Pack *pack, const char *folder, int depth);

static bool add_entry(Pack *pack, const char *folder, const char *name, bool is_alone, int depth) {
    Path path;
    if (!path_format(&path, "%s/%s", folder, name))
        return fail(pack->error, "%s: a path in it is too long", folder);
    FileInfo info =
        pack->zip ? archive_info(pack->zip, within_zip(pack, path.text)) : files_info(path.text);
    if (info.kind == FILE_PLAIN) {
        // Editors leave their settings and backups beside the levels.
        bool in_maps = depth > 0 && strncasecmp(path.text + pack->top_length, "maps/", 5) == 0;
        if (in_maps && !path_has_extension(name, (const char *const[]){"wad", NULL})) return true;
        return add_file(pack, path.text, info.size);
    }
    if (depth > 0 || pk3_reads_folder(name)) return add_folder(pack, path.text, depth + 1);
    if (!is_alone || pack->top_length > pack->root_length) return true;
    pack->top_length = strlen(path.text) + 1; // zipping a folder puts everything under its name
    return add_folder(pack, path.text, 0);
}

static bool add_folder(Pack *pack, const char *folder, int depth) {
    if (depth > MOST_DEPTH)
        return fail(pack->error, "%s: folders are nested more than %d deep", folder, MOST_DEPTH);
    Listing listing = {.is_whole = true};
    if (pack->zip)
        archive_list(pack->zip, within_zip(pack, folder), note_name, &listing);
    else
        files_list(folder, note_name, &listing);
    bool added = listing.is_whole || fail_memory(pack->error);
    size_t count = listing.names.paths.count;
    for (size_t i = 0; added && i < count; i++)
        added = add_entry(pack, folder, listing.names.paths.items[i], count == 1, depth);
    path_set_free(&listing.names);
    return added;
}

static bool add_pack(Wad *wad, const char *path, const Archive *zip, uint32_t source,
                     Error *error) {
    size_t before = wad->files.count, length = strlen(path) + 1;
    Pack pack = {wad, zip, length, length, source, 0, error};
    return add_folder(&pack, path, 0) &&
           (wad->files.count > before ||
            fail(error, "%s: there are no levels or pictures in it", path));
}

bool wad_files_add(Wad *wad, const char *path, uint32_t source, Error *error) {
    if (files_info(path).kind == FILE_FOLDER) return add_pack(wad, path, NULL, source, error);
    FileData data;
    if (!files_read(path, &data, error)) return false;
    if (!path_has_extension(path, (const char *const[]){"pk3", "zip", NULL})) {
        bool is_text = path_has_extension(path, (const char *const[]){"udmf", NULL});
        WadFile file = {path, (uint8_t *)data.bytes, data.size, is_text, .source = source};
        return wad_add_file(wad, file, error);
    }
    Error cause;
    Archive *zip = archive_open_bytes(data, &cause);
    bool added = zip ? add_pack(wad, path, zip, source, error)
                     : fail(error, "%s: not a sound zip (%s)", path, cause.message);
    archive_close(zip);
    memory_free(data.bytes);
    return added;
}
