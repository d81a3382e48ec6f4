#include "platform/saves/saves.h"

#include "base/memory.h"
#include "base/pool.h"
#include "platform/files/bundle.h"
#include "platform/files/file_names.h"
#include "platform/files/files.h"
#include "platform/files/folder.h"
#include "platform/files/outputs.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { DEEPEST_FOLDER = 32, LONGEST_NAME = 255 };
enum { PARTS_KEPT_FROM_CLIPS = 8 }; // one in so many, of the limit

static struct {
    SaveSettings settings;
    Path folder, scratch;
    Path origin;
    bool needs_note; // of its origin, once the folder is written to
    uint64_t cost;
    bool measured; // whether `cost` is known
} saves;

typedef struct {
    Path path;
    enum { TO_SAVES, TO_OUTPUT, TO_ANYWHERE } kind;
} Destination;

void saves_configure(SaveSettings settings) {
    saves.settings = settings;
    outputs_set_folder(settings.output);
}

void saves_close(void) {
    if (*saves.scratch.text) system_remove_folder(saves.scratch.text);
}

static bool prepare_rehearsal(const Identity *identity, bool copied, Path *folder, Error *error) {
    Path real;
    if (!*saves.scratch.text) {
        if (!system_make_scratch_folder(folder, error)) return false;
        saves.scratch = *folder;
    }
    save_folders_path(saves.scratch.text, identity->name, folder);
    if (system_file_info(folder->text).kind == FILE_FOLDER) return true;
    return copied && save_folders_find(identity, &real)
               ? folder_copy(real.text, folder->text, error)
               : system_make_folders(folder->text, error);
}

