// A gather costs as much as a dozen operations, and neighbouring pixels mostly want neighbouring
// texels. So these load pieces of rows where they can. Every way gives the sampler's own result.
#include "render/formula/kernels/sampling.h"

#include "render/core/kernels/row_reader.h"
#include "render/core/kernels/sampler.h"

#include <math.h>

// A weight this near to 0 or to 32768 changes no byte.
enum { SLIGHT_WEIGHT = 64, FULL_WEIGHT = 1 << 15 };

typedef struct {
    const uint32_t *values;
    ptrdiff_t width, height;
    TexelAxis across, down;
} Texels;

INLINE Texels texels_of(const Source *source) {
    const Image *image = source->image;
    return (Texels){source->is_depth ? (const uint32_t *)image->depth : image->pixels, image->width,
                    image->height, whole_axis(splat_int(image->width), source->sampler.wrap[0]),
                    whole_axis(splat_int(image->height), source->sampler.wrap[1])};
}

// Where u varies only across and v only down, every row of a block reads the same columns.

typedef struct {
    RowReader reader;
    bool in_order; // the columns follow each other
} Columns;

INLINE Columns columns_at(const Texels *texels, vint places) {
    RowReader reader = row_reader(texels->values, places);
    return (Columns){reader, all_lanes(reader.offsets == lane_numbers())};
}

// A block goes down the rows, which the processor does not foresee. The next one starts further on.
INLINE vuint read_columns(const Columns *columns, ptrdiff_t start) {
    __builtin_prefetch(columns->reader.first + start + 3 * MAX_LANES);
    return columns->in_order ? load_uint(columns->reader.first + start)
                             : read_row(&columns->reader, start);
}

static void copy_grid(const Job *job, const Texels *texels, vint across, const int32_t *starts) {
    const Columns columns = columns_at(texels, across);
    vfloat *result = job->result;
    const ptrdiff_t rows = job->count;
    if (columns.in_order) {
#pragma GCC unroll 4
        for (ptrdiff_t row = 0; row < rows; row++)
            result[row] = (vfloat)read_columns(&columns, starts[row]);
    } else {
        for (ptrdiff_t row = 0; row < rows; row++)
            result[row] = (vfloat)read_columns(&columns, starts[row]);
    }
}

static void nearest_grid(const Job *job, const Texels *texels) {
    int32_t starts[PROGRAM_MAX_ROWS];
    for (ptrdiff_t row = 0; row < job->count; row += LANES)
        store_int(starts + row,
                  texel_place((vint){0},
                              nearest_texel(&texels->down, load_float(job->b.values + row)),
                              texels->across.side));
    copy_grid(job, texels, nearest_texel(&texels->across, load_float(job->a.values)), starts);
}

// Makes a pair that is as good as one texel into that texel twice. Returns the lanes that are so.
INLINE vint drop_slight(TexelPair *pair) {
    vint first = pair->weight<SLIGHT_WEIGHT, second = pair->weight> FULL_WEIGHT - SLIGHT_WEIGHT;
    pair->before = select_int(second, pair->after, pair->before);
    pair->after = select_int(first, pair->before, pair->after);
    return first | second;
}

// One row of texels, filtered across.
typedef struct {
    vshort even, odd;
} MixedRow;

INLINE MixedRow mix_row(const Columns pair[2], bool whole, vshort weights, ptrdiff_t start) {
    vuint left = read_columns(&pair[0], start);
    MixedRow row = {(vshort)even_bytes(left), (vshort)odd_bytes(left)};
    if (whole) return row;
    vuint right = read_columns(&pair[1], start);
    return (MixedRow){mix_channels(row.even, (vshort)even_bytes(right), weights),
                      mix_channels(row.odd, (vshort)odd_bytes(right), weights)};
}

