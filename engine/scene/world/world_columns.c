// A world under a level camera. Each strip of the screen finds its own walls, by a walk of the tree
// or by casting rays.
#include "scene/world/grid.h"
#include "scene/world/wall_look.h"
#include "scene/world/world_command.h"

enum { NO_FACE = -1 };

typedef enum { EVERYTHING, FLOORS_ONLY, WALLS_ONLY } Share;

typedef struct {
    Strip strip;
    const World *world;
    const Color *colors;
    Share share;
    bool *seen;
} Survey;

// Seen from its front, a wall's end is on the left.
#define LEFT_TO_RIGHT(segment)                                                                     \
    {                                                                                              \
        {(segment).x2, (segment).y2}, {                                                            \
            (segment).x1, (segment).y1                                                             \
        }                                                                                          \
    }

static void keep_share(Share share, ColumnWall *look) {
    if (share == WALLS_ONLY) look->floor_look.kind = look->ceiling_look.kind = LOOK_NOTHING;
    if (share == FLOORS_ONLY && look->solid) look->middle.kind = LOOK_NOTHING;
}

// `look` has its columns already.
static bool add_wall(Survey *survey, const Wall *wall, const double part[2][2], const Color *color,
                     ColumnWall *look) {
    const double whole[2][2] = LEFT_TO_RIGHT(wall->segment);
    strip_aim_wall(&survey->strip, whole, part, look);
    describe_wall(survey->world, wall, color, look);
    keep_share(survey->share, look);
    return KERNEL_FOR_CPU(strip_add_wall)(&survey->strip, look);
}

static bool may_show(void *strip, const float bounds[4]) {
    return strip_may_show(strip, bounds);
}

static double reach_across(void *strip, const Segment *line, double sign) {
    return strip_heads_towards(strip, sign * (line->y1 - line->y2), sign * (line->x2 - line->x1))
               ? INFINITY
               : 0;
}

static void walk_tree(Survey *survey, BspOrder order) {
    Strip *strip = &survey->strip;
    const World *world = survey->world;
    BspWalk walk = {.tree = world->tree,
                    .x = strip->view->position[0],
                    .y = strip->view->position[1],
                    .order = order,
                    .may_show = may_show,
                    .reach_across = order == BSP_FRONT_TO_BACK ? reach_across : NULL,
                    .context = strip};
    for (const BspPiece *piece; strip->open && (piece = bsp_walk_next(&walk));) {
        const double part[2][2] = LEFT_TO_RIGHT(piece->segment);
        const Wall *wall = &world->walls.items[piece->wall];
        ColumnWall look;
        if (survey->share == WALLS_ONLY && wall->back_sector != NO_SECTOR) continue;
        if (!strip_span_wall(strip, part, &look)) continue;
        bool shows = add_wall(survey, wall, part,
                              survey->colors ? &survey->colors[piece->wall] : NULL, &look);
        if (shows && survey->seen) survey->seen[piece->wall] = true;
    }
}

// Where the run of columns that share the value at `first` ends.
static int end_of_run(const int64_t *values, int first, int limit) {
    int end = first + 1;
    while (end < limit && values[end] == values[first])
        end++;
    return end;
}

// The ray starts `from` ahead of the eye, and its hit is measured from the eye.
static GridHit cast_onward(const Survey *survey, int column, double from) {
    const View *view = survey->strip.view;
    double slope = (survey->strip.left + column + 0.5 - view->center[0]) / view->focal;
    double dx = view->ahead[0] + slope * view->right[0];
    double dy = view->ahead[1] + slope * view->right[1];
    GridHit hit;
    if (!grid_cast(survey->world->grid, view->position[0] + from * dx,
                   view->position[1] + from * dy, dx, dy, INFINITY, &hit))
        return (GridHit){.face = NO_FACE};
    hit.distance += from;
    return hit;
}

static GridHit cast_column(const Survey *survey, int column) {
    return cast_onward(survey, column, 0);
}

// Two rays that reach one face unobstructed are less than a cell apart all the way, so no other
// cell fits between them, and the rays between need not be cast.
static void find_faces(const Survey *survey, int first, int last, int64_t faces[STRIP_WIDTH]) {
    GridHit hits[STRIP_WIDTH];
    int pending[STRIP_WIDTH], count = 0; // columns to the right that have been cast, nearest last
    hits[first] = cast_column(survey, first);
    hits[last] = cast_column(survey, last);
    pending[count++] = last;
    for (int left = first; count;) {
        int right = pending[count - 1];
        if (right - left > 1 && !(hits[left].face == hits[right].face && hits[left].unobstructed &&
                                  hits[right].unobstructed)) {
            int middle = pending[count++] = (left + right) / 2;
            hits[middle] = cast_column(survey, middle);
            continue;
        }
        for (int64_t face = hits[left].face; left < right; left++)
            faces[left] = face;
        count--;
    }
    faces[last] = hits[last].face;
}

