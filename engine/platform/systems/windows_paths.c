// How Windows spells paths, and where it keeps things.
#include "platform/systems/windows_paths.h"

#include "base/numbers.h"

#include <ctype.h>
#include <errno.h>
#include <shlobj.h>
#include <string.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_SHARE_PREFIX L"\\\\?\\UNC\\"

static bool starts_with(const wchar_t *text, const wchar_t *start) {
    return wcsncmp(text, start, wcslen(start)) == 0;
}

bool windows_is_device(const WidePath *wide) {
    return starts_with(wide->text, L"\\\\.\\");
}

bool windows_widen(const char *path, WidePath *wide) {
    WidePath given, full;
    DWORD room = COUNT_OF(full.text) - COUNT_OF(LONG_SHARE_PREFIX);
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given.text, (int)room))
        return false;
    DWORD length = GetFullPathNameW(given.text, room, full.text, NULL);
    if (length >= room) SetLastError(ERROR_FILENAME_EXCED_RANGE);
    if (!length || length >= room) return false;
    if (windows_is_device(&full) || starts_with(full.text, LONG_PREFIX))
        wcscpy(wide->text, full.text);
    else if (starts_with(full.text, L"\\\\"))
        wcscat(wcscpy(wide->text, LONG_SHARE_PREFIX), full.text + 2);
    else
        wcscat(wcscpy(wide->text, LONG_PREFIX), full.text);
    return true;
}

bool windows_narrow(const wchar_t *wide, Path *path) {
    char *to = path->text;
    if (starts_with(wide, LONG_SHARE_PREFIX)) {
        wide += wcslen(LONG_SHARE_PREFIX) - 1;
        *to++ = '/';
    } else if (starts_with(wide, LONG_PREFIX) && wide[wcslen(LONG_PREFIX) + 1] == L':') {
        wide += wcslen(LONG_PREFIX);
    }
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, to, sizeof path->text - 1, NULL, NULL))
        return false;
    system_use_slashes(path->text);
    return true;
}

bool windows_fail(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: errno = ENOENT; break;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: errno = EEXIST; break;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: errno = ENOSPC; break;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: errno = EBUSY; break;
    case ERROR_ACCESS_DENIED: errno = EACCES; break;
    case ERROR_WRITE_PROTECT: errno = EROFS; break;
    case ERROR_DIR_NOT_EMPTY: errno = ENOTEMPTY; break;
    case ERROR_DIRECTORY: errno = ENOTDIR; break;
    case ERROR_NOT_SAME_DEVICE: errno = EXDEV; break;
    case ERROR_FILENAME_EXCED_RANGE: errno = ENAMETOOLONG; break;
    case ERROR_INVALID_NAME:
    case ERROR_NO_UNICODE_TRANSLATION: errno = EINVAL; break;
    default: errno = EIO;
    }
    return false;
}

void system_use_slashes(char *path) {
    while ((path = strchr(path, '\\')))
        *path = '/';
}

const char *system_native_path(const char *path, Path *room) {
    WidePath wide;
    return windows_widen(path, &wide) && WideCharToMultiByte(CP_UTF8, 0, wide.text, -1, room->text,
                                                             sizeof room->text, NULL, NULL)
               ? room->text
               : path;
}

size_t system_root_length(const char *path) {
    if (isalpha((unsigned char)*path) && path[1] == ':' && strspn(path + 2, "/\\")) return 3;
    size_t length = strspn(path, "/\\");
    if (length != 2) return MIN(length, 1);
    for (int part = 0; part < 2; part++) { // the server and the share
        length += strcspn(path + length, "/\\");
        length += path[length] != '\0';
    }
    return length;
}

bool system_program_file(Path *file) {
    WidePath wide;
    DWORD length = GetModuleFileNameW(NULL, wide.text, COUNT_OF(wide.text));
    return length && length < COUNT_OF(wide.text) && windows_narrow(wide.text, file) &&
           system_real_path(file->text, file);
}

bool system_data_folder(Path *folder) {
    const wchar_t *data = _wgetenv(L"APPDATA");
    return data && windows_narrow(data, folder) && system_root_length(folder->text) &&
           path_format(folder, "%s/engine", folder->text);
}

static bool find_temporary_files(Path *folder) {
    WidePath wide;
    return GetTempPathW(COUNT_OF(wide.text), wide.text) && windows_narrow(wide.text, folder);
}

void system_list_private_folders(FileVisitor *visit, void *context) {
    static const KNOWNFOLDERID *const known[] = {
        &FOLDERID_Profile,      &FOLDERID_Desktop,        &FOLDERID_Documents, &FOLDERID_Downloads,
        &FOLDERID_Music,        &FOLDERID_Pictures,       &FOLDERID_Videos,    &FOLDERID_SkyDrive,
        &FOLDERID_LocalAppData, &FOLDERID_RoamingAppData,
    };
    Path path;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        wchar_t *wide = NULL;
        if (SHGetKnownFolderPath(known[i], KF_FLAG_DONT_VERIFY, NULL, &wide) == S_OK &&
            windows_narrow(wide, &path))
            visit(context, path.text);
        CoTaskMemFree(wide);
    }
}

bool system_make_scratch_folder(Path *folder, Error *error) {
    Path parent;
    if (!find_temporary_files(&parent))
        return fail(error, "there is no folder for temporary files");
    for (unsigned count = 0;; count++) {
        path_format(folder, "%sengine-%d-%u", parent.text, system_process_id(), count);
        if (system_make_folder(folder->text)) return true;
        if (errno != EEXIST)
            return fail(error, "cannot make a folder in %.800s: %s", parent.text, strerror(errno));
    }
}
