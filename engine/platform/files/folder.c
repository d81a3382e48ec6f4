#include "platform/files/folder.h"

#include "platform/files/path_set.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    FolderWalker *visit;
    void *context;
    Error *error;
    size_t root_length;
    Path path; // of the folder being listed
    bool failed;
} Walk;

static void walk_into(void *context, const char *name) {
    Walk *walk = context;
    char *path = walk->path.text;
    size_t length = strlen(path);
    if (walk->failed || system_is_partial(name)) return;
    if (path_format(&walk->path, "%s/%s", path, name)) {
        FileInfo info = system_file_info(path);
        if (info.kind == FILE_PLAIN || info.kind == FILE_FOLDER)
            walk->failed =
                !walk->visit(walk->context, path + walk->root_length + 1, path, info, walk->error);
        if (info.kind == FILE_FOLDER) system_list_folder(path, walk_into, walk);
    }
    path[length] = '\0';
}

bool folder_walk(const char *root, FolderWalker *visit, void *context, Error *error) {
    Walk walk = {.visit = visit, .context = context, .error = error, .root_length = strlen(root)};
    if (path_format(&walk.path, "%s", root)) system_list_folder(root, walk_into, &walk);
    return !walk.failed;
}

static bool copy_into(void *folder, const char *inner, const char *path, FileInfo info,
                      Error *error) {
    Path copy;
    FileData data;
    if (!path_format(&copy, "%s/%s", (const char *)folder, inner))
        return fail(error, "%.100s...: the path is too long", inner);
    if (info.kind == FILE_FOLDER) return system_make_folders(copy.text, error);
    if (!system_read_file(path, &data, error)) return false;
    bool written = system_write_file(copy.text, data.bytes, data.size, false, error);
    memory_free(data.bytes);
    if (written) system_set_modified(copy.text, info.modified);
    return written;
}

bool folder_copy(const char *from, const char *to, Error *error) {
    Path partial;
    if (!system_partial_path(to, &partial, error)) return false;
    if (system_make_folders(partial.text, error) &&
        folder_walk(from, copy_into, partial.text, error) &&
        (rename(partial.text, to) == 0 || fail(error, "cannot write %s: %s", to, strerror(errno))))
        return true;
    system_remove_folder(partial.text);
    return false;
}

static struct {
    bool listed, incomplete;
    PathSet folders;
} private;

static void add_private(void *context, const char *path) {
    (void)context;
    Path real;
    if (system_real_path(path, &real) && !path_set_add(&private.folders, real.text))
    private.incomplete = true;
}

// If memory runs out, every folder counts as private until it can be listed again.
static bool list_private(void) {
    if (private.listed) return true;
    private.incomplete = false;
    system_list_private_folders(add_private, NULL);
    private.listed = !private.incomplete;
    return private.listed;
}

bool folder_is_private(const char *path) {
    return !list_private() || path_set_find(&private.folders, path) >= 0;
}

bool folder_enters_private(const char *root, const char *inner) {
    if (!list_private()) return true;
    for (size_t i = 0; i < private.folders.paths.count; i++) {
        const char *below = path_within(root, private.folders.paths.items[i]);
        if (below && *below && path_within(below, inner)) return true;
    }
    return false;
}

void folder_forget_private(void) {
    path_set_free(&private.folders);
    private.listed = false;
}
