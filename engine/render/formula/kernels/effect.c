// Feeds a program blocks of a tile's colour and depth, and writes its results over the colour.
#include "render/formula/effect.h"

#include "render/formula/kernels/pixel_block.h"
#include "render/formula/kernels/sampling.h"

typedef struct {
    Interpreter interpreter;
    Tile *tile;
    int x, y, offset;
} Block;

static Slice load_picture(const Interpreter *interpreter, Node input, vfloat *room) {
    static const float RAMPS[][3] = {[RAMP_COLUMN] = {0, 1, 0}, [RAMP_ROW] = {0, 0, 1}};
    const Block *block = (const Block *)interpreter;
    const Tile *tile = block->tile;
    const ptrdiff_t rows = interpreter->rows, first = block->offset;
    if (input.operation == OP_RAMP)
        return load_ramp(RAMPS[input.detail], block->x, block->y, interpreter->rows, room);
    if (input.operation == OP_COLOR) {
#pragma GCC unroll 8
        for (ptrdiff_t row = 0; row < rows; row++)
            room[row] = (vfloat)load_uint(tile->color + first + row * TILE_PITCH);
    } else {
        for (ptrdiff_t row = 0; row < rows; row++)
            room[row] = distances_of(load_float(tile->depth + first + row * TILE_PITCH));
    }
    return (Slice){(float *)room, BOTH};
}

// Gives an opaque colour the alpha of another. As pixels are premultiplied, no channel exceeds it.
INLINE vuint limit_to_alpha(vuint opaque, vuint colors) {
    vuint alpha = colors >> 24;
    alpha |= alpha << 8;
    return min_bytes(opaque, alpha | alpha << 16);
}

INLINE void write_rows(const Block *block, Finish finish, const Reader results[RESULT_COUNT],
                       LaneMask inside) {
    Pixel *color = block->tile->color + block->offset;
    const ptrdiff_t rows = block->interpreter.rows;
    for (ptrdiff_t row = 0; row < rows; row++) {
        vuint opaque = finish_row(finish, results, row, (vuint)fetch(results[RESULT_COLOR], row));
        store_uint_where(color + row * TILE_PITCH, inside,
                         limit_to_alpha(opaque, (vuint)fetch(results[RESULT_ALPHA], row)));
    }
}

static void write_block(const Block *block, Finish finish, LaneMask inside) {
    vfloat room[RESULT_COUNT][PROGRAM_MAX_ROWS];
    Reader results[RESULT_COUNT];
#pragma GCC unroll RESULT_COUNT
    for (int i = 0; i < RESULT_COUNT; i++)
        results[i] = strided_reader(interpreter_result(&block->interpreter, i),
                                    block->interpreter.rows, room[i]);
    if (finish == FINISH_PACK) write_rows(block, FINISH_PACK, results, inside);
    if (finish == FINISH_SCALE) write_rows(block, FINISH_SCALE, results, inside);
    if (finish == FINISH_SHIFT) write_rows(block, FINISH_SHIFT, results, inside);
}

void KERNEL(effect_draw)(const Command *command, Tile *tile, Rect area) {
    const EffectCommand *effect = (const EffectCommand *)command;
    const Program *program = &effect->program;
    if (!program->reads_color && rect_equals(area, tile->rect)) tile->color_is = IN_TILE;
    PlaneLocation depth_was = tile->depth_is;
    (program->planes ? tile_fetch : tile_fetch_color)(tile);
    tile->depth_is =
        depth_was; // it is only read, and must not be written back while others sample it
    Block block;
    block.tile = tile;
    interpreter_begin(&block.interpreter, program, load_picture);
    for (block.y = area.top; block.y < area.bottom; block.y += program->block_rows) {
        block.interpreter.rows = MIN(program->block_rows, area.bottom - block.y);
        for (block.x = area.left & -LANES; block.x < area.right; block.x += LANES) {
            block.offset = tile_offset(tile, block.x, block.y);
            KERNEL(interpreter_run)(&block.interpreter);
            write_block(&block, effect->finish,
                        where_negative(lanes_between(area.left - block.x, area.right - block.x)));
        }
    }
}
