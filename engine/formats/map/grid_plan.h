// A grid map as its text or its table describes it: settings, a legend, and rows of characters.
#pragma once

#include "formats/text/tokenizer.h"
#include "scene/world/grid.h"

typedef struct {
    Image *image; // retained, or NULL
    Color color;
    bool given;
} GridLook;

typedef enum {
    ROLE_EMPTY = CELL_EMPTY,
    ROLE_WALL = CELL_BLOCK,
    ROLE_DOOR = CELL_DOOR,
    ROLE_START,
    ROLE_OBJECT
} LegendRole;
// In that order, and ended by NULL.
extern const char *const legend_role_names[];

typedef struct {
    Symbol symbol;
    LegendRole role;
    GridLook look;
    Token type; // of an object
    double yaw;
} LegendEntry;

typedef struct {
    Token text;
    size_t line, indent; // for messages
} GridRow;

typedef struct {
    uint32_t entry; // of the legend
    double x, y;
} GridObject;

// Tokens point into text that the plan's maker keeps.
typedef struct {
    Shared shared;
    Token name;
    double cell_size, height, light, shade;
    GridLook floor, ceiling, sky;
    ARRAY(LegendEntry) legend; // sorted by symbol
    ARRAY(GridRow) rows;       // from the top
    ARRAY(GridObject) objects; // filled in by grid_plan_build
} GridPlan;

// The settings that are numbers. The last has no name.
typedef struct {
    const char *name;
    size_t offset; // in GridPlan
    double low, high;
} GridSetting;
extern const GridSetting grid_settings[];

// With the default settings, and no legend or rows. NULL when out of memory.
GridPlan *grid_plan_create(void);
// The error has no file or line.
bool grid_plan_set(GridPlan *plan, const GridSetting *setting, double number, Error *error);
// Takes the first character off `text`, which is not empty.
Symbol symbol_take(Token *text);
// Adds the entry, and retains its image. The error has no file or line.
bool grid_plan_define(GridPlan *plan, const LegendEntry *entry, Error *error);
// Fills an empty world. `name` is for messages.
bool grid_plan_build(GridPlan *plan, const char *name, World *world, Error *error);
