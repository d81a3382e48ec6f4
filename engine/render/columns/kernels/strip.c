// Clips a wall, and the floor and ceiling before it, to the rows that its columns have open.
#include "render/columns/kernels/spans.h"
#include "render/core/kernels/arc_tangent.h"

// One vector of a wall's columns.
typedef struct {
    Strip *strip;
    const ColumnWall *wall;
    int index; // in the strip
    vint inside;
    vfloat slope, depth;
} Columns;

// The first row whose centre is below a height.
INLINE vint row_below(const Columns *columns, float height, vint top, vint bottom) {
    const View *view = columns->strip->view;
    vfloat y = (float)(view->center[1] - 0.5) +
               (float)((view->position[2] - height) * view->focal) * columns->depth;
    return min_int(max_int(round_up_within(y, 0, IMAGE_MAX_SIDE), top), bottom);
}

static Span *add_span(const Columns *columns, const Look *look, SpanKind kind, vint top,
                      vint bottom, vint shows) {
    Strip *strip = columns->strip;
    Span *span = tile_take_for_flush(strip->scratch, sizeof *span);
    if (!span) return NULL;
    top = select_int(shows, top, splat_int(IMAGE_MAX_SIDE));
    bottom &= shows;
    int left = strip->left + columns->index * LANES;
    span->box = (Rect){left, lowest_lane(top), left + LANES, highest_lane(bottom)};
    span->kind = look->kind == LOOK_SKY ? SPAN_SKY : kind;
    span->look = *look;
    store_int(span->top, top);
    store_int(span->bottom, bottom);
    store_float(span->depth, columns->depth);
    Span **last = &strip->last[columns->index];
    Span **link = strip->unclipped && *last ? &(*last)->next : &strip->spans->first[columns->index];
    span->next = *link;
    *link = span;
    if (!span->next) *last = span;
    return span;
}

static void map_sky(const Columns *columns, Span *span) {
    const View *view = columns->strip->view;
    if (!span->look.texture) return;
    vfloat yaw =
        arc_tangent(splat_float((float)view->ahead[1]), splat_float((float)view->ahead[0]));
    vfloat bearing = arc_tangent(columns->slope, splat_float(1)) - yaw;
    store_float(span->u, span->look.offset[0] + span->look.scale[0] * bearing);
}

// Of the wall's columns in the strip. Those in a vector would depend on the instruction set.
static float middle_depth(const Strip *strip, const ColumnWall *wall) {
    const WallLine *line = &wall->line;
    int left = MAX(wall->left, strip->left), right = MIN(wall->right, strip->left + STRIP_WIDTH);
    float slope = (float)(((left + right) / 2.0 - strip->view->center[0]) / strip->view->focal);
    float depth = (line->direction[0] - slope * line->direction[1]) / line->distance;
    return CLAMP(depth, line->least_depth, line->most_depth);
}

static void map_wall(const Columns *columns, Span *span) {
    const View *view = columns->strip->view;
    const WallLine *line = &columns->wall->line;
    vfloat distance = 1 / columns->depth;
    vfloat along = (columns->slope * distance - line->left_end[0]) * line->direction[0] +
                   (distance - line->left_end[1]) * line->direction[1];
    store_float(span->u,
                span->look.offset[0] + span->look.scale[0] * max_float(along, splat_float(0)));
    store_float(span->u_step, distance * distance *
                                  (float)(span->look.scale[0] / (line->distance * view->focal)));
    span->height = (float)-view->position[2];
    span->normal[0] = line->normal[0];
    span->normal[1] = line->normal[1];
    span->normal[2] = 0;
    light_stretch(columns->strip->formula, span, (const float *)&distance, LANES, span->blue_red,
                  span->green);
    if (span->kind == SPAN_SEE_THROUGH)
        span->sorting_depth = middle_depth(columns->strip, columns->wall);
}

// Returns whether any of it shows.
INLINE bool add_vertical(const Columns *columns, const Look *look, SpanKind kind, vint top,
                         vint bottom) {
    vint shows = columns->inside & (top < bottom);
    if (look->kind == LOOK_NOTHING || !any_lane(shows)) return false;
    Span *span = columns->strip->spans ? add_span(columns, look, kind, top, bottom, shows) : NULL;
    if (span) (span->kind == SPAN_SKY ? map_sky : map_wall)(columns, span);
    return true;
}

// `facing` is 1 for a floor and -1 for a ceiling.
INLINE void add_floor(const Columns *columns, const Look *look, float height, float facing,
                      vint top, vint bottom) {
    if (look->kind != LOOK_SURFACE) {
        add_vertical(columns, look, SPAN_SKY, top, bottom);
        return;
    }
    vint shows = columns->inside & (top < bottom);
    float above_eye = (float)(height - columns->strip->view->position[2]);
    if (!(above_eye * facing < 0) || !any_lane(shows) || !columns->strip->spans) return;
    Span *span = add_span(columns, look, SPAN_FLOOR, top, bottom, shows);
    if (!span) return;
    span->height = above_eye;
    span->normal[0] = span->normal[1] = 0;
    span->normal[2] = facing;
}

