#include "formats/map/grid_plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const legend_role_names[] = {"empty", "wall", "door", "start", "object", NULL};

const GridSetting grid_settings[] = {
    {"size", offsetof(GridPlan, cell_size), 1, 65536},
    {"height", offsetof(GridPlan, height), 1, 65536},
    {"light", offsetof(GridPlan, light), 0, 16},
    {"shade", offsetof(GridPlan, shade), 0, 1},
    {NULL, 0, 0, 0},
};

static const Color WALL_COLOR = 0xFFB0A898, DOOR_COLOR = 0xFF96602E;
static const Color FLOOR_COLOR = 0xFF55524C, SKY_COLOR = 0xFF8CB8E8;
// A sky's image rises from the horizon to about this slope.
static const double SKY_SLOPE = 0.8;

static void destroy(void *object) {
    GridPlan *plan = object;
    for (size_t i = 0; i < plan->legend.count; i++)
        shared_release(plan->legend.items[i].look.image);
    shared_release(plan->floor.image);
    shared_release(plan->ceiling.image);
    shared_release(plan->sky.image);
    array_free(&plan->legend);
    array_free(&plan->rows);
    array_free(&plan->objects);
    memory_free(plan);
}

GridPlan *grid_plan_create(void) {
    GridPlan plan = {.shared = SHARED(destroy), .cell_size = 64, .light = 1};
    return memory_duplicate(&plan, 1, sizeof plan);
}

bool grid_plan_set(GridPlan *plan, const GridSetting *setting, double number, Error *error) {
    if (number < setting->low || number > setting->high)
        return fail(error, "%s must be from %g to %g", setting->name, setting->low, setting->high);
    memcpy((char *)plan + setting->offset, &number, sizeof number);
    return true;
}

static size_t symbol_length(const char *at, const char *end) {
    size_t length = 1;
    if ((uint8_t)*at < 0xC0) return length;
    while (length < 4 && at + length < end && (at[length] & 0xC0) == 0x80)
        length++;
    return length;
}

Symbol symbol_take(Token *text) {
    Symbol symbol = {0};
    size_t length = symbol_length(text->text, text->text + text->length);
    memcpy(symbol.text, text->text, length);
    *text = (Token){text->text + length, text->length - length};
    return symbol;
}

// A LegendEntry starts with its Symbol.
static int compare_symbols(const void *first, const void *second) {
    return memcmp(first, second, sizeof(Symbol));
}

static const LegendEntry *find_entry(const GridPlan *plan, Symbol symbol) {
    if (!plan->legend.count) return NULL;
    return bsearch(&symbol, plan->legend.items, plan->legend.count, sizeof(LegendEntry),
                   compare_symbols);
}

static bool insert_entry(GridPlan *plan, const LegendEntry *entry) {
    if (!array_reserve(&plan->legend, 1)) return false;
    LegendEntry *place = plan->legend.items + plan->legend.count++;
    for (; place > plan->legend.items && compare_symbols(entry, place - 1) < 0; place--)
        place[0] = place[-1];
    *place = *entry;
    shared_retain(entry->look.image);
    return true;
}

bool grid_plan_define(GridPlan *plan, const LegendEntry *entry, Error *error) {
    if (find_entry(plan, entry->symbol))
        return fail(error, "'%s' is in the legend twice", entry->symbol.text);
    if (plan->legend.count == GRID_MAX_KINDS)
        return fail(error, "a legend has at most %d entries", GRID_MAX_KINDS);
    return insert_entry(plan, entry) || fail_memory(error);
}

static bool add_default_entries(GridPlan *plan) {
    static const LegendEntry defaults[] = {
        {.symbol = {"."}},
        {.symbol = {" "}},
        {.symbol = {"#"}, .role = ROLE_WALL},
        {.symbol = {"D"}, .role = ROLE_DOOR},
        {.symbol = {"@"}, .role = ROLE_START},
    };
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (!find_entry(plan, defaults[i].symbol) && !insert_entry(plan, &defaults[i]))
            return false;
    return true;
}

static bool find_width(const GridPlan *plan, const char *name, int *width, Error *error) {
    *width = 1;
    for (size_t i = 0; i < plan->rows.count; i++) {
        const GridRow *row = &plan->rows.items[i];
        int count = 0;
        for (const char *at = row->text.text, *end = at + row->text.length;
             at < end && count <= GRID_MAX_SIDE; count++)
            at += symbol_length(at, end);
        if (count > GRID_MAX_SIDE || i == GRID_MAX_SIDE)
            return fail(error, "%s:%zu: a grid has at most %d rows and columns", name, row->line,
                        GRID_MAX_SIDE);
        *width = MAX(*width, count);
    }
    return true;
}

// The image is stretched once over `width` by `height` units.
static bool make_surface(World *world, const GridLook *look, Color plain, double width,
                         double height, Surface *surface, Error *error) {
    *surface = surface_default();
    surface->color = look->given ? look->color : plain;
    if (!look->image) return true;
    surface->scale[0] = (float)(look->image->width / width);
    surface->scale[1] = (float)(look->image->height / height);
    surface->texture = world_add_texture(world, look->image, error);
    return surface->texture >= 0;
}

