// The files that a script may read. A path is looked for among what the user named, then in one
// tree of layers: the save folder, the mods from last to first, the game, and the stock folders.
// Main thread only.
#pragma once

#include "platform/system.h"

// Reads a file that a script named, and remembers it for live reload. The error names the path.
bool files_read(const char *path, FileData *data, Error *error);
// FILE_ABSENT also for what a script may not read.
FileInfo files_info(const char *path);
// Visits each name in a folder, once for each layer that has it. `visit` may not raise.
typedef void FileVisitor(void *context, const char *name);
void files_list(const char *folder, FileVisitor *visit, void *context);
// Fails for a path that no layer can hold, since PhysicsFS refuses some characters.
bool files_check_name(const char *path, Error *error);

// The rest is for the host.

typedef enum { LAYER_STOCK, LAYER_GAME, LAYER_MOD, LAYER_SAVES } LayerKind;

typedef struct {
    LayerKind kind;
    const char *root; // a folder or a zip, as the user spelled it
    const char *top;  // "", or a zip's only folder with a slash after it
} Layer;

// With `trusted`, a path that is in no layer is opened as it stands.
bool files_open(bool trusted, Error *error);
void files_close(void);
// Removes every layer but the stock one.
void files_unmount(void);
// Lays a folder or a zip over the layers of its kind and of the kinds listed before it.
bool files_mount(LayerKind kind, const char *root, Error *error);
// The layers from the top down; NULL past the last.
const Layer *files_layer(size_t index);
// Reads from that layer alone. If it lacks the file, this succeeds with no bytes.
bool files_read_layer(size_t index, const char *path, FileData *data, Error *error);

// Lets scripts read a file or folder by this spelling, and the assets beside it if it is a model.
// A grant that is not `lasting` ends at the next files_end_grants.
bool files_grant(const char *path, bool lasting, Error *error);
void files_end_grants(void);
// `listener` hears the size of each file that the user named, just before it is read.
void files_report_granted_reads(void (*listener)(uint64_t size));
// Whether the path means a real file that the user named, rather than one in the layers.
bool files_is_granted(const char *path);
