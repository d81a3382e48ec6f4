// The process's worker threads. The calling thread works too, as worker 0, so a pool that was
// never started runs everything in place.
#pragma once

#include "base/error.h"

#include <stddef.h>

enum { POOL_MAX_WORKERS = 256 };

typedef void PoolJob(void *context, size_t index, int worker);

// `workers` counts the calling thread.
bool pool_start(int workers, Error *error);
void pool_stop(void);
int pool_size(void);

// Calls `job` for each index below `count` and returns when all have finished.
// Main thread only, or from a job: then they all run in that job, as a pool of one would.
void pool_run(size_t count, PoolJob *job, void *context);
