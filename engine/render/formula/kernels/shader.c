// Feeds a program blocks of a tile's pixels, and lays its results down as colours.
#include "render/formula/shader.h"

#include "render/core/kernels/blend.h"
#include "render/formula/kernels/pixel_block.h"

typedef struct {
    Interpreter interpreter;
    const Shader *shader;
    Tile *tile;
    const Stretch *stretch; // gives the inputs, in place of the tile
    Blend blend;
    int x, y, offset;
    bool solid;                 // every pixel waits, and is opaque
    float ramps[RAMP_COUNT][3]; // at the target's first pixel, for each column, for each row
} Block;

// view_ray, as a function of whole pixel numbers.
static void set_ramps(Block *block, const View *view, const double *anchor) {
    memset(block->ramps, 0, sizeof block->ramps);
    block->ramps[RAMP_COLUMN][1] = block->ramps[RAMP_ROW][2] = 1;
    block->ramps[RAMP_BILLBOARD][0] = anchor != NULL;
    double origin[3], direction[3];
    view_ray(view, 0.5, 0.5, origin, direction);
    for (int axis = 0; axis < 3; axis++) {
        block->ramps[RAMP_ORIGIN + axis][0] = (float)origin[axis];
        block->ramps[RAMP_RAY + axis][0] = (float)direction[axis];
        if (anchor) block->ramps[RAMP_ANCHOR + axis][0] = (float)anchor[axis];
        float *moving = block->ramps[(view->orthographic ? RAMP_ORIGIN : RAMP_RAY) + axis];
        moving[1] = (float)(view->right[axis] / view->focal);
        moving[2] = (float)(view->down[axis] / view->focal);
    }
}

INLINE bool is_zero(vint bits) {
    return !any_lane(bits != 0);
}

// The variation of a plane within a solid block. The outer rows go first, so that a miss costs
// little. For DOWN, it leaves the rows' values in `column`.
INLINE Variation find_variation(const float *values, ptrdiff_t rows, float *column) {
    const float *last = values + (rows - 1) * TILE_PITCH;
    vint first = load_int(values), change = {0};
    bool level = is_zero(first ^ first[0]);
    if (is_zero(first ^ load_int(last))) {
#pragma GCC unroll 8
        for (ptrdiff_t row = 0; row < rows; row++)
            change |= first ^ load_int(values + row * TILE_PITCH);
        return !is_zero(change) ? BOTH : level ? SAME : ACROSS;
    }
    if (!level || !is_zero(load_int(last) ^ first_bits(last))) return BOTH;
#pragma GCC unroll 8
    for (ptrdiff_t row = 0; row < rows; row++) {
        vint leading = splat_int(first_bits(values + row * TILE_PITCH));
        change |= leading ^ load_int(values + row * TILE_PITCH);
        column[row] = ((vfloat)leading)[0];
    }
    return is_zero(change) ? DOWN : BOTH;
}

INLINE Slice load_plane(const Block *block, const float *values, vfloat *room) {
    const ptrdiff_t rows = block->interpreter.rows;
    Variation variation = block->solid ? find_variation(values, rows, (float *)room) : BOTH;
    if (variation == BOTH) {
#pragma GCC unroll 8
        for (ptrdiff_t row = 0; row < rows; row++)
            room[row] = load_float(values + row * TILE_PITCH);
    }
    return (Slice){variation & DOWN ? (float *)room : values, variation};
}

static Slice load_stretch(const Interpreter *interpreter, Node node, vfloat *room) {
    const Stretch *stretch = ((const Block *)interpreter)->stretch;
    Plane plane = node.detail;
    if (plane != PLANE_DISTANCE) {
        room[0] = splat_float(stretch->planes[plane]);
        return (Slice){(float *)room, SAME};
    }
    for (int i = 0; i < stretch->count; i += LANES)
        room[i / LANES] = load_float(stretch->distances + i);
    return (Slice){(float *)room, stretch->count > LANES ? DOWN : ACROSS};
}

static Slice load_surface(const Interpreter *interpreter, Node node, vfloat *room) {
    const Block *block = (const Block *)interpreter;
    if (node.operation == OP_RAMP)
        return load_ramp(block->ramps[node.detail], block->x, block->y, interpreter->rows, room);
    const Tile *tile = block->tile;
    const float *plane =
        node.operation == OP_COLOR ? (float *)tile->unlit : tile->planes[node.detail];
    return load_plane(block, plane + block->offset, room);
}

