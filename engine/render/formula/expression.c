#include "render/formula/expression.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_UNROLLED_POWER = 256 };

static const int CHANNEL_SHIFTS[] = {16, 8, 0, 24};

void graph_clear(Graph *graph) {
    while (graph->source_count)
        shared_release(graph->sources[--graph->source_count].image);
    if (graph->count) memset(graph->buckets, 0, sizeof graph->buckets);
    graph->count = 0;
    graph->entries.count = 0;
    graph->overflowed = false;
}

void graph_free(Graph *graph) {
    graph_clear(graph);
    array_free(&graph->entries);
}

static int intern(Graph *graph, Node node) {
    uint32_t hash = node.detail * 0x85EBCA6BU + node.operation;
    for (int i = 0; i < 3; i++)
        hash = (hash ^ hash >> 15 ^ (uint32_t)node.operands[i]) * 0x9E3779B1U;
    for (hash >>= 16;; hash++) {
        uint16_t *bucket = &graph->buckets[hash % COUNT_OF(graph->buckets)];
        if (!*bucket) {
            if (graph->count == GRAPH_MAX_NODES) break;
            graph->nodes[graph->count++] = node;
            *bucket = (uint16_t)graph->count;
        }
        if (memcmp(&graph->nodes[*bucket - 1], &node, sizeof node) == 0) return *bucket - 1;
    }
    graph->overflowed = true;
    return 0;
}

int graph_node_of(Graph *graph, Term term) {
    if (!term_is_constant(term)) return term.node;
    Node node = {.operation = OP_CONSTANT};
    float value = (float)term.value;
    memcpy(&node.detail, &value, sizeof value);
    return intern(graph, node);
}

static Term term_of(const Graph *graph, int node) {
    if (graph->nodes[node].operation != OP_CONSTANT) return (Term){.node = node};
    float value;
    memcpy(&value, &graph->nodes[node].detail, sizeof value);
    return term_constant(value);
}

Term graph_node(Graph *graph, Operation operation, uint32_t detail, const Term *operands) {
    Node node = {.operation = operation, .detail = detail};
    for (int i = 0; i < operand_count(operation); i++)
        node.operands[i] = (int16_t)graph_node_of(graph, operands[i]);
    bool commutes = operation == OP_ADD || operation == OP_MULTIPLY || operation == OP_EQUAL;
    if (commutes && node.operands[0] > node.operands[1])
        node = (Node){operation, {node.operands[1], node.operands[0]}, detail};
    return (Term){.node = intern(graph, node)};
}