static void linear_grid(const Job *job, const Texels *texels) {
    TexelPair x = texels_round(&texels->across, load_float(job->a.values));
    const bool whole_across = all_lanes(drop_slight(&x));
    bool whole_down = true;
    int32_t uppers[PROGRAM_MAX_ROWS], lowers[PROGRAM_MAX_ROWS], weights[PROGRAM_MAX_ROWS];
    const ptrdiff_t rows = job->count;
    for (ptrdiff_t row = 0; row < rows; row += LANES) {
        TexelPair y = texels_round(&texels->down, load_float(job->b.values + row));
        whole_down &= all_lanes(drop_slight(&y) | (lane_numbers() >= (int)(rows - row)));
        store_int(uppers + row, texel_place((vint){0}, y.before, texels->across.side));
        store_int(lowers + row, texel_place((vint){0}, y.after, texels->across.side));
        store_int(weights + row, (vint)in_both_halves(y.weight));
    }
    if (whole_across && whole_down) {
        copy_grid(job, texels, x.before, uppers);
        return;
    }
    const Columns pair[2] = {columns_at(texels, x.before), columns_at(texels, x.after)};
    const vshort right = in_both_halves(x.weight);
    vfloat *result = job->result;
    MixedRow upper = {0}, lower = {0};
    int32_t upper_start = -1, lower_start = -1;
    for (ptrdiff_t row = 0; row < rows; row++) {
        if (uppers[row] != upper_start) {
            upper_start = uppers[row];
            upper = upper_start == lower_start ? lower
                                               : mix_row(pair, whole_across, right, upper_start);
        }
        if (lowers[row] != lower_start) {
            lower_start = lowers[row];
            lower = lower_start == upper_start ? upper
                                               : mix_row(pair, whole_across, right, lower_start);
        }
        vshort below = (vshort)splat_int(weights[row]);
        result[row] = (vfloat)join_bytes((vushort)mix_channels(upper.even, lower.even, below),
                                         (vushort)mix_channels(upper.odd, lower.odd, below));
    }
}

// Elsewhere, as in a bent picture, most vectors still read texels that follow each other. Finding
// all the places first keeps each loop short enough for the processor to overlap its turns.

INLINE Reader operand(const Job *job, Slice slice) {
    return reader(slice, form_of(slice.variation, job->variation));
}

INLINE bool is_in_order(const Texels *texels, const int32_t places[LANES]) {
    __builtin_prefetch(texels->values + places[0] + 3 * MAX_LANES);
    return all_lanes(load_int(places) - splat_int(places[0]) == lane_numbers());
}

static void nearest_anywhere(const Job *job, const Texels *source) {
    const Texels texels = *source;
    const Reader u = operand(job, job->a), v = operand(job, job->b);
    const ptrdiff_t count = job->count;
    vfloat *result = job->result;
    int32_t places[PROGRAM_MAX_ROWS][LANES];
    for (ptrdiff_t i = 0; i < count; i++)
        store_int(places[i],
                  texel_place(nearest_texel(&texels.across, fetch(u, i)),
                              nearest_texel(&texels.down, fetch(v, i)), texels.across.side));
    for (ptrdiff_t i = 0; i < count; i++)
        result[i] = (vfloat)(is_in_order(&texels, places[i])
                                 ? load_uint(texels.values + places[i][0])
                                 : gather_uint(texels.values, load_int(places[i])));
}

static void linear_anywhere(const Job *job, const Texels *source) {
    _Static_assert((int)PROGRAM_MAX_ROWS <= MOST_SAMPLED_ROWS, "a block is sampled at once");
    Texels texels = *source;
    vfloat room[2][PROGRAM_MAX_ROWS];
    const vfloat *coordinates[2];
    for (int axis = 0; axis < 2; axis++) {
        const Reader from = operand(job, axis ? job->b : job->a);
        bool in_place = from.form == SERIES && (uintptr_t)from.values % sizeof(vfloat) == 0;
        for (ptrdiff_t i = 0; !in_place && i < job->count; i++)
            room[axis][i] = fetch(from, i);
        coordinates[axis] = in_place ? (const vfloat *)from.values : room[axis];
    }
    bool clamps = texels.across.wrap == WRAP_CLAMP && texels.down.wrap == WRAP_CLAMP;
    TexelAxis across = whole_axis(texels.across.side, WRAP_CLAMP),
              down = whole_axis(texels.down.side, WRAP_CLAMP);
    vuint *result = (vuint *)job->result;
    if (clamps) // as an effect's picture does
        sample_squares(texels.values, (vint){0}, &across, &down, true, coordinates[0],
                       coordinates[1], (int)job->count, result);
    else
        sample_squares(texels.values, (vint){0}, &texels.across, &texels.down, true, coordinates[0],
                       coordinates[1], (int)job->count, result);
}

// Shadows compare the 3x3 depths around each place.

