// Zips, through libzip. Paths inside one are as path_confine gives them.
#pragma once

#include "platform/system.h"

typedef struct Archive Archive;

// Symbolic links, and names that lead out of the zip, are left out. NULL on failure.
Archive *archive_open(const char *path, Error *error);
typedef struct {
    uint64_t start, size;
} ArchiveRange;

// The same for a zip that archive_write made, within a file. Its list of names is checked too.
Archive *archive_open_part(const char *path, ArchiveRange range, Error *error);
// The same for a zip in memory, which must outlive the result.
Archive *archive_open_bytes(FileData data, Error *error);
// Each call needs one more archive_close.
Archive *archive_retain(Archive *archive);
void archive_close(Archive *archive);

FileInfo archive_info(const Archive *archive, const char *inner);
void archive_list(const Archive *archive, const char *folder, FileVisitor *visit, void *context);
// `inner` is a plain file. It fails if the bytes do not have their CRC. The error names no path.
bool archive_read(const Archive *archive, const char *inner, FileData *data, Error *error);
// The same, into an open file, a part at a time.
bool archive_unpack(const Archive *archive, const char *inner, FILE *to, Error *error);

typedef struct {
    const char *name;
    const char *path; // a real file, or NULL if the entry holds `text`
    const char *text;
    size_t text_size;
    bool is_program;
} ArchiveEntry;

// Writes a new zip. Equal entries give an equal file. What is compressed already is stored.
bool archive_write(const char *path, const ArchiveEntry *entries, size_t count, Error *error);
