// Runs a formula over blocks of pixels, one vector wide and many rows tall, an operation at a time.
//
// An input that is found not to change down a block (depth on a wall), across it (depth on a floor)
// or at all (a face's normal) is held that much smaller, and so is all that follows from it. This
// hoists work out to the column, row or face, yet each pixel gets the same arithmetic either way.
#include "render/kernels/formula_math.h"
#include "render/program.h"

enum { MOST_ROWS = 32 };

typedef struct {
    const Program *program;
    Tile *tile;
    int x, y, rows, offset;
    bool solid;                 // every pixel waits, and is opaque
    float ramps[RAMP_COUNT][3]; // at the target's first pixel, for each column, for each row
    int register_size;          // in vectors
    Strip strips[GRAPH_MAX_NODES];
    vfloat widened[3][MOST_ROWS];
    vfloat registers[GRAPH_MAX_NODES];
} Block;

float KERNEL(formula_noise)(float x, float y, float z) {
    return noise(splat_float(x), splat_float(y), splat_float(z))[0];
}

Pixel KERNEL(formula_texel)(const Image *image, float u, float v) {
    return texel(image, splat_float(u), splat_float(v))[0];
}

// view_ray, as a function of whole pixel numbers.
static void set_ramps(Block *block, const View *view) {
    memset(block->ramps, 0, sizeof block->ramps);
    block->ramps[RAMP_COLUMN][1] = block->ramps[RAMP_ROW][2] = 1;
    double origin[3], direction[3];
    view_ray(view, 0.5, 0.5, origin, direction);
    for (int axis = 0; axis < 3; axis++) {
        block->ramps[RAMP_ORIGIN + axis][0] = (float)origin[axis];
        block->ramps[RAMP_RAY + axis][0] = (float)direction[axis];
        float *moving = block->ramps[(view->orthographic ? RAMP_ORIGIN : RAMP_RAY) + axis];
        moving[1] = (float)(view->right[axis] / view->focal);
        moving[2] = (float)(view->down[axis] / view->focal);
    }
}

INLINE Strip load_ramp(const Block *block, const float ramp[3], vfloat *room) {
    vfloat top = ramp[0] + to_float(block->x + lane_numbers()) * ramp[1];
    room[0] = top;
    if (ramp[2] == 0) return (Strip){(float *)room, 0, ramp[1] == 0 ? SAME : ACROSS};
    if (ramp[1] == 0) {
        for (int row = 0; row < block->rows; row += LANES)
            room[row / LANES] = top + to_float(block->y + row + lane_numbers()) * ramp[2];
        return (Strip){(float *)room, LANES, DOWN};
    }
    for (int row = 0; row < block->rows; row++)
        room[row] = top + (float)(block->y + row) * ramp[2];
    return (Strip){(float *)room, LANES, BOTH};
}

INLINE bool is_zero(vint bits) {
    return !any_lane(bits != 0);
}

INLINE int32_t first_bits(const float *values) {
    int32_t bits;
    memcpy(&bits, values, sizeof bits);
    return bits;
}

// Reads a plane where it lies. The outer rows are tried first, so that a miss costs little.
INLINE Strip load_plane(const Block *block, const float *values, vfloat *room) {
    const Strip whole = {values, TILE_PITCH, BOTH};
    if (!block->solid) return whole;
    const float *last = values + (ptrdiff_t)(block->rows - 1) * TILE_PITCH;
    vint first = load_int(values), change = {0};
    bool level = is_zero(first ^ first[0]);
    if (is_zero(first ^ load_int(last))) {
#pragma GCC unroll 4
        for (const float *row = values; row < last; row += TILE_PITCH)
            change |= first ^ load_int(row);
        return is_zero(change) ? (Strip){values, 0, level ? SAME : ACROSS} : whole;
    }
    if (!level || !is_zero(load_int(last) ^ first_bits(last))) return whole;
    float *column = (float *)room;
    room[(block->rows - 1) / LANES] = (vfloat){0};
#pragma GCC unroll 4
    for (const float *row = values; row <= last; row += TILE_PITCH) {
        change |= load_int(row) ^ first_bits(row);
        memcpy(column++, row, sizeof *column);
    }
    return is_zero(change) ? (Strip){(float *)room, LANES, DOWN} : whole;
}