static bool add_sector(const GridPlan *plan, World *world, Error *error) {
    Sector sector = {.ceiling_height = (float)plan->height, .light = (float)plan->light};
    double size = plan->cell_size;
    Surface sky;
    if (!make_surface(world, &plan->floor, FLOOR_COLOR, size, size, &sector.floor, error) ||
        !make_surface(world, &plan->ceiling, COLOR_WHITE, size, size, &sector.ceiling, error) ||
        !make_surface(world, &plan->sky, SKY_COLOR, 1, 1, &sky, error))
        return false;
    if (!plan->ceiling.given) sector.ceiling.kind = SURFACE_SKY;
    world->sky = sky.texture;
    world->sky_color = sky.color;
    world->sky_horizon = 1;
    world->sky_repeats = fmaxf(1, roundf(2 * M_PI / SKY_SLOPE * sky.scale[1] / sky.scale[0]));
    return world_add_sector(world, &sector, error) >= 0;
}

// A kind has the index of its entry.
static bool add_kinds(const GridPlan *plan, World *world, Error *error) {
    for (size_t i = 0; i < plan->legend.count; i++) {
        const LegendEntry *entry = &plan->legend.items[i];
        CellKind kind = {.symbol = entry->symbol,
                         .see_through = grid_image_has_holes(entry->look.image)};
        if (entry->role <= ROLE_DOOR) kind.shape = (CellShape)entry->role;
        if (!make_surface(world, &entry->look, kind.shape == CELL_DOOR ? DOOR_COLOR : WALL_COLOR,
                          plan->cell_size, plan->height, &kind.surface, error))
            return false;
        if (!array_push(&world->grid->kinds, kind)) return fail_memory(error);
    }
    return true;
}

static bool fail_symbol(const char *name, size_t line, size_t column, Symbol symbol, Error *error) {
    if (symbol.text[0] == '\t')
        return fail(error, "%s:%zu: column %zu: a tab has no width: use spaces or dots", name, line,
                    column);
    if (!symbol.text[1] && (symbol.text[0] < ' ' || symbol.text[0] > '~'))
        return fail(error, "%s:%zu: column %zu: byte %d is no character in UTF-8 text", name, line,
                    column, (uint8_t)symbol.text[0]);
    return fail(error, "%s:%zu: column %zu: '%s' is not in the legend", name, line, column,
                symbol.text);
}

typedef struct {
    GridPlan *plan;
    const char *name;
    World *world;
    Error *error;
    // For each byte that is a character which has been met, and means no more than its cell.
    const Cell *examples[256];
} Filler;

// Until the start is met, the first empty cell stands in for it.
static bool fill_cell(Filler *filler, const GridRow *row, int x, int y, Symbol symbol) {
    GridPlan *plan = filler->plan;
    World *world = filler->world;
    Grid *grid = world->grid;
    const LegendEntry *entry = find_entry(plan, symbol);
    size_t column = row->indent + x + 1;
    if (!entry) return fail_symbol(filler->name, row->line, column, symbol, filler->error);
    GridObject here = {(uint32_t)(entry - plan->legend.items), (x + 0.5) * grid->cell_size,
                       (y + 0.5) * grid->cell_size};
    grid_set_cell(grid, x, y, (uint16_t)here.entry);
    if (entry->role == ROLE_OBJECT)
        return array_push(&plan->objects, here) || fail_memory(filler->error);
    bool is_start = entry->role == ROLE_START;
    if (is_start && world->start.given)
        return fail(filler->error, "%s:%zu: column %zu: a second start", filler->name, row->line,
                    column);
    if (is_start || (entry->role == ROLE_EMPTY && symbol.text[0] != ' ' && !world->start.x))
        world->start = (__typeof__(world->start)){here.x, here.y, entry->yaw, .given = is_start};
    uint8_t byte = (uint8_t)symbol.text[0];
    if (!is_start && byte < 0x80) filler->examples[byte] = &grid->cells[grid_index(grid, x, y)];
    return true;
}

static bool fill_row(Filler *filler, const GridRow *row, int y) {
    Grid *grid = filler->world->grid;
    Cell *cells = &grid->cells[grid_index(grid, 0, y)];
    const char *at = row->text.text, *end = at + row->text.length;
    for (int x = 0, width = grid->width; x < width; x++) {
        const Cell *example = filler->examples[at < end ? (uint8_t)*at : ' '];
        if (example) {
            cells[x] = *example;
            if (example->shape != CELL_EMPTY) grid_note_filled(grid, x, y);
            at += at < end;
            continue;
        }
        Token rest = {at, (size_t)(end - at)};
        if (!fill_cell(filler, row, x, y, at < end ? symbol_take(&rest) : (Symbol){" "}))
            return false;
        at = rest.text;
    }
    return true;
}

bool grid_plan_build(GridPlan *plan, const char *name, World *world, Error *error) {
    int width, height = (int)plan->rows.count;
    if (!find_width(plan, name, &width, error)) return false;
    if (!plan->height) plan->height = plan->cell_size;
    world->grid = grid_create(width, height, plan->cell_size);
    if (!world->grid || !add_default_entries(plan)) return fail_memory(error);
    world->grid->shade = (float)plan->shade;
    world->open = true;
    if (!add_sector(plan, world, error) || !add_kinds(plan, world, error)) return false;
    Filler filler = {.plan = plan, .name = name, .world = world, .error = error};
    for (int row = 0; row < height; row++)
        if (!fill_row(&filler, &plan->rows.items[row], height - 1 - row)) return false;
    world->start.given = true;
    return true;
}
