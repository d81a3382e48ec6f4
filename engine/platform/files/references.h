// Finds the files that a file refers to: a model's materials and textures, a map's images.
// Such names were often written on another system, so each is tried as it stands, then in any
// letter case, then by its last few parts alone. Backslashes count as slashes.
#pragma once

#include "platform/files/path.h"

// Sets `path` to what files_read takes for the file that `owner` means by `name`. If there is none,
// it is false and `path` is the name as it stands, for a message.
//
// What the user named brings what it refers to: if `owner` is such a file, or was brought by one,
// the result becomes readable as an asset. So `name` must have come from the bytes of `owner`.
bool references_follow(const char *owner, const char *name, Path *path);
// The same for a name that a script may have made up. It finds only what is readable already.
bool references_find(const char *owner, const char *name, Path *path);
