// Finds a level's lumps from its marker, reads the binary ones, and checks the indices of either
// format. The lumps that a node builder makes are never read.
#include "formats/doom/wad_level.h"

#include "base/numbers.h"
#include "formats/doom/udmf.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *lump, *block;
    uint32_t size, hexen_size;
} records[LEVEL_KINDS] = {
    [LEVEL_VERTEX] = {"VERTEXES", "vertex", 4, 4},  [LEVEL_LINE] = {"LINEDEFS", "linedef", 14, 16},
    [LEVEL_SIDE] = {"SIDEDEFS", "sidedef", 30, 30}, [LEVEL_SECTOR] = {"SECTORS", "sector", 26, 26},
    [LEVEL_THING] = {"THINGS", "thing", 10, 20},
};

static const char *const level_lumps[] = {
    "THINGS",  "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS",    "SSECTORS", "NODES",
    "SECTORS", "REJECT",   "BLOCKMAP", "BEHAVIOR", "SCRIPTS", "TEXTMAP"};

static bool is_named(const WadLump *lump, const char *name) {
    return lump->name == wad_name(name, 8);
}

static bool is_level_part(const Wad *wad, const WadLump *marker, const WadLump *lump) {
    if (lump == wad->lumps.items + wad->lumps.count || lump->file != marker->file) return false;
    for (size_t i = 0; i < COUNT_OF(level_lumps); i++)
        if (is_named(lump, level_lumps[i])) return true;
    return false;
}

// UDMF levels keep lumps of any name, often empty ones, before their scripts.
bool wad_is_level(const Wad *wad, const WadLump *lump) {
    return lump->group == WAD_PLAIN && is_level_part(wad, lump, lump + 1) &&
           !is_level_part(wad, lump, lump) && !is_named(lump + 1, "BEHAVIOR") &&
           !is_named(lump + 1, "SCRIPTS") &&
           (lump->size == 0 || is_named(lump + 1, "THINGS") || is_named(lump + 1, "TEXTMAP"));
}

static const WadLump *find_part(const Wad *wad, const WadLump *marker, const char *name) {
    for (const WadLump *lump = marker + 1; is_level_part(wad, marker, lump); lump++)
        if (is_named(lump, name)) return lump;
    return NULL;
}

static int32_t side_index(const uint8_t *bytes) {
    return little_u16(bytes) == 0xFFFF ? LEVEL_NO_SIDE : little_u16(bytes);
}

static LevelSurface surface(const uint8_t *name) {
    return (LevelSurface){.name = wad_name(name, 8), .scale = {1, 1}};
}

// Gives the last line or thing what UDMF would call a key, unless that is 0.
static bool add_field(WadLevel *level, LevelKind kind, const char *key, FieldType type, int value) {
    size_t count = kind == LEVEL_LINE ? level->lines.count : level->things.count;
    return !value || array_push(&level->fields, (LevelField){.kind = kind,
                                                             .record = (uint32_t)count - 1,
                                                             .key = {key, strlen(key)},
                                                             .type = type,
                                                             .number = value});
}

static bool add_hexen_line(WadLevel *level, const uint8_t *bytes) {
    enum { DOOM_FLAGS = 0x1FF, REPEATS = 0x200, TRIGGER_SHIFT = 10, BLOCKS_PLAYERS = 0xC000 };
    static const char *const triggers[8] = {"playercross", "playeruse",  "monstercross",
                                            "impact",      "playerpush", "missilecross",
                                            "playeruse",   "impact"};
    int flags = little_u16(bytes + 4);
    LevelLine line = {.vertices = {little_u16(bytes), little_u16(bytes + 2)},
                      .flags = (flags & DOOM_FLAGS) | (flags & BLOCKS_PLAYERS ? LINE_BLOCKING : 0),
                      .special = bytes[6],
                      .sides = {side_index(bytes + 12), side_index(bytes + 14)},
                      .alpha = 1};
    for (int i = 0; i < LEVEL_ARGUMENTS; i++)
        line.arguments[i] = bytes[7 + i];
    if (!array_push(&level->lines, line)) return false;
    return !line.special ||
           (add_field(level, LEVEL_LINE, triggers[flags >> TRIGGER_SHIFT & 7], FIELD_BOOLEAN, 1) &&
            add_field(level, LEVEL_LINE, "repeatspecial", FIELD_BOOLEAN, flags & REPEATS));
}

