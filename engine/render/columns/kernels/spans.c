// Paints a world's spans into a tile: the sky here, and the rest in floors.c and walls.c.
#include "render/columns/kernels/span_rows.h"

// No lighting touches the sky. It has its wall's depth, so that it hides what stands behind that.
INLINE void paint_sky(const Formula *formula, Rows rows, const View *view, const Span *span,
                      Tile *tile, const TileRows *tile_rows) {
    Look look = span->look;
    const Mipmaps *texture = look.texture;
    Fragments fragments = {.color = splat_uint(look.color | COLOR_BLACK),
                           .depth = load_float(span->depth)};
    RowReader columns = {0};
    int32_t row_starts[TILE_MAX_HEIGHT], first = rows.y;
    if (texture) {
        float step = look.scale[1] * (float)texture->height / (float)view->focal;
        MipLevels level = choose_levels(texture, splat_float(fabsf(step)));
        level.start += texel_of(wrap_to_fixed(load_float(span->u)), level.width);
        columns = row_reader(texture->texels, level.start);
        float height = (float)level.height[0];
        for (int y = first; y < rows.end; y += LANES) {
            vfloat v =
                look.offset[1] + look.scale[1] * load_float(tile_rows->slopes + y - tile->rect.top);
            store_int(row_starts + y - first,
                      to_int(clamp_float(v * height, 0, height - 1)) * level.width);
        }
    }
    EACH_ROW(rows) {
        if (texture) fragments.color = read_row(&columns, row_starts[rows.y - first]) | COLOR_BLACK;
        fragments.mask = visible(&rows, tile, fragments.depth);
        put_pixels(tile, &rows, &fragments, NULL, false);
        if (formula) store_uint_where(tile->unlit + rows.at, fragments.mask, splat_uint(0));
    }
}

static void paint_overdraw(Tile *tile, Rows rows) {
    EACH_ROW(rows) count_overdraw(tile->color + rows.at, covered(&rows));
}

static void paint_deferred(const SpatialCommand *command, const void *item, Tile *tile) {
    const Span *span = item;
    begin_spans(tile, command, rect_intersect(span->box, tile->rect));
    KERNEL(paint_vertical)(command, span, tile, PUT_TESTED);
}

static void paint_span(const ColumnsCommand *columns, const Span *span, Tile *tile,
                       TileRows *tile_rows) {
    const SpatialCommand *command = &columns->spatial;
    bool see_through = span->kind == SPAN_SEE_THROUGH;
    Rows rows = begin_rows(span, tile, tile_rows->putting);
    if (columns->overdraw)
        paint_overdraw(tile, rows);
    else if (span->kind == SPAN_SKY)
        WITH_CASE(command, rows, paint_sky, command->view, span, tile, tile_rows);
    else if (span->kind == SPAN_FLOOR)
        KERNEL(paint_floor)(command, span, tile, tile_rows);
    else if (see_through && look_is_translucent(&span->look))
        tile_defer(tile, span->sorting_depth,
                   (Translucent){.draw = paint_deferred, .command = command, .item = span});
    else
        KERNEL(paint_vertical)(command, span, tile, see_through ? PUT_TESTED : rows.putting);
}

INLINE const Span *first_span(const ColumnsCommand *command, int x) {
    int strip = x / STRIP_WIDTH - command->spatial.clip.left / STRIP_WIDTH;
    return command->strips[strip].first[x % STRIP_WIDTH / LANES];
}

typedef struct {
    bool covers; // every pixel of the area is painted
    bool all_opaque;
} Findings;

// Lists in `tile->spans` those that reach the area.
static Findings find_spans(const ColumnsCommand *command, Tile *tile, Rect area) {
    Findings findings = {true, true};
    tile->spans.count = 0;
    for (int x = area.left & -LANES; x < area.right; x += LANES) {
        vint bare = splat_int(rect_height(area));
        for (const Span *span = first_span(command, x); span; span = span->next) {
            if (span->box.top >= area.bottom || span->box.bottom <= area.top) continue;
            if (!array_push(&tile->spans, span)) tile->out_of_memory = true;
            findings.all_opaque &= span->kind != SPAN_SEE_THROUGH;
            bare -= count_opaque_rows(span, area);
        }
        findings.covers &= !any_lane((bare != 0) & lanes_between(0, area.right - x));
    }
    return findings;
}

// Going down a column, rows whose length is a multiple of 2 KiB would crowd into a few cache sets.
static bool suits_columns(const Tile *tile) {
    return rect_width(tile->rect) % LANES == 0 && tile->target_width % 512 != 0;
}

// Readies the tile. Where the world covers it, nothing that was there need be fetched.
static Putting begin_painting(const ColumnsCommand *command, Tile *tile, Rect area) {
    const SpatialCommand *spatial = &command->spatial;
    Findings findings = find_spans(command, tile, area);
    bool tested = tile->depth_is != ALL_ONE_VALUE || command->overlaps || command->overdraw;
    if (!tested && findings.covers && rect_equals(area, tile->rect)) {
        bool is_last = tile->last_command == &spatial->base && !tile->translucent.count;
        if (is_last && findings.all_opaque && !later_formula(spatial) && suits_columns(tile)) {
            tile->color_is = IN_TARGET;
            return PUT_IN_TARGET;
        }
        tile->color_is = tile->depth_is = IN_TILE;
    }
    if (command->overdraw) tile_light(tile);
    begin_spans(tile, spatial, area);
    return tested ? PUT_TESTED : PUT_UNTESTED;
}

static void begin_tile_rows(const View *view, const Tile *tile, TileRows *tile_rows) {
    tile_rows->floor_count = 0;
    for (int row = 0; row < rect_height(tile->rect) + MAX_LANES; row += LANES) {
        vfloat rows = to_float(lane_numbers() + (tile->rect.top + row));
        vfloat slopes = (rows + (float)(0.5 - view->center[1])) * (float)(1 / view->focal);
        store_float(tile_rows->slopes + row, slopes);
        store_float(tile_rows->inverse_slopes + row, 1 / slopes);
    }
}

void KERNEL(columns_draw)(const Command *base, Tile *tile, Rect area) {
    const ColumnsCommand *command = (const ColumnsCommand *)base;
    TileRows tile_rows;
    begin_tile_rows(command->spatial.view, tile, &tile_rows);
    tile_rows.putting = begin_painting(command, tile, area);
    for (size_t i = 0; i < tile->spans.count; i++) {
        const char *next = (const char *)tile->spans.items[MIN(i + 1, tile->spans.count - 1)];
        for (size_t line = 0; line < sizeof(Span); line += 64)
            __builtin_prefetch(next + line);
        paint_span(command, tile->spans.items[i], tile, &tile_rows);
    }
}
