#include "platform/files/files.h"

#include "base/numbers.h"
#include "formats/mesh/mesh_format.h"
#include "platform/files/bundle.h"
#include "platform/files/folder.h"
#include "platform/files/outputs.h"
#include "platform/files/path_set.h"
#include "platform/files/watch.h"

#include <errno.h>
#include <string.h>

enum { LARGEST_FILE_MIB = 1024 };

typedef enum { GRANT_FILE, GRANT_FOLDER, GRANT_MODELS } GrantKind;

typedef struct {
    GrantKind kind;
    bool lasting;
    char *path;
} Grant;

typedef enum { FOR_SCRIPT, FOR_LOADER } Reader;

// Where a path leads: to `inner` within the root of `layer`, or with no root to a real path.
typedef struct {
    Layer layer;
    Path inner;
    FileInfo info;
} Place;

static struct {
    bool trusted, follows_links;
    ARRAY(Layer) layers;
    ARRAY(Grant) grants;
    PathSet assets;
    Error absence;
    void (*granted_read)(uint64_t size);
    uint64_t unpacked; // since the last model was read
} files;

static bool is_stock_path(const char *inner) {
    return path_within("scripts", inner) || path_within("maps", inner) ||
           path_within("models", inner);
}

// Whether the layer shows what it may hold at that path. All in a save folder is the game's own.
static bool shows(const Layer *layer, const char *inner) {
    if (layer->kind == LAYER_SAVES) return !system_is_partial(path_name(inner));
    if (layer->kind == LAYER_STOCK && !is_stock_path(inner)) return false;
    if (files.trusted) return true;
    return !path_is_hidden(inner) &&
           !(layer->kind == LAYER_GAME && folder_enters_private(layer->root, inner));
}

// The path within the layer's zip, or the real one.
static bool full_path(const Layer *layer, const char *inner, Path *path) {
    if (!layer->zip) return path_format(path, "%s/%s", layer->root, inner);
    return path_format(path, "%.*s%s", (int)strlen(layer->top) - (*layer->top && !*inner),
                       layer->top, inner);
}

static bool follows_links(const Layer *layer) {
    return files.follows_links && layer->kind == LAYER_NAMED;
}

// Whether the path reaches its file by a link, or by a name that is not exactly the file's own.
static bool strays(const Layer *layer, Path *path, FileKind kind) {
    size_t start = strlen(layer->root) + 1;
    if (system_crosses_alias(path->text, start)) return true;
    if (follows_links(layer) && kind == FILE_PLAIN) *(char *)path_name(path->text) = '\0';
    return system_crosses_link(path->text, start);
}

static bool find_in(const Layer *layer, Place *place) {
    Path path;
    if (!shows(layer, place->inner.text) || !full_path(layer, place->inner.text, &path))
        return false;
    FileInfo info = layer->zip ? archive_info(layer->zip, path.text) : system_file_info(path.text);
    if (info.kind != FILE_PLAIN && info.kind != FILE_FOLDER) return false;
    if (!layer->zip && strays(layer, &path, info.kind)) return false;
    place->layer = *layer;
    place->info = info;
    if (info.kind == FILE_FOLDER) place->info.size = 0;
    return true;
}

static bool find_real(const char *path, Place *place) {
    place->layer = (Layer){.kind = LAYER_NAMED};
    place->info = system_file_info(path);
    return path_format(&place->inner, "%s", path) && place->info.kind != FILE_ABSENT;
}

static Layer layer_of(const Grant *grant) {
    return (Layer){LAYER_NAMED, *grant->path ? grant->path : ".", "", NULL};
}

// Sets `inner` to where the path leads within a granted folder.
static bool enter_grant(const Grant *grant, const char *path, Path *inner) {
    Error escapes;
    const char *rest = grant->kind == GRANT_FILE ? NULL : path_within(grant->path, path);
    return rest && path_confine(rest, inner, &escapes);
}

static bool find_in_grant(const Grant *grant, const char *path, Reader reader, Place *place) {
    if (grant->kind == GRANT_FILE) return strcmp(path, grant->path) == 0 && find_real(path, place);
    if (!enter_grant(grant, path, &place->inner)) return false;
    const char *inner = place->inner.text;
    if (grant->kind == GRANT_MODELS &&
        (reader == FOR_SCRIPT || strchr(inner, '/') || !mesh_format_of(inner)))
        return false;
    Layer layer = layer_of(grant);
    return find_in(&layer, place);
}

