#include "platform/system.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define PARTIAL_PREFIX ".partial-"

enum { DISK_BLOCK = 4096, PIPE_CHUNK = 1 << 16 };

bool system_stock_folder(Path *folder, Error *error) {
    // Installed in bin/, built in build/, or built in a folder inside build/.
    static const char *const places[] = {"../share/engine", "..", "../.."};
    Path program, candidate;
    if (!realpath("/proc/self/exe", program.text))
        return fail(error, "cannot find the engine's own file: %s", strerror(errno));
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (path_beside(program.text, places[i], &candidate, error) &&
            realpath(candidate.text, folder->text) &&
            path_format(&candidate, "%s/scripts/lib/boot.lua", folder->text) &&
            access(candidate.text, R_OK) == 0)
            return true;
    }
    return fail(error, "cannot find the stock scripts near %.800s", program.text);
}

bool system_data_folder(Path *folder) {
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (data && *data == '/' && path_format(folder, "%s/engine", data)) return true;
    return home && *home && path_format(folder, "%s/.local/share/engine", home);
}

int system_processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void system_sleep(double seconds) {
    if (!(seconds > 0)) return;
    time_t whole = (time_t)seconds;
    struct timespec left = {whole, (long)((seconds - (double)whole) * 1e9)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

FileInfo system_file_info(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return (FileInfo){FILE_ABSENT, 0, 0};
    FileKind kind = S_ISDIR(status.st_mode) ? FILE_FOLDER : FILE_OTHER;
    return (FileInfo){S_ISREG(status.st_mode) ? FILE_PLAIN : kind, (uint64_t)status.st_size,
                      status.st_mtime};
}

uint64_t system_file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return 0;
    uint64_t parts[] = {status.st_ino, (uint64_t)status.st_size, (uint64_t)status.st_ctim.tv_sec,
                        (uint64_t)status.st_ctim.tv_nsec};
    uint64_t stamp = 1;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        stamp = (stamp ^ parts[i]) * 0x9E3779B97F4A7C15U;
    return stamp;
}

// A pipe has no size, so this reads until the end whatever `expected` is.
static bool read_all(int file, size_t expected, FileData *data, Error *error) {
    for (size_t room = 0;;) {
        if (data->size == room) {
            room = room ? room * 2 + PIPE_CHUNK : expected + 1;
            char *grown = memory_resize(data->bytes, room, 1);
            if (!grown) return fail_memory(error);
            data->bytes = grown;
        }
        ssize_t count = read(file, data->bytes + data->size, room - data->size);
        if (count < 0) return fail(error, "%s", strerror(errno));
        if (count == 0) break;
        data->size += (size_t)count;
    }
    data->bytes[data->size] = '\0';
    return true;
}

bool system_read_file(const char *path, FileData *data, Error *error) {
    *data = (FileData){0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return fail(error, "%s: %s", path, strerror(errno));
    bool succeeded = read_all(file, system_file_info(path).size, data, error);
    close(file);
    if (succeeded) return true;
    memory_free(data->bytes);
    *data = (FileData){0};
    return fail(error, "%s: %s", path, error->message);
}

bool system_make_folders(const char *path, Error *error) {
    Path folder;
    path_format(&folder, "%s/", path);
    for (char *slash = folder.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(folder.text, 0777) != 0 && errno != EEXIST)
            return fail(error, "cannot make the folder %.800s: %s", folder.text, strerror(errno));
    }
    return system_file_info(path).kind == FILE_FOLDER || fail(error, "%s: not a folder", path);
}

// On failure, errno says why.
static bool write_all(const char *path, int flags, const char *bytes, size_t size, bool durable) {
    int file = open(path, O_WRONLY | O_CLOEXEC | flags, 0666);
    if (file < 0) return false;
    for (ssize_t count; size && (count = write(file, bytes, size)) > 0; bytes += count)
        size -= (size_t)count;
    bool succeeded = size == 0 && (!durable || fsync(file) == 0);
    return close(file) == 0 && succeeded;
}

static bool refuse_writing(const char *path, Error *error) {
    return fail(error, "cannot write %s: %s", path, strerror(errno));
}

bool system_write_file(const char *path, const void *bytes, size_t size, bool durable,
                       Error *error) {
    // Renaming would replace a device, a pipe or a link instead of writing to it.
    if (system_file_info(path).kind == FILE_OTHER)
        return write_all(path, 0, bytes, size, false) || refuse_writing(path, error);
    Path resolved, partial;
    const char *target = realpath(path, resolved.text) ? resolved.text : path;
    path_format(&partial, PARTIAL_PREFIX "%d", (int)getpid());
    if (!path_beside(target, partial.text, &partial, error)) return false;
    unlink(partial.text);
    if (write_all(partial.text, O_CREAT | O_EXCL, bytes, size, durable) &&
        rename(partial.text, target) == 0)
        return true;
    refuse_writing(path, error);
    unlink(partial.text);
    return false;
}

bool system_is_partial(const char *name) {
    return strncmp(name, PARTIAL_PREFIX, strlen(PARTIAL_PREFIX)) == 0;
}

uint64_t system_disk_cost(uint64_t size) {
    return MAX(size, DISK_BLOCK);
}

static uint64_t folder_cost; // nftw passes no context

static int add_cost(const char *path, const struct stat *status, int type, struct FTW *place) {
    const char *name = path + place->base;
    if (type == FTW_F && system_is_partial(name)) {
        pid_t writer = (pid_t)strtol(name + strlen(PARTIAL_PREFIX), NULL, 10);
        if (writer > 0 && kill(writer, 0) != 0 && errno == ESRCH && unlink(path) == 0) return 0;
    }
    if (place->level > 0)
        folder_cost += system_disk_cost(type == FTW_F ? (uint64_t)status->st_size : 0);
    return 0;
}

uint64_t system_folder_cost(const char *path) {
    folder_cost = 0;
    nftw(path, add_cost, 16, FTW_PHYS);
    return folder_cost;
}

bool system_crosses_link(const char *path, size_t trusted_length) {
    Path part;
    struct stat status;
    path_format(&part, "%s/", path);
    for (char *slash = part.text + trusted_length; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (lstat(part.text, &status) != 0) return false;
        if (S_ISLNK(status.st_mode)) return true;
    }
    return false;
}