static bool add_hexen_thing(WadLevel *level, const uint8_t *bytes) {
    enum { DOOM_FLAGS = THING_EASY | THING_MEDIUM | THING_HARD | THING_AMBUSH };
    enum { DORMANT = 0x10, SINGLE = 0x100 };
    static const char *const numbers[] = {"special", "arg0", "arg1", "arg2", "arg3", "arg4"};
    int flags = little_u16(bytes + 12);
    LevelThing thing = {.tag = little_u16(bytes),
                        .x = little_i16(bytes + 2),
                        .y = little_i16(bytes + 4),
                        .height = little_i16(bytes + 6),
                        .angle = little_i16(bytes + 8),
                        .type = little_u16(bytes + 10),
                        .flags = (flags & DOOM_FLAGS) | (flags & SINGLE ? 0 : THING_NOT_SINGLE)};
    bool added = array_push(&level->things, thing) &&
                 add_field(level, LEVEL_THING, "dormant", FIELD_BOOLEAN, flags & DORMANT);
    for (size_t i = 0; added && i < COUNT_OF(numbers); i++)
        added = add_field(level, LEVEL_THING, numbers[i], FIELD_NUMBER, bytes[14 + i]);
    return added;
}

static bool add_record(WadLevel *level, LevelKind kind, const uint8_t *bytes) {
    if (level->is_hexen && kind == LEVEL_LINE) return add_hexen_line(level, bytes);
    if (level->is_hexen && kind == LEVEL_THING) return add_hexen_thing(level, bytes);
    switch (kind) {
    case LEVEL_VERTEX:
        return array_push(&level->vertices,
                          (LevelVertex){.x = little_i16(bytes), .y = little_i16(bytes + 2)});
    case LEVEL_LINE:
        return array_push(&level->lines,
                          (LevelLine){.vertices = {little_u16(bytes), little_u16(bytes + 2)},
                                      .flags = little_u16(bytes + 4),
                                      .special = little_u16(bytes + 6),
                                      .tag = little_u16(bytes + 8),
                                      .sides = {side_index(bytes + 10), side_index(bytes + 12)},
                                      .alpha = 1});
    case LEVEL_SIDE:
        return array_push(&level->sides,
                          (LevelSide){.offset = {little_i16(bytes), little_i16(bytes + 2)},
                                      .upper = surface(bytes + 4),
                                      .lower = surface(bytes + 12),
                                      .middle = surface(bytes + 20),
                                      .sector = little_u16(bytes + 28)});
    case LEVEL_SECTOR:
        return array_push(&level->sectors, (LevelSector){.floor_height = little_i16(bytes),
                                                         .ceiling_height = little_i16(bytes + 2),
                                                         .floor = surface(bytes + 4),
                                                         .ceiling = surface(bytes + 12),
                                                         .light = little_i16(bytes + 20),
                                                         .special = little_u16(bytes + 22),
                                                         .tag = little_u16(bytes + 24)});
    default:
        return array_push(&level->things, (LevelThing){.x = little_i16(bytes),
                                                       .y = little_i16(bytes + 2),
                                                       .angle = little_i16(bytes + 4),
                                                       .type = little_u16(bytes + 6),
                                                       .flags = little_u16(bytes + 8)});
    }
}

static bool read_records(const Wad *wad, WadLevel *level, LevelKind kind, Error *error) {
    const char *file = level->marker->file, *name = records[kind].lump;
    WadNameText level_name = wad_lump_name(level->marker);
    const WadLump *lump = find_part(wad, level->marker, name);
    if (!lump)
        return kind == LEVEL_THING ||
               fail(error, "%s: %s: the level has no %s lump", file, level_name.text, name);
    uint32_t size = level->is_hexen ? records[kind].hexen_size : records[kind].size;
    if (lump->size % size)
        return fail(error, "%s: %s: %s record %u: cut short at %u of its %u bytes", file,
                    level_name.text, name, lump->size / size, lump->size % size, size);
    for (uint32_t start = 0; start < lump->size; start += size)
        if (!add_record(level, kind, lump->bytes + start)) return fail_memory(error);
    return true;
}

