// A world under any camera. Each region of the screen goes through the tree or the grid from front
// to back, until it has no pixel open.
#include "scene/world/grid.h"
#include "scene/world/world_cells.h"
#include "scene/world/world_faces.h"

typedef struct {
    WorldRegion to;
    Footprint footprint; // of the region's open pixels
    const Color *colors;
    bool *seen;
} Survey;

// Above 0 if the eye is in front of the line. An orthographic eye is infinitely far back.
static double eye_side(const View *view, const Segment *line) {
    if (!view->orthographic) return segment_side(line, view->position[0], view->position[1]);
    return (line->y2 - line->y1) * view->ahead[0] - (line->x2 - line->x1) * view->ahead[1];
}

static const Footprint *footprint(Survey *survey) {
    Region *region = &survey->to.region;
    Vantage vantage = survey->to.vantage;
    if (!region->has_shrunk) return &survey->footprint;
    Rect open = region->open_box, rect = region->rect;
    region->has_shrunk = false;
    survey->footprint = footprint_of(region->view,
                                     (Rect){rect.left + open.left, rect.top + open.top,
                                            rect.left + open.right, rect.top + open.bottom},
                                     vantage.inside ? -INFINITY : vantage.low,
                                     vantage.inside ? INFINITY : vantage.high);
    return &survey->footprint;
}

static bool box_may_show(Survey *survey, double left, double bottom, double right, double top) {
    return !region_is_closed(&survey->to.region) &&
           footprint_touches(footprint(survey), left, bottom, right, top);
}

// For the x, y pairs of a line or a polygon.
static bool points_may_show(Survey *survey, const double *points, size_t count) {
    if (region_is_closed(&survey->to.region)) return false;
    const Footprint *open = footprint(survey);
    for (int i = 0; i < open->count; i++) {
        const double *side = open->sides[i], *point = points, *end = points + 2 * count;
        while (point < end && side[0] * point[0] + side[1] * point[1] + side[2] < 0)
            point += 2;
        if (point == end) return false;
    }
    return true;
}

static bool line_may_show(Survey *survey, const Segment *line) {
    double side = eye_side(survey->to.region.view, line);
    return (side > 0 || (side < 0 && survey->to.vantage.two_sided)) &&
           points_may_show(survey, (const double[]){line->x1, line->y1, line->x2, line->y2}, 2);
}

static void add_piece(Survey *survey, const BspPiece *piece) {
    if (!line_may_show(survey, &piece->segment)) return;
    bool shows =
        add_wall_faces(&survey->to, &survey->to.world->walls.items[piece->wall], piece->wall,
                       &piece->segment, survey->colors ? &survey->colors[piece->wall] : NULL);
    if (shows && survey->seen) survey->seen[piece->wall] = true;
}

// Whether the eye is beyond a sector's floor or ceiling, which then comes before all else of it.
static bool is_beyond(const Survey *survey, int32_t index, bool ceiling) {
    const Sector *sector = &survey->to.world->sectors.items[index];
    WorldPlane plane = {{0, 0, 1}, ceiling ? sector->ceiling_height : sector->floor_height};
    return (view_facing(survey->to.region.view, &plane) > 0) == ceiling;
}

static void add_cell(Survey *survey, size_t index) {
    const WorldCells *cells = survey->to.world->cells;
    const FloorCell *cell = cells ? &cells->cells[index] : NULL;
    if (!cell || cell->sector == NO_SECTOR) return;
    const double *outline = cells->corners.items + 2 * (size_t)cell->first_corner;
    if (!points_may_show(survey, outline, cell->corner_count)) return;
    bool ceiling_first = is_beyond(survey, cell->sector, true);
    add_floor_face(&survey->to, cell->sector, ceiling_first, outline, cell->corner_count);
    add_floor_face(&survey->to, cell->sector, !ceiling_first, outline, cell->corner_count);
}

// Its pieces cut it in turn, so it is walked as a chain of nodes.
static void add_convex_leaf(Survey *survey, int32_t index) {
    const Bsp *tree = survey->to.world->tree;
    const View *view = survey->to.region.view;
    uint32_t first = tree->nodes[index].first_piece, end = first + tree->nodes[index].piece_count;
    for (uint32_t i = first; i < end; i++) {
        if (eye_side(view, &tree->pieces[i].segment) > 0) continue;
        add_cell(survey, cell_behind(tree, i));
        add_piece(survey, &tree->pieces[i]);
    }
    add_cell(survey, cell_beside(index, true));
    for (uint32_t i = end; i-- > first;) {
        if (!(eye_side(view, &tree->pieces[i].segment) > 0)) continue;
        add_piece(survey, &tree->pieces[i]);
        add_cell(survey, cell_behind(tree, i));
    }
}

// Adds one side of a node if that is a leaf. Otherwise gives the child there, if it may show.
static int32_t enter_side(Survey *survey, int32_t index, bool in_front) {
    const World *world = survey->to.world;
    const BspNode *nodes = world->tree->nodes;
    int32_t child = in_front ? nodes[index].front : nodes[index].back;
    if (child == BSP_NONE) {
        add_cell(survey, cell_beside(index, in_front));
        return BSP_NONE;
    }
    const float *box = world->cells ? world->cells->bounds[child] : nodes[child].bounds;
    return box_may_show(survey, box[0], box[1], box[2], box[3]) ? child : BSP_NONE;
}