INLINE void blend_rows(const Block *block, const Reader results[RESULT_COLOR], Blend blend) {
    Color *unlit = block->tile->unlit + block->offset;
    Pixel *color = block->tile->color + block->offset;
    const Finish finish = block->shader->finish;
    const bool gives_alpha = block->shader->base.gives_alpha;
    const ptrdiff_t rows = block->interpreter.rows;
    for (ptrdiff_t row = 0; row < rows; row++) {
        const ptrdiff_t at = row * TILE_PITCH;
        vuint source = load_uint(unlit + at), lit = finish_row(finish, results, row, source);
        vuint backdrop = load_uint(color + at);
        vint waits = source != 0;
        if (gives_alpha) source = multiply_pixels(source, (vuint)fetch(results[RESULT_ALPHA], row));
        if (blend == BLEND_ALPHA && !any_lane(waits & (source < COLOR_BLACK)))
            lit = select_uint(waits, lit, backdrop);
        else
            lit = blend_pixels(premultiply_pixels(with_alpha_of(lit, source)), backdrop, blend);
        store_uint(color + at, lit);
        store_uint(unlit + at, (vuint){0});
    }
}

static void write_block(const Block *block) {
    Reader readers[RESULT_COLOR];
    for (int i = 0; i < RESULT_COLOR; i++) {
        Slice result = interpreter_result(&block->interpreter, i);
        readers[i] = reader(result, form_of(result.variation, BOTH));
    }
    if (block->blend == BLEND_ALPHA)
        blend_rows(block, readers, BLEND_ALPHA);
    else
        blend_rows(block, readers, block->blend);
}

// Fits the block to the next rows, from `y` on, in which pixels wait. False if there are none.
INLINE bool find_block(Block *block, int y, int bottom) {
    const Color *first = block->tile->unlit + tile_offset(block->tile, block->x, y);
    for (; y < bottom && is_zero(load_int(first)); y++)
        first += TILE_PITCH;
    if (y >= bottom) return false;
    ptrdiff_t rows = MIN(block->shader->program.block_rows, bottom - y);
    while (is_zero(load_int(first + (rows - 1) * TILE_PITCH)))
        rows--;
    vuint common = splat_uint(COLOR_BLACK);
#pragma GCC unroll 8
    for (ptrdiff_t row = 0; row < rows; row++)
        common &= load_uint(first + row * TILE_PITCH);
    block->y = y;
    block->interpreter.rows = (int)rows;
    block->offset = (int)(first - block->tile->unlit);
    block->solid = is_zero((vint)(common ^ COLOR_BLACK));
    return true;
}

INLINE void begin_block(Block *block, const Formula *formula, LoadInput *load_input) {
    block->shader = (const Shader *)formula;
    interpreter_begin(&block->interpreter, &block->shader->program, load_input);
}

void KERNEL(shader_gain)(const Formula *formula, const Stretch *stretch, uint32_t *blue_red,
                         uint32_t *green) {
    Block block;
    begin_block(&block, formula, load_stretch);
    block.stretch = stretch;
    block.interpreter.rows = stretch->count;
    KERNEL(interpreter_run)(&block.interpreter);
    for (int i = 0; i < stretch->count; i += LANES) {
        vuint factors[3];
        for (int channel = 0; channel < 3; channel++) {
            Slice result = interpreter_result(&block.interpreter, channel);
            factors[channel] = load_uint(result.values + (result.variation == DOWN ? i : 0));
        }
        store_uint(blue_red + i, join_factors(factors[2], factors[0]));
        store_uint(green + i, factors[1]);
    }
}

void KERNEL(shader_run)(const Formula *formula, const View *view, Tile *tile, Rect area) {
    Block block;
    begin_block(&block, formula, load_surface);
    block.tile = tile;
    block.blend = tile->waiting->blend;
    set_ramps(&block, view, tile->waiting->anchor);
    for (block.x = area.left & -LANES; block.x < area.right; block.x += LANES) {
        for (int y = area.top; find_block(&block, y, area.bottom);
             y = block.y + block.interpreter.rows) {
            KERNEL(interpreter_run)(&block.interpreter);
            write_block(&block);
        }
    }
}
