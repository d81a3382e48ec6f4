// Colours are counted in cells of a 64x64x64 cube. The group of cells with the most error is then
// cut in two at its mean, across its longest spread, until there is a group for each entry. There
// is no dithering: it would crawl from frame to frame, and make files several times larger.
#include "formats/image/palette.h"

#include "base/array.h"

#include <string.h>

enum { CELL_COUNT = 1 << 18, EXACT_SLOTS = 1024 };

typedef struct {
    uint32_t key;
    double count, sums[3];
} Cell;

typedef struct {
    size_t first, end;
    double mean[3], error;
    int axis;
} Group;

typedef struct {
    uint32_t *places; // for each key: its cell plus one, or 0; later its entry in the palette
    ARRAY(Cell) cells;
} Histogram;

static int channel(Pixel pixel, int axis) {
    return (int)(pixel >> (16 - 8 * axis) & 255);
}

static uint32_t cell_key(Pixel pixel) {
    return (pixel >> 6 & 0x3F000) | (pixel >> 4 & 0xFC0) | (pixel >> 2 & 0x3F);
}

static size_t run_length(const Pixel *pixels, size_t count) {
    size_t length = 1;
    while (length < count && pixels[length] == pixels[0])
        length++;
    return length;
}

// False if there are too many colours.
static bool keep_exact(const Pixel *pixels, size_t count, Palette *palette, uint8_t *indices) {
    Pixel seen[EXACT_SLOTS] = {0};
    uint8_t entries[EXACT_SLOTS];
    palette->count = 0;
    for (size_t i = 0, run; i < count; i += run) {
        Pixel color = pixels[i] | COLOR_BLACK;
        size_t slot = (color * 0x9E3779B1U >> 16) % EXACT_SLOTS;
        while (seen[slot] && seen[slot] != color)
            slot = (slot + 1) % EXACT_SLOTS;
        if (!seen[slot]) {
            if (palette->count == PALETTE_SIZE) return false;
            for (int axis = 0; axis < 3; axis++)
                palette->colors[palette->count][axis] = (uint8_t)channel(color, axis);
            seen[slot] = color;
            entries[slot] = (uint8_t)palette->count++;
        }
        run = run_length(pixels + i, count - i);
        memset(indices + i, entries[slot], run);
    }
    return true;
}

static bool count_colors(const Pixel *pixels, size_t count, Histogram *histogram) {
    for (size_t i = 0, run; i < count; i += run) {
        uint32_t key = cell_key(pixels[i]), *place = &histogram->places[key];
        if (!*place) {
            if (!array_push(&histogram->cells, (Cell){.key = key})) return false;
            *place = (uint32_t)histogram->cells.count;
        }
        Cell *cell = &histogram->cells.items[*place - 1];
        run = run_length(pixels + i, count - i);
        cell->count += (double)run;
        for (int axis = 0; axis < 3; axis++)
            cell->sums[axis] += (double)run * channel(pixels[i], axis);
    }
    return true;
}

static Group measure_group(const Cell *cells, size_t first, size_t end) {
    static const double sensitivity[] = {3, 4, 2};
    double count = 0, sums[3] = {0}, squares[3] = {0};
    for (size_t i = first; i < end; i++) {
        count += cells[i].count;
        for (int axis = 0; axis < 3; axis++) {
            sums[axis] += cells[i].sums[axis];
            squares[axis] += cells[i].sums[axis] * cells[i].sums[axis] / cells[i].count;
        }
    }
    Group group = {.first = first, .end = end};
    for (int axis = 0; axis < 3; axis++) {
        group.mean[axis] = sums[axis] / count;
        double error = sensitivity[axis] * (squares[axis] - sums[axis] * group.mean[axis]);
        if (error <= group.error || end - first < 2) continue;
        group.error = error;
        group.axis = axis;
    }
    return group;
}

// Moves the cells below the group's mean to its front, and returns where the others begin.
static size_t partition(Cell *cells, const Group *group) {
    size_t middle = group->first;
    for (size_t i = group->first; i < group->end; i++) {
        Cell cell = cells[i];
        if (cell.sums[group->axis] >= group->mean[group->axis] * cell.count) continue;
        cells[i] = cells[middle];
        cells[middle++] = cell;
    }
    return CLAMP(middle, group->first + 1, group->end - 1);
}

static void cut_groups(Histogram *histogram, Palette *palette) {
    Cell *cells = histogram->cells.items;
    Group groups[PALETTE_SIZE] = {measure_group(cells, 0, histogram->cells.count)};
    for (palette->count = 1; palette->count < PALETTE_SIZE; palette->count++) {
        Group *worst = groups;
        for (int i = 1; i < palette->count; i++)
            if (groups[i].error > worst->error) worst = &groups[i];
        if (worst->error == 0) break;
        size_t middle = partition(cells, worst);
        groups[palette->count] = measure_group(cells, middle, worst->end);
        *worst = measure_group(cells, worst->first, middle);
    }
    for (int entry = 0; entry < palette->count; entry++) {
        for (int axis = 0; axis < 3; axis++)
            palette->colors[entry][axis] = (uint8_t)color_byte(groups[entry].mean[axis] / 255);
        for (size_t i = groups[entry].first; i < groups[entry].end; i++)
            histogram->places[cells[i].key] = entry;
    }
}

bool palette_choose(const Pixel *pixels, size_t count, Palette *palette, uint8_t *indices) {
    if (keep_exact(pixels, count, palette, indices)) return true;
    Histogram histogram = {.places = memory_allocate_zeroed(CELL_COUNT, sizeof(uint32_t))};
    bool counted = histogram.places && count_colors(pixels, count, &histogram);
    if (counted && histogram.cells.count) {
        cut_groups(&histogram, palette);
        for (size_t i = 0; i < count; i++)
            indices[i] = (uint8_t)histogram.places[cell_key(pixels[i])];
    }
    memory_free(histogram.places);
    array_free(&histogram.cells);
    return counted;
}