static bool find_granted(const char *path, Reader reader, Place *place) {
    for (size_t i = 0; i < files.grants.count; i++)
        if (find_in_grant(&files.grants.items[i], path, reader, place)) return true;
    return reader == FOR_LOADER && path_set_find(&files.assets, path) >= 0 &&
           find_real(path, place);
}

// A script reads back what it wrote under --out. A loader that wants a file with a draft gets the
// older one, which is then an input and is kept.
static bool find_written(const char *path, Reader reader, Place *place) {
    bool is_draft;
    if (!outputs_folder() || !path_within(outputs_folder(), path)) return false;
    const char *own = outputs_find(path, &is_draft);
    if (!own || (is_draft && reader == FOR_LOADER) || !find_real(own, place)) return false;
    place->layer.kind = LAYER_SAVES;
    return true;
}

static bool refuse_absent(const char *path, Reader reader, const Path *inner, Error *error) {
    Place asset;
    if (reader == FOR_SCRIPT && find_granted(path, FOR_LOADER, &asset))
        return fail(error, "%s: only loaders may read it, unless you name it or its folder", path);
    if (inner && path_is_hidden(inner->text) && !files.trusted)
        return fail(error, "%s: no such file (names that start with a dot are hidden)", path);
    return inner && fail(error, "%s: no such file%s", path, files.absence.message);
}

static bool find(const char *path, Reader reader, Place *place, Error *error) {
    if (find_written(path, reader, place) || find_granted(path, reader, place)) return true;
    bool confined = path_confine(path, &place->inner, error);
    for (size_t i = 0; confined && i < files.layers.count; i++)
        if (find_in(&files.layers.items[i], place)) return true;
    if (files.trusted) return find_real(path, place) || fail(error, "%s: no such file", path);
    return refuse_absent(path, reader, confined ? &place->inner : NULL, error);
}

// What a script saves itself is not watched, or saving would reload it.
static void watch_in(const Layer *layer, const char *inner) {
    Path real;
    if (layer->kind == LAYER_SAVES || layer->zip) return;
    if (!layer->root)
        watch_add(inner);
    else if (full_path(layer, inner, &real))
        watch_add(real.text);
}

static bool check_size(const Place *place, Error *error) {
    return place->layer.kind >= LAYER_SAVES ||
           place->info.size <= (uint64_t)LARGEST_FILE_MIB << 20 ||
           fail(error, "larger than the limit of %d MiB", LARGEST_FILE_MIB);
}

static bool read_in_layer(const Place *place, FileData *data, Error *error) {
    const Layer *layer = &place->layer;
    Path path;
    if (!check_size(place, error)) return false;
    full_path(layer, place->inner.text, &path);
    if (layer->zip) return archive_read(layer->zip, path.text, data, error);
    if (!outputs_note_input(path.text, error)) return false;
    // The script knows the file by another path than the one that starts this message.
    return system_read_file(path.text, data, error) ||
           fail(error, "%s", error->message + MIN(strlen(path.text) + 2, strlen(error->message)));
}

static bool read_place(const char *path, const Place *place, FileData *data, Error *error) {
    const char *real = place->inner.text;
    if (place->info.kind == FILE_FOLDER) return fail(error, "%s: a folder, not a file", path);
    if (!place->layer.root)
        return outputs_note_input(real, error) && system_read_file(real, data, error);
    return read_in_layer(place, data, error) || fail(error, "%s: %s", path, error->message);
}

static bool find_and_watch(Reader reader, const char *path, Place *place, Error *error) {
    Path inner;
    Error ignored;
    if (files.granted_read && find_granted(path, reader, place))
        files.granted_read(place->info.size);
    bool found = find(path, reader, place, error);
    if (found) watch_in(&place->layer, place->inner.text);
    // A file that appears later, in any layer, is a change too.
    if (path_confine(path, &inner, &ignored))
        for (size_t i = 0; i < files.layers.count; i++)
            watch_in(&files.layers.items[i], inner.text);
    return found;
}

static bool read_for(Reader reader, const char *path, FileData *data, Error *error) {
    *data = (FileData){0};
    Place place;
    return find_and_watch(reader, path, &place, error) && read_place(path, &place, data, error);
}

