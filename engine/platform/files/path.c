#include "platform/files/path.h"

#include "platform/system.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool path_format(Path *path, const char *format, ...) {
    // An argument may be the path that is being replaced.
    char text[sizeof path->text];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(path->text, text, strlen(text) + 1);
    return length >= 0 && (size_t)length < sizeof text;
}

static bool refuse_length(const char *path, Error *error) {
    return fail(error, "%.100s...: the path is too long", path);
}

static bool refuse_escape(const char *path, Error *error) {
    return fail(error,
                "%.800s: outside the folders that a script may use (name it on the command line, "
                "or run with --trusted)",
                path);
}

bool path_confine(const char *given, Path *confined, Error *error) {
    if (strlen(given) >= sizeof confined->text) return refuse_length(given, error);
    bool has_drive = isalpha((unsigned char)*given) && given[1] == ':' && strspn(given + 2, "/\\");
    if (*given == '/' || has_drive) return refuse_escape(given, error);
    char *start = confined->text, *end = start;
    for (const char *part = given; *part; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        if (length == 2 && memcmp(part, "..", 2) == 0) {
            if (end == start) return refuse_escape(given, error);
            while (end > start && *--end != '/') {
            }
        } else if (length != 1 || *part != '.') {
            if (end > start) *end++ = '/';
            end = (char *)memcpy(end, part, length) + length;
        }
        part += length;
    }
    *end = '\0';
    return true;
}

bool path_beside(const char *file, const char *name, Path *path, Error *error) {
    int folder = system_root_length(name) ? 0 : (int)(path_name(file) - file);
    if (!path_format(path, "%.*s%s", folder, file, name)) return refuse_length(name, error);
    for (char *slash = path->text + folder; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return true;
}

const char *path_within(const char *folder, const char *path) {
    size_t length = strlen(folder);
    if (length == 0) return system_root_length(path) ? NULL : path;
    while (length > 0 && folder[length - 1] == '/')
        length--;
    if (!*path || strncmp(folder, path, length) != 0) return NULL;
    const char *rest = path + length;
    return *rest == '/' || !*rest ? rest + strspn(rest, "/") : NULL;
}

bool path_is_hidden(const char *confined) {
    return *confined == '.' || strstr(confined, "/.");
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_has_extension(const char *path, const char *const extensions[]) {
    const char *dot = strrchr(path_name(path), '.');
    for (int i = 0; dot && extensions[i]; i++)
        if (strcasecmp(dot + 1, extensions[i]) == 0) return true;
    return false;
}
