// A PK3 is a zip, or a folder, whose files are lumps. Its folders stand for a WAD's markers.
#pragma once

#include "formats/doom/wad.h"

// Whether levels draw on a folder of this name at the top. Sounds, models and code are left packed.
bool pk3_reads_folder(const char *name);
// The group of the file at this path within a PK3.
WadGroup pk3_group_of(Token path);
// Whether the file is in a PK3, and is no WAD itself.
bool pk3_is_lump(const WadFile *file);
// Lists such a file by its name and by its path. False when out of memory.
bool pk3_add_lumps(Wad *wad, const WadFile *file);
// If the file is maps/NAME.wad, gives that name to its first lump, which marks its level.
void pk3_name_level(const WadFile *file, WadLump *marker);
