// The entities of a .map, and of a .bsp, which keeps the same text without the brushes.
#pragma once

#include "formats/quake/quake.h"

enum { FEET_BELOW_ORIGIN = 24 }; // of a player

bool entities_open(Tokenizer *text, const char *name, const char *bytes, size_t size, Error *error);
// Whether the next token is this mark, which is then taken.
bool entities_accept(Tokenizer *text, char mark);
// What is between the double quotes at the cursor.
bool entities_read_string(Tokenizer *text, const char *what, Token *string);
// Reads the keys that come next into the level's last entity.
bool entities_read_keys(Tokenizer *text, Level *level);
// Ends the level's last part, which is hidden or passable if its entity's class says so.
void entities_end_part(Level *level);
// Sets the world's start from the entity where a player appears, or else to the level's middle.
void entities_find_start(World *world);
