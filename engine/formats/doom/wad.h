// The lumps of a base WAD and the WADs and PK3s over it, as one directory. Lumps stay where they
// are in their file's bytes, and nothing is decoded until it is asked for.
#pragma once

#include "base/array.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/shared.h"
#include "formats/text/tokenizer.h"

#include <stdint.h>

// Up to eight characters in upper case, the first in the lowest byte. A longer name is a hash with
// a zero in that byte, and whoever holds one keeps its spelling too.
typedef uint64_t WadName;

typedef struct {
    char text[256];
} WadNameText;

WadName wad_name(const void *characters, size_t length);
// For a name of any length.
WadName wad_name_from_text(const char *text, size_t length);
// `spelling` is read only for a long name.
WadNameText wad_name_text(WadName name, Token spelling);
#define WAD_NAME(literal) wad_name(literal, sizeof(literal) - 1)

// What a name means depends on the markers that its lump lies between.
typedef enum {
    WAD_PLAIN,
    WAD_FLATS,
    WAD_SPRITES,
    WAD_PICTURES, // whole textures, between TX_START and TX_END
    WAD_COMPOSED, // no lumps, but the records of TEXTURE1 and TEXTURE2
    WAD_DEFINED,  // no lumps, but the definitions in TEXTURES lumps
    WAD_PATHS     // the files of a PK3 again, under their whole paths
} WadGroup;

// A WAD_COMPOSED record is a header, which ends with the count of patches, and then those.
enum { TEXTURE_HEADER_SIZE = 22, TEXTURE_PATCH_SIZE = 10 };

typedef struct {
    WadName name;
    WadGroup group;
    const char *file;
    const uint8_t *bytes; // NULL in the marker that is made up for a text file
    uint32_t size;
    uint32_t source; // its file's
    Token spelling;
    size_t patch_names; // of a WAD_COMPOSED texture: its PNAMES lump's index plus 1, or 0
    float scale[2];     // of a texture: texels for each unit, or 0 for one
    bool is_packed;     // it comes from a PK3
    bool is_image_file; // by its extension
} WadLump;

WadNameText wad_lump_name(const WadLump *lump);

typedef struct {
    const char *name;
    uint8_t *bytes; // counted memory
    size_t size;
    bool is_text;    // no WAD, but the UDMF text of one level, which is then named MAP01
    size_t inner;    // for a file of a PK3 or folder, where in `name` its path within that starts
    uint32_t source; // the same for all the files of one PK3 or folder, and for no others
} WadFile;

typedef struct {
    Shared shared;
    ARRAY(WadFile) files;
    ARRAY(WadLump) lumps; // in the order of the files
    const WadLump **by_name;
} Wad;

// NULL when out of memory.
Wad *wad_create(void);
// Takes over the bytes, even on failure, and copies the name. A base WAD goes under all patches.
bool wad_add_file(Wad *wad, WadFile file, Error *error);
// Reads the directories, once, after the last file is added.
bool wad_read_directories(Wad *wad, Error *error);
// Its last step, without which no lump is found.
bool wad_sort_names(Wad *wad, Error *error);

// The last lump of that name, or NULL.
const WadLump *wad_find(const Wad *wad, WadGroup group, WadName name);
// Whether no earlier lump of its group has its name.
bool wad_is_first_of_name(const Wad *wad, const WadLump *lump);

// Sets "file: lump NAME: cause", and is false.
bool wad_fail(Error *error, const WadLump *lump, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
