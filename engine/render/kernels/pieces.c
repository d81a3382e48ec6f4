// Paints a world's pieces into a tile: floors, ceilings and sky here, and walls in upright.c.
#include "render/kernels/piece_rows.h"

static const Pixel OVERDRAW_COAT = 0x60603818;

// Each row of a tile, as every flat sees it.
typedef struct {
    float slopes[TILE_MAX_HEIGHT + LANES], inverse_slopes[TILE_MAX_HEIGHT + LANES];
} RowSlopes;

// What is the same along each row of a flat, worked out a vector of rows at a time.
typedef struct {
    float distances[TILE_MAX_HEIGHT], depths[TILE_MAX_HEIGHT];
    int32_t starts[TILE_MAX_HEIGHT], widths[TILE_MAX_HEIGHT], heights[TILE_MAX_HEIGHT];
    uint32_t blue_red[TILE_MAX_HEIGHT], green[TILE_MAX_HEIGHT];
} FlatRows;

static void measure_flat(const SpatialCommand *command, const Piece *piece,
                         const RowSlopes *row_slopes, int first, int count, FlatRows *flat) {
    const Coat *coat = &piece->coat;
    const Mipmaps *texture = coat->texture;
    float drop = -piece->height, inverse_drop = 1 / drop;
    for (int i = 0; i < count; i += LANES) {
        vfloat inverse = load_float(row_slopes->inverse_slopes + first + i),
               distance = drop * inverse;
        vfloat depth = load_float(row_slopes->slopes + first + i) * inverse_drop;
        store_float(flat->distances + i, distance);
        store_float(flat->depths + i,
                    select_float(distance > 0, depth, splat_float(NAN))); // NaN never shows
        if (!texture) continue;
        float texels = MAX(fabsf(coat->scale[0]) * (float)texture->width,
                           fabsf(coat->scale[1]) * (float)texture->height) /
                       (float)command->view->view.focal;
        // As on walls, a texel may be half a pixel deep.
        MipLevels levels = choose_levels(
            texture, distance * texels * max_float(abs_float(inverse) / 2, splat_float(1)));
        store_int(flat->starts + i, levels.start);
        store_int(flat->widths + i, levels.width);
        store_int(flat->heights + i, levels.height);
    }
    light_stretch(command->formula, piece, flat->distances, count, flat->blue_red, flat->green);
}

INLINE void paint_flat(const SpatialCommand *command, const Formula *formula, const Piece *piece,
                       Tile *tile, Rows rows, const RowSlopes *row_slopes) {
    const View *view = &command->view->view;
    FlatRows flat;
    int count = rows.end - rows.y;
    if (count <= 0) return;
    measure_flat(command, piece, row_slopes, rows.y - tile->rect.top, count, &flat);
    Coat coat = piece->coat;
    Fragments fragments = begin_fragments(piece);
    vfloat slopes = column_slopes(view, piece->box.left), steps[2];
    float starts[2], wholes[2];
    vint corner[2];
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; axis++) {
        float scale = axis ? -coat.scale[1] : coat.scale[0];
        double at_eye = coat.offset[axis] + scale * view->position[axis];
        wholes[axis] = (float)floor(at_eye);
        starts[axis] = (float)(at_eye - floor(at_eye)) * TEXTURE_ONE;
        steps[axis] =
            ((float)view->ahead[axis] + (float)view->right[axis] * slopes) * (scale * TEXTURE_ONE);
        corner[axis] = splat_int(view->right[axis] * scale < 0 ? LANES - 1 : 0);
    }
    for (int i = 0; i < count; i++, rows.y++, rows.at += TILE_PITCH) {
        fragments.depth = splat_float(flat.depths[i]);
        fragments.mask = visible(&rows, tile, fragments.depth);
        fragments.color = splat_uint(coat.color | COLOR_BLACK);
        vfloat u = starts[0] + steps[0] * flat.distances[i],
               v = starts[1] + steps[1] * flat.distances[i];
        if (coat.texture) {
            MipLevels level = {splat_int(flat.starts[i]), splat_int(flat.widths[i]),
                               splat_int(flat.heights[i])};
            fragments.color =
                tinted(sample_patch(coat.texture, level, to_int(u), to_int(v), corner),
                       coat.color) |
                COLOR_BLACK;
        }
        if (!formula)
            fragments.color = light_channels(fragments.color, splat_uint(flat.blue_red[i]),
                                             splat_uint(flat.green[i]));
        fragments.planes[PLANE_DISTANCE] = splat_float(flat.distances[i]);
        fragments.planes[PLANE_U] = u * (1 / TEXTURE_ONE) + wholes[0];
        fragments.planes[PLANE_V] = v * (1 / TEXTURE_ONE) + wholes[1];
        put_fragments(tile, rows.at, &fragments, formula, false);
    }
}

