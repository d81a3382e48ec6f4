// Workers spin briefly between batches, since a frame's batches follow each other within
// microseconds, and then sleep. The caller never waits for a worker that has not joined in.
//
// Each worker starts on its own share of a batch, and then helps with the others'. So neighbouring
// jobs, and the same job from frame to frame, mostly find their data in that worker's cache.
#include "base/pool.h"

#include "base/simd.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

enum { SPINS_PER_YIELD = 64, SPINS_BEFORE_SLEEP = 1 << 14 };

typedef struct {
    _Alignas(64) atomic_size_t next;
    size_t end;
} Share;

static struct {
    pthread_t threads[POOL_MAX_WORKERS];
    int size;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    PoolJob *job; // NULL unless one may be running
    void *context;
    int share_count;
    Share shares[POOL_MAX_WORKERS];
    _Alignas(64) atomic_uint batch; // odd while a batch is open; the members above then hold
    atomic_int inside, asleep;
    atomic_bool stopping;
} pool = {.size = 1, .lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};

static void relax(unsigned spins) {
    if (spins % SPINS_PER_YIELD == SPINS_PER_YIELD - 1) sched_yield();
    pause_processor();
}

static void take_jobs(int worker) {
    for (int i = 0; i < pool.share_count; i++) {
        Share *share = &pool.shares[(worker + i) % pool.share_count];
        for (size_t index; share->next < share->end && (index = share->next++) < share->end;)
            pool.job(pool.context, index, worker);
    }
}

static void wait_for_change(unsigned seen) {
    for (unsigned spins = 0; spins < SPINS_BEFORE_SLEEP; spins++) {
        if (pool.batch != seen) return;
        relax(spins);
    }
    pthread_mutex_lock(&pool.lock);
    pool.asleep++;
    while (pool.batch == seen && !pool.stopping)
        pthread_cond_wait(&pool.wake, &pool.lock);
    pool.asleep--;
    pthread_mutex_unlock(&pool.lock);
}

static void wake_workers(void) {
    pthread_mutex_lock(&pool.lock);
    pthread_cond_broadcast(&pool.wake);
    pthread_mutex_unlock(&pool.lock);
}

static void *work(void *slot) {
    int worker = (int)((pthread_t *)slot - pool.threads);
    while (!pool.stopping) {
        pool.inside++;
        unsigned batch = pool.batch;
        if (batch & 1) take_jobs(worker);
        pool.inside--;
        wait_for_change(batch);
    }
    return NULL;
}

bool pool_start(int workers, Error *error) {
    int failure = 0;
    while (pool.size < workers && pool.size < POOL_MAX_WORKERS && !failure) {
        pthread_t thread;
        failure = pthread_create(&thread, NULL, work, &pool.threads[pool.size]);
        if (!failure) pool.threads[pool.size++] = thread;
    }
    return !failure || fail(error, "cannot start %d threads: %s", workers, strerror(failure));
}

void pool_stop(void) {
    pool.stopping = true;
    wake_workers();
    while (pool.size > 1)
        pthread_join(pool.threads[--pool.size], NULL);
    pool.stopping = false;
}

int pool_size(void) {
    return pool.size;
}

void pool_run(size_t count, PoolJob *job, void *context) {
    if (count <= 1 || pool.size == 1 || pool.job) {
        for (size_t index = 0; index < count; index++)
            job(context, index, 0);
        return;
    }
    pool.job = job;
    pool.context = context;
    pool.share_count = count < (size_t)pool.size ? (int)count : pool.size;
    for (int i = 0; i < pool.share_count; i++) {
        atomic_store_explicit(&pool.shares[i].next, count * i / pool.share_count,
                              memory_order_relaxed);
        pool.shares[i].end = count * (i + 1) / pool.share_count;
    }
    pool.batch++;
    if (pool.asleep) wake_workers();
    take_jobs(0);
    pool.batch++;
    for (unsigned spins = 0; pool.inside; spins++)
        relax(spins);
    pool.job = NULL;
}
