#include "platform/files/watch.h"

#include "base/numbers.h"
#include "platform/files/path_set.h"
#include "platform/system.h"

enum { FILES_PER_POLL = 4096 }; // bounds the cost of a poll; more files take turns

static struct {
    bool enabled, changing;
    PathSet files;
    ARRAY(uint64_t) stamps;
    size_t first; // of the next poll
} watch;

void watch_enable(void) {
    watch.enabled = true;
}

void watch_add(const char *real_path) {
    if (watch.enabled && path_set_find(&watch.files, real_path) < 0 &&
        array_reserve(&watch.stamps, 1) && path_set_add(&watch.files, real_path))
        watch.stamps.items[watch.stamps.count++] = system_file_stamp(real_path);
}

void watch_forget_all(void) {
    path_set_free(&watch.files);
    array_free(&watch.stamps);
    watch.changing = false;
    watch.first = 0;
}

bool watch_poll(void) {
    bool was_changing = watch.changing;
    size_t end = MIN(watch.first + FILES_PER_POLL, watch.stamps.count);
    watch.changing = false;
    for (size_t i = watch.first; i < end; i++) {
        uint64_t stamp = system_file_stamp(watch.files.paths.items[i]);
        watch.changing = watch.changing || stamp != watch.stamps.items[i];
        watch.stamps.items[i] = stamp;
    }
    if (!watch.changing) watch.first = end < watch.stamps.count ? end : 0;
    return was_changing && !watch.changing;
}
