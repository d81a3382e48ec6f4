// Files and folders on Windows.
#include "platform/systems/windows_paths.h"

#include "base/numbers.h"
#include "platform/files/file_names.h"

#include <errno.h>
#include <io.h>
#include <string.h>

// Windows counts tenths of a microsecond from 1601.
static const int64_t UNITS_A_SECOND = 10000000, SECONDS_TO_1970 = 11644473600;

// Opens a file or a folder, through any link, without getting in another program's way.
static HANDLE open_wide(const WidePath *wide, DWORD access) {
    return CreateFileW(wide->text, access, SHARE_ALL, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static HANDLE open_attributes(const char *path, DWORD access) {
    WidePath wide;
    return windows_widen(path, &wide) && !windows_is_device(&wide) ? open_wide(&wide, access)
                                                                   : INVALID_HANDLE_VALUE;
}

static uint64_t join(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static FileInfo describe(DWORD attributes, uint64_t size, FILETIME written) {
    int64_t units = (int64_t)join(written.dwHighDateTime, written.dwLowDateTime);
    return (FileInfo){attributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_PLAIN, size,
                      units / UNITS_A_SECOND - SECONDS_TO_1970};
}

FileInfo system_file_info(const char *path) {
    FileInfo info = {FILE_ABSENT, 0, 0};
    WidePath wide;
    WIN32_FILE_ATTRIBUTE_DATA own;
    if (!windows_widen(path, &wide)) return info;
    if (windows_is_device(&wide)) return (FileInfo){FILE_OTHER, 0, 0};
    if (!GetFileAttributesExW(wide.text, GetFileExInfoStandard, &own)) return info;
    if (!(own.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return describe(own.dwFileAttributes, join(own.nFileSizeHigh, own.nFileSizeLow),
                        own.ftLastWriteTime);
    BY_HANDLE_FILE_INFORMATION target;
    HANDLE file = open_wide(&wide, FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE) return info;
    if (GetFileInformationByHandle(file, &target))
        info = describe(target.dwFileAttributes, join(target.nFileSizeHigh, target.nFileSizeLow),
                        target.ftLastWriteTime);
    CloseHandle(file);
    return info;
}

uint64_t system_file_stamp(const char *path) {
    BY_HANDLE_FILE_INFORMATION info = {0};
    FILE_BASIC_INFO times = {0};
    HANDLE file = open_attributes(path, FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE) return 0;
    GetFileInformationByHandle(file, &info);
    GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    CloseHandle(file);
    return system_stamp_of((uint64_t[]){
        join(info.nFileIndexHigh, info.nFileIndexLow), join(info.nFileSizeHigh, info.nFileSizeLow),
        (uint64_t)times.LastWriteTime.QuadPart, (uint64_t)times.ChangeTime.QuadPart});
}

bool system_real_path(const char *path, Path *real) {
    WidePath wide;
    HANDLE file = open_attributes(path, FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE) return false;
    DWORD length = GetFinalPathNameByHandleW(file, wide.text, COUNT_OF(wide.text), 0);
    CloseHandle(file);
    // Some RAM disks and virtual drives cannot tell.
    bool known = length ? length < COUNT_OF(wide.text) : windows_widen(path, &wide);
    if (!known || !windows_narrow(wide.text, real)) return false;
    size_t end = strlen(real->text);
    if (end > strlen("C:/") && real->text[end - 1] == '/') real->text[end - 1] = '\0';
    return true;
}

static HANDLE find_first(const WidePath *pattern, WIN32_FIND_DATAW *found) {
    return FindFirstFileExW(pattern->text, FindExInfoBasic, found, FindExSearchNameMatch, NULL, 0);
}

// What its folder lists for a file.
static bool find_entry(const WidePath *wide, WIN32_FIND_DATAW *entry) {
    HANDLE search = find_first(wide, entry);
    return search != INVALID_HANDLE_VALUE && FindClose(search);
}

// Files that are compressed, or kept in a cloud, are reparse points too, but stand for no other.
bool system_is_link(const char *path) {
    WidePath wide;
    WIN32_FIND_DATAW entry;
    if (!windows_widen(path, &wide) || windows_is_device(&wide)) return false;
    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return false;
    return !find_entry(&wide, &entry) || !entry.dwReserved0 ||
           IsReparseTagNameSurrogate(entry.dwReserved0);
}

bool system_is_alias(const char *path) {
    const char *name = path_name(path);
    WidePath wide;
    WIN32_FIND_DATAW entry;
    if (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0) return false;
    if (file_name_fault(name) || !windows_widen(path, &wide) || windows_is_device(&wide))
        return true;
    if (find_entry(&wide, &entry))
        return wcscmp(entry.cFileName, wcsrchr(wide.text, L'\\') + 1) != 0;
    return GetFileAttributesW(wide.text) != INVALID_FILE_ATTRIBUTES;
}

void system_read_folder(const char *path, Selection selection, FileVisitor *visit, void *context) {
    Path text;
    WidePath pattern;
    WIN32_FIND_DATAW entry;
    if (!path_format(&text, "%s/*", path) || !windows_widen(text.text, &pattern)) return;
    HANDLE search = find_first(&pattern, &entry);
    if (search == INVALID_HANDLE_VALUE) return;
    do {
        if (windows_narrow(entry.cFileName, &text) &&
            system_selects(selection, path, text.text,
                           entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT))
            visit(context, text.text);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

bool system_make_folder(const char *path) {
    WidePath wide;
    if (!windows_widen(path, &wide)) return windows_fail();
    if (CreateDirectoryW(wide.text, NULL)) return true;
    windows_fail();
    // For a drive, or a folder where the user may not write, Windows says that access is denied.
    if (GetFileAttributesW(wide.text) != INVALID_FILE_ATTRIBUTES) errno = EEXIST;
    return false;
}

bool system_make_executable(const char *path) {
    (void)path;
    return false;
}

void system_set_modified(const char *path, int64_t modified) {
    uint64_t units = (uint64_t)((modified + SECONDS_TO_1970) * UNITS_A_SECOND);
    HANDLE file = open_attributes(path, FILE_WRITE_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE) return;
    SetFileTime(file, NULL, NULL, &(FILETIME){(DWORD)units, (DWORD)(units >> 32)});
    CloseHandle(file);
}

static HANDLE handle_of(FILE *file) {
    return (HANDLE)_get_osfhandle(_fileno(file));
}

bool system_truncate(FILE *file, uint64_t size) {
    return GetFileType(handle_of(file)) == FILE_TYPE_DISK &&
           fseeko(file, (off_t)size, SEEK_SET) == 0 && SetEndOfFile(handle_of(file));
}

bool system_read_at(FILE *file, void *bytes, size_t size, uint64_t offset) {
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD count;
    return ReadFile(handle_of(file), bytes, (DWORD)size, &count, &place) && count == size;
}

bool system_sync(FILE *file) {
    return FlushFileBuffers(handle_of(file)) || windows_fail();
}
