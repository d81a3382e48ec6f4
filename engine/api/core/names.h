// Lists of names, and errors for mistyped ones, which suggest the nearest right one.
#pragma once

#include "api/core/api.h"

#include <string.h>

// Offer it each right name; `best` is then the nearest, or NULL if none is near.
typedef struct {
    const char *typed, *best;
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *name);
// Raises "unknown <what> '<typed>'", with the suggestion.
_Noreturn void suggestion_raise(lua_State *L, const Suggestion *suggestion, const char *what);

// The place of `typed` in the NULL-ended `names`, or -1.
static inline int names_index(const char *typed, const char *const names[]) {
    for (int i = 0; names[i]; i++)
        if (*typed == *names[i] && strcmp(typed, names[i]) == 0) return i;
    return -1;
}

// Says that `typed` is unknown, and gives the nearest name or else all of them.
void names_explain(const char *typed, const char *const names[], const char *what, Error *error);
// The place of `typed`, or that error.
int names_find(lua_State *L, const char *typed, const char *const names[], const char *what);

void names_sort(const char **names, size_t count);

// Makes reading a name that the table lacks an error, where it is near one that the table has.
// Other names read as nil, so that a script can still test for a feature.
void names_guard_table(lua_State *L, int table, const char *table_name);