// A packed file cannot be read from the middle, so it is unpacked to a nameless temporary one.
static bool open_place(const Place *place, FILE **file, Error *error) {
    Path path = place->inner;
    Archive *zip = place->layer.zip;
    if (place->info.kind != FILE_PLAIN) return fail(error, "not a plain file");
    if (place->layer.root) full_path(&place->layer, place->inner.text, &path);
    if (!check_size(place, error) || (!zip && !outputs_note_input(path.text, error))) return false;
    *file = zip ? tmpfile() : fopen(path.text, "rb");
    if (!*file) return fail(error, "%s", strerror(errno));
    return !zip || archive_unpack(zip, path.text, *file, error);
}

FILE *files_open_stream(const char *path, Error *error) {
    Place place;
    FILE *file = NULL;
    if (!find_and_watch(FOR_LOADER, path, &place, error)) return NULL;
    if (open_place(&place, &file, error)) return file;
    if (file) fclose(file);
    error_set(error, "%s: %s", path, error->message);
    return NULL;
}

void files_note_unpacking(const char *path, uint64_t size) {
    if (files.granted_read && files_is_users(path)) files.granted_read(files.unpacked += size);
}

bool files_read(const char *path, FileData *data, Error *error) {
    if (mesh_format_of(path)) files.unpacked = 0;
    return read_for(FOR_LOADER, path, data, error);
}

bool files_read_for_script(const char *path, FileData *data, Error *error) {
    return read_for(FOR_SCRIPT, path, data, error);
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
    return find(path, FOR_LOADER, &place, &ignored) ? place.info : (FileInfo){FILE_ABSENT, 0, 0};
}

typedef struct {
    FileVisitor *visit;
    void *context;
    bool only_models;
    const Place *folder;
} Listing;

static void visit_if_shown(void *context, const char *name) {
    const Listing *listing = context;
    const char *folder = listing->folder->inner.text;
    Path inner;
    if (path_format(&inner, "%s%s%s", folder, *folder ? "/" : "", name) &&
        shows(&listing->folder->layer, inner.text) && !system_is_partial(name) &&
        (!listing->only_models || mesh_format_of(name)))
        listing->visit(listing->context, name);
}

// Lists the folder that `place->inner` leads to in a layer, if it has one.
static void list_in(const Layer *layer, Place *place, Listing listing) {
    Path path;
    if (!find_in(layer, place) || place->info.kind != FILE_FOLDER) return;
    listing.folder = place;
    full_path(layer, place->inner.text, &path);
    if (layer->zip)
        archive_list(layer->zip, path.text, visit_if_shown, &listing);
    else
        system_list_folder(path.text, visit_if_shown, &listing);
    if (follows_links(layer)) system_list_links(path.text, visit_if_shown, &listing);
}

void files_list(const char *folder, FileVisitor *visit, void *context) {
    Place place;
    Error ignored;
    for (size_t i = 0; i < files.grants.count; i++) {
        const Grant *grant = &files.grants.items[i];
        Layer layer = layer_of(grant);
        bool only_models = grant->kind == GRANT_MODELS;
        if (enter_grant(grant, folder, &place.inner) && !(only_models && *place.inner.text))
            list_in(&layer, &place, (Listing){visit, context, only_models, NULL});
    }
    Listing listing = {visit, context, false, NULL};
    if (find_granted(folder, FOR_LOADER, &place) || !find(folder, FOR_LOADER, &place, &ignored))
        return;
    if (!place.layer.root) {
        place.inner.text[0] = '\0';
        list_in(&(Layer){LAYER_NAMED, folder, "", NULL}, &place, listing);
        return;
    }
    for (size_t i = 0; i < files.layers.count; i++)
        list_in(&files.layers.items[i], &place, listing);
}

typedef struct {
    Path name;
    int count;
} TopNames;

static void count_top_name(void *context, const char *name) {
    TopNames *top = context;
    if (*name != '.' && strcmp(name, "__MACOSX") != 0 && top->count++ == 0)
        path_format(&top->name, "%s", name);
}

// Zipping a folder puts everything under its name. A lone scripts/ or the like is content.
static void find_top_folder(const Archive *zip, Path *folder) {
    TopNames top = {.count = 0};
    archive_list(zip, "", count_top_name, &top);
    if (top.count == 1 && !is_stock_path(top.name.text) &&
        archive_info(zip, top.name.text).kind == FILE_FOLDER)
        path_format(folder, "%s/", top.name.text);
}