// Gives the first of three texels, and how far across the middle one the place is. Clears `inside`
// where they are not all there.
INLINE vint first_of_three(vfloat coordinate, ptrdiff_t side, vfloat *part, vint *inside) {
    vfloat place = coordinate * (float)side - 1;
    vfloat kept = clamp_float(place, 0, (float)(side - 2) - 0x1p-9F);
    vint first = to_int(kept);
    *inside &= kept == place;
    *part = kept - to_float(first);
    return first;
}

// A quadratic B-spline, so that an edge shows no steps.
INLINE void weights_of_three(vfloat part, vfloat weights[3]) {
    weights[2] = part * part * 0.5F;
    weights[0] = weights[2] + (0.5F - part);
    weights[1] = 1 - weights[0] - weights[2];
}

INLINE vfloat weight_where(vint mask, vfloat weight) {
    return (vfloat)(mask & (vint)weight);
}

static void shadow_anywhere(const Job *job, const Image *image) {
    const Reader u = operand(job, job->a), v = operand(job, job->b), far = operand(job, job->c);
    const ptrdiff_t count = job->count, width = image->width, height = image->height;
    const bool is_linear = image->depth_is_linear;
    const float *stored = image->depth;
    vfloat *result = job->result;
    int32_t places[PROGRAM_MAX_ROWS][LANES];
    vfloat parts[PROGRAM_MAX_ROWS][2], depths[PROGRAM_MAX_ROWS];
    bool is_outside[PROGRAM_MAX_ROWS];
    for (ptrdiff_t i = 0; i < count; i++) {
        vfloat distance = fetch(far, i);
        vint inside = distance > 0;
        vint column = first_of_three(fetch(u, i), width, &parts[i][0], &inside);
        vint row = first_of_three(fetch(v, i), height, &parts[i][1], &inside);
        store_int(places[i], texel_place(column, row, splat_int((int)width)));
        depths[i] =
            select_float(inside, is_linear ? -distance : 1 / distance, splat_float(INFINITY));
        is_outside[i] = !any_lane(inside);
    }
    for (ptrdiff_t i = 0; i < count; i++) {
        result[i] = splat_float(1);
        if (is_outside[i]) continue;
        vint hides[3][3], any = {0};
#pragma GCC unroll 3
        for (ptrdiff_t y = 0; y < 3; y++) {
            vfloat fours[4];
            load_fours(stored + y * width, places[i], fours);
#pragma GCC unroll 3
            for (int x = 0; x < 3; x++)
                any |= hides[y][x] = fours[x] > depths[i];
        }
        if (!any_lane(any)) continue;
        vfloat across[3], down[3], shade = {0};
        weights_of_three(parts[i][0], across);
        weights_of_three(parts[i][1], down);
#pragma GCC unroll 3
        for (int y = 0; y < 3; y++)
            shade += down[y] *
                     (weight_where(hides[y][0], across[0]) + weight_where(hides[y][1], across[1]) +
                      weight_where(hides[y][2], across[2]));
        result[i] = clamp_float(1 - shade, 0, 1);
    }
}

static void sample_source(const Job *job, const Source *source, Operation operation) {
    const Texels texels = texels_of(source);
    bool is_linear = source->sampler.filter == FILTER_LINEAR;
    if (operation == OP_SHADOW)
        shadow_anywhere(job, source->image);
    else if (job->a.variation == ACROSS && job->b.variation == DOWN)
        (is_linear ? linear_grid : nearest_grid)(job, &texels);
    else
        (is_linear ? linear_anywhere : nearest_anywhere)(job, &texels);
    for (ptrdiff_t i = 0; operation == OP_DEPTH && i < job->count; i++)
        job->result[i] = distances_of(job->result[i]);
}

void KERNEL(sample_block)(const Job *job, Operation operation) {
    sample_source(job, &job->program->sources[job->detail], operation);
}

uint32_t KERNEL(formula_sample)(Operation operation, const Source *source, float u, float v,
                                float distance) {
    vfloat operands[] = {splat_float(u), splat_float(v), splat_float(distance)}, result;
    Job job = {.a.values = (float *)&operands[0],
               .b.values = (float *)&operands[1],
               .c.values = (float *)&operands[2],
               .result = &result,
               .count = 1};
    sample_source(&job, source, operation);
    return ((vuint)result)[0];
}
