// The Universal Doom Map Format: a level as text, in a TEXTMAP lump.
#pragma once

#include "formats/doom/wad_level.h"

extern const Syntax udmf_syntax;

// Adds the text's records to the level. Their indices are not checked.
bool udmf_read(Tokenizer *text, WadLevel *level);
