#include "platform/files/saves.h"

#include "platform/files/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { DEEPEST_FOLDER = 32 };

static struct {
    const char *output;
    bool trusted;
    Path folder;
    uint64_t limit, cost;
    bool measured; // whether `cost` is known
} saves;

typedef struct {
    Path path;
    bool is_save;
} Destination;

void saves_configure(const char *output, uint64_t limit, bool trusted) {
    saves.output = output;
    saves.limit = limit;
    saves.trusted = trusted;
}

bool saves_select(const char *game, Error *error) {
    saves.measured = false;
    saves.folder.text[0] = '\0';
    Path data, name;
    if (!system_data_folder(&data)) return true; // an error only if the game saves
    if (!path_confine(game, &name, error)) return false;
    path_format(&saves.folder, "%s/%s", data.text, *name.text ? name.text : "unnamed");
    return files_mount(LAYER_SAVES, saves.folder.text, error);
}

const char *saves_output(void) {
    return saves.output;
}

const char *saves_folder(void) {
    return *saves.folder.text ? saves.folder.text : NULL;
}

static int count_folders(const char *path) {
    int count = 0;
    for (; (path = strchr(path, '/')); path++)
        count++;
    return count;
}

static bool locate(const char *path, Destination *to, Error *error) {
    const char *rest = saves.output ? path_within(saves.output, path) : NULL;
    const char *root = rest ? saves.output : saves_folder();
    Path inner;
    to->is_save = false;
    if (rest && !*rest) return path_format(&to->path, "%s", path);
    if (!path_confine(rest ? rest : path, &inner, error))
        return saves.trusted && path_format(&to->path, "%s", path);
    if (!root) return fail(error, "%s: there is no save folder, as HOME is not set", path);
    if (!*inner.text || system_is_partial(path_name(inner.text)))
        return fail(error, "'%s' cannot be a file's name", path);
    if (count_folders(inner.text) > DEEPEST_FOLDER ||
        !path_format(&to->path, "%s/%s", root, inner.text))
        return fail(error, "%.100s: the path is too long", path);
    if (system_crosses_link(to->path.text, strlen(root)))
        return fail(error, "%s: a script may not follow a symbolic link", path);
    to->is_save = !rest;
    return true;
}

// Lets a file of `size` bytes into the save folder, and counts it in place of what is there, with
// the folders it may need.
static bool admit(const char *path, const Destination *to, size_t size, Error *error) {
    if (!to->is_save) return true;
    if (!files_check_name(path, error)) return false; // it could never be read back
    FileInfo old = system_file_info(to->path.text);
    uint64_t folders = (uint64_t)count_folders(to->path.text + strlen(saves.folder.text) + 1);
    uint64_t before = old.kind == FILE_ABSENT ? 0 : system_disk_cost(old.size);
    uint64_t after = system_disk_cost(size) + (before ? 0 : folders * system_disk_cost(0));
    uint64_t growth = after > before ? after - before : 0;
    // The running cost errs on the high side, so measure again before refusing.
    if (!saves.measured || saves.cost + growth > saves.limit)
        saves.cost = system_folder_cost(saves.folder.text);
    saves.measured = true;
    if (growth && saves.cost + growth > saves.limit)
        return fail(error,
                    "%s: the save folder is full: the limit is %llu MiB (--save-limit raises it)",
                    path, (unsigned long long)(saves.limit >> 20));
    saves.cost += growth;
    return true;
}

bool saves_write(const char *path, const void *bytes, size_t size, Error *error) {
    Destination to;
    Path folder;
    return locate(path, &to, error) && admit(path, &to, size, error) &&
           path_beside(to.path.text, ".", &folder, error) &&
           system_make_folders(folder.text, error) &&
           system_write_file(to.path.text, bytes, size, to.is_save, error);
}

bool saves_make_folder(const char *path, Error *error) {
    Destination to;
    return locate(path, &to, error) && admit(path, &to, 0, error) &&
           system_make_folders(to.path.text, error);
}

bool saves_remove(const char *path, Error *error) {
    Destination to;
    if (!locate(path, &to, error)) return false;
    if (!to.is_save) return fail(error, "%s: only what is in the save folder can be removed", path);
    return remove(to.path.text) == 0 || fail(error, "cannot remove %s: %s", path, strerror(errno));
}
