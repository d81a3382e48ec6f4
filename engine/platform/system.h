// What is particular to the operating system: where things are, sleeping, and plain files.
// These functions take real paths and check nothing: scripts reach them through files.h.
#pragma once

#include "platform/files/path.h"

#include <stddef.h>
#include <stdint.h>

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

// The folder that holds the stock scripts/, maps/ and models/.
bool system_stock_folder(Path *folder, Error *error);
// The folder that holds every game's save folder. It may not exist yet. False if there is no home.
bool system_data_folder(Path *folder);
int system_processor_count(void);

void system_sleep(double seconds);

FileInfo system_file_info(const char *path);
// A number that changes whenever the file is written, replaced, made or removed.
uint64_t system_file_stamp(const char *path);
bool system_read_file(const char *path, FileData *data, Error *error);
// Makes the folder and those above it.
bool system_make_folders(const char *path, Error *error);

// Writes beside the file and renames, so that a kill at any moment leaves the old or the new one
// whole. `durable` also waits for the disk.
bool system_write_file(const char *path, const void *bytes, size_t size, bool durable,
                       Error *error);
// Whether this is the name of a file that system_write_file has not finished.
bool system_is_partial(const char *name);
// What a file of this size is reckoned to take on disk. A folder counts as an empty file.
uint64_t system_disk_cost(uint64_t size);
// The cost of all that is in a folder. It removes the partial files of processes that have died.
uint64_t system_folder_cost(const char *path);
// Whether any part of `path` past its first `trusted_length` bytes is a symbolic link.
bool system_crosses_link(const char *path, size_t trusted_length);
