// Materials from the names of Quake's textures, which say what a surface is.
#pragma once

#include "formats/quake/quake.h"

enum { TEXTURE_NAME_SIZE = 128 };

// In small letters. A folder's spelling of it becomes a WAD's: "star_" is "*", "plus_" is "+".
typedef struct {
    char text[TEXTURE_NAME_SIZE];
} TextureName;

TextureName texture_name(const char *text, size_t length);
// What follows its last slash.
const char *texture_base_name(const char *name);
LevelMaterialKind texture_kind(const char *name);

// Adds a material, and releases the images: the texture, or NULL for a chequerboard, and the
// cut-out of what glows, or NULL.
bool materials_add(const QuakeFile *file, const char *name, Image *images[2]);
// Changes a material to the one that the level's last part should show. Each part has its own
// copy of an animated one, so that one button lights up and not all.
bool materials_use(const QuakeFile *file, uint32_t *material);
