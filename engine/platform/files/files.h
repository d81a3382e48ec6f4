// The files that a script may read. A path is looked for among what the user named, then in one
// tree of layers: the save folder, the mods from last to first, the game, and the stock folders.
// What a named file brings with it is an asset: loaders read it, but a script never gets its bytes.
// Main thread only.
#pragma once

#include "platform/files/archive.h"

// Reads a file for a loader, and remembers it for live reload. The error names the path.
bool files_read(const char *path, FileData *data, Error *error);
// The same, for bytes that a script will see.
bool files_read_for_script(const char *path, FileData *data, Error *error);
// Opens a file as files_read would, to be read a part at a time. NULL on failure.
FILE *files_open_stream(const char *path, Error *error);
// Tells that the file is about to be unpacked to so many bytes. For the time limit, those of one
// model's textures count together as one large file, if they are the user's.
void files_note_unpacking(const char *path, uint64_t size);
// FILE_ABSENT also for what no loader may read.
FileInfo files_info(const char *path);
// Visits each name in a folder, once for each layer that has it. `visit` may not raise.
void files_list(const char *folder, FileVisitor *visit, void *context);

// The rest is for the host, and for references.h.

typedef enum { LAYER_STOCK, LAYER_GAME, LAYER_MOD, LAYER_SAVES, LAYER_NAMED } LayerKind;

typedef struct {
    LayerKind kind;
    const char *root; // a folder or a zip; a game's is its real path
    const char *top;  // "", or a folder in the zip with a slash after it
    Archive *zip;     // NULL for a folder
} Layer;

// With `trusted`, a path that is in no layer is opened as it stands.
bool files_open(bool trusted, Error *error);
void files_close(void);
// Removes every layer but the stock one.
void files_unmount(void);
// Lays a folder or a zip over the layers of its kind and of the kinds listed before it. A save
// folder takes the place of the last one.
bool files_mount(LayerKind kind, const char *root, Error *error);
// The same for the game that an exported program holds, even if its file has since been replaced.
bool files_mount_bundled_game(Error *error);
// Until files_unmount, this follows the message for a file that is not found.
void files_explain_absence(const char *explanation);
// The layers from the top down; NULL past the last.
const Layer *files_layer(size_t index);
// Reads from that layer alone. If it lacks the file, this succeeds with no bytes.
bool files_read_layer(size_t index, const char *path, FileData *data, Error *error);

// Lets scripts read a file or folder by this spelling. A model brings the models beside it.
// A grant that is not `lasting` ends at the next files_end_grants, as assets do.
bool files_grant(const char *path, bool lasting, Error *error);
// In the folders that the user named, links are then listed, and one to a plain file is followed.
void files_follow_links(bool follow);
// Makes a real file an asset. False when out of memory.
bool files_grant_asset(const char *path);
void files_end_grants(void);
// `listener` hears the size of each file that the user named, just before it is read.
void files_report_granted_reads(void (*listener)(uint64_t size));
// Whether the path means a real file that the user named, rather than one in the layers.
bool files_is_granted(const char *path);
// Whether it means such a file or an asset, and so holds nothing that a script wrote.
bool files_is_users(const char *path);
