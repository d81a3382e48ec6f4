// What is particular to the operating system: where things are, sleeping, and plain files.
// These functions take real paths and check nothing: scripts reach them through files.h.
#pragma once

#include "platform/files/path.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef enum { FILE_ABSENT, FILE_PLAIN, FILE_FOLDER, FILE_OTHER } FileKind;

typedef struct {
    FileKind kind;
    uint64_t size;
    int64_t modified; // seconds since 1970
} FileInfo;

// The bytes have a NUL after them. Free them with memory_free.
typedef struct {
    char *bytes;
    size_t size;
} FileData;

typedef void FileVisitor(void *context, const char *name);

// The folder that holds the stock scripts/, maps/ and models/.
bool system_stock_folder(Path *folder, Error *error);
// The folder that holds every game's save folder. It may not exist yet. False if there is no home.
bool system_data_folder(Path *folder);
// Visits the paths of the home folder and of Documents, Downloads and the like. Some may not exist.
void system_list_private_folders(FileVisitor *visit, void *context);
// Makes a new, empty folder among the system's temporary files.
bool system_make_scratch_folder(Path *folder, Error *error);
int system_processor_count(void);

void system_sleep(double seconds);

FileInfo system_file_info(const char *path);
// A number that changes whenever the file is written, replaced, made or removed.
uint64_t system_file_stamp(const char *path);
// The absolute path with no links. `real` may hold `path`. False if there is no such file.
bool system_real_path(const char *path, Path *real);
// Visits the names in a folder in order, but for symbolic links.
void system_list_folder(const char *path, FileVisitor *visit, void *context);
// The same for the links alone.
void system_list_links(const char *path, FileVisitor *visit, void *context);
// Main thread only: it uses the workers.
bool system_read_file(const char *path, FileData *data, Error *error);
// Makes the folder and those above it.
bool system_make_folders(const char *path, Error *error);
// Removes a folder with all that it holds.
void system_remove_folder(const char *path);
void system_set_modified(const char *path, int64_t modified);
// Cuts an unbuffered file to `size` bytes, and goes on from there.
bool system_truncate(FILE *file, uint64_t size);

// Writes beside the file and renames, so that a kill at any moment leaves the old or the new one
// whole. `durable` also waits for the disk. After a failure errno says why. Any thread may call it.
bool system_write_file(const char *path, const void *bytes, size_t size, bool durable,
                       Error *error);
// A new name beside `path`, for a file or folder that is not finished.
bool system_partial_path(const char *path, Path *partial, Error *error);
// Whether this is such a name.
bool system_is_partial(const char *name);
// What a file of this size is reckoned to take on disk. A folder counts as an empty file.
uint64_t system_disk_cost(uint64_t size);
// The cost of all that is in a folder. It removes the partial files of processes that have died.
uint64_t system_folder_cost(const char *path);
// Whether any part of `path` that starts at or after byte `start` is a symbolic link.
bool system_crosses_link(const char *path, size_t start);