static double modulo(double a, double b) {
    double rest = fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static double fold(Operation operation, double a, double b, double c) {
    switch (operation) {
    case OP_ABS: return fabs(a);
    case OP_FLOOR: return floor(a);
    case OP_SQRT: return sqrt(a);
    case OP_EXP: return exp(a);
    case OP_LOG: return log(a);
    case OP_SIN: return sin(a);
    case OP_COS: return cos(a);
    case OP_ADD: return a + b;
    case OP_SUBTRACT: return a - b;
    case OP_MULTIPLY: return a * b;
    case OP_DIVIDE: return a / b;
    case OP_MODULO: return modulo(a, b);
    case OP_POWER: return b == 2 ? a * a : pow(a, b);
    case OP_MIN: return MIN(a, b);
    case OP_MAX: return MAX(a, b);
    case OP_STEP: return a <= b;
    case OP_EQUAL: return a == b;
    case OP_ATAN: return atan2(a, b);
    case OP_CLAMP: return MIN(MAX(a, b), c);
    case OP_SELECT: return a > 0 ? b : c;
    case OP_NOISE: return KERNEL_FOR_CPU(formula_noise)((float)a, (float)b, (float)c);
    default: return NAN; // the rest are made by graph_node alone
    }
}

static bool is_number(Term term, double value) {
    return term_is_constant(term) && term.value == value;
}

static bool is_channel(const Graph *graph, int number, bool any_color) {
    const Node *node = &graph->nodes[number];
    return node->operation == OP_CHANNEL &&
           (any_color || graph->nodes[node->operands[0]].operation == OP_COLOR);
}

// The channel's node in a term that is `channel * factor`, or NO_NODE.
static int split_color(const Graph *graph, Term term, bool any_color, Term *factor) {
    if (term_is_constant(term)) return NO_NODE;
    *factor = term_constant(1);
    if (is_channel(graph, term.node, any_color)) return term.node;
    const Node *node = &graph->nodes[term.node];
    for (int i = 0; i < 2 && node->operation == OP_MULTIPLY; i++) {
        if (!is_channel(graph, node->operands[i], any_color)) continue;
        *factor = term_of(graph, node->operands[1 - i]);
        return node->operands[i];
    }
    return NO_NODE;
}

bool graph_split_channel(const Graph *graph, Term term, bool shifted, bool any_color,
                         ScaledChannel *parts) {
    parts->addend = term_constant(0);
    int found = shifted ? NO_NODE : split_color(graph, term, any_color, &parts->factor);
    bool is_sum = !term_is_constant(term) && graph->nodes[term.node].operation == OP_ADD;
    for (int i = 0; i < 2 && shifted && is_sum && found == NO_NODE; i++) {
        const int16_t *operands = graph->nodes[term.node].operands;
        found = split_color(graph, term_of(graph, operands[i]), any_color, &parts->factor);
        parts->addend = term_of(graph, operands[1 - i]);
    }
    if (found == NO_NODE) return false;
    const Node *channel = &graph->nodes[found];
    parts->color = channel->operands[0];
    parts->channel = channel->detail == 24 ? 3 : 2 - (int)channel->detail / 8;
    return true;
}

// Regroups (eye + offset) + constant as (eye + constant) + offset. The way from a light to a pixel
// then costs what the pixel's position does.
static Term add_constant(Graph *graph, Term term, double constant) {
    Node sum = graph->nodes[term.node];
    for (int i = 0; i < 2 && sum.operation == OP_ADD; i++) {
        Node ramp = graph->nodes[sum.operands[i]];
        if (ramp.operation != OP_RAMP || ramp.detail < RAMP_ORIGIN || ramp.detail >= RAMP_RAY)
            continue;
        Term moved = graph_node(graph, OP_ADD, 0,
                                (Term[3]){{.node = sum.operands[i]}, term_constant(constant)});
        return graph_node(graph, OP_ADD, 0, (Term[3]){moved, term_of(graph, sum.operands[1 - i])});
    }
    return graph_node(graph, OP_ADD, 0, (Term[3]){term, term_constant(constant)});
}

// Multiplying by a reciprocal is faster, and rounds differently. That is harmless for a power of
// two, and for a square root, which is rounded already.
static bool may_invert(const Graph *graph, Term dividend, double divisor) {
    int exponent;
    if (fabs(frexp(divisor, &exponent)) == 0.5) return true;
    return graph->nodes[dividend.node].operation == OP_SQRT && isnormal((float)(1 / divisor));
}

// Multiplies or divides, with no regrouping.
static Term scale(Graph *graph, Operation operation, Term a, Term b) {
    if (term_is_constant(a) && term_is_constant(b))
        return term_constant(fold(operation, a.value, b.value, 0));
    if (is_number(b, 1)) return a;
    if (operation == OP_MULTIPLY && is_number(a, 1)) return b;
    if (operation == OP_DIVIDE && term_is_constant(b) && may_invert(graph, a, b.value))
        return graph_node(graph, OP_MULTIPLY, 0, (Term[3]){a, term_constant(1 / b.value)});
    return graph_node(graph, operation, 0, (Term[3]){a, b});
}

// Regroups (colour * x) * y as colour * (x * y). The three channels then share one factor, which
// often holds for a whole column, and the colour can stay in integers.
static Term product(Graph *graph, Operation operation, Term a, Term b) {
    Term factor, other = b;
    int channel = split_color(graph, a, false, &factor);
    if (channel == NO_NODE && operation == OP_MULTIPLY) {
        channel = split_color(graph, b, false, &factor);
        other = a;
    }
    if (channel == NO_NODE) return scale(graph, operation, a, b);
    factor = scale(graph, operation, factor, other);
    return scale(graph, OP_MULTIPLY, (Term){.node = channel}, factor);
}

static Term whole_power(Graph *graph, Term base, int exponent) {
    Term result = term_constant(1);
    for (int rest = abs(exponent); rest; rest /= 2) {
        if (rest % 2) result = scale(graph, OP_MULTIPLY, result, base);
        if (rest > 1) base = scale(graph, OP_MULTIPLY, base, base);
    }
    return exponent < 0 ? scale(graph, OP_DIVIDE, term_constant(1), result) : result;
}

static bool all_constant(Operation operation, const Term *operands) {
    for (int i = 0; i < operand_count(operation); i++)
        if (!term_is_constant(operands[i])) return false;
    return true;
}

Term graph_apply(Graph *graph, Operation operation, const Term *operands) {
    Term a = operands[0], b = operands[1], c = operands[2];
    if (all_constant(operation, operands))
        return term_constant(fold(operation, a.value, b.value, c.value));

    if (operation == OP_MULTIPLY || operation == OP_DIVIDE) return product(graph, operation, a, b);
    if ((operation == OP_ADD || operation == OP_SUBTRACT) && is_number(b, 0)) return a;
    if (operation == OP_ADD && is_number(a, 0)) return b;
    if (operation == OP_SELECT && term_is_constant(a)) return a.value > 0 ? b : c;
    if (operation == OP_SUBTRACT && term_is_constant(b)) // so that it can fuse with a product
        return add_constant(graph, a, -b.value);
    if (operation == OP_POWER && term_is_constant(b)) {
        if (b.value == 0.5) return graph_node(graph, OP_SQRT, 0, operands);
        if (b.value == floor(b.value) && fabs(b.value) <= LARGEST_UNROLLED_POWER)
            return whole_power(graph, a, (int)b.value);
    }
    return graph_node(graph, operation, 0, operands);
}

Term graph_channel(Graph *graph, Term color, int channel) {
    return graph_node(graph, OP_CHANNEL, CHANNEL_SHIFTS[channel], (Term[3]){color});
}

Term graph_alpha(Graph *graph, Term alpha) {
    const Node *node = term_is_constant(alpha) ? NULL : &graph->nodes[alpha.node];
    if (node && node->operation == OP_CHANNEL && node->detail == 24)
        return (Term){.node = node->operands[0]};
    return graph_node(graph, OP_ALPHA, 0, (Term[3]){alpha});
}

static bool same_source(Source a, Source b) {
    return a.image == b.image && a.is_depth == b.is_depth &&
           memcmp(&a.sampler, &b.sampler, sizeof a.sampler) == 0;
}

static void sample_now(Operation operation, const Source *source, const Term at[3], Term *results) {
    uint32_t bits = KERNEL_FOR_CPU(formula_sample)(operation, source, (float)at[0].value,
                                                   (float)at[1].value, (float)at[2].value);
    float number;
    memcpy(&number, &bits, sizeof number);
    results[0] = term_constant(number);
    for (int i = 0; i < 4 && operation == OP_TEXEL; i++)
        results[i] = term_constant((bits >> CHANNEL_SHIFTS[i] & 255) / 255.0);
}

bool graph_sample(Graph *graph, Operation operation, Source source, const Term operands[3],
                  Term *results) {
    if (all_constant(operation, operands)) {
        sample_now(operation, &source, operands, results);
        return true;
    }
    int slot = 0;
    while (slot < graph->source_count && !same_source(graph->sources[slot], source))
        slot++;
    if (slot == GRAPH_MAX_SOURCES) return false;
    if (slot == graph->source_count) {
        graph->sources[graph->source_count++] = source;
        shared_retain(source.image);
    }
    Term sample = results[0] = graph_node(graph, operation, slot, operands);
    for (int i = 0; i < 4 && operation == OP_TEXEL; i++)
        results[i] = graph_channel(graph, sample, i);
    return true;
}
