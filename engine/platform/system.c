// The part of system.h that is the same everywhere, written over what each system gives.
#include "platform/system.h"

#include "base/index_table.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/pool.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { DISK_BLOCK = 4096, PIPE_CHUNK = 1 << 16, READ_PIECE = 2 << 20 };

uint64_t system_stamp_of(const uint64_t facts[4]) {
    uint64_t stamp = 1;
    for (int i = 0; i < 4; i++)
        stamp = hash_mix(stamp, facts[i]);
    return stamp;
}

bool system_stock_folder(Path *folder, Error *error) {
    // Unpacked, installed in bin/, built in build/, or built in a folder inside build/. Under
    // ~/.local, share/engine is where the saves are.
    static const char *const places[] = {".", "../share/engine-stock", "..", "../.."};
    Path program, candidate;
    if (!system_program_file(&program)) return fail(error, "cannot find the engine's own file");
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (path_beside(program.text, places[i], &candidate, error) &&
            system_real_path(candidate.text, folder) &&
            path_format(&candidate, "%s/scripts/lib/boot.lua", folder->text) &&
            system_file_info(candidate.text).kind == FILE_PLAIN)
            return true;
    }
    return fail(error, "cannot find the stock scripts near %.800s", program.text);
}

// The names are not counted as memory, so that a script near its limit still sees them all.
typedef struct {
    char **items;
    size_t count, room;
} Names;

static void add_name(void *context, const char *name) {
    Names *names = context;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0) return;
    if (names->count == names->room) {
        char **grown = realloc(names->items, (2 * names->room + 1) * sizeof *grown);
        if (!grown) return;
        names->items = grown;
        names->room = 2 * names->room + 1;
    }
    if ((names->items[names->count] = strdup(name))) names->count++;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool system_selects(Selection selection, const char *folder, const char *name, bool may_be_link) {
    Path whole;
    if (selection == EVERYTHING) return true;
    bool is_link =
        may_be_link && (!path_format(&whole, "%s/%s", folder, name) || system_is_link(whole.text));
    return is_link == (selection == ONLY_LINKS);
}

static void list_folder(const char *path, Selection selection, FileVisitor *visit, void *context) {
    Names names = {0};
    system_read_folder(path, selection, add_name, &names);
    if (names.count) qsort(names.items, names.count, sizeof *names.items, compare_names);
    for (size_t i = 0; i < names.count; i++) {
        visit(context, names.items[i]);
        free(names.items[i]);
    }
    free(names.items);
}

void system_list_folder(const char *path, FileVisitor *visit, void *context) {
    list_folder(path, ALL_BUT_LINKS, visit, context);
}

void system_list_links(const char *path, FileVisitor *visit, void *context) {
    list_folder(path, ONLY_LINKS, visit, context);
}

typedef struct {
    FILE *file;
    char *bytes;
    atomic_bool fell_short;
} Pieces;

static void read_piece(void *context, size_t index, int worker) {
    (void)worker;
    Pieces *pieces = context;
    size_t start = index * READ_PIECE;
    if (!system_read_at(pieces->file, pieces->bytes + start, READ_PIECE, start))
        pieces->fell_short = true;
}

// Most of a large read's time goes to fresh pages and to copying, which the workers can share.
// Returns how much has been read.
static size_t read_pieces(FILE *file, char *bytes, size_t expected) {
    Pieces pieces = {file, bytes, false};
    size_t count = expected / READ_PIECE, size = count * READ_PIECE;
    pool_run(count, read_piece, &pieces);
    if (pieces.fell_short) size = 0;
    return count && fseeko(file, (off_t)size, SEEK_SET) == 0 ? size : 0;
}

// A pipe has no size, so this reads until the end whatever `expected` is.
static bool read_all(FILE *file, size_t expected, FileData *data, Error *error) {
    for (size_t room = 0;;) {
        if (data->size == room) {
            room = room ? room * 2 + PIPE_CHUNK : expected + 1;
            char *grown = memory_resize(data->bytes, room, 1);
            if (!grown) return fail_memory(error);
            data->bytes = grown;
            if (!data->size) data->size = read_pieces(file, grown, expected);
        }
        data->size += fread(data->bytes + data->size, 1, room - data->size, file);
        if (ferror(file)) return fail(error, "%s", strerror(errno));
        if (data->size < room) break;
    }
    data->bytes[data->size] = '\0';
    return true;
}

bool system_read_file(const char *path, FileData *data, Error *error) {
    *data = (FileData){0};
    FILE *file = fopen(path, "rbe");
    if (!file) return fail(error, "%s: %s", path, strerror(errno));
    setvbuf(file, NULL, _IONBF, 0);
    bool succeeded = read_all(file, MIN(system_file_info(path).size, PTRDIFF_MAX), data, error);
    fclose(file);
    if (succeeded) return true;
    memory_free(data->bytes);
    *data = (FileData){0};
    return fail(error, "%s: %s", path, error->message);
}