static bool read_binary(const Wad *wad, WadLevel *level, Error *error) {
    level->is_hexen = find_part(wad, level->marker, "BEHAVIOR");
    (void)snprintf(level->name_space, sizeof level->name_space, "%s",
                   level->is_hexen ? "hexen" : "doom");
    for (LevelKind kind = LEVEL_VERTEX; kind <= LEVEL_THING; kind++)
        if (!read_records(wad, level, kind, error)) return false;
    return true;
}

typedef struct {
    const WadLevel *level;
    const char *name;      // of the file and the level
    const Tokenizer *text; // NULL for a binary level
    Error *error;
} Checker;

// The record that holds an index.
typedef struct {
    LevelKind kind;
    size_t record;
    const char *place;
} Holder;

static bool check_index(const Checker *checker, Holder holder, LevelKind kind, int32_t index,
                        size_t count) {
    if (index >= 0 && (size_t)index < count) return true;
    if (checker->text)
        return tokenizer_fail_at(
            checker->text, holder.place, "%s %zu: %s %d is out of range: the level has %zu",
            records[holder.kind].block, holder.record, records[kind].block, index, count);
    return fail(checker->error, "%s: %s record %zu: %s %d is out of range: the level has %zu",
                checker->name, records[holder.kind].lump, holder.record, records[kind].block, index,
                count);
}

// Editors leave unused sides behind with any sector number, so only a line's sides are checked.
static bool check_line(const Checker *checker, size_t index) {
    const WadLevel *level = checker->level;
    const LevelLine *line = &level->lines.items[index];
    Holder by_line = {LEVEL_LINE, index, line->place};
    for (int i = 0; i < 2; i++) {
        if (!check_index(checker, by_line, LEVEL_VERTEX, line->vertices[i], level->vertices.count))
            return false;
        if (line->sides[i] == LEVEL_NO_SIDE) continue;
        if (!check_index(checker, by_line, LEVEL_SIDE, line->sides[i], level->sides.count))
            return false;
        const LevelSide *side = &level->sides.items[line->sides[i]];
        Holder by_side = {LEVEL_SIDE, (size_t)line->sides[i], side->place};
        if (!check_index(checker, by_side, LEVEL_SECTOR, side->sector, level->sectors.count))
            return false;
    }
    return true;
}

static bool check_level(const Checker *checker) {
    const WadLevel *level = checker->level;
    for (size_t i = 0; i < level->lines.count; i++)
        if (!check_line(checker, i)) return false;
    return (level->lines.count && level->sectors.count) ||
           fail(checker->error, "%s: the level has no %s", checker->name,
                level->lines.count ? "sectors" : "lines");
}

bool wad_read_level(const Wad *wad, const WadLump *marker, WadLevel *level, Error *error) {
    level->marker = marker;
    bool is_text = is_named(marker + 1, "TEXTMAP");
    char name[sizeof error->message];
    (void)snprintf(name, sizeof name, "%s: %s%s", marker->file, wad_lump_name(marker).text,
                   is_text ? ": TEXTMAP" : "");
    if (!marker->bytes) (void)snprintf(name, sizeof name, "%s", marker->file);
    Tokenizer text;
    bool read = is_text ? tokenizer_open(&text, name, marker[1].bytes, marker[1].size, udmf_syntax,
                                         error) &&
                              udmf_read(&text, level)
                        : read_binary(wad, level, error);
    return read && check_level(&(Checker){level, name, is_text ? &text : NULL, error});
}

void wad_level_free(WadLevel *level) {
    array_free(&level->vertices);
    array_free(&level->lines);
    array_free(&level->sides);
    array_free(&level->sectors);
    array_free(&level->things);
    array_free(&level->fields);
}
