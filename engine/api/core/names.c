#include "api/core/names.h"

#include <ctype.h>
#include <stdlib.h>

enum { LONGEST_NAME = 48 };

// Edits from one to the other, ignoring case; a swap of neighbours is one.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned char cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int best = (int)(i + j);
            if (i && j) {
                bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
                best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differ);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a_length][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *name) {
    size_t typed_length = strlen(suggestion->typed), length = strlen(name);
    if (typed_length > LONGEST_NAME || length > LONGEST_NAME) return;
    size_t distance = edit_distance(suggestion->typed, typed_length, name, length);
    if (distance > MAX(typed_length, length) / 3) return;
    // Ties go by the alphabet, since a table's order differs from run to run.
    if (suggestion->best &&
        (distance > suggestion->distance ||
         (distance == suggestion->distance && strcmp(name, suggestion->best) > 0)))
        return;
    suggestion->best = name;
    suggestion->distance = distance;
}

static void explain(const Suggestion *suggestion, const char *what, Error *error) {
    error_set(error, "unknown %s '%.100s'", what, suggestion->typed);
    if (suggestion->best)
        error_set(error, "%s (did you mean '%s'?)", error->message, suggestion->best);
}

void suggestion_raise(lua_State *L, const Suggestion *suggestion, const char *what) {
    Error error;
    explain(suggestion, what, &error);
    api_raise(L, &error);
}

void names_explain(const char *typed, const char *const names[], const char *what, Error *error) {
    Suggestion suggestion = {.typed = typed};
    for (int i = 0; names[i]; i++)
        suggestion_consider(&suggestion, names[i]);
    explain(&suggestion, what, error);
    for (int i = 0; !suggestion.best && names[i]; i++)
        error_set(error, "%s%s %s", error->message, i ? "," : ": expected one of", names[i]);
}

int names_find(lua_State *L, const char *typed, const char *const names[], const char *what) {
    int place = names_index(typed, names);
    if (place >= 0) return place;
    Error error;
    names_explain(typed, names, what, &error);
    api_raise(L, &error);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void names_sort(const char **names, size_t count) {
    qsort(names, count, sizeof *names, compare_names);
}

static int report_missing(lua_State *L) {
    if (lua_type(L, 1) != LUA_TTABLE || lua_type(L, 2) != LUA_TSTRING) return 0;
    Suggestion suggestion = {.typed = lua_tostring(L, 2)};
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING) suggestion_consider(&suggestion, lua_tostring(L, -2));
    if (suggestion.best) suggestion_raise(L, &suggestion, lua_tostring(L, lua_upvalueindex(1)));
    return 0;
}

void names_guard_table(lua_State *L, int table, const char *table_name) {
    table = lua_absindex(L, table);
    lua_createtable(L, 0, 1);
    lua_pushfstring(L, "%s function", table_name);
    lua_pushcclosure(L, report_missing, 1);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, table);
}