bool system_make_folders(const char *path, Error *error) {
    Path folder;
    path_format(&folder, "%s/", path);
    for (char *slash = folder.text + system_root_length(path); (slash = strchr(slash, '/'));) {
        *slash = '\0';
        if (!system_make_folder(folder.text) && errno != EEXIST)
            return fail(error, "cannot make the folder %.800s: %s", folder.text, strerror(errno));
        *slash++ = '/';
    }
    return system_file_info(path).kind == FILE_FOLDER || fail(error, "%s: not a folder", path);
}

// One path serves a whole walk, so that deep folders take little stack.
static void remove_within(void *folder, const char *name) {
    Path *path = folder;
    size_t length = strlen(path->text);
    if (path_format(path, "%s%s%s", path->text, length ? "/" : "", name)) {
        if (!system_is_link(path->text)) list_folder(path->text, EVERYTHING, remove_within, path);
        remove(path->text);
    }
    path->text[length] = '\0';
}

void system_remove_folder(const char *path) {
    remove_within(&(Path){""}, path);
}

// On failure, errno says why.
static bool write_all(const char *path, const char *mode, const void *bytes, size_t size,
                      bool durable) {
    FILE *file = fopen(path, mode);
    if (!file) return false;
    setvbuf(file, NULL, _IONBF, 0);
    bool succeeded =
        (!size || fwrite(bytes, 1, size, file) == size) && (!durable || system_sync(file));
    return fclose(file) == 0 && succeeded;
}

static bool refuse_writing(const char *path, Error *error) {
    return fail(error, "cannot write %s: %s", path, strerror(errno));
}

bool system_write_file(const char *path, const void *bytes, size_t size, bool durable,
                       Error *error) {
    // Renaming would replace a device, a pipe or a link instead of writing to it.
    if (system_file_info(path).kind == FILE_OTHER)
        return write_all(path, "wbe", bytes, size, false) || refuse_writing(path, error);
    Path resolved, partial;
    const char *target = system_real_path(path, &resolved) ? resolved.text : path;
    if (!system_partial_path(target, &partial, error)) return false;
    remove(partial.text);
    if (write_all(partial.text, "wbxe", bytes, size, durable) && rename(partial.text, target) == 0)
        return true;
    int cause = errno;
    remove(partial.text);
    errno = cause;
    return refuse_writing(path, error);
}

bool system_partial_path(const char *path, Path *partial, Error *error) {
    static atomic_ulong count;
    Path name;
    path_format(&name, PARTIAL_PREFIX "%d-%lu", system_process_id(), count++);
    return path_beside(path, name.text, partial, error);
}

bool system_is_partial(const char *name) {
    return strncmp(name, PARTIAL_PREFIX, strlen(PARTIAL_PREFIX)) == 0;
}

uint64_t system_disk_cost(uint64_t size) {
    return MAX(size, DISK_BLOCK);
}

typedef struct {
    Path path;
    uint64_t cost;
} Measure;

static bool is_abandoned(const char *name) {
    if (!system_is_partial(name)) return false;
    int writer = (int)strtol(name + strlen(PARTIAL_PREFIX), NULL, 10);
    return writer > 0 && system_process_is_gone(writer);
}

static void remove_if_abandoned(void *folder, const char *name) {
    Path path;
    if (is_abandoned(name) && path_format(&path, "%s/%s", (const char *)folder, name))
        remove(path.text);
}

void system_remove_abandoned(const char *folder) {
    system_list_folder(folder, remove_if_abandoned, (void *)folder);
}

static void add_cost(void *context, const char *name) {
    Measure *measure = context;
    char *path = measure->path.text;
    size_t length = strlen(path);
    path_format(&measure->path, "%s/%s", path, name);
    FileInfo info = system_is_link(path) ? (FileInfo){FILE_OTHER, 0, 0} : system_file_info(path);
    if (info.kind != FILE_PLAIN || !is_abandoned(name) || remove(path) != 0)
        measure->cost += system_disk_cost(info.kind == FILE_PLAIN ? info.size : 0);
    if (info.kind == FILE_FOLDER) list_folder(path, EVERYTHING, add_cost, measure);
    path[length] = '\0';
}

uint64_t system_folder_cost(const char *path) {
    Measure measure = {.cost = 0};
    if (path_format(&measure.path, "%s", path)) list_folder(path, EVERYTHING, add_cost, &measure);
    return measure.cost;
}

static bool any_part(const char *path, size_t start, bool (*test)(const char *path)) {
    Path part;
    if (!path_format(&part, "%s/", path)) return true;
    for (char *at = part.text + start; *(at += strspn(at, "/")); *at = '/') {
        at += strcspn(at, "/");
        *at = '\0';
        if (test(part.text)) return true;
    }
    return false;
}

bool system_crosses_link(const char *path, size_t start) {
    return any_part(path, start, system_is_link);
}

bool system_crosses_alias(const char *path, size_t start) {
    return any_part(path, start, system_is_alias);
}
