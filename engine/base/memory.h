// Counted memory. Every allocation of the engine and of Lua is charged to one budget, so that one
// limit covers them all. Any thread may call these functions.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Room for `count` items, or NULL past the limit or on overflow. A count of 0 succeeds.
void *memory_allocate(size_t count, size_t size);
void *memory_allocate_zeroed(size_t count, size_t size);
// Like realloc: on failure the old block stays.
void *memory_resize(void *block, size_t count, size_t size);
void *memory_duplicate(const void *items, size_t count, size_t size);
// A block that starts on a cache line. It cannot be resized.
void *memory_allocate_aligned(size_t count, size_t size);
void memory_free(void *block);

// For memory that another allocator holds: Lua's heap, a decoder's surface.
bool memory_charge(size_t bytes);
void memory_refund(size_t bytes);

// Frees garbage. A charge that would pass the limit calls one, and then tries once more.
typedef void Reclaimer(void);
// Sets the one for charges on this thread, or none.
void memory_set_reclaimer(Reclaimer *reclaim);
// A charge that calls this one instead, or none.
bool memory_charge_with(size_t bytes, Reclaimer *reclaim);

// Large blocks take most of their first use in page faults, and later in TLB misses. A system that
// has huge pages says how to get them, before anything is allocated.
enum { HUGE_PAGE = 2 << 20 };
typedef struct {
    void *(*allocate)(size_t size); // at the start of a huge page, for `free` to release
    void (*prefer)(void *start, size_t size);
} HugePages;
void memory_use_huge_pages(HugePages huge_pages);

size_t memory_used(void);
size_t memory_limit(void); // SIZE_MAX when there is none
void memory_set_limit(size_t bytes);

// Makes the nth charge from now fail, once; 0 makes none fail. Returns what was left of the last
// countdown, so that a test can tell when it has failed every allocation of a job in turn.
size_t memory_fail_after(size_t nth);
