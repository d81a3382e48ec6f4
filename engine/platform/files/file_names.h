// The names that every system can hold and tell apart, so that saves made on one work on all.
#pragma once

#include <stdbool.h>

// Why Windows cannot hold one part of a path, worded to follow "a name", or NULL if it can.
const char *file_name_fault(const char *name);
// Whether they differ at most in the case of Latin, Greek or Cyrillic letters.
bool file_names_match(const char *a, const char *b);
