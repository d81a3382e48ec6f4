// The files that a script may write: those in its save folder, and what --out names.
#pragma once

#include "platform/saves/save_folders.h"
#include "platform/system.h"

// Writes to --out if the path is that or lies under it, and otherwise into the save folder, making
// folders on the way. A kill at any moment leaves the old or the new file whole. A trusted script
// may also give a path outside both.
bool saves_write(const char *path, const void *bytes, size_t size, Error *error);

typedef struct {
    const char *path;
    FileData data;
} FileToSave;

// The same for many. Under --out the workers share the writing.
bool saves_write_all(const FileToSave *files, size_t count, Error *error);
bool saves_make_folder(const char *path, Error *error);
// Removes a file or an empty folder.
bool saves_remove(const char *path, Error *error);

// The save folder's real path, or NULL if the user has no data folder. It may not exist yet.
const char *saves_folder(void);

// The rest is for the host.

typedef struct {
    const char *output;
    uint64_t limit; // in bytes
    bool trusted;
    bool rehearsal; // saves go to copies of the folders, which saves_close removes
} SaveSettings;

void saves_configure(SaveSettings settings);
void saves_close(void);
// Picks a game's save folder, and lays it over the files that scripts read. In a rehearsal, a
// folder that is picked for the first time starts empty unless `copied`.
bool saves_select(const Identity *identity, bool copied, Error *error);
// Fills a rehearsal's folder. A path that ends in a slash is a folder.
bool saves_restore(const char *path, const void *bytes, size_t size, Error *error);

// Opens a new file in the save folder for a clip, and gives its real path. NULL on failure.
FILE *saves_open_clip(const char *name, Path *path, Error *error);
// Counts more bytes of a clip. A clip always leaves the game room for its saves.
bool saves_admit_clip(uint64_t size, Error *error);
