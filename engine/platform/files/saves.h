// The files that a script may write: those in its save folder, and what --out names.
#pragma once

#include "platform/system.h"

// Writes to --out if the path is that or lies under it, and otherwise into the save folder, making
// folders on the way. A kill at any moment leaves the old or the new file whole. A trusted script
// may also give a path outside both.
bool saves_write(const char *path, const void *bytes, size_t size, Error *error);
bool saves_make_folder(const char *path, Error *error);
// Removes a file or an empty folder.
bool saves_remove(const char *path, Error *error);

// What --out names, or NULL.
const char *saves_output(void);
// The save folder's real path, or NULL if the user has no data folder. It may not exist yet.
const char *saves_folder(void);

// For the host. `limit` is in bytes.
void saves_configure(const char *output, uint64_t limit, bool trusted);
// Picks the save folder of the game with this name, and lays it over the files that scripts read.
bool saves_select(const char *game, Error *error);
