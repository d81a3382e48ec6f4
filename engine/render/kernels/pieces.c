// Paints a world's pieces into a tile: the sky here, and the rest in flat.c and upright.c.
#include "render/kernels/piece_rows.h"

static const Pixel OVERDRAW_COAT = 0x60603818;

// No lighting touches the sky. It has its wall's depth, so that it hides what stands behind that.
INLINE void paint_sky(const Formula *formula, const View *view, const Piece *piece, Tile *tile,
                      Rows rows, const TileRows *tile_rows) {
    Coat coat = piece->coat;
    const Mipmaps *texture = coat.texture;
    vfloat depth = load_float(piece->depth);
    vuint color = splat_uint(coat.color | COLOR_BLACK);
    LevelColumns columns = {0};
    int32_t texel_rows[TILE_MAX_HEIGHT], first = rows.y;
    if (texture) {
        float step = coat.scale[1] * (float)texture->height / (float)view->focal;
        MipLevels level = choose_levels(texture, splat_float(fabsf(step)));
        level.start += texel_of(wrap_coordinate(load_float(piece->u)), level.width);
        columns = level_columns(texture, level);
        float height = (float)level.height[0];
        for (int y = first; y < rows.end; y += LANES) {
            vfloat v =
                coat.offset[1] + coat.scale[1] * load_float(tile_rows->slopes + y - tile->rect.top);
            store_int(texel_rows + y - first, to_int(clamp_float(v * height, 0, height - 1)));
        }
    }
    EACH_ROW(rows) {
        if (texture) color = fetch_row(&columns, texel_rows[rows.y - first]) | COLOR_BLACK;
        Choice mask = visible(&rows, tile, depth);
        if (rows.depth_use != DEPTH_UNUSED) store_float_where(tile->depth + rows.at, mask, depth);
        store_uint_where(tile->color + rows.at, mask, color);
        if (formula) store_uint_where(tile->unlit + rows.at, mask, splat_uint(0));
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
    KERNEL(paint_upright)(command, piece, tile, DEPTH_TESTED);
}

static void paint_piece(const ColumnsCommand *columns, const Piece *piece, Tile *tile,
                        TileRows *tile_rows) {
    const SpatialCommand *command = &columns->spatial;
    bool see_through = piece->kind == PIECE_SEE_THROUGH;
    Rows rows = begin_rows(piece, tile, tile_rows->depth_use);
    if (columns->overdraw)
        paint_overdraw(tile, rows);
    else if (piece->kind == PIECE_SKY)
        WITH_CASE(command, rows, paint_sky, &command->view->view, piece, tile, rows, tile_rows);
    else if (piece->kind == PIECE_FLAT)
        KERNEL(paint_flat)(command, piece, tile, tile_rows);
    else if (see_through && is_translucent(&piece->coat))
        tile_defer(tile, piece->sorting_depth,
                   (Translucent){.draw = paint_deferred, .command = command, .item = piece});
    else
        KERNEL(paint_upright)
    (command, piece, tile, see_through ? DEPTH_TESTED : tile_rows->depth_use);
}

INLINE const Piece *first_piece(const ColumnsCommand *command, int x) {
    int strip = x / STRIP_WIDTH - command->spatial.clip.left / STRIP_WIDTH;
    return command->strips[strip].first[x % STRIP_WIDTH / LANES];
}

static bool covers(const ColumnsCommand *command, Rect area) {
    for (int x = area.left; x < area.right; x += LANES) {
        vint bare = count_bare_rows(first_piece(command, x), area);
        if (any_lane((bare != 0) & lanes_between(0, area.right - x))) return false;
    }
    return true;
}

static DepthUse choose_depth_use(const ColumnsCommand *command, const Tile *tile, Rect area) {
    if (tile->depth_is != ALL_ONE_VALUE || command->overlaps) return DEPTH_TESTED;
    if (tile->last_to_use_depth != &command->spatial.base || tile->translucent.count)
        return DEPTH_WRITTEN;
    for (int x = area.left & -LANES; x < area.right; x += LANES)
        for (const Piece *piece = first_piece(command, x); piece; piece = piece->next)
            if (piece->kind == PIECE_SEE_THROUGH && reaches(piece, area)) return DEPTH_WRITTEN;
    return DEPTH_UNUSED;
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
    tile_rows.depth_use = choose_depth_use(command, tile, area);
    if (command->overdraw)
        tile_light(tile);
    else if (tile_rows.depth_use != DEPTH_TESTED && rect_equals(area, tile->rect) &&
             covers(command, area))
        tile->color_is = tile->depth_is = IN_TILE; // nothing that was there will show
    begin_pieces(tile, &command->spatial, area);
    for (int x = area.left & -LANES; x < area.right; x += LANES)
        for (const Piece *piece = first_piece(command, x); piece; piece = piece->next)
            if (reaches(piece, area)) paint_piece(command, piece, tile, &tile_rows);
}
