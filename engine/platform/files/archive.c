// A zip is a flat list of names, and need not list its folders. So the names are sorted, and a
// folder is the run of those that start with its own and a slash.
#include "platform/files/archive.h"

#include "base/array.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

// A Unix mode is in the high half of an entry's external attributes.
enum { MODE_SHIFT = 16, MODE_TYPE = 0170000, MODE_LINK = 0120000 };
enum { MODE_PLAIN_FILE = 0100644, MODE_PROGRAM = 0100755 };

typedef struct {
    char *name; // a folder's ends with a slash
    zip_uint64_t index;
    FileInfo info;
} Member;

struct Archive {
    zip_t *zip;
    ARRAY(Member) members;
    int more_users;
};

static zip_t *open_zip(const char *path, int flags, Error *error) {
    int code;
    Path room;
    zip_t *zip = zip_open(system_native_path(path, &room), flags, &code);
    if (zip) return zip;
    zip_error_t cause;
    zip_error_init_with_code(&cause, code);
    error_set(error, "%s", zip_error_strerror(&cause));
    zip_error_fini(&cause);
    return NULL;
}

static bool is_link(zip_t *zip, zip_uint64_t index) {
    zip_uint8_t system;
    zip_uint32_t attributes;
    return zip_file_get_external_attributes(zip, index, 0, &system, &attributes) == 0 &&
           system == ZIP_OPSYS_UNIX && (attributes >> MODE_SHIFT & MODE_TYPE) == MODE_LINK;
}

// False only when out of memory.
static bool add_member(Archive *archive, zip_uint64_t index) {
    zip_stat_t status;
    Path given, name;
    Error left_out;
    // Some of Windows' tools part the names with backslashes, which path_beside turns round.
    if (zip_stat_index(archive->zip, index, 0, &status) != 0 || is_link(archive->zip, index) ||
        !path_beside("", status.name, &given, &left_out) ||
        !path_confine(given.text, &name, &left_out) || !*name.text)
        return true;
    if (!*path_name(given.text) && !path_format(&name, "%s/", name.text)) return true;
    Member member = {memory_duplicate(name.text, strlen(name.text) + 1, 1), index,
                     (FileInfo){FILE_PLAIN, status.size, status.mtime}};
    if (member.name && array_push(&archive->members, member)) return true;
    memory_free(member.name);
    return false;
}

// Of two entries with one name, the later comes first.
static int compare_members(const void *first, const void *second) {
    const Member *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->index < b->index) - (a->index > b->index);
}

// Takes over the zip, which is NULL after an error.
static Archive *read_members(zip_t *zip, Error *error) {
    if (!zip) return NULL;
    Archive *archive = memory_allocate_zeroed(1, sizeof *archive);
    if (!archive) {
        zip_discard(zip);
        error_set_out_of_memory(error);
        return NULL;
    }
    archive->zip = zip;
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++) {
        if (add_member(archive, (zip_uint64_t)i)) continue;
        archive_close(archive);
        error_set_out_of_memory(error);
        return NULL;
    }
    if (archive->members.count)
        qsort(archive->members.items, archive->members.count, sizeof(Member), compare_members);
    return archive;
}

Archive *archive_open(const char *path, Error *error) {
    return read_members(open_zip(path, ZIP_RDONLY, error), error);
}

// Takes over the source, which is NULL if `cause` says why.
static Archive *open_source(zip_source_t *source, int flags, zip_error_t *cause, Error *error) {
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY | flags, cause) : NULL;
    if (!zip) {
        error_set(error, "%s", zip_error_strerror(cause));
        zip_source_free(source);
    }
    zip_error_fini(cause);
    return read_members(zip, error);
}

Archive *archive_open_part(const char *path, ArchiveRange range, Error *error) {
    zip_error_t cause;
    zip_error_init(&cause);
    Path room;
    zip_source_t *source = zip_source_file_create(system_native_path(path, &room), range.start,
                                                  (zip_int64_t)range.size, &cause);
    return open_source(source, ZIP_CHECKCONS, &cause, error);
}

