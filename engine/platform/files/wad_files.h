// Reads what a Wad is made of: WADs, UDMF texts, PK3s, and folders that are laid out as PK3s.
#pragma once

#include "formats/doom/wad.h"

// Adds at least one file. `source` differs from call to call.
bool wad_files_add(Wad *wad, const char *path, uint32_t source, Error *error);