// A see-through part is one texture high, unless it is a flat colour.
static bool add_see_through(const Columns *columns, vint top, vint bottom) {
    const Look *look = &columns->wall->middle;
    if (look->texture) {
        float first = look->offset[1] / look->scale[1],
              last = (look->offset[1] - 1) / look->scale[1];
        top = row_below(columns, MAX(first, last), top, bottom);
        bottom = row_below(columns, MIN(first, last), top, bottom);
    }
    return add_vertical(columns, look, SPAN_SEE_THROUGH, top, bottom);
}

// Narrows the open rows, `top` up to `bottom`, to those that can be seen past the wall.
INLINE bool add_parts(const Columns *columns, vint *top, vint *bottom) {
    const ColumnWall *wall = columns->wall;
    vint ceiling = row_below(columns, wall->ceiling, *top, *bottom);
    vint floor = row_below(columns, wall->floor, ceiling, *bottom);
    if (!wall->ceiling_continues)
        add_floor(columns, &wall->ceiling_look, wall->ceiling, -1, *top, ceiling);
    if (!wall->floor_continues)
        add_floor(columns, &wall->floor_look, wall->floor, 1, floor, *bottom);
    if (wall->solid) {
        // From above its top, or below its foot, the eye sees past a wall.
        double eye = columns->strip->view->position[2];
        if (eye > wall->ceiling && wall->ceiling_look.kind != LOOK_SKY)
            *bottom = ceiling;
        else
            *top = eye < wall->floor && wall->floor_look.kind != LOOK_SKY ? floor : *bottom;
        return add_vertical(columns, &wall->middle, SPAN_WALL, ceiling, floor);
    }
    vint lintel = row_below(columns, wall->back_ceiling, ceiling, floor);
    vint sill = row_below(columns, wall->back_floor, lintel, floor);
    if (!wall->ceiling_continues) *top = wall->upper.kind == LOOK_NOTHING ? ceiling : lintel;
    if (!wall->floor_continues) *bottom = wall->lower.kind == LOOK_NOTHING ? floor : sill;
    bool shows = add_vertical(columns, &wall->upper, SPAN_WALL, ceiling, lintel);
    shows |= add_vertical(columns, &wall->lower, SPAN_WALL, sill, floor);
    return (wall->middle.kind != LOOK_NOTHING && add_see_through(columns, lintel, sill)) || shows;
}

bool KERNEL(strip_add_wall)(Strip *strip, const ColumnWall *wall) {
    const WallLine *line = &wall->line;
    uint64_t wanted = strip_open_between(strip, wall->left, wall->right);
    bool shows = false;
    for (int first = 0; first < STRIP_WIDTH; first += LANES) {
        uint32_t lanes = wanted >> first & ((1U << LANES) - 1);
        if (!lanes) continue;
        Columns columns = {strip,
                           wall,
                           first / LANES,
                           lanes_of_bits(lanes),
                           column_slopes(strip->view, strip->left + first),
                           {0}};
        columns.depth =
            clamp_float((line->direction[0] - columns.slope * line->direction[1]) / line->distance,
                        line->least_depth, line->most_depth);
        vint top = load_int(strip->top + first), bottom = load_int(strip->bottom + first);
        shows |= add_parts(&columns, &top, &bottom);
        if (strip->unclipped) continue;
        LaneMask inside = where_negative(columns.inside);
        store_uint_where(strip->top + first, inside, (vuint)top);
        store_uint_where(strip->bottom + first, inside, (vuint)bottom);
        store_uint_where(strip->beyond + first, inside, splat_uint(wall->beyond));
        strip->open &= ~((uint64_t)mask_bits(columns.inside & (top >= bottom)) << first);
    }
    return shows;
}

void KERNEL(strip_find_backdrop)(const Strip *strip, Rect clip) {
    for (int part = 0; part < STRIP_WIDTH / MAX_LANES; part++) {
        vfloat least = splat_float(INFINITY);
        for (int x = part * MAX_LANES; x < (part + 1) * MAX_LANES; x += LANES) {
            vint bare = splat_int(rect_height(clip));
            for (const Span *span = strip->spans->first[x / LANES]; span; span = span->next) {
                vint rows = count_opaque_rows(span, clip);
                least = select_float(rows > 0, min_float(load_float(span->depth), least), least);
                bare -= rows;
            }
            vint inside = lanes_between(clip.left - strip->left - x, clip.right - strip->left - x);
            least = select_float(inside & (bare != 0), splat_float(0), least);
        }
        int32_t bits = lowest_lane((vint)least); // none is negative, so they sort as integers
        memcpy(&strip->spans->backdrop[part], &bits, sizeof bits);
    }
}
