// A formula as a graph of operations on floats. Building it folds constants and shares
// equal terms. A node comes after its operands, so the nodes' order is an order to run them in.
#pragma once

#include "base/isa.h"
#include "render/core/image.h"
#include "render/core/tile.h"

enum { GRAPH_MAX_NODES = 4096, GRAPH_MAX_SOURCES = 16, GRAPH_MAX_ENTRIES = 65536 };

// Grouped by how many operands they take. Those marked "bits" give integers, not floats.
typedef enum {
    OP_CONSTANT, // detail: the float's bits
    OP_COLOR,    // bits: the unlit colour
    OP_PLANE,    // detail: a Plane, or for vertices a DeformInput
    OP_RAMP,     // detail: a Ramp

    OP_ABS,
    OP_FLOOR,
    OP_SQRT,
    OP_EXP,
    OP_LOG,
    OP_SIN,
    OP_COS,
    OP_CHANNEL, // of a colour's bits, as 0..1; detail: the shift
    OP_ENTRY,   // entries[detail + a], where a is known to be in range
    OP_FACTOR,  // bits: a as light_factors gives it
    OP_ALPHA,   // bits: a colour whose alpha is a

    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MODULO,
    OP_POWER,
    OP_MIN,
    OP_MAX,
    OP_STEP, // 1 where a <= b
    OP_EQUAL,
    OP_FACTOR_OF_PRODUCT, // OP_FACTOR of a * b
    OP_ATAN,              // the angle of (b, a)
    OP_TEXEL,             // bits: the colour of sources[detail] at (a, b)
    OP_DEPTH,             // its distance there

    OP_CLAMP,
    OP_SELECT, // b where a > 0, else c
    OP_NOISE,
    OP_SHADOW,            // how much of sources[detail] around (a, b) is no nearer than c
    OP_MULTIPLY_ADD,      // c + a * b, rounded twice
    OP_MULTIPLY_SUBTRACT, // c - a * b
} Operation;

static inline int operand_count(Operation operation) {
    return (operation >= OP_ABS) + (operation >= OP_ADD) + (operation >= OP_CLAMP);
}

// Inputs that change evenly across the screen. A pixel's point is origin + depth * ray.
typedef enum {
    RAMP_COLUMN,
    RAMP_ROW,
    RAMP_ORIGIN,
    RAMP_RAY = RAMP_ORIGIN + 3,
    RAMP_BILLBOARD = RAMP_RAY + 3, // these are the same all over a billboard, and 0 elsewhere
    RAMP_ANCHOR,
    RAMP_COUNT = RAMP_ANCHOR + 3
} Ramp;

// A node, or a constant. Constants are folded in doubles, exactly as Lua would work them out.
typedef struct {
    int node;
    double value;
} Term;

enum { NO_NODE = -1 };

static inline Term term_constant(double value) {
    return (Term){NO_NODE, value};
}

static inline bool term_is_constant(Term term) {
    return term.node == NO_NODE;
}

typedef struct {
    uint16_t operation;
    int16_t operands[3];
    uint32_t detail;
} Node;

// An image that a formula reads, as it was set when the formula was traced.
typedef struct {
    Image *image;
    Sampler sampler;
    bool is_depth; // its depth is read, and not its colour
} Source;

// A zeroed one is empty.
typedef struct {
    Node nodes[GRAPH_MAX_NODES];
    int count;
    bool overflowed;                       // terms made since are meaningless
    uint16_t buckets[2 * GRAPH_MAX_NODES]; // a hash table of node numbers plus 1
    ARRAY(float) entries;                  // the contents of look-up tables
    Source sources[GRAPH_MAX_SOURCES];     // their images are retained
    int source_count;
} Graph;

void graph_clear(Graph *graph);
void graph_free(Graph *graph);

// Adds a node as it stands, unless an equal one is there.
Term graph_node(Graph *graph, Operation operation, uint32_t detail, const Term *operands);
// Makes a node for a constant.
int graph_node_of(Graph *graph, Term term);
// Arithmetic. With constant operands it gives a constant, and leaves the graph alone.
Term graph_apply(Graph *graph, Operation operation, const Term *operands);
#define GRAPH_APPLY(graph, operation, ...) graph_apply(graph, operation, (Term[3]){__VA_ARGS__})

// Channel 0, 1, 2 or 3 (alpha) of a colour's bits.
Term graph_channel(Graph *graph, Term color, int channel);
// The reverse: bits whose alpha is the term's value.
Term graph_alpha(Graph *graph, Term alpha);

// A channel of a colour, times a factor, plus an addend.
typedef struct {
    int color; // the node of its bits
    int channel;
    Term factor, addend;
} ScaledChannel;

// Whether `term` has that form, with an addend of 0 unless `shifted`. The colour is an OP_COLOR,
// or if `any_color` that or a texel.
bool graph_split_channel(const Graph *graph, Term term, bool shifted, bool any_color,
                         ScaledChannel *parts);

// Applies OP_TEXEL, whose results are red, green, blue and alpha, or OP_DEPTH or OP_SHADOW, which
// have one. With constant operands it reads the image now. False if the graph has its fill of
// sources.
bool graph_sample(Graph *graph, Operation operation, Source source, const Term operands[3],
                  Term *results);

// What OP_NOISE gives for one pixel, and the bits that OP_TEXEL, OP_DEPTH or OP_SHADOW gives.
KERNEL_DECLARE(float, formula_noise, (float x, float y, float z));
KERNEL_DECLARE(uint32_t, formula_sample,
               (Operation operation, const Source *source, float u, float v, float distance));
