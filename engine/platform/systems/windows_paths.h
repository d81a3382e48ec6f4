// What the files of the Windows port share.
#pragma once

#include "platform/system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

typedef struct {
    wchar_t text[2 * sizeof(Path)];
} WidePath;

// The absolute form with \\?\ before it, which may be of any length; a device's starts with \\.\.
// After a failure GetLastError says why.
bool windows_widen(const char *path, WidePath *wide);
// The engine's form of a path that Windows gave.
bool windows_narrow(const wchar_t *wide, Path *path);
bool windows_is_device(const WidePath *wide);
// Sets errno from GetLastError, and returns false.
bool windows_fail(void);
