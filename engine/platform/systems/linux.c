#include "platform/system.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>

static void *allocate_huge(size_t size) {
    void *start;
    return posix_memalign(&start, HUGE_PAGE, size) == 0 ? start : NULL;
}

static void prefer_huge(void *start, size_t size) {
    madvise(start, size, MADV_HUGEPAGE);
}

int system_run(int count, char **arguments, MainFunction *program) {
    memory_use_huge_pages((HugePages){allocate_huge, prefer_huge});
    return program(count, arguments);
}

bool system_program_file(Path *file) {
    // A bare chroot has no /proc. The name that was run is second best, as it may be a #! script's.
    const char *name = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    return system_real_path("/proc/self/exe", file) || system_real_path(name, file);
}

bool system_data_folder(Path *folder) {
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (data && *data == '/' && path_format(folder, "%s/engine", data)) return true;
    return home && *home && path_format(folder, "%s/.local/share/engine", home);
}

// The desktop's own names for those folders are lines such as XDG_MUSIC_DIR="$HOME/Musik".
static void list_desktop_folders(const char *home, FileVisitor *visit, void *context) {
    const char *settings = getenv("XDG_CONFIG_HOME");
    bool is_set = settings && *settings == '/';
    Path path, line, value;
    path_format(&path, "%s%s/user-dirs.dirs", is_set ? settings : home, is_set ? "" : "/.config");
    FILE *file = fopen(path.text, "re");
    if (!file) return;
    while (fgets(line.text, sizeof line.text, file)) {
        if (sscanf(line.text, " XDG_%*[A-Z_]=\"%4095[^\"]", value.text) != 1) continue;
        const char *rest = path_within("$HOME", value.text);
        if (!rest || path_format(&value, "%s/%s", home, rest)) visit(context, value.text);
    }
    fclose(file);
}

void system_list_private_folders(FileVisitor *visit, void *context) {
    static const char *const usual[] = {"",      "Desktop",  "Documents", "Downloads",
                                        "Music", "Pictures", "Videos"};
    const char *home = getenv("HOME");
    Path path;
    if (!home || !*home) return;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (path_format(&path, "%s/%s", home, usual[i])) visit(context, path.text);
    list_desktop_folders(home, visit, context);
}

int system_processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}
