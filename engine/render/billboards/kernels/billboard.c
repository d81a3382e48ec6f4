#include "render/billboards/billboard_command.h"
#include "render/columns/kernels/spans.h"
#include "render/core/kernels/facet.h"

static Look look_of(const BillboardCommand *command) {
    const Billboard *billboard = &command->billboard;
    return (Look){
        .color = billboard->tint,
        .texture = command->texture,
        .scale = {0, 1 / (billboard->scale[1] * (float)command->texture->height)},
        .light = billboard->light,
        .value = billboard->value,
    };
}

// Most of a crowd is hidden, and finding that out takes no set-up.
INLINE int first_row_that_shows(const Tile *tile, Rect area, int x, vint inside, float depth) {
    const float *stored = tile->depth + tile_offset(tile, x, area.top);
    int y = area.top;
    for (; y < area.bottom && !any_lane(inside & (load_float(stored) <= depth)); y++)
        stored += TILE_PITCH;
    return y;
}

static void paint_in_columns(const BillboardCommand *command, Tile *tile, Rect area) {
    const SpatialCommand *spatial = &command->spatial;
    begin_spans(tile, spatial, area);
    Span span;
    span.kind = SPAN_BILLBOARD;
    span.look = look_of(command);
    span.height = command->top;
    for (int axis = 0; axis < 3; axis++)
        span.normal[axis] = (float)-spatial->view->ahead[axis];
    vfloat distance =
        splat_float(spatial->view->orthographic ? -command->depth : 1 / command->depth);
    light_stretch(spatial->formula, &span, (const float *)&distance, 1, span.blue_red, span.green);
    store_int(span.top, splat_int(area.top));
    store_float(span.depth, splat_float(command->depth));
    store_float(span.u_step, splat_float(1 / command->width));
    for (int x = area.left & -LANES; x < area.right; x += LANES) {
        vint columns = lane_numbers() + x, inside = lanes_between(area.left - x, area.right - x);
        span.box = (Rect){x, first_row_that_shows(tile, area, x, inside, command->depth), x + LANES,
                          area.bottom};
        if (rect_is_empty(span.box)) continue;
        store_int(span.bottom, inside & area.bottom);
        store_float(span.u,
                    clamp_float((to_float(columns) + (0.5F - command->left)) / command->width, 0,
                                1 - 1 / TEXTURE_ONE));
        KERNEL(paint_vertical)(spatial, &span, tile, PUT_TESTED);
    }
}

// Narrows the rows, which count from the origin's, to those where a coordinate is in a range.
INLINE void keep_to_image(Slope coordinate, const float range[2], vfloat *top, vfloat *bottom) {
    if (coordinate.per_y == 0) {
        *bottom = select_float((coordinate.level >= range[0]) & (coordinate.level < range[1]),
                               *bottom, *top);
        return;
    }
    vfloat first = (range[0] - coordinate.level) / coordinate.per_y;
    vfloat last = (range[1] - coordinate.level) / coordinate.per_y;
    *top = max_float(min_float(first, last), *top);
    *bottom = min_float(max_float(first, last), *bottom);
}

static void paint_facet(const BillboardCommand *command, Tile *tile, Rect area) {
    const Facet *facet = command->facet;
    Painter painter = {.facet = facet, .tile = tile}; // enough to test blocks with
    GainTable table;
    tile_fetch(tile);
    for (int x = area.left & -LANES; x < area.right; x += LANES) {
        vfloat from = splat_float((float)area.top - facet->y),
               to = splat_float((float)area.bottom - facet->y);
        keep_to_image(slope_of(facet, facet->varyings[PLANE_U].weighted, x), command->shown[0],
                      &from, &to);
        keep_to_image(slope_of(facet, facet->varyings[PLANE_V].weighted, x), command->shown[1],
                      &from, &to);
        vint top = round_up_within(from, 0, IMAGE_MAX_SIDE) + (int)facet->y;
        vint bottom = (round_up_within(to, 0, IMAGE_MAX_SIDE) + (int)facet->y) &
                      lanes_between(area.left - x, area.right - x);
        for (int y = area.top; y < area.bottom; y += BLOCK_ROWS) {
            Block block = {high_bits_from(top - y) & ~high_bits_from(bottom - y), x, y, 0};
            if (!trim_block(&block) || !KERNEL(test_block)(&painter, &block)) continue;
            if (!painter.command)
                KERNEL(begin_facet)(&painter, facet, &command->spatial, tile, area, &table);
            KERNEL(paint_block)(&painter, &block);
        }
    }
}

static void paint(const SpatialCommand *spatial, const void *item, Tile *tile) {
    const BillboardCommand *command = item;
    Rect area = rect_intersect(rect_intersect(spatial->bounds, spatial->clip), tile->rect);
    (command->facet ? paint_facet : paint_in_columns)(command, tile, area);
}

void KERNEL(billboard_paint)(const Command *base, Tile *tile, Rect area) {
    (void)area;
    const BillboardCommand *command = (const BillboardCommand *)base;
    if (billboard_is_translucent(command))
        tile_defer(tile, command->depth,
                   (Translucent){.draw = paint, .command = &command->spatial, .item = command});
    else
        paint(&command->spatial, command, tile);
}
