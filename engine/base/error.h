// Code below api/ never raises or exits: it fills an Error and returns false or NULL.
#pragma once

#include <stdbool.h>

typedef struct {
    char message[1024];
} Error;

void error_set(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
void error_set_out_of_memory(Error *error);

// Both are false, so that `return fail(...)` ends a function.
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_memory(error) (error_set_out_of_memory(error), false)