Archive *archive_open_bytes(FileData data, Error *error) {
    zip_error_t cause;
    zip_error_init(&cause);
    return open_source(zip_source_buffer_create(data.bytes, data.size, 0, &cause), 0, &cause,
                       error);
}

Archive *archive_retain(Archive *archive) {
    archive->more_users++;
    return archive;
}

void archive_close(Archive *archive) {
    if (!archive || archive->more_users-- > 0) return;
    zip_discard(archive->zip);
    for (size_t i = 0; i < archive->members.count; i++)
        memory_free(archive->members.items[i].name);
    array_free(&archive->members);
    memory_free(archive);
}

// The place of the first member whose name is not before `name`.
static size_t lower_bound(const Archive *archive, const char *name) {
    size_t low = 0, high = archive->members.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(archive->members.items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// What follows `start` in the name of the member at a place, or NULL.
static const char *rest_of_name(const Archive *archive, size_t place, const char *start) {
    if (place == archive->members.count) return NULL;
    const char *name = archive->members.items[place].name;
    return strncmp(name, start, strlen(start)) == 0 ? name + strlen(start) : NULL;
}

FileInfo archive_info(const Archive *archive, const char *inner) {
    Path folder;
    if (!*inner) return (FileInfo){FILE_FOLDER, 0, 0};
    size_t place = lower_bound(archive, inner);
    const char *rest = rest_of_name(archive, place, inner);
    if (rest && !*rest) return archive->members.items[place].info;
    if (!path_format(&folder, "%s/", inner)) return (FileInfo){FILE_ABSENT, 0, 0};
    place = lower_bound(archive, folder.text);
    if (!rest_of_name(archive, place, folder.text)) return (FileInfo){FILE_ABSENT, 0, 0};
    return (FileInfo){FILE_FOLDER, 0, archive->members.items[place].info.modified};
}

void archive_list(const Archive *archive, const char *folder, FileVisitor *visit, void *context) {
    Path start, last = {""};
    if (!path_format(&start, "%s%s", folder, *folder ? "/" : "")) return;
    const char *rest;
    for (size_t place = lower_bound(archive, start.text);
         (rest = rest_of_name(archive, place, start.text)); place++) {
        size_t length = strcspn(rest, "/");
        if (!length || (strlen(last.text) == length && memcmp(last.text, rest, length) == 0))
            continue;
        path_format(&last, "%.*s", (int)length, rest);
        visit(context, last.text);
    }
}

static bool refuse_damage(Error *error) {
    return fail(error, "its bytes in the zip are damaged or cut short");
}

// libzip checks a size or a CRC only when a read meets the end, so `bytes` has room for one more.
static bool read_entry(zip_t *zip, zip_uint64_t index, zip_flags_t flags, char *bytes, size_t size,
                       Error *error) {
    zip_file_t *file = zip_fopen_index(zip, index, flags);
    if (!file) return fail(error, "cannot read it from the zip: %s", zip_strerror(zip));
    bool whole =
        zip_fread(file, bytes, size) == (zip_int64_t)size && zip_fread(file, bytes + size, 1) == 0;
    zip_fclose(file);
    return whole || refuse_damage(error);
}

// libdeflate is several times as fast as libzip's zlib.
static bool inflate_entry(zip_t *zip, const zip_stat_t *status, char *bytes, Error *error) {
    size_t size = (size_t)status->size, packed_size = (size_t)status->comp_size;
    char *packed = memory_allocate(packed_size + 1, 1);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool whole = ((packed && inflater) || fail_memory(error)) &&
                 read_entry(zip, status->index, ZIP_FL_COMPRESSED, packed, packed_size, error) &&
                 ((libdeflate_deflate_decompress(inflater, packed, packed_size, bytes, size,
                                                 NULL) == LIBDEFLATE_SUCCESS &&
                   libdeflate_crc32(0, bytes, size) == status->crc) ||
                  refuse_damage(error));
    libdeflate_free_decompressor(inflater);
    memory_free(packed);
    return whole;
}

bool archive_read(const Archive *archive, const char *inner, FileData *data, Error *error) {
    const Member *member = &archive->members.items[lower_bound(archive, inner)];
    zip_stat_t status;
    size_t size = (size_t)member->info.size;
    char *bytes = member->info.size < SIZE_MAX ? memory_allocate(size + 1, 1) : NULL;
    if (!bytes) return fail_memory(error);
    bool is_deflated = zip_stat_index(archive->zip, member->index, 0, &status) == 0 &&
                       status.comp_method == ZIP_CM_DEFLATE && status.comp_size < size &&
                       status.encryption_method == ZIP_EM_NONE;
    if (!(is_deflated ? inflate_entry(archive->zip, &status, bytes, error)
                      : read_entry(archive->zip, member->index, 0, bytes, size, error))) {
        memory_free(bytes);
        return false;
    }
    bytes[size] = '\0';
    *data = (FileData){bytes, size};
    return true;
}

bool archive_unpack(const Archive *archive, const char *inner, FILE *to, Error *error) {
    const Member *member = &archive->members.items[lower_bound(archive, inner)];
    zip_file_t *file = zip_fopen_index(archive->zip, member->index, 0);
    if (!file) return fail(error, "cannot read it from the zip: %s", zip_strerror(archive->zip));
    char block[1 << 14];
    uint64_t done = 0;
    zip_int64_t size;
    while ((size = zip_fread(file, block, sizeof block)) > 0 && done <= member->info.size)
        done += fwrite(block, 1, (size_t)size, to);
    zip_fclose(file);
    if (fflush(to) != 0 || ferror(to)) return fail(error, "there is no room to unpack it");
    return (size == 0 && done == member->info.size) || refuse_damage(error);
}

static bool add_entry(zip_t *zip, const ArchiveEntry *entry) {
    enum { FIRST_DATE = 1 << 5 | 1 }; // that a zip can hold
    static const char *const compressed[] = {"png",  "jpg", "jpeg", "gif", "ogg", "oga", "opus",
                                             "flac", "mp3", "mo3",  "zip", "pk3", "gz",  NULL};
    Path room;
    zip_source_t *source = entry->path
                               ? zip_source_file(zip, system_native_path(entry->path, &room), 0, 0)
                               : zip_source_buffer(zip, entry->text, entry->text_size, 0);
    zip_int64_t added = source ? zip_file_add(zip, entry->name, source, ZIP_FL_ENC_GUESS) : -1;
    if (added < 0) {
        zip_source_free(source);
        return false;
    }
    zip_uint64_t index = (zip_uint64_t)added;
    zip_uint32_t mode = entry->is_program ? MODE_PROGRAM : MODE_PLAIN_FILE;
    return (!path_has_extension(entry->name, compressed) ||
            zip_set_file_compression(zip, index, ZIP_CM_STORE, 0) == 0) &&
           zip_file_set_dostime(zip, index, 0, FIRST_DATE, 0) == 0 &&
           zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, mode << MODE_SHIFT) == 0;
}

bool archive_write(const char *path, const ArchiveEntry *entries, size_t count, Error *error) {
    zip_t *zip = open_zip(path, ZIP_CREATE | ZIP_TRUNCATE, error);
    if (!zip) return false;
    size_t added = 0;
    while (added < count && add_entry(zip, &entries[added]))
        added++;
    // This writes to a temporary name, and renames.
    if (added == count && zip_close(zip) == 0) return true;
    error_set(error, "%s%s%s", added < count ? entries[added].name : "", added < count ? ": " : "",
              zip_strerror(zip));
    zip_discard(zip);
    return false;
}
