// A line costs its cuts and its imbalance. Where the walls' own lines all miss the rest, as round
// a ring, a line along an axis halves the list instead, which keeps the tree shallow.
#include "scene/bsp/bsp_splitter.h"

#include "base/numbers.h"

#include <math.h>

enum {
    AXIS_LINES = 32,
    FEWEST_FOR_AXIS_LINES = 17,
    COST_OF_CUT = 8, // in pieces of imbalance
    COST_OF_AXIS_LINE = 4
};

// The nth of `samples` places, spread over `count` with a jitter that breaks up periodic lists.
static size_t sample(int nth, int samples, size_t count) {
    if ((size_t)samples == count) return nth;
    uint64_t jitter = (uint32_t)nth * 2654435769U >> 16;
    return (((uint64_t)nth << 16) + jitter) * count / samples >> 16;
}

static SplitChoice candidate(int nth, int wall_lines, size_t count) {
    if (nth < wall_lines) return (SplitChoice){sample(nth, wall_lines, count), ALONG_PIECE};
    nth -= wall_lines;
    return (SplitChoice){sample(nth, AXIS_LINES, count), nth % 2 ? ALONG_X : ALONG_Y};
}

static void load_pieces(SplitTrial *trial, const BspPiece *pieces, size_t count) {
    double x = pieces->segment.x1, y = pieces->segment.y1;
    float extent = 0;
    trial->piece_count = (int)MIN(count, MAX_TRIAL_PIECES);
    for (int i = 0; i < trial->piece_count; i++) {
        const Segment *piece = &pieces[sample(i, trial->piece_count, count)].segment;
        float *ends = trial->pieces[i];
        ends[0] = (float)(piece->x1 - x);
        ends[1] = (float)(piece->y1 - y);
        ends[2] = (float)(piece->x2 - x);
        ends[3] = (float)(piece->y2 - y);
        float size = fabsf(ends[2]) + fabsf(ends[3]);
        extent = MAX(size, extent);
    }
    trial->tolerance = extent * 1e-6F;
}

static void load_lines(SplitTrial *trial, const BspPiece *pieces, size_t count, int wall_lines) {
    for (int i = 0; i < trial->line_count; i++) {
        SplitChoice choice = candidate(i, wall_lines, count);
        const Segment *line = &pieces[choice.piece].segment;
        bool own = choice.course == ALONG_PIECE;
        trial->x1[i] = (float)(line->x1 - pieces->segment.x1);
        trial->y1[i] = (float)(line->y1 - pieces->segment.y1);
        trial->dx[i] = own ? (float)(line->x2 - line->x1) : (float)(choice.course == ALONG_X);
        trial->dy[i] = own ? (float)(line->y2 - line->y1) : (float)(choice.course == ALONG_Y);
    }
}

SplitChoice bsp_choose_split(const BspPiece *pieces, size_t count, SplitTrial *trial) {
    int wall_lines = (int)MIN(count, MAX_TRIAL_LINES - AXIS_LINES);
    trial->line_count = wall_lines + (count >= FEWEST_FOR_AXIS_LINES ? AXIS_LINES : 0);
    load_pieces(trial, pieces, count);
    load_lines(trial, pieces, count, wall_lines);
    KERNEL_FOR_CPU(split_trial_count)(trial);

    int best = 0, lowest_cost = INT32_MAX;
    for (int i = 0; i < trial->line_count; i++) {
        int front = trial->front[i], back = trial->back[i], cut = trial->cut[i];
        int cost = COST_OF_CUT * cut + 2 * MAX(front, back);
        if (i >= wall_lines) {
            if (MIN(front, back) == cut) continue;
            cost += COST_OF_AXIS_LINE;
        }
        if (cost >= lowest_cost) continue;
        lowest_cost = cost;
        best = i;
    }
    return candidate(best, wall_lines, count);
}
