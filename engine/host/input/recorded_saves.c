#include "host/input/recorded_saves.h"

#include "platform/files/folder.h"
#include "platform/saves/saves.h"

#include <string.h>

// The replay has been checked from end to end, so no read fails.
static bool find_next_folder(RecordingReader *reader) {
    Entry entry;
    Error error;
    while (reader->next && recording_read_entry(reader, &entry, &error) && entry.kind != ENTRY_END)
        if (entry.kind == ENTRY_SAVES) return true;
    return false;
}

static bool restore_folder(RecordingReader reader, Error *error) {
    for (Entry entry;
         recording_read_entry(&reader, &entry, error) && entry.kind == ENTRY_SAVED_FILE;) {
        char *bytes = memory_allocate(entry.file.length, 1);
        if (!bytes) return fail_memory(error);
        size_t size = recording_decode_file(&entry.file, bytes);
        bool restored = saves_restore(entry.file.path.text, bytes, size, error);
        memory_free(bytes);
        if (!restored) return fail(error, "%s:%ld: %s", reader.name, reader.line, error->message);
    }
    return true;
}

// The player's own pictures are large, and no part of the game.
static bool is_capture(const char *inner) {
    static const char *const pictures[] = {"png", "gif", NULL};
    return (strncmp(inner, "screenshot-2", 12) == 0 || strncmp(inner, "clip-2", 6) == 0) &&
           path_has_extension(inner, pictures);
}

static bool record_file(void *record, const char *inner, const char *path, FileInfo info,
                        Error *error) {
    FileData data = {0};
    Path name;
    if (is_capture(inner)) return true;
    if (info.kind == FILE_PLAIN && !system_read_file(path, &data, error)) return false;
    path_format(&name, "%s%s", inner, info.kind == FILE_FOLDER ? "/" : "");
    recording_write_saved_file(record, name.text, data.bytes, data.size);
    memory_free(data.bytes);
    return true;
}

bool recorded_saves_select(RecordedSaves *saves, const Identity *identity, Error *error) {
    if (!save_folders_check_name(identity->name, error)) return false;
    if (path_set_find(&saves->opened, identity->name) >= 0)
        return saves_select(identity, false, error);
    if (!path_set_add(&saves->opened, identity->name)) return fail_memory(error);
    bool is_recorded = find_next_folder(&saves->replayed);
    if (!saves_select(identity, !is_recorded, error)) return false;
    if (is_recorded && !restore_folder(saves->replayed, error)) return false;
    if (!saves->record) return true;
    recording_write_saves(saves->record);
    return !saves_folder() || folder_walk(saves_folder(), record_file, saves->record, error);
}
