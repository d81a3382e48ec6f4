#include "render/columns/billboard_command.h"
#include "render/columns/kernels/spans.h"

static Look look_of(const Billboard *billboard) {
    return (Look){
        .color = billboard->tint,
        .texture = billboard->image->mipmaps,
        .scale = {0, 1 / (billboard->scale[1] * (float)billboard->image->height)},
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

static void paint(const SpatialCommand *spatial, const void *item, Tile *tile) {
    const BillboardCommand *command = item;
    Rect area = rect_intersect(rect_intersect(spatial->bounds, spatial->clip), tile->rect);
    begin_spans(tile, spatial, area);
    Span span;
    span.kind = SPAN_BILLBOARD;
    span.look = look_of(&command->billboard);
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

void KERNEL(billboard_paint)(const Command *base, Tile *tile, Rect area) {
    (void)area;
    const BillboardCommand *command = (const BillboardCommand *)base;
    Look look = look_of(&command->billboard);
    if (is_translucent(&look))
        tile_defer(tile, command->depth,
                   (Translucent){.draw = paint, .command = &command->spatial, .item = command});
    else
        paint(&command->spatial, command, tile);
}
