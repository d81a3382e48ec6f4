// Paths as text. Nothing here touches the disk.
#pragma once

#include "base/error.h"

typedef struct {
    char text[4096];
} Path;

// False if the result is too long.
bool path_format(Path *path, const char *format, ...) __attribute__((format(printf, 2, 3)));

// The one path check. Rewrites `given` with no empty, "." or ".." parts; it fails if `given` is
// absolute or leads above where it starts. Whoever opens the result refuses symbolic links
// and aliases.
bool path_confine(const char *given, Path *confined, Error *error);

// The path of `name` as the file at `file` means it: in the same folder, unless it is absolute.
// Backslashes in `name` count as slashes.
bool path_beside(const char *file, const char *name, Path *path, Error *error);

// What follows `folder` in `path`, as both are spelled, or NULL. Every relative path is in "".
const char *path_within(const char *folder, const char *path);
// Whether any part of a confined path starts with a dot.
bool path_is_hidden(const char *confined);
// What follows the last slash.
const char *path_name(const char *path);
// `extensions` ends with NULL, and has no dots. Letter case is ignored.
bool path_has_extension(const char *path, const char *const extensions[]);
