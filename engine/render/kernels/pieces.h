// What a strip records and a tile paints: part of one surface, in one vector of columns.
#pragma once

#include "render/columns.h"
#include "render/kernels/fragments.h"

typedef enum {
    PIECE_WALL,
    PIECE_SEE_THROUGH, // its texture may have holes, and does not repeat upwards
    PIECE_FLAT,        // a floor or a ceiling
    PIECE_SKY
} PieceKind;

struct Piece {
    Piece *next;
    Rect box; // a vector wide, around every lane's rows
    PieceKind kind;
    Paint paint;
    float height; // above the eye: of a flat, or of where an upright piece's v is paint.offset[1]
    float normal[3];
    float sorting_depth; // the same for all of a wall's pieces
    int32_t top[LANES], bottom[LANES];
    float depth[LANES];
    float u[LANES], u_step[LANES]; // and its change from one column to the next
};

INLINE vfloat column_slopes(const View *view, int left) {
    return (to_float(lane_numbers() + left) + (float)(0.5 - view->center[0])) *
           (float)(1 / view->focal);
}

// Paints a wall's piece, or a see-through one, from row `top` up to `bottom`; translucent ones are
// blended at once.
void KERNEL(paint_upright)(const SpatialCommand *command, const Piece *piece, Tile *tile, int top,
                           int bottom);

INLINE bool is_translucent(const Paint *paint) {
    return paint->color >> 24 < 255 ||
           (paint->texture && paint->texture->opacity == TEXTURE_TRANSLUCENT);
}
