// An exported game is a runtime and one zip, its bundle. A program has the zip after its own bytes,
// and a mark among them says where, so one that has been cut short knows it. On the web the zip is
// a file by itself.
#pragma once

#include "platform/files/archive.h"

// Whether the running program is an exported game.
bool bundle_is_present(void);
// Its bundle, and the path of its file. NULL on failure.
Archive *bundle_open_own(Path *program, Error *error);
// The bundle of any exported program, or a zip by itself. NULL for any other file.
Archive *bundle_open(const char *path);

// Bytes, a zip, or a runtime's bytes with a zip after them.
typedef struct {
    const char *name;
    const char *bytes; // may be NULL
    size_t size;
    const ArchiveEntry *entries; // may be NULL
    size_t entry_count;
} BundleFile;

// Makes the folder if need be. No file takes its name until all are whole, and then in this order.
bool bundle_write(const char *folder, const BundleFile *files, size_t count, Error *error);
