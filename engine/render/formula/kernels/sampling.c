// A gather costs as much as a dozen operations, and neighbouring pixels mostly want neighbouring
// texels. So these load pieces of rows where they can. Every way gives the sampler's own result.
#include "render/formula/kernels/sampling.h"

#include "render/core/kernels/row_reader.h"
#include "render/core/kernels/sampler.h"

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

// Elsewhere, as in a bent picture, a vector's texels often lie in a window two rows tall.

typedef struct {
    RowReader reader;
    ptrdiff_t start;
    vint in_second_row;
    bool holds_all;
} Window;

INLINE Window find_window(const Texels *texels, vint columns, vint rows) {
    int top = MIN(rows[0], rows[LANES - 1]);
    vint below = rows - top;
    Window window = {row_reader(texels->values, columns), top * texels->width, below > 0, false};
    window.holds_all = LANES > 4 && window.reader.nearby && top + 2 < texels->height &&
                       !any_lane(below | (1 - below));
    return window;
}

INLINE vuint nearest_anywhere(const Texels *texels, vfloat u, vfloat v) {
    vint columns = nearest_texel(&texels->across, u), rows = nearest_texel(&texels->down, v);
    Window window = find_window(texels, columns, rows);
    if (!window.holds_all)
        return gather_uint(texels->values, texel_place(columns, rows, texels->across.side));
    __builtin_prefetch(window.reader.first + window.start + 3 * MAX_LANES);
    return select_where(where_negative(window.in_second_row),
                        read_nearby(&window.reader, window.start + texels->width),
                        read_nearby(&window.reader, window.start));
}

INLINE vuint linear_anywhere(const Texels *texels, vfloat u, vfloat v) {
    TexelPair x = texels_round(&texels->across, u), y = texels_round(&texels->down, v);
    Window window = find_window(texels, x.before, y.before);
    vint are_next = (x.after - x.before == 1) & (y.after - y.before == 1);
    if (!window.holds_all || !all_lanes(are_next))
        return mix_pairs(texels->values, (vint){0}, x, y, texels->across.side);
    __builtin_prefetch(window.reader.first + window.start + 3 * MAX_LANES);
    LaneMask lower = where_negative(window.in_second_row);
    vuint corners[4];
#pragma GCC unroll 2
    for (int right = 0; right < 2; right++) {
        ptrdiff_t start = window.start + right;
        vuint first = read_nearby(&window.reader, start);
        vuint second = read_nearby(&window.reader, start + texels->width);
        vuint third = read_nearby(&window.reader, start + 2 * texels->width);
        corners[right] = select_where(lower, second, first);
        corners[2 + right] = select_where(lower, third, second);
    }
    return mix_square(corners, x.weight, y.weight);
}

// Shadows.

// The weights of three texels for a place in the middle one: a quadratic B-spline, so that an edge
// shows no steps. Returns the first of them, and clears `inside` where they are not all there.
INLINE vint spread_over_three(vfloat coordinate, ptrdiff_t side, vfloat weights[3], vint *inside) {
    vfloat place = coordinate * (float)side - 1, last = splat_float((float)(side - 3));
    *inside &= (place >= 0) & (place < last + 1);
    vint first = to_int(min_float(max_float(place, splat_float(0)), last));
    vfloat part = place - to_float(first), rest = 1 - part;
    weights[0] = rest * rest * 0.5F;
    weights[2] = part * part * 0.5F;
    weights[1] = 1 - weights[0] - weights[2];
    return first;
}

INLINE vfloat weight_where(vint mask, vfloat weight) {
    return (vfloat)(mask & (vint)weight);
}

INLINE vfloat light_reaching(const Image *image, vfloat u, vfloat v, vfloat distance) {
    const ptrdiff_t width = image->width;
    vfloat across[3], down[3], shade = {0};
    vint inside = distance > 0;
    vint column = spread_over_three(u, width, across, &inside);
    vint row = spread_over_three(v, image->height, down, &inside);
    if (!any_lane(inside)) return splat_float(1);
    int32_t places[LANES];
    store_int(places, texel_place(column, row, splat_int(image->width)));
    vfloat depth = image->depth_is_linear ? -distance : 1 / distance;
#pragma GCC unroll 3
    for (ptrdiff_t y = 0; y < 3; y++) {
        vfloat stored[4];
        load_fours(image->depth + y * width, places, stored);
        shade += down[y] * (weight_where(stored[0] > depth, across[0]) +
                            weight_where(stored[1] > depth, across[1]) +
                            weight_where(stored[2] > depth, across[2]));
    }
    return max_float(1 - weight_where(inside, shade), splat_float(0));
}

INLINE void sample_anywhere(const Job *job, const Source *source, const Texels *texels,
                            Operation operation, Filter filter) {
    Reader u = reader(job->a, form_of(job->a.variation, job->variation));
    Reader v = reader(job->b, form_of(job->b.variation, job->variation));
    Reader distance = reader(job->c, form_of(job->c.variation, job->variation));
    vfloat *result = job->result;
    for (ptrdiff_t i = 0, count = job->count; i < count; i++) {
        if (operation == OP_SHADOW)
            result[i] = light_reaching(source->image, fetch(u, i), fetch(v, i), fetch(distance, i));
        else if (filter == FILTER_LINEAR)
            result[i] = (vfloat)linear_anywhere(texels, fetch(u, i), fetch(v, i));
        else
            result[i] = (vfloat)nearest_anywhere(texels, fetch(u, i), fetch(v, i));
    }
}

static void sample_source(const Job *job, const Source *source, Operation operation) {
    const Texels texels = texels_of(source);
    bool is_linear = source->sampler.filter == FILTER_LINEAR;
    bool is_grid = job->a.variation == ACROSS && job->b.variation == DOWN;
    if (operation == OP_SHADOW)
        sample_anywhere(job, source, &texels, OP_SHADOW, FILTER_NEAREST);
    else if (is_grid)
        (is_linear ? linear_grid : nearest_grid)(job, &texels);
    else if (is_linear)
        sample_anywhere(job, source, &texels, OP_TEXEL, FILTER_LINEAR);
    else
        sample_anywhere(job, source, &texels, OP_TEXEL, FILTER_NEAREST);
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
