// PhysicsFS opens folders and zips alike, and refuses symbolic links. Each root is mounted apart,
// at a point of its own, so that this file decides the order and knows where a file came from.
#include "platform/files/files.h"

#include "base/array.h"
#include "base/numbers.h"
#include "platform/files/watch.h"

#include <physfs.h>
#include <string.h>

enum { LARGEST_UNPACKED_MIB = 1024 };

typedef enum { GRANT_FILE, GRANT_FOLDER, GRANT_ASSETS } GrantKind;

typedef struct {
    GrantKind kind;
    bool lasting;
    char *path;
} Grant;

// Where a path leads: to `inner` within the root of `layer`, or with no root to a real path.
typedef struct {
    Layer layer;
    Path inner;
    FileInfo info;
} Place;

static const char *const MODELS[] = {"off", "obj", NULL};
static const char *const ASSETS[] = {"off",  "obj", "mtl", "png", "jpg",
                                     "jpeg", "bmp", "tga", "gif", NULL};

static struct {
    bool trusted;
    ARRAY(Layer) layers;
    ARRAY(Grant) grants;
    unsigned mounts;
    void (*granted_read)(uint64_t size);
} files;

static const char *last_failure(void) {
    return PHYSFS_getErrorByCode(PHYSFS_getLastErrorCode());
}

static char *copy_text(const char *text) {
    return memory_duplicate(text, strlen(text) + 1, 1);
}

// The name that PhysicsFS knows a file by. It mounts the root on first use.
static bool mounted_name(const Layer *layer, const char *inner, Path *name) {
    if (!PHYSFS_getMountPoint(layer->root)) {
        path_format(name, "%u", files.mounts++);
        if (!PHYSFS_mount(layer->root, name->text, 1)) return false;
    }
    return path_format(name, "%s%s%s", PHYSFS_getMountPoint(layer->root), layer->top, inner);
}

static bool is_stock_path(const char *inner) {
    return path_within("scripts", inner) || path_within("maps", inner) ||
           path_within("models", inner);
}

static bool find_in(const Layer *layer, Place *place) {
    Path name;
    PHYSFS_Stat status;
    if (layer->kind == LAYER_STOCK && !is_stock_path(place->inner.text)) return false;
    if (!mounted_name(layer, place->inner.text, &name) || !PHYSFS_stat(name.text, &status))
        return false;
    bool folder = status.filetype == PHYSFS_FILETYPE_DIRECTORY;
    if (!folder && status.filetype != PHYSFS_FILETYPE_REGULAR) return false;
    place->layer = *layer;
    place->info =
        (FileInfo){folder ? FILE_FOLDER : FILE_PLAIN, (uint64_t)status.filesize, status.modtime};
    return true;
}

static bool find_real(const char *path, Place *place) {
    place->layer = (Layer){LAYER_GAME, NULL, ""};
    place->info = system_file_info(path);
    return path_format(&place->inner, "%s", path) && place->info.kind != FILE_ABSENT;
}

static Layer layer_of(const Grant *grant) {
    return (Layer){LAYER_GAME, *grant->path ? grant->path : ".", ""};
}

static bool find_in_grant(const Grant *grant, const char *path, Place *place) {
    if (grant->kind == GRANT_FILE) return strcmp(path, grant->path) == 0 && find_real(path, place);
    Error ignored;
    const char *rest = path_within(grant->path, path);
    if (!rest || !path_confine(rest, &place->inner, &ignored)) return false;
    if (grant->kind == GRANT_ASSETS && !path_has_extension(place->inner.text, ASSETS)) return false;
    Layer layer = layer_of(grant);
    return find_in(&layer, place);
}

static bool find_granted(const char *path, Place *place) {
    for (size_t i = 0; i < files.grants.count; i++)
        if (find_in_grant(&files.grants.items[i], path, place)) return true;
    return false;
}

bool files_check_name(const char *path, Error *error) {
    return !strpbrk(path, ":\\") ||
           fail(error, "%s: a path in a game or its saves cannot hold ':' or '\\'", path);
}

static bool find_in_layers(const char *path, Place *place, Error *error) {
    if (!path_confine(path, &place->inner, error)) return false;
    for (size_t i = 0; i < files.layers.count; i++)
        if (find_in(&files.layers.items[i], place)) return true;
    return files_check_name(path, error) && fail(error, "%s: no such file", path);
}

