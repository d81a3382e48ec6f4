// How the results of a formula for pixels make a colour.
#pragma once

#include "render/formula/expression.h"

// The last two save the passes that would unpack a colour.
typedef enum {
    FINISH_PACK,  // they are its channels
    FINISH_SCALE, // they are OP_FACTORs for a colour
    FINISH_SHIFT  // a colour is multiplied by them, and gains addends of 0..255, as in fog
} Finish;

// The places of a program's results.
enum {
    RESULT_CHANNELS,                      // red, green and blue
    RESULT_ADDENDS = RESULT_CHANNELS + 3, // or the channels again
    RESULT_ALPHA = RESULT_ADDENDS + 3,    // bits, in which alpha is in its place
    RESULT_COLOR,                         // bits: what is scaled or shifted
    RESULT_COUNT
};

// Chooses the finish for red, green, blue and alpha, and makes the nodes of its results. Unless
// `any_color` is set, only OP_COLOR is scaled or shifted, and not a texel.
Finish finish_choose(Graph *graph, const Term color[4], bool any_color, int results[RESULT_COUNT]);
