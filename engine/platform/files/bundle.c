#include "platform/files/bundle.h"

#include "base/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TAG_SIZE = 16, DIGITS = 16, PLACE_SIZE = 2 * DIGITS };

// A tag, then the zip's start and size in hexadecimal. Export changes it in the file, so it is
// volatile, which also keeps a second copy out of the program. The tag has its first byte once.
static const volatile char MARK[] = "\x7f"
                                    "bundle lies at:"
                                    "0000000000000000"
                                    "0000000000000000";

static uint64_t read_number(const volatile char *digits) {
    char text[DIGITS + 1] = "";
    for (int i = 0; i < DIGITS; i++)
        text[i] = digits[i];
    return strtoull(text, NULL, 16);
}

static ArchiveRange read_place(const volatile char *digits) {
    return (ArchiveRange){read_number(digits), read_number(digits + DIGITS)};
}

// Leaves the file just after the tag.
static bool find_tag(FILE *file) {
    int matched = 0;
    for (int byte; matched < TAG_SIZE && (byte = getc(file)) != EOF;)
        matched = byte == MARK[matched] ? matched + 1 : byte == MARK[0];
    return matched == TAG_SIZE;
}

static bool is_zip(const char *path) {
    char start[2];
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    bool matches = fread(start, sizeof start, 1, file) == 1 && memcmp(start, "PK", 2) == 0;
    fclose(file);
    return matches;
}

bool bundle_is_present(void) {
    Path program;
    return read_place(MARK + TAG_SIZE).size ||
           (system_program_file(&program) && is_zip(program.text));
}

static Archive *open_at(const char *path, ArchiveRange place, Error *error) {
    uint64_t size = system_file_info(path).size;
    if (!place.size) place.size = size;
    if (place.start <= size && place.size <= size - place.start)
        return archive_open_part(path, place, error);
    error_set(error, "it has %" PRIu64 " of its %" PRIu64 " bytes", size, place.start + place.size);
    return NULL;
}

Archive *bundle_open_own(Path *program, Error *error) {
    if (!system_program_file(program)) {
        error_set(error, "cannot find the program's own file");
        return NULL;
    }
    Archive *zip = open_at(program->text, read_place(MARK + TAG_SIZE), error);
    if (!zip)
        error_set(error, "%s is damaged or cut short (%s): get a new copy",
                  path_name(program->text), error->message);
    return zip;
}

Archive *bundle_open(const char *path) {
    char digits[PLACE_SIZE];
    if (system_file_info(path).kind != FILE_PLAIN) return NULL;
    if (is_zip(path)) return open_at(path, (ArchiveRange){0, 0}, &(Error){0});
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    bool is_marked =
        find_tag(file) && fread(digits, sizeof digits, 1, file) == 1 && read_place(digits).size;
    fclose(file);
    return is_marked ? open_at(path, read_place(digits), &(Error){0}) : NULL;
}

static bool refuse_by_errno(Error *error) {
    return fail(error, "%s", strerror(errno));
}

static bool mark_runtime(FILE *program, ArchiveRange place, Error *error) {
    rewind(program);
    if (!find_tag(program)) return fail(error, "its runtime is damaged, or of another version");
    return (fseek(program, 0, SEEK_CUR) == 0 && // which must come between reading and writing
            fprintf(program, "%016" PRIx64 "%016" PRIx64, place.start, place.size) == PLACE_SIZE &&
            fseek(program, 0, SEEK_END) == 0) ||
           refuse_by_errno(error);
}

static bool append_file(FILE *to, const char *path, Error *error) {
    char block[1 << 14];
    FILE *from = fopen(path, "rb");
    if (!from) return refuse_by_errno(error);
    for (size_t size; !ferror(to) && (size = fread(block, 1, sizeof block, from)) > 0;)
        fwrite(block, 1, size, to);
    bool copied = !(ferror(from) || ferror(to)) || refuse_by_errno(error);
    fclose(from);
    return copied;
}

static bool append_bundle(FILE *program, const char *beside, const BundleFile *file, Error *error) {
    Path zip;
    if (!system_partial_path(beside, &zip, error) ||
        !archive_write(zip.text, file->entries, file->entry_count, error))
        return false;
    ArchiveRange place = {file->size, system_file_info(zip.text).size};
    bool appended = mark_runtime(program, place, error) && append_file(program, zip.text, error);
    remove(zip.text);
    return appended;
}

static bool write_partial(const char *path, const BundleFile *file, Error *error) {
    if (!file->bytes) return archive_write(path, file->entries, file->entry_count, error);
    FILE *to = fopen(path, "w+b");
    if (!to) return refuse_by_errno(error);
    bool written = (fwrite(file->bytes, 1, file->size, to) == file->size && fflush(to) == 0) ||
                   refuse_by_errno(error);
    written = written && (!file->entries || append_bundle(to, path, file, error));
    if (fclose(to) != 0 && written) return refuse_by_errno(error);
    if (written && file->entries) system_make_executable(path);
    return written;
}

typedef struct {
    Path partial, whole;
} Draft;

static bool write_draft(const char *folder, const BundleFile *file, Draft *draft, Error *error) {
    if (!path_format(&draft->whole, "%s/%s", folder, file->name))
        return fail(error, "%.100s...: the path is too long", folder);
    if (system_is_link(draft->whole.text))
        return fail(error, "%s is a symbolic link, so nothing was written", draft->whole.text);
    return system_partial_path(draft->whole.text, &draft->partial, error) &&
           (write_partial(draft->partial.text, file, error) ||
            fail(error, "cannot write %s: %s", draft->whole.text, error->message));
}

static void cut_name(Path *path) {
    char *slash = strrchr(path->text, '/');
    *(slash ? slash : path->text) = '\0';
}

// The length of the longest start of the path that exists.
static size_t measure_existing(const char *folder) {
    Path path;
    path_format(&path, "%s", folder);
    while (*path.text && system_file_info(path.text).kind == FILE_ABSENT &&
           !system_is_link(path.text))
        cut_name(&path);
    return strlen(path.text);
}

static void remove_new_folders(const char *folder, size_t existing) {
    Path path;
    for (path_format(&path, "%s", folder); strlen(path.text) > existing; cut_name(&path))
        if (system_file_info(path.text).kind == FILE_FOLDER) remove(path.text); // if it is empty
}

bool bundle_write(const char *folder, const BundleFile *files, size_t count, Error *error) {
    Draft *drafts = memory_allocate_zeroed(count, sizeof *drafts);
    if (!drafts) return fail_memory(error);
    size_t existing = measure_existing(folder);
    bool written = system_make_folders(folder, error);
    if (written) system_remove_abandoned(folder);
    for (size_t i = 0; written && i < count; i++)
        written = write_draft(folder, &files[i], &drafts[i], error);
    for (const Draft *draft = drafts; draft < drafts + count; draft++) {
        written =
            written && (rename(draft->partial.text, draft->whole.text) == 0 ||
                        fail(error, "cannot write %s: %s", draft->whole.text, strerror(errno)));
        if (!written) remove(draft->partial.text);
    }
    if (!written) remove_new_folders(folder, existing);
    memory_free(drafts);
    return written;
}
