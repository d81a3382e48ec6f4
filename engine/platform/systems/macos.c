// Untested: this has been compiled, but has never run on a Mac.
#include "platform/system.h"

#include "base/numbers.h"

#include <mach-o/dyld.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int system_run(int count, char **arguments, MainFunction *program) {
    return program(count, arguments);
}

bool system_program_file(Path *file) {
    uint32_t size = sizeof file->text;
    return _NSGetExecutablePath(file->text, &size) == 0 && system_real_path(file->text, file);
}

bool system_data_folder(Path *folder) {
    const char *home = getenv("HOME");
    return home && *home && path_format(folder, "%s/Library/Application Support/engine", home);
}

void system_list_private_folders(FileVisitor *visit, void *context) {
    static const char *const usual[] = {"",        "Desktop", "Documents", "Downloads",
                                        "Library", "Movies",  "Music",     "Pictures"};
    const char *home = getenv("HOME");
    Path path;
    for (size_t i = 0; home && *home && i < COUNT_OF(usual); i++)
        if (path_format(&path, "%s/%s", home, usual[i])) visit(context, path.text);
}

bool system_is_alias(const char *path) {
    const char *name = path_name(path);
    Path real;
    return strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !system_is_link(path) &&
           system_real_path(path, &real) && strcasecmp(name, path_name(real.text)) == 0 &&
           strcmp(name, path_name(real.text)) != 0;
}

int system_processor_count(void) {
    return (int)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
}
