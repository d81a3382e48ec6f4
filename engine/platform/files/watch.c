#include "platform/files/watch.h"

#include "base/array.h"
#include "base/numbers.h"
#include "platform/system.h"

#include <string.h>

enum { MOST_WATCHED = 4096 }; // bounds the cost of a poll

typedef struct {
    char *path;
    uint64_t stamp;
} Watched;

static struct {
    bool enabled, changing;
    ARRAY(Watched) files;
} watch;

void watch_enable(void) {
    watch.enabled = true;
}

void watch_add(const char *real_path) {
    if (!watch.enabled || watch.files.count == MOST_WATCHED) return;
    for (size_t i = 0; i < watch.files.count; i++)
        if (strcmp(watch.files.items[i].path, real_path) == 0) return;
    char *copy = memory_duplicate(real_path, strlen(real_path) + 1, 1);
    if (copy && !array_push(&watch.files, (Watched){copy, system_file_stamp(copy)}))
        memory_free(copy);
}

void watch_forget_all(void) {
    for (size_t i = 0; i < watch.files.count; i++)
        memory_free(watch.files.items[i].path);
    array_free(&watch.files);
    watch.changing = false;
}

bool watch_poll(void) {
    bool was_changing = watch.changing;
    watch.changing = false;
    for (size_t i = 0; i < watch.files.count; i++) {
        Watched *file = &watch.files.items[i];
        uint64_t stamp = system_file_stamp(file->path);
        watch.changing = watch.changing || stamp != file->stamp;
        file->stamp = stamp;
    }
    return was_changing && !watch.changing;
}
