// Real folders, whole. Symbolic links inside one are never followed.
#pragma once

#include "platform/system.h"

// `inner` is the path from the root of the walk, and `path` the real one.
typedef bool FolderWalker(void *context, const char *inner, const char *path, FileInfo info,
                          Error *error);
// Visits every plain file and folder under `root`, each folder before what it holds, until a
// visit fails. An absent root holds nothing.
bool folder_walk(const char *root, FolderWalker *visit, void *context, Error *error);
// Makes `to`, whole or not at all, with the files of `from` and their times.
bool folder_copy(const char *from, const char *to, Error *error);

// Private folders hold the user's things of every sort, so no game owns one: the home folder, and
// Documents, Downloads and the like. These take paths as system_real_path gives them.
bool folder_is_private(const char *path);
// Whether `inner` leads from `root` into a private folder.
bool folder_enters_private(const char *root, const char *inner);
void folder_forget_private(void);