// It climbs by parent links, so no tree is too deep.
static void walk_tree(Survey *survey) {
    const Bsp *tree = survey->to.world->tree;
    int32_t index = tree->node_count ? 0 : BSP_NONE, finished = BSP_NONE; // the child just left
    while (index != BSP_NONE && !region_is_closed(&survey->to.region)) {
        const BspNode *node = &tree->nodes[index];
        bool front_first = eye_side(survey->to.region.view, &node->line) > 0;
        int32_t next = BSP_NONE;
        if (node->convex) {
            add_convex_leaf(survey, index);
        } else if (finished == BSP_NONE || finished == (front_first ? node->front : node->back)) {
            if (finished == BSP_NONE) next = enter_side(survey, index, front_first);
            for (uint32_t i = node->piece_count; next == BSP_NONE && i-- > 0;)
                add_piece(survey, &tree->pieces[node->first_piece + i]);
            if (next == BSP_NONE) next = enter_side(survey, index, !front_first);
        }
        finished = next == BSP_NONE ? index : BSP_NONE;
        index = next == BSP_NONE ? node->parent : next;
    }
}

static void add_grid_face(void *context, int64_t face, const Segment *segment) {
    Survey *survey = context;
    if (!(eye_side(survey->to.region.view, segment) > 0) || !line_may_show(survey, segment)) return;
    Wall wall = grid_face_look(survey->to.world->grid, face);
    add_wall_faces(&survey->to, &wall, (uint64_t)face, segment, NULL);
}

// A square of 2^level cells a side, whose nearest quarter goes first.
// NOLINTNEXTLINE(misc-no-recursion)
static void walk_grid(Survey *survey, int x, int y, int level) {
    const Grid *grid = survey->to.world->grid;
    double size = grid->cell_size, left = x * size, bottom = y * size;
    double right = (x + (1 << level)) * size, top = (y + (1 << level)) * size;
    if (!grid_may_be_filled(grid, x, y, level) || !box_may_show(survey, left, bottom, right, top))
        return;
    if (level == 0) {
        const Cell *cell = &grid->cells[grid_index(grid, x, y)];
        if (cell->shape == CELL_BLOCK && !grid_is_see_through(grid, cell) &&
            !survey->to.vantage.inside)
            add_block_top(&survey->to, &grid->kinds.items[cell->kind].surface, cell->kind,
                          (const double[]){left, bottom, right, bottom, right, top, left, top});
        grid_visit_cell(grid, x, y, add_grid_face, survey);
        return;
    }
    int half = 1 << (level - 1);
    double middle_x = (x + half) * size, middle_y = (y + half) * size;
    const View *view = survey->to.region.view;
    int nearest = (eye_side(view, &(Segment){middle_x, top, middle_x, bottom}) > 0) |
                  (eye_side(view, &(Segment){left, middle_y, right, middle_y}) > 0) << 1;
    for (int i = 0; i < 4; i++)
        walk_grid(survey, x + half * ((i ^ nearest) & 1), y + half * ((i ^ nearest) >> 1),
                  level - 1);
}

// Where one sector is everywhere, its floor and ceiling are endless, and come first or last.
static void add_endless_floors(Survey *survey, bool first) {
    for (int ceiling = 0; ceiling < 2 && survey->to.world->open; ceiling++)
        if (is_beyond(survey, 0, ceiling) == first)
            add_floor_face(&survey->to, 0, ceiling, NULL, 0);
}

static bool has_sky_behind(const World *world) {
    const Sector *first = world->sectors.items;
    if (world->open) return first->ceiling.kind == SURFACE_SKY || first->floor.kind == SURFACE_SKY;
    return world->sky != NO_TEXTURE;
}

static void survey_region(Survey *survey, Rect clip, size_t index) {
    region_open(&survey->to.region, clip, index);
    add_endless_floors(survey, true);
    if (survey->to.world->grid)
        walk_grid(survey, 0, 0, GRID_TOP_LEVEL);
    else
        walk_tree(survey);
    add_endless_floors(survey, false);
    if (has_sky_behind(survey->to.world)) add_sky(&survey->to);
}

static void prepare(SpatialCommand *spatial, size_t part, Tile *scratch) {
    WorldCommand *command = (WorldCommand *)spatial;
    Survey survey; // too large to clear for nothing
    survey.to.region.view = spatial->view;
    survey.to.region.unclipped = command->style.order == BSP_BACK_TO_FRONT && !command->world->grid;
    survey.to.region.scratch = scratch;
    survey.to.region.found = &command->polygons.regions[part];
    survey.to.world = command->world;
    survey.to.vantage = command->vantage;
    survey.to.blends = command_blends(spatial);
    survey.colors = command->style.wall_colors;
    survey.seen = NULL;
    survey_region(&survey, spatial->clip, part);
}

bool world_polygons_begin(Renderer *renderer, WorldCommand *command) {
    if (!polygons_begin(renderer, &command->polygons, prepare)) return false;
    command->polygons.overdraw = command->style.overdraw;
    return true;
}

void world_polygons_find_walls(const World *world, const View *view, Vantage vantage, Rect clip,
                               bool *seen) {
    RegionPatches found;
    Survey survey = {
        .to = {.region = {.view = view, .found = &found}, .world = world, .vantage = vantage}};
    survey.seen = seen;
    for (size_t i = 0; i < region_count(clip); i++)
        survey_region(&survey, clip, i);
}
