#include "base/error.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(Error *error, const char *format, ...) {
    // An argument may be the message that is being replaced.
    Error formatted;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
    va_end(arguments);
    *error = formatted;
}

void error_set_out_of_memory(Error *error) {
    if (memory_limit() == SIZE_MAX) {
        error_set(error, "out of memory");
        return;
    }
    error_set(error, "out of memory: the limit is %zu MiB (--memory-limit raises it)",
              memory_limit() >> 20);
}