INLINE Strip widen(Strip strip, int rows, vfloat *room) {
    if (strip.shape != DOWN) return strip;
#pragma GCC unroll 4
    for (int row = 0; row < rows; row++)
        room[row] = (vfloat)splat_int(first_bits(strip.values + row));
    return (Strip){(float *)room, LANES, BOTH};
}

#define A load_float(a.values)
#define B load_float(b.values)
#define C load_float(c.values)
#define EACH_VECTOR(expression)                                                                    \
    do {                                                                                           \
        store_float(result, (vfloat)(expression));                                                 \
        a.values += a.step, b.values += b.step, c.values += c.step, result += step;                \
    } while (--count);                                                                             \
    break

// NOLINTNEXTLINE(readability-function-cognitive-complexity): a table, with a loop in each row
INLINE void operate(const Program *program, Node node, Strip a, Strip b, Strip c, float *result,
                    int step, int count) {
    const int detail = (int)node.detail;
    switch (node.operation) {
    case OP_ABS: EACH_VECTOR(abs_float(A));
    case OP_FLOOR: EACH_VECTOR(floor_float(A));
    case OP_SQRT: EACH_VECTOR(sqrt_float(A));
    case OP_EXP: EACH_VECTOR(power_of_two(A * (float)M_LOG2E));
    case OP_LOG: EACH_VECTOR(logarithm_of_two(A) * (float)M_LN2);
    case OP_SIN: EACH_VECTOR(sine(A, 0));
    case OP_COS: EACH_VECTOR(sine(A, 0.5F));
    case OP_CHANNEL: EACH_VECTOR(channel_of((vuint)A, detail) * (1.0F / 255));
    case OP_ENTRY: EACH_VECTOR(gather_uint((uint32_t *)program->entries + detail, to_int(A)));
    case OP_FACTOR: EACH_VECTOR(fixed_factor(A));
    case OP_ADD: EACH_VECTOR(A + B);
    case OP_SUBTRACT: EACH_VECTOR(A - B);
    case OP_MULTIPLY: EACH_VECTOR(A * B);
    case OP_DIVIDE: EACH_VECTOR(A / B);
    case OP_MODULO: EACH_VECTOR(A - floor_float(A / B) * B);
    case OP_POWER: EACH_VECTOR(power(A, B));
    case OP_MIN: EACH_VECTOR(min_float(A, B));
    case OP_MAX: EACH_VECTOR(max_float(A, B));
    case OP_STEP: EACH_VECTOR(one_where(A <= B));
    case OP_EQUAL: EACH_VECTOR(one_where(A == B));
    case OP_TEXEL: EACH_VECTOR(texel(program->images[detail], A, B));
    case OP_SCALE: EACH_VECTOR(scale_color((vuint)A, (vuint)B));
    case OP_CLAMP: EACH_VECTOR(min_float(max_float(A, B), C));
    case OP_SELECT: EACH_VECTOR(select_float(A > 0, B, C));
    case OP_NOISE: EACH_VECTOR(noise(A, B, C));
    case OP_MULTIPLY_ADD: EACH_VECTOR(C + A * B);
    case OP_MULTIPLY_SUBTRACT: EACH_VECTOR(C - A * B);
    case OP_PACK: EACH_VECTOR(pack_color(A, B, C));
    default: __builtin_unreachable();
    }
}

INLINE Strip operand(const Block *block, int place) {
    return *(place < 0 ? &block->program->constants[~place] : &block->strips[place]);
}

