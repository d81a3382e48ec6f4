// A game's frames depend on its saves, so a recording holds each save folder as the game found it.
// A replay plays on a copy of that, and never writes to the real one.
#pragma once

#include "host/input/recording.h"
#include "platform/files/path_set.h"
#include "platform/saves/save_folders.h"

typedef struct {
    // Folders are matched by their order, as an identity can differ from machine to machine.
    RecordingReader replayed; // zeroed if nothing is replayed
    FILE *record;             // or NULL
    PathSet opened;           // identities
} RecordedSaves;

// Makes the game's save folder the current one. If the replay lacks it, the real one is copied.
bool recorded_saves_select(RecordedSaves *saves, const Identity *identity, Error *error);
