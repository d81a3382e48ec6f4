// Files and sleeping, as Linux, macOS and the web's C library all have them.
#include "platform/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

bool system_make_scratch_folder(Path *folder, Error *error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || *parent != '/') parent = P_tmpdir;
    path_format(folder, "%s/engine-XXXXXX", parent);
    return mkdtemp(folder->text) ||
           fail(error, "cannot make a folder in %.800s: %s", parent, strerror(errno));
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
    return system_stamp_of((uint64_t[]){status.st_ino, (uint64_t)status.st_size,
                                        (uint64_t)status.st_ctim.tv_sec,
                                        (uint64_t)status.st_ctim.tv_nsec});
}

bool system_real_path(const char *path, Path *real) {
    char text[PATH_MAX];
    return realpath(path, text) && path_format(real, "%s", text);
}

bool system_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

#ifndef __APPLE__ // whose disks ignore letter case
bool system_is_alias(const char *path) {
    (void)path;
    return false;
}
#endif

void system_use_slashes(char *path) { // NOLINT(readability-non-const-parameter)
    (void)path;
}

const char *system_native_path(const char *path, Path *room) {
    (void)room;
    return path;
}

void system_show_errors(void) {}

size_t system_root_length(const char *path) {
    return *path == '/';
}

void system_read_folder(const char *path, Selection selection, FileVisitor *visit, void *context) {
    DIR *folder = opendir(path);
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (system_selects(selection, path, entry->d_name,
                           entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN))
            visit(context, entry->d_name);
    closedir(folder);
}

bool system_make_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

void system_set_modified(const char *path, int64_t modified) {
    utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, {modified, 0}}, 0);
}

bool system_make_executable(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 &&
           chmod(path, status.st_mode | (status.st_mode & 0444) >> 2) == 0;
}

bool system_truncate(FILE *file, uint64_t size) {
    return ftruncate(fileno(file), (off_t)size) == 0 && fseeko(file, (off_t)size, SEEK_SET) == 0;
}

bool system_read_at(FILE *file, void *bytes, size_t size, uint64_t offset) {
    return pread(fileno(file), bytes, size, (off_t)offset) == (ssize_t)size;
}

bool system_sync(FILE *file) {
    return fsync(fileno(file)) == 0;
}

int system_process_id(void) {
    return (int)getpid();
}
