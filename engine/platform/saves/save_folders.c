#include "platform/saves/save_folders.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "platform/files/folder.h"

#include <ctype.h>
#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

// Beside the save folders. It has a note for each, which holds the path of its game or nothing.
#define ORIGINS ".origins"

enum { LONGEST_NAME = 200, CHECKSUM_DIGITS = 8 };

static bool is_one_folder(const char *name) {
    return *name && *name != '.' && !strchr(name, '/');
}

bool save_folders_check_name(const char *name, Error *error) {
    bool plain = is_one_folder(name) && strlen(name) <= LONGEST_NAME && !strpbrk(name, ":\\");
    for (const char *at = name; plain && *at; at++)
        plain = (unsigned char)*at >= ' ';
    return plain ||
           fail(error,
                "'%.200s' cannot be an identity: it takes 1 to %d bytes, with no dot first "
                "and no '/', '\\' or ':'",
                name, LONGEST_NAME);
}

bool save_folders_path(const char *parent, const char *name, Path *folder) {
    Path other;
    if (!path_format(folder, "%s/%s", parent, name) ||
        !path_format(&other, "%s/%s-%08x", parent, name,
                     (unsigned)libdeflate_crc32(0, name, strlen(name))))
        return false;
    for (char *at = other.text + strlen(parent) + 1; *at; at++)
        if (!isalnum((unsigned char)*at)) *at = '_';
    if (system_is_alias(folder->text) || system_file_info(other.text).kind == FILE_FOLDER)
        *folder = other;
    return true;
}

static bool origin_note(const char *folder, Path *note) {
    const char *name = path_name(folder);
    return path_format(note, "%.*s" ORIGINS "/%s", (int)(name - folder), folder, name);
}

void save_folders_note_origin(const char *folder, const char *origin) {
    Path note, notes;
    Error harmless; // the game only fails to find its saves if it is moved
    if (origin_note(folder, &note) && path_beside(note.text, ".", &notes, &harmless) &&
        system_make_folders(notes.text, &harmless))
        system_write_file(note.text, origin, strlen(origin), false, &harmless);
}

typedef struct {
    const char *data, *name;
    Path folder;
    int64_t modified;
} OrphanSearch;

// An orphan is the folder of a game of the same name that is no longer where it was.
static void consider_orphan(void *context, const char *name) {
    OrphanSearch *search = context;
    size_t length = strlen(search->name);
    Path folder, note;
    FileData origin;
    Error unreadable;
    if (length <= CHECKSUM_DIGITS || strlen(name) != length ||
        strncmp(name, search->name, length - CHECKSUM_DIGITS) != 0 ||
        !path_format(&folder, "%s/%s", search->data, name) || !origin_note(folder.text, &note) ||
        !system_read_file(note.text, &origin, &unreadable))
        return;
    FileInfo info = system_file_info(folder.text);
    if (origin.size && system_file_info(origin.bytes).kind == FILE_ABSENT &&
        info.kind == FILE_FOLDER && info.modified > search->modified) {
        search->folder = folder;
        search->modified = info.modified;
    }
    memory_free(origin.bytes);
}

static bool find_earlier(const Identity *identity, const char *data, Path *folder) {
    OrphanSearch search = {data, identity->name, .modified = INT64_MIN};
    if (identity->origin && path_format(folder, "%s/" ORIGINS, data))
        system_list_folder(folder->text, consider_orphan, &search);
    *folder = search.folder;
    if (*folder->text) return true;
    for (size_t i = 0; i < COUNT_OF(identity->former); i++) {
        const char *name = identity->former[i];
        Path note;
        if (name && is_one_folder(name) && path_format(folder, "%s/%s", data, name) &&
            !system_is_alias(folder->text) && system_file_info(folder->text).kind == FILE_FOLDER &&
            origin_note(folder->text, &note) && system_file_info(note.text).kind == FILE_ABSENT)
            return true;
    }
    return false;
}

static bool find_both(const Identity *identity, Path *own, Path *current) {
    Path data;
    if (!system_data_folder(&data) || !save_folders_path(data.text, identity->name, own))
        return false;
    if (system_file_info(own->text).kind != FILE_ABSENT ||
        !find_earlier(identity, data.text, current))
        *current = *own;
    return true;
}

bool save_folders_find(const Identity *identity, Path *folder) {
    Path own;
    return find_both(identity, &own, folder);
}

bool save_folders_claim(const Identity *identity, Path *folder) {
    Path own, note;
    Error error;
    if (!find_both(identity, &own, folder)) return false;
    if (strcmp(own.text, folder->text) == 0) return true;
    if (!folder_copy(folder->text, own.text, &error) &&
        system_file_info(own.text).kind != FILE_FOLDER) {
        fprintf(stderr, "engine: the saves stay in %s for now: %s\n", folder->text, error.message);
        return true;
    }
    if (origin_note(folder->text, &note)) remove(note.text); // an orphan is adopted once
    if (identity->origin) save_folders_note_origin(own.text, identity->origin);
    *folder = own;
    return true;
}