// Adds each column's face, and forgets those that close their columns. False if none is left.
static bool add_faces(Survey *survey, int first, int last, int64_t faces[STRIP_WIDTH],
                      bool all_solid) {
    Strip *strip = &survey->strip;
    bool any_left = false;
    for (int end; first <= last; first = end) {
        end = end_of_run(faces, first, last + 1);
        if (faces[first] == NO_FACE) continue;
        Wall wall =
            (all_solid ? grid_face_wall : grid_face_look)(survey->world->grid, faces[first]);
        const double whole[2][2] = LEFT_TO_RIGHT(wall.segment);
        ColumnWall look = {.left = strip->left + first, .right = strip->left + end};
        add_wall(survey, &wall, whole, NULL, &look);
        any_left |= wall.back_sector != NO_SECTOR;
        for (int i = first; wall.back_sector == NO_SECTOR && i < end; i++)
            faces[i] = NO_FACE;
    }
    return any_left;
}

// Rays go on through see-through faces, one layer at a time.
static void cast_rays(Survey *survey) {
    enum { MOST_LAYERS = 64 };
    Strip *strip = &survey->strip;
    double step = survey->world->grid->cell_size * 1e-7, reached[STRIP_WIDTH] = {0};
    int64_t faces[STRIP_WIDTH];
    int first = __builtin_ctzll(strip->open), last = STRIP_WIDTH - 1 - __builtin_clzll(strip->open);
    find_faces(survey, first, last, faces);
    for (int layer = 1; add_faces(survey, first, last, faces, layer == MOST_LAYERS); layer++)
        for (int i = first; i <= last; i++) {
            if (faces[i] == NO_FACE) continue;
            double from = layer == 1 ? cast_column(survey, i).distance : reached[i];
            GridHit hit = cast_onward(survey, i, from + step);
            faces[i] = hit.face;
            reached[i] = hit.distance;
        }
}

// Where no wall closed a column, the last sector entered runs on to the horizon.
static void add_horizon(Survey *survey) {
    Strip *strip = &survey->strip;
    if (!strip->open) return;
    int64_t sectors[STRIP_WIDTH];
    for (int i = 0; i < STRIP_WIDTH; i++)
        sectors[i] = strip->beyond[i];
    for (int first = 0, end; first < STRIP_WIDTH; first = end) {
        end = end_of_run(sectors, first, STRIP_WIDTH);
        ColumnWall look = {.left = strip->left + first, .right = strip->left + end};
        describe_horizon(survey->world, strip->beyond[first], &look);
        KERNEL_FOR_CPU(strip_add_wall)(strip, &look);
    }
}

static size_t strip_count(Rect clip) {
    return rect_is_empty(clip) ? 0 : divide_up(clip.right, STRIP_WIDTH) - clip.left / STRIP_WIDTH;
}

static void open_strip(Survey *survey, Rect clip, size_t index) {
    survey->strip.left = (clip.left / STRIP_WIDTH + (int)index) * STRIP_WIDTH;
    strip_open(&survey->strip, clip, survey->world->sectors.count == 1 ? 0 : NO_SECTOR);
}

static void prepare(SpatialCommand *spatial, size_t part, Tile *scratch) {
    WorldCommand *command = (WorldCommand *)spatial;
    const World *world = command->world;
    bool painter = command->columns.overlaps;
    command->columns.strips[part] = (StripSpans){0};
    Survey survey = {
        .strip = {.view = spatial->view,
                  .formula = spatial->formula,
                  .scratch = scratch,
                  .spans = &command->columns.strips[part]},
        .world = world,
        .colors = command->style.wall_colors,
        .share = painter ? FLOORS_ONLY : EVERYTHING,
    };
    open_strip(&survey, spatial->clip, part);
    if (world->grid)
        cast_rays(&survey);
    else
        walk_tree(&survey, BSP_FRONT_TO_BACK);
    add_horizon(&survey);
    if (!painter && !command->columns.overdraw)
        KERNEL_FOR_CPU(strip_find_backdrop)(&survey.strip, spatial->clip);
    if (!painter) return;
    // Floors and openings have no outline but what clipping gives them; solid walls need none.
    survey.share = WALLS_ONLY;
    survey.strip.unclipped = true;
    open_strip(&survey, spatial->clip, part);
    walk_tree(&survey, BSP_BACK_TO_FRONT);
}

bool world_columns_begin(Renderer *renderer, WorldCommand *command) {
    size_t strips = strip_count(renderer_spatial_clip(renderer));
    command->columns = (ColumnsCommand){
        .spatial = {.base.draw = KERNEL_FOR_CPU(columns_draw), .prepare = prepare, .parts = strips},
        .strips = renderer_take(renderer, strips * sizeof(StripSpans)),
        .overlaps = command->style.order == BSP_BACK_TO_FRONT && !command->world->grid,
        .overdraw = command->style.overdraw,
    };
    return command->columns.strips;
}

void world_columns_find_walls(const World *world, const View *view, Rect clip, bool *seen) {
    Survey survey = {.strip.view = view, .world = world};
    survey.seen = seen;
    for (size_t i = 0; i < strip_count(clip); i++) {
        open_strip(&survey, clip, i);
        walk_tree(&survey, BSP_FRONT_TO_BACK);
    }
}