static bool find(const char *path, Place *place, Error *error) {
    if (find_granted(path, place) || find_in_layers(path, place, error)) return true;
    return files.trusted && (find_real(path, place) || fail(error, "%s: no such file", path));
}

// What a script saves itself is not watched, or saving would reload it.
static void watch_in(const Layer *layer, const char *inner) {
    Path real;
    if (layer->kind == LAYER_SAVES) return;
    if (!layer->root)
        watch_add(inner);
    else if (path_format(&real, "%s/%s", layer->root, inner))
        watch_add(real.text);
}

static bool read_mounted(const Place *place, FileData *data, Error *error) {
    size_t size = place->info.size;
    if (size > (size_t)LARGEST_UNPACKED_MIB << 20)
        return fail(error, "larger than the limit of %d MiB", LARGEST_UNPACKED_MIB);
    char *bytes = memory_allocate(size + 1, 1);
    if (!bytes) return fail_memory(error);
    Path name;
    mounted_name(&place->layer, place->inner.text, &name);
    PHYSFS_File *file = PHYSFS_openRead(name.text);
    bool whole = file && PHYSFS_readBytes(file, bytes, size) == (PHYSFS_sint64)size;
    if (!whole) error_set(error, "%s", file ? "damaged or cut short" : last_failure());
    if (file) PHYSFS_close(file);
    bytes[size] = '\0';
    if (whole)
        *data = (FileData){bytes, size};
    else
        memory_free(bytes);
    return whole;
}

static bool read_place(const char *path, const Place *place, FileData *data, Error *error) {
    if (place->info.kind == FILE_FOLDER) return fail(error, "%s: a folder, not a file", path);
    if (!place->layer.root) return system_read_file(path, data, error);
    return read_mounted(place, data, error) || fail(error, "%s: %s", path, error->message);
}

bool files_read(const char *path, FileData *data, Error *error) {
    *data = (FileData){0};
    Place place;
    Path inner;
    Error ignored;
    bool granted = find_granted(path, &place), found = granted || find(path, &place, error);
    if (granted && files.granted_read) files.granted_read(place.info.size);
    if (found) watch_in(&place.layer, place.inner.text);
    // A file that appears later, in any layer, is a change too.
    if (path_confine(path, &inner, &ignored))
        for (size_t i = 0; i < files.layers.count; i++)
            watch_in(&files.layers.items[i], inner.text);
    return found && read_place(path, &place, data, error);
}

bool files_read_layer(size_t index, const char *path, FileData *data, Error *error) {
    *data = (FileData){0};
    Place place;
    if (!path_confine(path, &place.inner, error)) return false;
    watch_in(files_layer(index), place.inner.text);
    return !find_in(files_layer(index), &place) || read_place(path, &place, data, error);
}

FileInfo files_info(const char *path) {
    Place place;
    Error ignored;
    return find(path, &place, &ignored) ? place.info : (FileInfo){FILE_ABSENT, 0, 0};
}

typedef struct {
    FileVisitor *visit;
    void *context;
    bool only_assets;
} Listing;

static void list_in(const Layer *layer, const char *inner, Listing listing) {
    Path name;
    char **names = mounted_name(layer, inner, &name) ? PHYSFS_enumerateFiles(name.text) : NULL;
    for (char **each = names; each && *each; each++)
        if (!system_is_partial(*each) &&
            (!listing.only_assets || path_has_extension(*each, ASSETS)))
            listing.visit(listing.context, *each);
    PHYSFS_freeList(names);
}

static void list_granted(const Grant *grant, const char *folder, Listing listing) {
    Path inner;
    Error ignored;
    Layer layer = layer_of(grant);
    const char *rest = grant->kind == GRANT_FILE ? NULL : path_within(grant->path, folder);
    listing.only_assets = grant->kind == GRANT_ASSETS;
    if (rest && path_confine(rest, &inner, &ignored)) list_in(&layer, inner.text, listing);
}

void files_list(const char *folder, FileVisitor *visit, void *context) {
    Place place;
    Error ignored;
    Listing listing = {visit, context, false};
    for (size_t i = 0; i < files.grants.count; i++)
        list_granted(&files.grants.items[i], folder, listing);
    if (find_granted(folder, &place) || !find(folder, &place, &ignored)) return;
    if (!place.layer.root) {
        if (place.info.kind == FILE_FOLDER) list_in(&(Layer){LAYER_GAME, folder, ""}, "", listing);
        return;
    }
    for (size_t i = 0; i < files.layers.count; i++)
        if (find_in(&files.layers.items[i], &place))
            list_in(&place.layer, place.inner.text, listing);
}

