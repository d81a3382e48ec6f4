#include "render/formula/finish.h"

static bool split_channels(const Graph *graph, const Term color[3], bool shifted, bool any_color,
                           ScaledChannel parts[3]) {
    for (int i = 0; i < 3; i++)
        if (!graph_split_channel(graph, color[i], shifted, any_color, &parts[i]) ||
            parts[i].channel != i || parts[i].color != parts[0].color)
            return false;
    return true;
}

Finish finish_choose(Graph *graph, const Term color[4], bool any_color, int results[RESULT_COUNT]) {
    ScaledChannel parts[3];
    Finish finish = split_channels(graph, color, false, any_color, parts)  ? FINISH_SCALE
                    : split_channels(graph, color, true, any_color, parts) ? FINISH_SHIFT
                                                                           : FINISH_PACK;
    for (int i = 0; i < 3; i++) {
        Term first = finish == FINISH_PACK ? color[i] : parts[i].factor;
        if (finish == FINISH_SCALE) first = graph_node(graph, OP_FACTOR, 0, (Term[3]){first});
        Term second = finish == FINISH_SHIFT
                          ? GRAPH_APPLY(graph, OP_MULTIPLY, parts[i].addend, term_constant(255))
                          : first;
        results[RESULT_CHANNELS + i] = graph_node_of(graph, first);
        results[RESULT_ADDENDS + i] = graph_node_of(graph, second);
    }
    results[RESULT_ALPHA] = graph_alpha(graph, color[3]).node;
    results[RESULT_COLOR] = finish == FINISH_PACK ? results[RESULT_ALPHA] : parts[0].color;
    return finish;
}
