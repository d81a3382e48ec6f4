// Paints a world's pieces into a tile: the sky here, and the rest in flat.c and upright.c.
#include "render/columns/kernels/span_rows.h"

static const Pixel OVERDRAW_COAT = 0x60603818;

// No lighting touches the sky. It has its wall's depth, so that it hides what stands behind that.
INLINE void paint_sky(const Formula *formula, Rows rows, const View *view, const Piece *piece,
                      Tile *tile, const TileRows *tile_rows) {
    Coat coat = piece->coat;
    const Mipmaps *texture = coat.texture;
    Fragments fragments = {.color = splat_uint(coat.color | COLOR_BLACK),
                           .depth = load_float(piece->depth)};
    RowReader columns = {0};
    int32_t row_starts[TILE_MAX_HEIGHT], first = rows.y;
    if (texture) {
        float step = coat.scale[1] * (float)texture->height / (float)view->focal;
        MipLevels level = choose_levels(texture, splat_float(fabsf(step)));
        level.start += texel_of(wrap_coordinate(load_float(piece->u)), level.width);
        columns = row_reader(texture->texels, level.start);
        float height = (float)level.height[0];
        for (int y = first; y < rows.end; y += LANES) {
            vfloat v =
                coat.offset[1] + coat.scale[1] * load_float(tile_rows->slopes + y - tile->rect.top);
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
    EACH_ROW(rows) {
        Pixel *pixels = tile->color + rows.at;
        store_uint_where(pixels, covered(&rows),
                         blend_over(splat_uint(OVERDRAW_COAT), load_uint(pixels)));
    }
}

static void paint_deferred(const SpatialCommand *command, const void *item, Tile *tile) {
    const Piece *piece = item;
    begin_pieces(tile, command, rect_intersect(piece->box, tile->rect));
    KERNEL(paint_upright)(command, piece, tile, PUT_TESTED);
}

static void paint_piece(const ColumnsCommand *columns, const Piece *piece, Tile *tile,
                        TileRows *tile_rows) {
    const SpatialCommand *command = &columns->spatial;
    bool see_through = piece->kind == PIECE_SEE_THROUGH;
    Rows rows = begin_rows(piece, tile, tile_rows->putting);
    if (columns->overdraw)
        paint_overdraw(tile, rows);
    else if (piece->kind == PIECE_SKY)
        WITH_CASE(command, rows, paint_sky, &command->view->view, piece, tile, tile_rows);
    else if (piece->kind == PIECE_FLAT)
        KERNEL(paint_flat)(command, piece, tile, tile_rows);
    else if (see_through && is_translucent(&piece->coat))
        tile_defer(tile, piece->sorting_depth,
                   (Translucent){.draw = paint_deferred, .command = command, .item = piece});
    else
        KERNEL(paint_upright)(command, piece, tile, see_through ? PUT_TESTED : rows.putting);
}

INLINE const Piece *first_piece(const ColumnsCommand *command, int x) {
    int strip = x / STRIP_WIDTH - command->spatial.clip.left / STRIP_WIDTH;
    return command->strips[strip].first[x % STRIP_WIDTH / LANES];
}

typedef struct {
    bool covers; // every pixel of the area is painted
    bool all_opaque;
} Findings;

// Lists in `tile->pieces` those that reach the area.
static Findings find_pieces(const ColumnsCommand *command, Tile *tile, Rect area) {
    Findings findings = {true, true};
    tile->pieces.count = 0;
    for (int x = area.left & -LANES; x < area.right; x += LANES) {
        vint bare = splat_int(rect_height(area));
        for (const Piece *piece = first_piece(command, x); piece; piece = piece->next) {
            if (piece->box.top >= area.bottom || piece->box.bottom <= area.top) continue;
            if (!array_push(&tile->pieces, piece)) tile->out_of_memory = true;
            findings.all_opaque &= piece->kind != PIECE_SEE_THROUGH;
            bare -= count_opaque_rows(piece, area);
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
    Findings findings = find_pieces(command, tile, area);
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
    begin_pieces(tile, spatial, area);
    return tested ? PUT_TESTED : PUT_UNTESTED;
}

static void begin_tile_rows(const View *view, const Tile *tile, TileRows *tile_rows) {
    tile_rows->flat_count = 0;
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
    begin_tile_rows(&command->spatial.view->view, tile, &tile_rows);
    tile_rows.putting = begin_painting(command, tile, area);
    for (size_t i = 0; i < tile->pieces.count; i++) {
        const char *next = (const char *)tile->pieces.items[MIN(i + 1, tile->pieces.count - 1)];
        for (size_t line = 0; line < sizeof(Piece); line += 64)
            __builtin_prefetch(next + line);
        paint_piece(command, tile->pieces.items[i], tile, &tile_rows);
    }
}
