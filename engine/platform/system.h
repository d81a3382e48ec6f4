// All that differs between operating systems. Each has its files in systems/, and system.c holds
// what is built on them. These functions take real paths and check nothing: scripts reach them
// through files.h. Paths are UTF-8 with forward slashes everywhere. On every system fopen, remove,
// rename and tmpfile take such paths, and behave as POSIX says.
#pragma once

#include "platform/files/path.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define PARTIAL_PREFIX ".partial-"

typedef enum { FILE_ABSENT, FILE_PLAIN, FILE_FOLDER, FILE_OTHER } FileKind;

typedef struct {
    FileKind kind;
    uint64_t size;
    int64_t modified; // seconds since 1970
} FileInfo;

// The bytes have a NUL after them. Free them with memory_free.
typedef struct {
    char *bytes;
    size_t size;
} FileData;

typedef void FileVisitor(void *context, const char *name);

// ---- Given by each system: the process

typedef int MainFunction(int count, char **arguments);
// Readies the process, calls `program` with the arguments in UTF-8, and returns its status.
int system_run(int count, char **arguments, MainFunction *program);
int system_processor_count(void);
int system_process_id(void);
bool system_process_is_gone(int id);
void system_sleep(double seconds);
// If errors have gone where nobody could read them, shows the last ones in a box.
void system_show_errors(void);

// ---- Given by each system: watching over a script

enum { TICKS_A_SECOND = 10 };

// Both functions may do only what a signal handler may.
typedef struct {
    void (*tick)(void);            // the main thread stands still meanwhile
    void (*interrupt)(int signal); // Ctrl-C, or a request to end; a second one ends the process
    const char *complaint;         // what to say of a call that passes its deadline
} Watcher;

typedef enum { CALL_ENTERED, CALL_EXTENDED, CALL_LEFT } CallEvent;

void system_watch(Watcher watcher);
// `interrupt` may call this too.
void system_start_ticks(void);
// For a system that gives no ticks, and so has to end an overdue call itself. `deadline` is in
// seconds from when the call was entered, or 0 for none.
void system_note_call(CallEvent event, double deadline);
// From now on a bad memory access calls `handler`, which must end the process.
void system_catch_crash(void (*handler)(void));
// Ends it at once, from anywhere, after writing `last_words` where errors go.
_Noreturn void system_end_process(int status, const char *last_words);

// ---- Given by each system: where things are

// The real path of the running program.
bool system_program_file(Path *file);
// The folder that holds every game's save folder. It may not exist yet. False if there is no home.
bool system_data_folder(Path *folder);
// Visits the paths of the home folder and of Documents, Downloads and the like. Some may not exist.
void system_list_private_folders(FileVisitor *visit, void *context);
// Makes a new, empty folder among the system's temporary files.
bool system_make_scratch_folder(Path *folder, Error *error);

// ---- Given by each system: files

// The length of the "/", "C:/" or "//server/share/" that a path starts with; 0 if it is relative.
size_t system_root_length(const char *path);
// Rewrites a path that a user or another program gave.
void system_use_slashes(char *path);
// The spelling for a library that opens the file through the system itself. It may be in `room`.
const char *system_native_path(const char *path, Path *room);
FileInfo system_file_info(const char *path);
// A number that changes whenever the file is written, replaced, made or removed.
uint64_t system_file_stamp(const char *path);
// The absolute path with no links. `real` may hold `path`. False if there is no such file.
bool system_real_path(const char *path, Path *real);
// Whether it is a symbolic link or a junction.
bool system_is_link(const char *path);
// Whether the system would take the last part for anything but a file of just that name: another
// letter case, a short name, a device or a stream. True also for a name that it cannot hold.
bool system_is_alias(const char *path);
typedef enum { ALL_BUT_LINKS, ONLY_LINKS, EVERYTHING } Selection;
// Visits names in a folder, in any order, perhaps with "." and "..".
void system_read_folder(const char *path, Selection selection, FileVisitor *visit, void *context);
// After a failure errno says why.
bool system_make_folder(const char *path);
void system_set_modified(const char *path, int64_t modified);
// Lets whoever may read the file run it. False where files have no such mark.
bool system_make_executable(const char *path);
// Cuts an unbuffered file to `size` bytes, and goes on from there.
bool system_truncate(FILE *file, uint64_t size);
// Reads all of `size` bytes. Several threads may do so at once. Seek before any other reading.
bool system_read_at(FILE *file, void *bytes, size_t size, uint64_t offset);
// Waits until the disk holds what was written to an unbuffered file.
bool system_sync(FILE *file);

// ---- The same on all systems

// A stamp made of four things that are known of a file.
uint64_t system_stamp_of(const uint64_t facts[4]);
// The folder that holds the stock scripts/, maps/ and models/.
bool system_stock_folder(Path *folder, Error *error);
// For system_read_folder, which knows of most names that they are no links.
bool system_selects(Selection selection, const char *folder, const char *name, bool may_be_link);
// Visits the names in a folder in order, but for symbolic links.
void system_list_folder(const char *path, FileVisitor *visit, void *context);
// The same for the links alone.
void system_list_links(const char *path, FileVisitor *visit, void *context);
// Main thread only: it uses the workers.
bool system_read_file(const char *path, FileData *data, Error *error);
// Makes the folder and those above it.
bool system_make_folders(const char *path, Error *error);
// Removes a folder with all that it holds.
void system_remove_folder(const char *path);

// Writes beside the file and renames, so that a kill at any moment leaves the old or the new one
// whole. `durable` also waits for the disk. After a failure errno says why. Any thread may call it.
bool system_write_file(const char *path, const void *bytes, size_t size, bool durable,
                       Error *error);
// A new name beside `path`, for a file or folder that is not finished.
bool system_partial_path(const char *path, Path *partial, Error *error);
// Whether this is such a name.
bool system_is_partial(const char *name);
// Removes the partial files that processes which have died left in this very folder.
void system_remove_abandoned(const char *folder);
// What a file of this size is reckoned to take on disk. A folder counts as an empty file.
uint64_t system_disk_cost(uint64_t size);
// The cost of all that is in a folder. It removes the partial files of processes that have died.
uint64_t system_folder_cost(const char *path);
// Whether any part of `path` that starts at or after byte `start` is a symbolic link.
bool system_crosses_link(const char *path, size_t start);
// The same for an alias.
bool system_crosses_alias(const char *path, size_t start);
