// Makes a World of a level. Sectors keep their numbers, and a wall's id is its line's plus 1.
#pragma once

#include "formats/doom/wad_level.h"
#include "scene/world/world.h"

typedef struct {
    WadName name;
    Token spelling;
} WadMissing;

// What the world does not say about where its parts came from.
typedef struct {
    int32_t (*line_walls)[2];       // each line's front and back walls, or NO_WALL
    ARRAY(const WadLump *) sources; // of each texture slot; NULL for the placeholder and the sky
    ARRAY(WadMissing) missing;      // textures, flats and patches that the WAD lacks, once each
} WadWorldNotes;

// Fills an empty world, decoding only the pictures that the level uses, and builds its tree.
// The notes start zeroed, and are to be freed after a failure too.
bool wad_build_world(const Wad *wad, const WadLevel *level, World *world, WadWorldNotes *notes,
                     Error *error);
void wad_world_notes_free(WadWorldNotes *notes);