static void remove_top_layer(void) {
    Layer *layers = files.layers.items;
    archive_close(layers->zip);
    memory_free((char *)layers->root);
    memmove(layers, layers + 1, --files.layers.count * sizeof *layers);
}

// Takes over the zip.
static bool add_layer(Layer layer, Error *error) {
    LayerKind kind = layer.kind;
    size_t root_size = strlen(layer.root) + 1, top_size = strlen(layer.top) + 1, at = 0;
    char *text = array_reserve(&files.layers, 1) ? memory_allocate(root_size + top_size, 1) : NULL;
    if (!text) {
        archive_close(layer.zip);
        return fail_memory(error);
    }
    layer.root = memcpy(text, layer.root, root_size);
    layer.top = memcpy(text + root_size, layer.top, top_size);
    Layer *layers = files.layers.items;
    if (kind == LAYER_SAVES && layers->kind == LAYER_SAVES) remove_top_layer();
    while (at < files.layers.count && layers[at].kind > kind)
        at++;
    memmove(layers + at + 1, layers + at, (files.layers.count++ - at) * sizeof *layers);
    layers[at] = layer;
    return true;
}

bool files_mount(LayerKind kind, const char *root, Error *error) {
    FileKind found = system_file_info(root).kind;
    if (kind == LAYER_SAVES || found == FILE_FOLDER) // a save folder need not exist yet
        return add_layer((Layer){kind, root, "", NULL}, error);
    if (found != FILE_PLAIN) return fail(error, "%s: no such folder or zip", root);
    if (!outputs_note_input(root, error)) return false;
    Archive *zip = archive_open(root, error);
    if (!zip) return fail(error, "%s: not a folder or a sound zip (%s)", root, error->message);
    Path top = {""};
    find_top_folder(zip, &top);
    return add_layer((Layer){kind, root, top.text, zip}, error);
}

static bool mount_bundled_stock(Error *error) {
    Path program;
    Archive *zip = bundle_open_own(&program, error);
    return zip && add_layer((Layer){LAYER_STOCK, program.text, "", zip}, error) &&
           outputs_note_input(program.text, error);
}

bool files_mount_bundled_game(Error *error) {
    const Layer *stock = &files.layers.items[files.layers.count - 1];
    if (!stock->zip) return fail(error, "this program holds no game");
    return add_layer((Layer){LAYER_GAME, stock->root, "game/", archive_retain(stock->zip)}, error);
}

void files_explain_absence(const char *explanation) {
    error_set(&files.absence, " (%s)", explanation);
}

const Layer *files_layer(size_t index) {
    return index < files.layers.count ? &files.layers.items[index] : NULL;
}

void files_unmount(void) {
    while (files.layers.count > 1)
        remove_top_layer();
    files.absence.message[0] = '\0';
}

static bool add_grant(GrantKind kind, const char *path, bool lasting, Error *error) {
    char *copy = memory_duplicate(path, strlen(path) + 1, 1);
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
    return !mesh_format_of(path) || (path_beside(path, "", &folder, error) &&
                                     add_grant(GRANT_MODELS, folder.text, lasting, error));
}

void files_follow_links(bool follow) {
    files.follows_links = follow;
}

bool files_grant_asset(const char *path) {
    return path_set_add(&files.assets, path);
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
    path_set_free(&files.assets);
}

void files_report_granted_reads(void (*listener)(uint64_t size)) {
    files.granted_read = listener;
}

bool files_is_granted(const char *path) {
    Place place;
    Error ignored;
    return find(path, FOR_SCRIPT, &place, &ignored) && place.layer.kind == LAYER_NAMED;
}

bool files_is_users(const char *path) {
    Place place;
    bool is_draft;
    return find_granted(path, FOR_LOADER, &place) && (!outputs_find(path, &is_draft) || is_draft);
}

bool files_open(bool trusted, Error *error) {
    Path stock;
    files.trusted = trusted;
    if (bundle_is_present()) return mount_bundled_stock(error);
    return system_stock_folder(&stock, error) && files_mount(LAYER_STOCK, stock.text, error);
}

void files_close(void) {
    while (files.layers.count)
        remove_top_layer();
    for (size_t i = 0; i < files.grants.count; i++)
        memory_free(files.grants.items[i].path);
    array_free(&files.layers);
    array_free(&files.grants);
    path_set_free(&files.assets);
    folder_forget_private();
}
