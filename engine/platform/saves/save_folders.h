// Which folder holds a game's saves: the one named by its identity, in the user's data folder.
// A game that has none yet starts with a copy of the one that it had before, which stays as it is.
#pragma once

#include "platform/system.h"

typedef struct {
    const char *name;
    // The game's real path, if the name ends in a checksum of that. Otherwise NULL.
    const char *origin;
    // The folders that it may have had when they were named after games' folders, or NULL.
    const char *former[2];
} Identity;

// Fails for what cannot be a save folder's name on every system.
bool save_folders_check_name(const char *name, Error *error);
// The folder in `parent` for an identity. It has another name where the system cannot hold that
// one, or tell it from one that is there.
bool save_folders_path(const char *parent, const char *name, Path *folder);
// The folder that holds the game's saves now, which may not exist. False if there is no home.
bool save_folders_find(const Identity *identity, Path *folder);
// The same, but saves from before are first copied to the game's own folder.
bool save_folders_claim(const Identity *identity, Path *folder);
// Notes whose folder this is, so that the game finds it again after it has been moved. `origin` is
// "" for a game that names its folder. No folder with a note is taken for a former one.
void save_folders_note_origin(const char *folder, const char *origin);
