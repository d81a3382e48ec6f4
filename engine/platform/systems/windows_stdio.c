// fopen, remove, rename, tmpfile and fprintf as POSIX has them. The linker sends every call here,
// Lua's and the other libraries' too. Windows' own know no long paths, change line endings, and
// cannot replace a file or remove an open one.
#include "platform/systems/windows_paths.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

FILE *posix_fopen(const char *path, const char *mode) __asm__("__wrap_fopen");
int posix_remove(const char *path) __asm__("__wrap_remove");
int posix_rename(const char *from, const char *to) __asm__("__wrap_rename");
FILE *posix_tmpfile(void) __asm__("__wrap_tmpfile");

int print_whole(FILE *file, const char *format,
                va_list arguments) __asm__("__wrap___mingw_vfprintf");

// Virus scanners, indexers and editors lock a file for a moment after it changes.
enum { PATIENCE_MS = 1000, PAUSE_MS = 10 };

static bool is_folder(const WidePath *wide) {
    DWORD attributes = GetFileAttributesW(wide->text);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
}

static bool pause_unless_tired(int *waited) {
    if (*waited >= PATIENCE_MS) return false;
    Sleep(PAUSE_MS);
    *waited += PAUSE_MS;
    return true;
}

static FILE *open_stream(const char *path, const char *mode, DWORD flags) {
    bool updates = strchr(mode, '+');
    DWORD access = (*mode == 'r' || updates ? GENERIC_READ : 0) |
                   (*mode != 'r' || updates ? GENERIC_WRITE : 0);
    DWORD creation = *mode == 'r'        ? OPEN_EXISTING
                     : strchr(mode, 'x') ? CREATE_NEW
                     : *mode == 'a'      ? OPEN_ALWAYS
                                         : CREATE_ALWAYS;
    WidePath wide;
    HANDLE handle;
    if (!windows_widen(path, &wide)) {
        windows_fail();
        return NULL;
    }
    if (windows_is_device(&wide)) creation = OPEN_EXISTING;
    for (int waited = 0;;) {
        handle = CreateFileW(wide.text, access, SHARE_ALL, NULL, creation, flags, NULL);
        if (handle != INVALID_HANDLE_VALUE) break;
        windows_fail();
        if (errno == EACCES && is_folder(&wide)) errno = EISDIR;
        if (errno != EBUSY || !pause_unless_tired(&waited)) return NULL;
    }
    int number = _open_osfhandle((intptr_t)handle, *mode == 'a' ? _O_APPEND : 0);
    FILE *file = number < 0 ? NULL : _fdopen(number, (char[]){*mode, 'b', updates ? '+' : 0, 0});
    if (number < 0) CloseHandle(handle);
    if (number >= 0 && !file) _close(number);
    return file;
}

FILE *posix_fopen(const char *path, const char *mode) {
    return open_stream(path, mode, FILE_ATTRIBUTE_NORMAL);
}

FILE *posix_tmpfile(void) {
    WidePath wide;
    Path folder, path;
    if (!GetTempPathW(MAX_PATH + 1, wide.text) || !windows_narrow(wide.text, &folder) ||
        !system_partial_path(folder.text, &path, &(Error){0})) {
        errno = ENOENT;
        return NULL;
    }
    return open_stream(path.text, "w+", FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

int posix_remove(const char *path) {
    WidePath wide;
    if (!windows_widen(path, &wide)) return windows_fail() - 1;
    for (int waited = 0; !(is_folder(&wide) ? RemoveDirectoryW : DeleteFileW)(wide.text);) {
        windows_fail();
        if (errno != EBUSY || !pause_unless_tired(&waited)) return -1;
    }
    return 0;
}

// On NTFS this replaces even a file that is open, in one step.
static bool rename_over_open_file(const WidePath *from, const WidePath *to) {
    enum { RENAME_INFO_EX = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2 };
    struct { // FILE_RENAME_INFO, whose flags MinGW's headers lack
        DWORD flags;
        HANDLE root;
        DWORD name_bytes;
        WidePath name;
    } request = {REPLACE_IF_EXISTS | POSIX_SEMANTICS, NULL, (DWORD)(2 * wcslen(to->text)), *to};
    HANDLE file = CreateFileW(from->text, DELETE, SHARE_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    if (file == INVALID_HANDLE_VALUE) return false;
    bool renamed = SetFileInformationByHandle(file, (FILE_INFO_BY_HANDLE_CLASS)RENAME_INFO_EX,
                                              &request, sizeof request);
    CloseHandle(file);
    return renamed;
}

// FAT and network drives only let an open file be moved away. A kill between the two steps leaves
// the old file under a partial name with no process's number, which nothing clears away.
static bool rename_in_two_steps(const WidePath *from, const WidePath *to, const char *target) {
    static atomic_uint count;
    Path path;
    WidePath aside;
    if (!path_format(&path, "%.*s" PARTIAL_PREFIX "old-%d-%u", (int)(path_name(target) - target),
                     target, system_process_id(), count++) ||
        !windows_widen(path.text, &aside) || !MoveFileExW(to->text, aside.text, 0))
        return false;
    bool renamed = MoveFileExW(from->text, to->text, MOVEFILE_WRITE_THROUGH);
    if (renamed)
        DeleteFileW(aside.text);
    else
        MoveFileExW(aside.text, to->text, 0);
    return renamed;
}

int posix_rename(const char *from, const char *to) {
    WidePath old, new;
    if (!windows_widen(from, &old) || !windows_widen(to, &new)) return windows_fail() - 1;
    // An empty folder gives way to another.
    if (is_folder(&old) && is_folder(&new) && _wcsicmp(old.text, new.text) != 0 &&
        !RemoveDirectoryW(new.text))
        return windows_fail() - 1;
    for (int waited = 0;;) {
        if (MoveFileExW(old.text, new.text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
            return 0;
        windows_fail();
        if (errno == EACCES && is_folder(&new)) errno = EISDIR;
        if (errno != EACCES && errno != EBUSY) return -1;
        if (rename_over_open_file(&old, &new) || rename_in_two_steps(&old, &new, to)) return 0;
        if (!pause_unless_tired(&waited)) return -1;
    }
}

// MinGW's own writes a byte at a time, which on a console breaks the characters of UTF-8.
int print_whole(FILE *file, const char *format, va_list arguments) {
    char *text;
    int length = vasprintf(&text, format, arguments);
    if (length < 0) return length;
    bool written = fwrite(text, 1, (size_t)length, file) == (size_t)length;
    free(text);
    return written ? length : -1;
}
