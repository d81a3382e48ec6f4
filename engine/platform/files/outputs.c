#include "platform/files/outputs.h"

#include "platform/files/path_set.h"

#include <errno.h>
#include <string.h>

#define LASTING_DRAFT_SUFFIX ".unfinished"

typedef struct {
    char *draft; // NULL if the bytes are in their place
    bool lasting;
} Output;

static struct {
    bool expected, at_once;
    const char *folder;
    PathSet inputs, targets; // real paths
    ARRAY(Output) written;   // one for each target
} outputs;

void outputs_expect(bool at_once) {
    outputs.expected = true;
    outputs.at_once = at_once;
}

void outputs_set_folder(const char *folder) {
    outputs.folder = folder;
}

const char *outputs_folder(void) {
    return outputs.folder;
}

bool outputs_note_input(const char *path, Error *error) {
    Path real;
    return !outputs.expected || !system_real_path(path, &real) ||
           path_set_add(&outputs.inputs, real.text) || fail_memory(error);
}

static ptrdiff_t find_in(const PathSet *set, const char *path) {
    Path real;
    return set->paths.count && system_real_path(path, &real) ? path_set_find(set, real.text) : -1;
}

const char *outputs_find(const char *path, bool *is_draft) {
    ptrdiff_t at = find_in(&outputs.targets, path);
    const char *draft = at < 0 ? NULL : outputs.written.items[at].draft;
    *is_draft = draft != NULL;
    return at < 0 || draft ? draft : outputs.targets.paths.items[at];
}

static bool refuse(const char *path, const char *cause, Error *error) {
    return fail(error, "cannot write %s: %s", path, cause);
}

static bool check_unread(const char *path, Error *error) {
    return find_in(&outputs.inputs, path) < 0 ||
           refuse(path, "this run reads that file, so it is left as it is", error);
}

bool outputs_check(const char *path, FileFormat format, Error *error) {
    bool is_draft;
    Path folder;
    switch (system_file_info(path).kind) {
    case FILE_OTHER: return true;
    case FILE_FOLDER: return refuse(path, "it is a folder", error);
    case FILE_ABSENT:
        return path_beside(path, ".", &folder, error) &&
               (system_file_info(folder.text).kind == FILE_FOLDER ||
                refuse(path, "there is no such folder", error));
    case FILE_PLAIN: break;
    }
    bool is_own = outputs_find(path, &is_draft) && !is_draft;
    return (is_own || check_unread(path, error)) && file_format_check_file(path, format, error);
}

// The file at `path` exists by now. `draft` may be NULL.
static bool remember(const char *path, const char *draft, bool lasting, Error *error) {
    Path real;
    if (!system_real_path(path, &real) || path_set_find(&outputs.targets, real.text) >= 0)
        return true;
    Output output = {draft ? memory_duplicate(draft, strlen(draft) + 1, 1) : NULL, lasting};
    if ((draft && !output.draft) || !array_reserve(&outputs.written, 1) ||
        !path_set_add(&outputs.targets, real.text)) {
        memory_free(output.draft);
        return fail_memory(error);
    }
    outputs.written.items[outputs.written.count++] = output;
    return true;
}

// Picks the file that gets the bytes meant for `path`.
static bool choose_place(const char *path, FileFormat format, bool may_draft, Path *place,
                         Error *error) {
    bool is_draft, lasting = format == FORMAT_RECORDING;
    Path real;
    if (!outputs_check(path, format, error)) return false;
    const char *own = outputs_find(path, &is_draft);
    if (own || !may_draft || system_file_info(path).kind != FILE_PLAIN ||
        !system_real_path(path, &real))
        return path_format(place, "%s", own ? own : path) ||
               refuse(path, "the path is too long", error);
    bool named = lasting ? (path_format(place, "%s" LASTING_DRAFT_SUFFIX, real.text) ||
                            refuse(path, "the path is too long", error)) &&
                               outputs_check(place->text, format, error)
                         : system_partial_path(real.text, place, error);
    return named && remember(path, place->text, lasting, error);
}

bool outputs_begin(const char *path, const void *bytes, size_t size, Path *place, Error *error) {
    return choose_place(path, file_format_of(bytes, size), !outputs.at_once, place, error);
}

bool outputs_end(const char *path, int cause, Error *error) {
    if (cause) return refuse(path, strerror(cause), error);
    return system_file_info(path).kind != FILE_PLAIN || remember(path, NULL, false, error);
}

bool outputs_write(const char *path, const void *bytes, size_t size, Error *error) {
    Path place;
    return outputs_begin(path, bytes, size, &place, error) &&
           outputs_end(path, system_write_file(place.text, bytes, size, false, error) ? 0 : errno,
                       error);
}

FILE *outputs_open(const char *path, FileFormat format, Error *error) {
    Path place;
    if (!choose_place(path, format, true, &place, error)) return NULL;
    FILE *file = fopen(place.text, "wbe");
    if (!file) {
        refuse(path, strerror(errno), error);
    } else if (system_file_info(path).kind == FILE_PLAIN && !remember(path, NULL, false, error)) {
        fclose(file);
        file = NULL;
    }
    return file;
}

void outputs_withdraw(const char *path) {
    bool is_draft;
    const char *place = outputs_find(path, &is_draft);
    if (place) remove(place);
}

static bool settle(const Output *output, const char *target, bool replace, Error *error) {
    if (!output->draft || system_file_info(output->draft).kind == FILE_ABSENT) return true;
    if (replace)
        return rename(output->draft, target) == 0 || refuse(target, strerror(errno), error);
    if (output->lasting)
        fprintf(stderr, "engine: %s is left as it was, and this run's is %s\n", target,
                output->draft);
    else
        remove(output->draft);
    return true;
}

bool outputs_finish(bool succeeded, Error *error) {
    char **targets = outputs.targets.paths.items;
    bool good = true;
    for (size_t i = 0; succeeded && good && i < outputs.written.count; i++)
        good = !outputs.written.items[i].draft || check_unread(targets[i], error);
    bool replace = succeeded && good;
    for (size_t i = 0; i < outputs.written.count; i++) {
        good = settle(&outputs.written.items[i], targets[i], replace, error) && good;
        memory_free(outputs.written.items[i].draft);
    }
    array_free(&outputs.written);
    path_set_free(&outputs.targets);
    path_set_free(&outputs.inputs);
    return good;
}