// Zipping a folder puts everything under its name. A lone scripts/ or the like is content.
static void find_top_folder(const Layer *layer, Path *top) {
    Place place;
    int count = 0;
    char **names = PHYSFS_enumerateFiles(PHYSFS_getMountPoint(layer->root));
    for (char **each = names; each && *each; each++)
        if (**each != '.' && strcmp(*each, "__MACOSX") != 0 && count++ == 0)
            path_format(&place.inner, "%s", *each);
    PHYSFS_freeList(names);
    if (count == 1 && !is_stock_path(place.inner.text) && find_in(layer, &place) &&
        place.info.kind == FILE_FOLDER)
        path_format(top, "%s/", place.inner.text);
}

bool files_mount(LayerKind kind, const char *root, Error *error) {
    Layer layer = {kind, root, ""};
    Path name, top = {""};
    FileKind found = system_file_info(root).kind;
    if (kind != LAYER_SAVES) { // which need not exist yet
        if (found == FILE_ABSENT) return fail(error, "%s: no such folder or zip", root);
        if (found == FILE_OTHER || !mounted_name(&layer, "", &name))
            return fail(error, "%s: not a folder or a sound zip (%s)", root, last_failure());
        if (found == FILE_PLAIN) find_top_folder(&layer, &top);
    }
    size_t root_size = strlen(root) + 1, top_size = strlen(top.text) + 1, at = 0;
    char *text = array_reserve(&files.layers, 1) ? memory_allocate(root_size + top_size, 1) : NULL;
    if (!text) return fail_memory(error);
    layer.root = memcpy(text, root, root_size);
    layer.top = memcpy(text + root_size, top.text, top_size);
    Layer *layers = files.layers.items;
    while (at < files.layers.count && layers[at].kind > kind)
        at++;
    memmove(layers + at + 1, layers + at, (files.layers.count++ - at) * sizeof *layers);
    layers[at] = layer;
    return true;
}

const Layer *files_layer(size_t index) {
    return index < files.layers.count ? &files.layers.items[index] : NULL;
}

void files_unmount(void) {
    Layer *layers = files.layers.items;
    for (size_t i = 0; i + 1 < files.layers.count; i++) {
        PHYSFS_unmount(layers[i].root);
        memory_free((char *)layers[i].root);
    }
    layers[0] = layers[files.layers.count - 1];
    files.layers.count = 1;
}

static bool add_grant(GrantKind kind, const char *path, bool lasting, Error *error) {
    char *copy = copy_text(path);
    if (copy && array_push(&files.grants, (Grant){kind, lasting, copy})) return true;
    memory_free(copy);
    return fail_memory(error);
}

bool files_grant(const char *path, bool lasting, Error *error) {
    Path folder;
    FileKind kind = system_file_info(path).kind;
    if (kind == FILE_ABSENT) return true;
    if (kind == FILE_FOLDER) return add_grant(GRANT_FOLDER, path, lasting, error);
    if (!add_grant(GRANT_FILE, path, lasting, error)) return false;
    return !path_has_extension(path, MODELS) ||
           (path_beside(path, "", &folder, error) &&
            add_grant(GRANT_ASSETS, folder.text, lasting, error));
}

void files_end_grants(void) {
    size_t kept = 0;
    for (size_t i = 0; i < files.grants.count; i++) {
        if (files.grants.items[i].lasting)
            files.grants.items[kept++] = files.grants.items[i];
        else
            memory_free(files.grants.items[i].path);
    }
    files.grants.count = kept;
}

void files_report_granted_reads(void (*listener)(uint64_t size)) {
    files.granted_read = listener;
}

bool files_is_granted(const char *path) {
    Place place;
    Error ignored;
    return find_granted(path, &place) || (find(path, &place, &ignored) && !place.layer.root);
}

bool files_open(bool trusted, Error *error) {
    Path stock;
    files.trusted = trusted;
    if (!PHYSFS_init(NULL)) return fail(error, "cannot start PhysicsFS: %s", last_failure());
    return system_stock_folder(&stock, error) && files_mount(LAYER_STOCK, stock.text, error);
}

void files_close(void) {
    for (size_t i = 0; i < files.layers.count; i++)
        memory_free((char *)files.layers.items[i].root);
    for (size_t i = 0; i < files.grants.count; i++)
        memory_free(files.grants.items[i].path);
    array_free(&files.layers);
    array_free(&files.grants);
    PHYSFS_deinit();
}