bool saves_select(const Identity *identity, bool copied, Error *error) {
    Path folder;
    bool rehearsal = saves.settings.rehearsal;
    if (!save_folders_check_name(identity->name, error)) return false;
    if (rehearsal && !prepare_rehearsal(identity, copied, &folder, error)) return false;
    // Having no home is an error only if the game saves.
    if (!rehearsal && !save_folders_claim(identity, &folder)) return true;
    if (!files_mount(LAYER_SAVES, folder.text, error)) return false;
    saves.folder = folder;
    saves.measured = false;
    bool is_own = !rehearsal && strcmp(path_name(folder.text), identity->name) == 0;
    saves.needs_note =
        is_own && (identity->origin || system_file_info(folder.text).kind == FILE_ABSENT);
    path_format(&saves.origin, "%s", identity->origin ? identity->origin : "");
    return true;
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

typedef struct {
    const char *name;
    Path twin;
} TwinSearch;

static void consider_twin(void *context, const char *name) {
    TwinSearch *search = context;
    if (file_names_match(name, search->name)) path_format(&search->twin, "%s", name);
}

static bool check_new_name(const char *real, Error *error) {
    TwinSearch search = {path_name(real), {""}};
    Path folder;
    const char *fault = file_name_fault(search.name);
    if (fault) return fail(error, "a name %s, since Windows refuses that", fault);
    if (strlen(search.name) > LONGEST_NAME)
        return fail(error, "a name takes at most %d bytes", LONGEST_NAME);
    if (!path_beside(real, ".", &folder, error)) return false;
    system_read_folder(folder.text, EVERYTHING, consider_twin, &search);
    return !*search.twin.text ||
           fail(error, "'%.255s' is there already, and differs only in letter case",
                search.twin.text);
}

// Every system must be able to hold the parts of `real` from byte `start` on, but for those that
// are there already.
static bool check_new_names(const char *real, size_t start, const char *path, Error *error) {
    Path part;
    for (const char *end = real + start - 1; *end;) {
        end += 1 + strcspn(end + 1, "/");
        path_format(&part, "%.*s", (int)(end - real), real);
        bool is_new = system_is_alias(part.text) || system_file_info(part.text).kind == FILE_ABSENT;
        if (is_new && !check_new_name(part.text, error))
            return fail(error, "%.400s: %s", path, error->message);
    }
    return true;
}

static bool locate_under(const char *root, const char *rest, const char *path, Path *real,
                         Error *error) {
    Path inner;
    if (!path_confine(rest, &inner, error)) return false;
    if (!root) return fail(error, "%s: there is no save folder, as the user has no home", path);
    if (!*inner.text || system_is_partial(path_name(inner.text)))
        return fail(error, "'%s' cannot be a file's name", path);
    if (count_folders(inner.text) > DEEPEST_FOLDER || !path_format(real, "%s/%s", root, inner.text))
        return fail(error, "%.100s: the path is too long", path);
    if (system_crosses_alias(real->text, strlen(root) + 1))
        return check_new_names(real->text, strlen(root) + 1, path, error) &&
               fail(error, "%s: this system takes that name for another file's", path);
    return !system_crosses_link(real->text, strlen(root) + 1) ||
           fail(error, "%s: a script may not follow a symbolic link", path);
}

static bool locate(const char *path, Destination *to, Error *error) {
    const char *output = saves.settings.output, *rest = output ? path_within(output, path) : NULL;
    Path inner;
    to->kind = rest ? TO_OUTPUT : TO_SAVES;
    if (rest && !*rest) return path_format(&to->path, "%s", path);
    if (!path_confine(rest ? rest : path, &inner, error)) {
        to->kind = TO_ANYWHERE;
        bool allowed = saves.settings.trusted && path_format(&to->path, "%s", path);
        if (allowed) system_use_slashes(to->path.text);
        return allowed;
    }
    // A script could otherwise leave a shell's or an editor's settings there.
    if (rest && path_is_hidden(inner.text) && !saves.settings.trusted)
        return fail(error, "%s: a name under --out cannot start with a dot", path);
    return locate_under(rest ? output : saves_folder(), rest ? rest : path, path, &to->path, error);
}

// Counts `growth` more bytes in the save folder, if that keeps it within `most`.
static bool charge(uint64_t growth, uint64_t most, Error *error) {
    // The running cost errs on the high side, so measure again before refusing.
    if (!saves.measured || saves.cost + growth > most)
        saves.cost = system_folder_cost(saves.folder.text);
    saves.measured = true;
    if (growth && saves.cost + growth > most)
        return fail(error,
                    "the save folder is full: the limit is %llu MiB (--save-limit raises it)",
                    (unsigned long long)(saves.settings.limit >> 20));
    saves.cost += growth;
    if (saves.needs_note) save_folders_note_origin(saves.folder.text, saves.origin.text);
    saves.needs_note = false;
    return true;
}

// An exported game may be played on any system, so it takes only names that all can hold. The
// engine takes those that this one can, and tells the game's maker.
static bool admit_name(const char *path, const Destination *to, Error *error) {
    static bool has_warned;
    size_t start = strlen(saves.folder.text) + 1;
    if (check_new_names(to->path.text, start, path, error)) return true;
    if (bundle_is_present() || strpbrk(to->path.text + start, ":\\")) return false;
    if (!has_warned)
        fprintf(stderr, "engine: an export of this game could not save %s\n", error->message);
    has_warned = true;
    return true;
}

// Lets a file of `size` bytes into the save folder, and counts it in place of what is there, with
// the folders it may need.
static bool admit(const char *path, const Destination *to, size_t size, Error *error) {
    if (to->kind != TO_SAVES) return true;
    if (!admit_name(path, to, error)) return false;
    FileInfo old = system_file_info(to->path.text);
    uint64_t folders = (uint64_t)count_folders(to->path.text + strlen(saves.folder.text) + 1);
    uint64_t before = old.kind == FILE_ABSENT ? 0 : system_disk_cost(old.size);
    uint64_t after = system_disk_cost(size) + (before ? 0 : folders * system_disk_cost(0));
    return charge(after > before ? after - before : 0, saves.settings.limit, error) ||
           fail(error, "%s: %s", path, error->message);
}

static bool make_folders_for(const Path *file, Error *error) {
    Path folder;
    return path_beside(file->text, ".", &folder, error) && system_make_folders(folder.text, error);
}

bool saves_write(const char *path, const void *bytes, size_t size, Error *error) {
    Destination to;
    if (!locate(path, &to, error) || !admit(path, &to, size, error) ||
        !make_folders_for(&to.path, error))
        return false;
    if (to.kind == TO_OUTPUT) return outputs_write(to.path.text, bytes, size, error);
    bool durable = to.kind == TO_SAVES && !saves.settings.rehearsal;
    return system_write_file(to.path.text, bytes, size, durable, error);
}

typedef struct {
    FileData data;
    Destination to;
    Path place;
    int cause;
} Writing;

static void write_output(void *writings, size_t index, int worker) {
    (void)worker;
    Writing *own = (Writing *)writings + index;
    Error ignored;
    bool written =
        system_write_file(own->place.text, own->data.bytes, own->data.size, false, &ignored);
    own->cause = written ? 0 : errno ? errno : ENAMETOOLONG;
}

static bool share_folder(const char *a, const char *b) {
    size_t length = (size_t)(path_name(a) - a);
    return path_name(b) == b + length && strncmp(a, b, length) == 0;
}

bool saves_write_all(const FileToSave *files, size_t count, Error *error) {
    Writing *writings = memory_allocate(count, sizeof *writings), *next = writings;
    bool good = writings || fail_memory(error);
    for (const FileToSave *file = files; good && file < files + count; file++) {
        const char *target = next->to.path.text;
        next->data = file->data;
        if (!(good = locate(file->path, &next->to, error))) break;
        if (next->to.kind != TO_OUTPUT) {
            good = saves_write(file->path, file->data.bytes, file->data.size, error);
            continue;
        }
        good = ((next > writings && share_folder(next[-1].to.path.text, target)) ||
                make_folders_for(&next->to.path, error)) &&
               outputs_begin(target, file->data.bytes, file->data.size, &next->place, error);
        next += good;
    }
    pool_run((size_t)(next - writings), write_output, writings);
    for (const Writing *done = writings; done < next; done++)
        good = outputs_end(done->to.path.text, done->cause, good ? error : &(Error){0}) && good;
    memory_free(writings);
    return good;
}

bool saves_restore(const char *path, const void *bytes, size_t size, Error *error) {
    Path real;
    if (!locate_under(saves_folder(), path, path, &real, error)) return false;
    if (!*path_name(path)) return system_make_folders(real.text, error);
    return make_folders_for(&real, error) &&
           system_write_file(real.text, bytes, size, false, error);
}

FILE *saves_open_clip(const char *name, Path *path, Error *error) {
    if (!locate_under(saves_folder(), name, name, path, error) || !make_folders_for(path, error))
        return NULL;
    FILE *file = fopen(path->text, "wbxe");
    if (!file) error_set(error, "cannot write %s: %s", name, strerror(errno));
    return file;
}

bool saves_admit_clip(uint64_t size, Error *error) {
    uint64_t limit = saves.settings.limit;
    return charge(size, limit - limit / PARTS_KEPT_FROM_CLIPS, error);
}

bool saves_make_folder(const char *path, Error *error) {
    Destination to;
    return locate(path, &to, error) && admit(path, &to, 0, error) &&
           system_make_folders(to.path.text, error);
}

bool saves_remove(const char *path, Error *error) {
    Destination to;
    if (!locate(path, &to, error)) return false;
    if (to.kind != TO_SAVES)
        return fail(error, "%s: only what is in the save folder can be removed", path);
    return remove(to.path.text) == 0 || fail(error, "cannot remove %s: %s", path, strerror(errno));
}
