// Runs a formula over blocks of pixels, one vector wide and many rows tall, an operation at a time.
//
// An input that is found not to change down a block (depth on a wall), across it (depth on a floor)
// or at all (a face's normal) is held that much smaller, and so is all that follows from it. This
// hoists work out to the column, row or face, yet each pixel gets the same arithmetic either way.
#include "render/formula/kernels/formula_operations.h"

typedef struct {
    const Program *program;
    Tile *tile;
    const Stretch *stretch; // gives the inputs, in place of the tile
    int x, y, rows, offset;
    bool solid;                        // every pixel waits, and is opaque
    float ramps[RAMP_COUNT][3];        // at the target's first pixel, for each column, for each row
    Slice slices[GRAPH_MAX_NODES + 1]; // the constants, then the registers
    vfloat room[PROGRAM_MAX_REGISTERS * GROUP_SIZE];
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

INLINE Slice load_ramp(const Block *block, const float ramp[3], vfloat *room) {
    vfloat top = ramp[0] + to_float(block->x + lane_numbers()) * ramp[1];
    room[0] = top;
    if (ramp[2] == 0) return (Slice){(float *)room, ramp[1] == 0 ? SAME : ACROSS};
    if (ramp[1] == 0) {
        for (int row = 0; row < block->rows; row += LANES)
            room[row / LANES] = top + to_float(block->y + row + lane_numbers()) * ramp[2];
        return (Slice){(float *)room, DOWN};
    }
    for (int row = 0; row < block->rows; row++)
        room[row] = top + (float)(block->y + row) * ramp[2];
    return (Slice){(float *)room, BOTH};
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
    const ptrdiff_t rows = block->rows;
    Variation variation = block->solid ? find_variation(values, rows, (float *)room) : BOTH;
    if (variation == BOTH) {
#pragma GCC unroll 8
        for (ptrdiff_t row = 0; row < rows; row++)
            room[row] = load_float(values + row * TILE_PITCH);
    }
    return (Slice){variation & DOWN ? (float *)room : values, variation};
}

static Slice load_stretch(const Stretch *stretch, Plane plane, vfloat *room) {
    if (plane != PLANE_DISTANCE) {
        room[0] = splat_float(stretch->planes[plane]);
        return (Slice){(float *)room, SAME};
    }
    for (int i = 0; i < stretch->count; i += LANES)
        room[i / LANES] = load_float(stretch->distances + i);
    return (Slice){(float *)room, stretch->count > LANES ? DOWN : ACROSS};
}

static Slice load_input(const Block *block, Node node, vfloat *room) {
    if (block->stretch) return load_stretch(block->stretch, node.detail, room);
    if (node.operation == OP_RAMP) return load_ramp(block, block->ramps[node.detail], room);
    const Tile *tile = block->tile;
    const float *plane =
        node.operation == OP_COLOR ? (float *)tile->unlit : tile->planes[node.detail];
    return load_plane(block, plane + block->offset, room);
}

static __attribute__((noinline)) void evaluate(Block *block) {
    const Program *program = block->program;
    const Instruction *end = program->instructions + program->instruction_count;
    const ptrdiff_t counts[] = {1, 1, (block->rows + LANES - 1) / LANES, block->rows};
    Slice *slices = block->slices;
    for (const Instruction *instruction = program->instructions; instruction < end; instruction++) {
        const Node *node = &instruction->node;
        vfloat *room = block->room + instruction->room;
        if (node->operation <= OP_RAMP) {
            slices[instruction->result] = load_input(block, *node, room);
            continue;
        }
        Job job = {.program = program, .detail = (int)node->detail, .result = room};
        job.a = slices[node->operands[0]];
        job.b = slices[node->operands[1]];
        job.c = slices[node->operands[2]];
        job.variation = job.a.variation | job.b.variation | job.c.variation;
        job.count = counts[job.variation];
        slices[instruction->result] = (Slice){(float *)room, job.variation};
        run_job(&job, node->operation);
    }
}

INLINE vuint lay_over(vuint lit, vuint unlit, vuint backdrop) {
    vint waits = unlit != 0;
    if (!any_lane(waits & (unlit < COLOR_BLACK))) return select_uint(waits, lit, backdrop);
    return blend_over(premultiply_pixels(with_alpha_of(lit, unlit)), backdrop);
}

INLINE vuint finish_row(Finish finish, const Reader results[MOST_RESULTS], ptrdiff_t row,
                        vuint source) {
    vfloat red = fetch(results[0], row), green = fetch(results[1], row),
           blue = fetch(results[2], row);
    if (finish == FINISH_PACK) return pack_color(red, green, blue);
    if (finish == FINISH_SCALE)
        return light_channels(source, join_factors((vuint)blue, (vuint)red), (vuint)green);
    return channel_from(channel_of(source, 16) * red + fetch(results[3], row), 16) |
           channel_from(channel_of(source, 8) * green + fetch(results[4], row), 8) |
           channel_from(channel_of(source, 0) * blue + fetch(results[5], row), 0) | COLOR_BLACK;
}

INLINE void write_rows(const Block *block, Finish finish, bool solid,
                       const Reader results[MOST_RESULTS]) {
    Color *unlit = block->tile->unlit + block->offset;
    Pixel *color = block->tile->color + block->offset;
    const ptrdiff_t rows = block->rows;
    for (ptrdiff_t row = 0; row < rows; row++) {
        const ptrdiff_t at = row * TILE_PITCH;
        vuint source = load_uint(unlit + at), lit = finish_row(finish, results, row, source);
        store_uint(color + at, solid ? lit : lay_over(lit, source, load_uint(color + at)));
        store_uint(unlit + at, (vuint){0});
    }
}

INLINE void write_evenly(const Block *block, Finish finish, const Slice results[MOST_RESULTS],
                         Form form, Form addend_form) {
    Reader readers[MOST_RESULTS];
#pragma GCC unroll MOST_RESULTS
    for (int i = 0; i < MOST_RESULTS; i++)
        readers[i] = reader(results[i], i < 3 ? form : addend_form);
    write_rows(block, finish, true, readers);
}

// The common cases get loops of their own.
static void write_block(const Block *block) {
    Slice results[MOST_RESULTS];
    Reader readers[MOST_RESULTS];
    bool even = block->solid;
    for (int i = 0; i < MOST_RESULTS; i++) {
        results[i] = block->slices[block->program->results[i]];
        readers[i] = reader(results[i], form_of(results[i].variation, BOTH));
        even = even && readers[i].form == readers[i < 3 ? 0 : 3].form;
    }
    Finish finish = block->program->finish;
    if (!even) {
        write_rows(block, finish, block->solid, readers);
    } else if (finish == FINISH_SCALE) {
        WITH_FORM(fixed, readers[0].form, write_evenly(block, FINISH_SCALE, results, fixed, fixed))
    } else if (finish == FINISH_PACK) {
        WITH_FORM(fixed, readers[0].form, write_evenly(block, FINISH_PACK, results, fixed, fixed))
    } else {
        WITH_FORM(fixed, readers[0].form,
                  WITH_FORM(addend_form, readers[3].form,
                            write_evenly(block, FINISH_SHIFT, results, fixed, addend_form)))
    }
}

// Fits the block to the next rows, from `y` on, in which pixels wait. False if there are none.
INLINE bool find_block(Block *block, int y, int bottom) {
    const Color *first = block->tile->unlit + tile_offset(block->tile, block->x, y);
    for (; y < bottom && is_zero(load_int(first)); y++)
        first += TILE_PITCH;
    if (y >= bottom) return false;
    ptrdiff_t rows = MIN(block->program->block_rows, bottom - y);
    while (is_zero(load_int(first + (rows - 1) * TILE_PITCH)))
        rows--;
    vuint common = splat_uint(COLOR_BLACK);
#pragma GCC unroll 8
    for (ptrdiff_t row = 0; row < rows; row++)
        common &= load_uint(first + row * TILE_PITCH);
    block->y = y;
    block->rows = (int)rows;
    block->offset = (int)(first - block->tile->unlit);
    block->solid = is_zero((vint)(common ^ COLOR_BLACK));
    return true;
}

INLINE void begin_block(Block *block, const Formula *formula, Tile *tile, const Stretch *stretch) {
    block->program = (const Program *)formula;
    block->tile = tile;
    block->stretch = stretch;
    memcpy(block->slices, block->program->constants,
           block->program->constant_count * sizeof(Slice));
}

void KERNEL(program_gain)(const Formula *formula, const Stretch *stretch, uint32_t *blue_red,
                          uint32_t *green) {
    Block block;
    begin_block(&block, formula, NULL, stretch);
    block.rows = stretch->count;
    evaluate(&block);
    for (int i = 0; i < stretch->count; i += LANES) {
        vuint factors[3];
        for (int channel = 0; channel < 3; channel++) {
            Slice result = block.slices[block.program->results[channel]];
            factors[channel] = load_uint(result.values + (result.variation == DOWN ? i : 0));
        }
        store_uint(blue_red + i, join_factors(factors[2], factors[0]));
        store_uint(green + i, factors[1]);
    }
}

void KERNEL(program_run)(const Formula *formula, const View *view, Tile *tile, Rect area) {
    Block block;
    begin_block(&block, formula, tile, NULL);
    set_ramps(&block, view);
    for (block.x = area.left & -LANES; block.x < area.right; block.x += LANES) {
        for (int y = area.top; find_block(&block, y, area.bottom); y = block.y + block.rows) {
            evaluate(&block);
            write_block(&block);
        }
    }
}
