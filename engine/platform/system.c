#include "platform/system.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/pool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define PARTIAL_PREFIX ".partial-"

enum { DISK_BLOCK = 4096, PIPE_CHUNK = 1 << 16, READ_PIECE = 2 << 20, OPEN_FOLDERS = 16 };

bool system_stock_folder(Path *folder, Error *error) {
    // Installed in bin/, built in build/, or built in a folder inside build/. Under ~/.local,
    // share/engine is where the saves are.
    static const char *const places[] = {"../share/engine-stock", "..", "../.."};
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

bool system_make_scratch_folder(Path *folder, Error *error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || *parent != '/') parent = P_tmpdir;
    path_format(folder, "%s/engine-XXXXXX", parent);
    return mkdtemp(folder->text) ||
           fail(error, "cannot make a folder in %.800s: %s", parent, strerror(errno));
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

bool system_real_path(const char *path, Path *real) {
    char text[PATH_MAX];
    return realpath(path, text) && path_format(real, "%s", text);
}

static bool is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

static void list_folder(const char *path, bool links, FileVisitor *visit, void *context) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0) return;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        Path whole;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
            path_format(&whole, "%s/%s", path, name) && is_link(whole.text) == links)
            visit(context, name);
        free(entries[i]);
    }
    free(entries);
}

void system_list_folder(const char *path, FileVisitor *visit, void *context) {
    list_folder(path, false, visit, context);
}

void system_list_links(const char *path, FileVisitor *visit, void *context) {
    list_folder(path, true, visit, context);
}

// A pipe has no size, so this reads until the end whatever `expected` is.
typedef struct {
    int file;
    char *bytes;
    atomic_bool fell_short;
} Pieces;

static void read_piece(void *context, size_t index, int worker) {
    (void)worker;
    Pieces *pieces = context;
    size_t start = index * READ_PIECE;
    if (pread(pieces->file, pieces->bytes + start, READ_PIECE, (off_t)start) != READ_PIECE)
        pieces->fell_short = true;
}

// Most of a large read's time goes to fresh pages and to copying, which the workers can share.
// Returns how much has been read.
static size_t read_pieces(int file, char *bytes, size_t expected) {
    Pieces pieces = {file, bytes, false};
    size_t count = expected / READ_PIECE, size = count * READ_PIECE;
    pool_run(count, read_piece, &pieces);
    return count && !pieces.fell_short && lseek(file, (off_t)size, SEEK_SET) >= 0 ? size : 0;
}

static bool read_all(int file, size_t expected, FileData *data, Error *error) {
    for (size_t room = 0;;) {
        if (data->size == room) {
            room = room ? room * 2 + PIPE_CHUNK : expected + 1;
            char *grown = memory_resize(data->bytes, room, 1);
            if (!grown) return fail_memory(error);
            data->bytes = grown;
            if (!data->size) data->size = read_pieces(file, grown, expected);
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

static int remove_visited(const char *path, const struct stat *status, int type,
                          struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

void system_remove_folder(const char *path) {
    nftw(path, remove_visited, OPEN_FOLDERS, FTW_PHYS | FTW_DEPTH);
}

void system_set_modified(const char *path, int64_t modified) {
    utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, {modified, 0}}, 0);
}

bool system_truncate(FILE *file, uint64_t size) {
    return ftruncate(fileno(file), (off_t)size) == 0 && fseeko(file, (off_t)size, SEEK_SET) == 0;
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
    if (!system_partial_path(target, &partial, error)) return false;
    unlink(partial.text);
    if (write_all(partial.text, O_CREAT | O_EXCL, bytes, size, durable) &&
        rename(partial.text, target) == 0)
        return true;
    int cause = errno;
    unlink(partial.text);
    errno = cause;
    return refuse_writing(path, error);
}

bool system_partial_path(const char *path, Path *partial, Error *error) {
    static atomic_ulong count;
    Path name;
    path_format(&name, PARTIAL_PREFIX "%d-%lu", (int)getpid(), count++);
    return path_beside(path, name.text, partial, error);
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
    nftw(path, add_cost, OPEN_FOLDERS, FTW_PHYS);
    return folder_cost;
}

bool system_crosses_link(const char *path, size_t start) {
    Path part;
    if (!path_format(&part, "%s/", path)) return true;
    for (char *at = part.text + start; *(at += strspn(at, "/")); *at = '/') {
        at += strcspn(at, "/");
        *at = '\0';
        if (is_link(part.text)) return true;
    }
    return false;
}