// A result that differs in every pixel goes straight to `target`, if there is one.
INLINE Strip compute(Block *block, Node node, vfloat *room, Pixel *target) {
    Strip a = operand(block, node.operands[0]), b = operand(block, node.operands[1]);
    Strip c = operand(block, node.operands[2]);
    Strip result = {(float *)room, 0, a.shape | b.shape | c.shape};
    int count = 1;
    if (result.shape == DOWN) {
        count = (block->rows + LANES - 1) / LANES;
        result.step = LANES;
    } else if (result.shape == BOTH) {
        count = block->rows;
        result = target ? (Strip){(float *)target, TILE_PITCH, BOTH}
                        : (Strip){(float *)room, LANES, BOTH};
        a = widen(a, count, block->widened[0]);
        b = widen(b, count, block->widened[1]);
        c = widen(c, count, block->widened[2]);
    }
    operate(block->program, node, a, b, c, (float *)result.values, result.step, count);
    return result;
}

INLINE Strip evaluate(Block *block) {
    const Program *program = block->program;
    const Instruction *last = &program->instructions[program->instruction_count - 1];
    Tile *tile = block->tile;
    for (const Instruction *instruction = program->instructions;; instruction++) {
        Node node = instruction->node;
        vfloat *room = block->registers + (ptrdiff_t)instruction->result * block->register_size;
        Strip *result = &block->strips[instruction->result];
        if (node.operation > OP_RAMP) {
            bool direct = instruction == last && block->solid;
            *result = compute(block, node, room, direct ? tile->color + block->offset : NULL);
            if (instruction == last) return *result;
        } else if (node.operation == OP_RAMP) {
            *result = load_ramp(block, block->ramps[node.detail], room);
        } else {
            const float *plane =
                node.operation == OP_COLOR ? (float *)tile->unlit : tile->planes[node.detail];
            *result = load_plane(block, plane + block->offset, room);
        }
    }
}

INLINE void light_block(Block *block) {
    Strip lit = widen(evaluate(block), block->rows, block->widened[0]);
    Color *unlit = block->tile->unlit + block->offset;
    Pixel *color = block->tile->color + block->offset;
    const ptrdiff_t end = (ptrdiff_t)block->rows * TILE_PITCH;
    if (!block->solid) {
        for (ptrdiff_t at = 0; at < end; at += TILE_PITCH, lit.values += lit.step) {
            vuint source = load_uint(lit.values) & (load_uint(unlit + at) | ~COLOR_BLACK);
            store_uint(color + at, blend_over(premultiply_pixels(source), load_uint(color + at)));
        }
    } else if (lit.values != (float *)color) {
        for (ptrdiff_t at = 0; at < end; at += TILE_PITCH, lit.values += lit.step)
            store_uint(color + at, load_uint(lit.values));
    }
#pragma GCC unroll 4
    for (ptrdiff_t at = 0; at < end; at += TILE_PITCH)
        store_uint(unlit + at, (vuint){0});
}

// Fits the block to the next rows, from `y` on, in which pixels wait. False if there are none.
INLINE bool find_block(Block *block, int y, int bottom) {
    const Color *first = block->tile->unlit + tile_offset(block->tile, block->x, y);
    for (; y < bottom && is_zero(load_int(first)); y++)
        first += TILE_PITCH;
    if (y >= bottom) return false;
    ptrdiff_t rows = MIN(block->register_size, bottom - y);
    while (is_zero(load_int(first + (rows - 1) * TILE_PITCH)))
        rows--;
    vuint common = splat_uint(COLOR_BLACK);
#pragma GCC unroll 4
    for (ptrdiff_t row = 0; row < rows; row++)
        common &= load_uint(first + row * TILE_PITCH);
    block->y = y;
    block->rows = (int)rows;
    block->offset = (int)(first - block->tile->unlit);
    block->solid = is_zero((vint)(common ^ COLOR_BLACK));
    return true;
}

void KERNEL(program_run)(const Formula *formula, const View *view, Tile *tile, Rect area) {
    Block block;
    block.program = (const Program *)formula;
    block.tile = tile;
    block.register_size = MIN(MOST_ROWS, GRAPH_MAX_NODES / block.program->register_count);
    set_ramps(&block, view);
    for (block.x = area.left & -LANES; block.x < area.right; block.x += LANES)
        for (int y = area.top; find_block(&block, y, area.bottom); y = block.y + block.rows)
            light_block(&block);
}
