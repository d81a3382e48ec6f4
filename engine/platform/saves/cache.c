#include "platform/saves/cache.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_BYTES = 256 << 20, MOST_FILES = 256, LONGEST_NAME = 63 };

typedef struct {
    char name[LONGEST_NAME + 1];
    FileInfo info;
} Cached;

typedef struct {
    Path folder;
    ARRAY(Cached) files;
} Listing;

// No save folder's name starts with a dot.
static bool find_folder(Path *folder) {
    Path data;
    return system_data_folder(&data) && path_format(folder, "%s/.cache", data.text);
}

bool cache_read(const char *name, FileData *data) {
    Path folder, path;
    if (!find_folder(&folder) || !path_format(&path, "%s/%s", folder.text, name) ||
        system_file_info(path.text).kind != FILE_PLAIN ||
        !system_read_file(path.text, data, &(Error){0}))
        return false;
    system_set_modified(path.text, time(NULL));
    return true;
}

static void list_file(void *context, const char *name) {
    Listing *listing = context;
    Path path;
    if (strlen(name) > LONGEST_NAME || !path_format(&path, "%s/%s", listing->folder.text, name))
        return;
    Cached file = {.info = system_file_info(path.text)};
    memcpy(file.name, name, strlen(name));
    (void)array_push(&listing->files, file);
}

static int newest_first(const void *a, const void *b) {
    int64_t first = ((const Cached *)a)->info.modified, second = ((const Cached *)b)->info.modified;
    return (first < second) - (first > second);
}

static void make_room(Listing *listing, uint64_t size) {
    system_list_folder(listing->folder.text, list_file, listing);
    Cached *files = listing->files.items;
    if (files) qsort(files, listing->files.count, sizeof *files, newest_first);
    for (size_t i = 0; files && i < listing->files.count; i++) {
        Path path;
        size += files[i].info.size;
        if ((size > MOST_BYTES || i + 1 >= MOST_FILES) &&
            path_format(&path, "%s/%s", listing->folder.text, files[i].name))
            (void)remove(path.text);
    }
    array_free(&listing->files);
}

void cache_write(const char *name, const void *bytes, size_t size) {
    Listing listing = {0};
    Path path;
    Error unused;
    if (size > MOST_BYTES || !find_folder(&listing.folder) ||
        !path_format(&path, "%s/%s", listing.folder.text, name) ||
        !system_make_folders(listing.folder.text, &unused))
        return;
    make_room(&listing, size);
    system_write_file(path.text, bytes, size, false, &unused);
}
