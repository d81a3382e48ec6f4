#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

// Stands just before every block.
typedef struct {
    size_t charged; // the whole allocation
    size_t offset;  // from the allocation's start to the block
} Header;

static atomic_size_t used, countdown;
static size_t limit = SIZE_MAX;
static HugePages huge;
static _Thread_local Reclaimer *reclaimer;

static bool take(size_t bytes) {
    if (atomic_fetch_add_explicit(&used, bytes, memory_order_relaxed) <= limit - bytes) return true;
    memory_refund(bytes);
    return false;
}

bool memory_charge_with(size_t bytes, Reclaimer *reclaim) {
    size_t left = atomic_load_explicit(&countdown, memory_order_relaxed);
    while (left && !atomic_compare_exchange_weak(&countdown, &left, left - 1)) {
    }
    if (left == 1 || bytes > limit || bytes > PTRDIFF_MAX) return false;
    if (take(bytes)) return true;
    if (reclaim) reclaim();
    return reclaim && take(bytes);
}

bool memory_charge(size_t bytes) {
    return memory_charge_with(bytes, reclaimer);
}

void memory_set_reclaimer(Reclaimer *reclaim) {
    reclaimer = reclaim;
}

void memory_refund(size_t bytes) {
    atomic_fetch_sub_explicit(&used, bytes, memory_order_relaxed);
}

// An empty block gets a byte: leak checkers do not see a pointer just past an allocation.
static bool total_size(size_t count, size_t size, size_t offset, size_t *total) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX) return false;
    *total = offset + (bytes ? bytes : 1);
    return true;
}

void memory_use_huge_pages(HugePages huge_pages) {
    huge = huge_pages;
}

static void prefer_huge_pages(char *start, size_t size) {
    size_t lead = -(uintptr_t)start % HUGE_PAGE;
    if (huge.prefer && size >= lead + HUGE_PAGE)
        huge.prefer(start + lead, (size - lead) / HUGE_PAGE * HUGE_PAGE);
}

static void *open_block(char *start, size_t offset, size_t charged) {
    prefer_huge_pages(start, charged);
    ((Header *)(start + offset))[-1] = (Header){charged, offset};
    return start + offset;
}

void *memory_resize(void *block, size_t count, size_t size) {
    Header *header = block ? (Header *)block - 1 : NULL;
    size_t before = header ? header->charged : 0, after;
    if (!total_size(count, size, sizeof *header, &after)) return NULL;
    size_t growth = after > before ? after - before : 0;
    if (growth && !memory_charge(growth)) return NULL;
    char *start = realloc(header, after);
    memory_refund(start ? before + growth - after : growth);
    return start ? open_block(start, sizeof *header, after) : NULL;
}

void *memory_allocate(size_t count, size_t size) {
    return memory_resize(NULL, count, size);
}

void *memory_allocate_zeroed(size_t count, size_t size) {
    void *block = memory_allocate(count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *memory_duplicate(const void *items, size_t count, size_t size) {
    void *block = memory_allocate(count, size);
    return block && count ? memcpy(block, items, count * size) : block;
}

void *memory_allocate_aligned(size_t count, size_t size) {
    size_t total;
    if (!total_size(count, size, CACHE_LINE, &total)) return NULL;
    // Most of a huge page would take hundreds of faults as small ones.
    if (total > HUGE_PAGE && total % HUGE_PAGE > HUGE_PAGE / 2) total += -total % HUGE_PAGE;
    if (!memory_charge(total)) return NULL;
    // glibc does not find a freed aligned block again for the same request, so a heap of them grows
    // without end. Smaller ones are aligned by hand. malloc aligns to two words, the size of the
    // header, so that takes a line at most.
    char *start = total >= HUGE_PAGE && huge.allocate ? huge.allocate(total) : malloc(total);
    if (start) return open_block(start, CACHE_LINE - (uintptr_t)start % CACHE_LINE, total);
    memory_refund(total);
    return NULL;
}

void memory_free(void *block) {
    if (!block) return;
    Header header = ((Header *)block)[-1];
    memory_refund(header.charged);
    free((char *)block - header.offset);
}

size_t memory_used(void) {
    return atomic_load(&used);
}

size_t memory_limit(void) {
    return limit;
}

void memory_set_limit(size_t bytes) {
    limit = bytes;
}

size_t memory_fail_after(size_t nth) {
    return atomic_exchange(&countdown, nth);
}
