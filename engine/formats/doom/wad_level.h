// A level as its WAD describes it, the same from Doom's and Hexen's lumps and from UDMF.
// Indices start at 0, as in level editors, and every one that a line leads to has been checked.
#pragma once

#include "formats/doom/wad.h"
#include "formats/text/tokenizer.h"

enum { LEVEL_NO_SIDE = -1, LEVEL_ARGUMENTS = 5, LEVEL_MAX_COORDINATE = 1 << 24 };

// The bits of Doom's binary format.
enum { LINE_BLOCKING = 1, LINE_TWO_SIDED = 4, LINE_UPPER_UNPEGGED = 8, LINE_LOWER_UNPEGGED = 16 };
enum { THING_EASY = 1, THING_MEDIUM = 2, THING_HARD = 4, THING_AMBUSH = 8, THING_NOT_SINGLE = 16 };

typedef enum { LEVEL_VERTEX, LEVEL_LINE, LEVEL_SIDE, LEVEL_SECTOR, LEVEL_THING } LevelKind;
enum { LEVEL_KINDS = LEVEL_THING + 1 };

typedef struct {
    WadName name;
    Token spelling;
    double offset[2], scale[2];
} LevelSurface;

// Each record starts with its place in TEXTMAP, for messages, or with NULL.
typedef struct {
    const char *place;
    double x, y;
} LevelVertex;

typedef struct {
    const char *place;
    int32_t vertices[2], sides[2]; // the front side, which is on the right, is first
    int32_t flags, special, tag, arguments[LEVEL_ARGUMENTS];
    double alpha;
} LevelLine;

typedef struct {
    const char *place;
    int32_t sector;
    double offset[2]; // added to that of each part
    LevelSurface upper, middle, lower;
} LevelSide;

typedef struct {
    const char *place;
    double floor_height, ceiling_height;
    LevelSurface floor, ceiling;
    int32_t light, special, tag;
} LevelSector;

typedef struct {
    const char *place;
    double x, y, height, angle; // in degrees
    int32_t type, flags, tag;
} LevelThing;

typedef enum { FIELD_NUMBER, FIELD_BOOLEAN, FIELD_TEXT } FieldType;

// A UDMF field that the records above have no place for, or a flag of Hexen's under UDMF's name.
// Its texts last as long as the WAD.
typedef struct {
    LevelKind kind;
    uint32_t record;
    Token key, text;
    FieldType type;
    double number;
} LevelField;

typedef struct {
    const WadLump *marker;
    bool is_hexen;       // in that binary format
    char name_space[32]; // in lower case; it says what the specials mean
    ARRAY(LevelVertex) vertices;
    ARRAY(LevelLine) lines;
    ARRAY(LevelSide) sides;
    ARRAY(LevelSector) sectors;
    ARRAY(LevelThing) things;
    ARRAY(LevelField) fields;
} WadLevel;

// Whether a level's lumps follow this one.
bool wad_is_level(const Wad *wad, const WadLump *lump);
// `level` starts zeroed, and is to be freed after a failure too. It points into the WAD.
bool wad_read_level(const Wad *wad, const WadLump *marker, WadLevel *level, Error *error);
void wad_level_free(WadLevel *level);