// No lighting touches the sky. It has its wall's depth, so that it hides what stands behind that.
static void paint_sky(const SpatialCommand *command, const Piece *piece, Tile *tile, Rows rows,
                      const RowSlopes *row_slopes) {
    Coat coat = piece->coat;
    const Mipmaps *texture = coat.texture;
    vfloat depth = load_float(piece->depth);
    vuint color = splat_uint(coat.color | COLOR_BLACK);
    LevelColumns columns = {0};
    int32_t texel_rows[TILE_MAX_HEIGHT], first = rows.y;
    if (texture) {
        float step = coat.scale[1] * (float)texture->height / (float)command->view->view.focal;
        MipLevels level = choose_levels(texture, splat_float(fabsf(step)));
        level.start += texel_of(wrap_coordinate(load_float(piece->u)), level.width);
        columns = level_columns(texture, level);
        float height = (float)level.height[0];
        for (int y = first; y < rows.end; y += LANES) {
            vfloat v = coat.offset[1] +
                       coat.scale[1] * load_float(row_slopes->slopes + y - tile->rect.top);
            store_int(texel_rows + y - first, to_int(clamp_float(v * height, 0, height - 1)));
        }
    }
    EACH_ROW(rows) {
        if (texture) color = fetch_row(&columns, texel_rows[rows.y - first]) | COLOR_BLACK;
        vint mask = visible(&rows, tile, depth);
        store_float_where(tile->depth + rows.at, mask, depth);
        store_uint_where(tile->color + rows.at, mask, color);
        if (later_formula(command)) store_uint_where(tile->unlit + rows.at, mask, splat_uint(0));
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
    KERNEL(paint_upright)(command, piece, tile, tile->rect.top, tile->rect.bottom);
}

static void paint_piece(const ColumnsCommand *columns, const Piece *piece, Tile *tile,
                        const RowSlopes *row_slopes) {
    const SpatialCommand *command = &columns->spatial;
    Rows rows = begin_rows(piece, tile, tile->rect.top, tile->rect.bottom);
    if (columns->overdraw)
        paint_overdraw(tile, rows);
    else if (piece->kind == PIECE_SKY)
        paint_sky(command, piece, tile, rows, row_slopes);
    else if (piece->kind == PIECE_FLAT && later_formula(command))
        paint_flat(command, command->formula, piece, tile, rows, row_slopes);
    else if (piece->kind == PIECE_FLAT)
        paint_flat(command, NULL, piece, tile, rows, row_slopes);
    else if (piece->kind == PIECE_SEE_THROUGH && is_translucent(&piece->coat))
        tile_defer(tile, piece->sorting_depth,
                   (Translucent){.draw = paint_deferred, .command = command, .item = piece});
    else
        KERNEL(paint_upright)(command, piece, tile, tile->rect.top, tile->rect.bottom);
}

void KERNEL(columns_draw)(const Command *base, Tile *tile, Rect area) {
    const ColumnsCommand *command = (const ColumnsCommand *)base;
    const View *view = &command->spatial.view->view;
    if (command->overdraw) tile_light(tile);
    begin_pieces(tile, &command->spatial, area);
    RowSlopes row_slopes;
    for (int row = 0; row <= TILE_MAX_HEIGHT; row += LANES) {
        vfloat slopes =
            (to_float(lane_numbers() + (tile->rect.top + row)) + (float)(0.5 - view->center[1])) *
            (float)(1 / view->focal);
        store_float(row_slopes.slopes + row, slopes);
        store_float(row_slopes.inverse_slopes + row, 1 / slopes);
    }
    for (int x = area.left & -LANES; x < area.right; x += LANES) {
        const StripPieces *strip =
            &command->strips[x / STRIP_WIDTH - command->spatial.clip.left / STRIP_WIDTH];
        for (const Piece *piece = strip->first[x % STRIP_WIDTH / LANES]; piece; piece = piece->next)
            if (piece->box.top < area.bottom && piece->box.bottom > area.top)
                paint_piece(command, piece, tile, &row_slopes);
    }
}
