// How the default builder picks a partition line: it tries a sample of lines on a sample of the
// pieces, in floats and a vector of lines at a time. That only steers; the cuts are made in
// doubles.
#pragma once

#include "base/isa.h"
#include "scene/bsp/bsp.h"

enum { MAX_TRIAL_LINES = 128, MAX_TRIAL_PIECES = 4096 };

// Coordinates are relative to a point among the pieces.
typedef struct {
    int line_count, piece_count;
    float tolerance; // an end this near to a line is on it
    float x1[MAX_TRIAL_LINES], y1[MAX_TRIAL_LINES], dx[MAX_TRIAL_LINES], dy[MAX_TRIAL_LINES];
    float pieces[MAX_TRIAL_PIECES][4];
    // For each line, how many pieces reach in front of it, behind it, and both.
    int32_t front[MAX_TRIAL_LINES], back[MAX_TRIAL_LINES], cut[MAX_TRIAL_LINES];
} SplitTrial;

// The trial must have started out zeroed, since whole vectors of lines are read.
KERNEL_DECLARE(void, split_trial_count, (SplitTrial * trial));

typedef struct {
    size_t piece; // the line is this piece's own, or else runs along an axis through its start
    enum { ALONG_PIECE, ALONG_X, ALONG_Y } course;
} SplitChoice;

// `trial` is room to work in.
SplitChoice bsp_choose_split(const BspPiece *pieces, size_t count, SplitTrial *trial);
