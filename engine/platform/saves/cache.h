// Files that are slow to make but can be made again, shared by all games. No script can name one.
// A cache is never needed, so nothing here says why it failed.
#pragma once

#include "platform/system.h"

bool cache_read(const char *name, FileData *data);
// Past the cache's limit, the files that were used longest ago make way.
void cache_write(const char *name, const void *bytes, size_t size);
