#include "platform/files/references.h"

#include "platform/files/files.h"
#include "platform/files/folder.h"
#include "platform/files/watch.h"

#include <string.h>

enum { MOST_FOLDERS_UP = 2, MOST_FOLDERS_UP_FOR_PACKS = 5, LONGEST_TAIL = 3 };

// All that a file can bring with it. A loader of another such format adds it here.
static const char *const ASSETS[] = {"mtl", "bin", "png", "jpg", "jpeg", "bmp",  "tga", "gif",
                                     "lit", "tsx", "tsj", "tx",  "tj",   "json", NULL};
// What all the levels of a Quake game share, and so lies farther from each: textures and palettes.
static const char *const PACKS[] = {"wad", "lmp", "pak", NULL};

// The real files, or those that a script has.
typedef struct {
    FileInfo (*info)(const char *path);
    void (*list)(const char *folder, FileVisitor *visit, void *context);
    bool has_aliases;
} Tree;

static FileKind kind_in(Tree tree, const Path *path, size_t start) {
    return tree.has_aliases && system_crosses_alias(path->text, start) ? FILE_ABSENT
                                                                       : tree.info(path->text).kind;
}

typedef struct {
    char *name;
    bool found;
} Respelling;

// Of several spellings the lowest wins, whatever the order of the listing.
static void respell(void *context, const char *name) {
    Respelling *part = context;
    if (strcasecmp(name, part->name) != 0 || (part->found && strcmp(name, part->name) > 0)) return;
    memcpy(part->name, name, strlen(name));
    part->found = true;
}

// Gives each part of the path from byte `start` on the letter case that it has in the tree.
static bool find_in_tree(Tree tree, Path *path, size_t start) {
    if (kind_in(tree, path, start) == FILE_PLAIN) return true;
    for (char *part = path->text + start; *part; part += strspn(part, "/")) {
        char *end = part + strcspn(part, "/"), after = *end;
        *end = '\0';
        Respelling respelling = {part, kind_in(tree, path, start) != FILE_ABSENT};
        if (!respelling.found) {
            Path folder;
            path_format(&folder, "%.*s.", (int)(part - path->text), path->text);
            tree.list(folder.text, respell, &respelling);
        }
        *end = after;
        if (!respelling.found) return false;
        part = end;
    }
    return kind_in(tree, path, start) == FILE_PLAIN;
}

// A file may come from anyone, so what it brings must be near it and plainly an asset. The name
// starts at byte `start`.
static bool is_within_reach(const Path *path, size_t start) {
    Path root, inner;
    Error escapes;
    const char *rest = path->text + start;
    bool is_pack = path_has_extension(rest, PACKS);
    int most_up = is_pack ? MOST_FOLDERS_UP_FOR_PACKS : MOST_FOLDERS_UP;
    for (int up = 0; strncmp(rest, "./", 2) == 0 || strncmp(rest, "../", 3) == 0;) {
        if (rest[1] == '.' && ++up > most_up) return false;
        rest += strspn(rest, ".");
        rest += strspn(rest, "/");
    }
    size_t length = (size_t)(rest - path->text);
    path_format(&root, "%.*s.", (int)length, path->text);
    return (is_pack || path_has_extension(rest, ASSETS)) && path_confine(rest, &inner, &escapes) &&
           !path_is_hidden(inner.text) && !system_crosses_link(path->text, length) &&
           system_real_path(root.text, &root) && !folder_enters_private(root.text, inner.text);
}

static bool find_beside(const char *owner, const char *name, bool bring, Path *path) {
    Error too_long;
    size_t start = (size_t)(path_name(owner) - owner);
    if (!path_beside(owner, name, path, &too_long)) return false;
    if (system_root_length(name)) return files_info(path->text).kind == FILE_PLAIN;
    Path real = *path;
    if (bring && find_in_tree((Tree){system_file_info, system_list_folder, true}, &real, start) &&
        is_within_reach(&real, start) && files_grant_asset(real.text)) {
        *path = real;
        return true;
    }
    if (bring) watch_add(path->text); // it may yet appear
    return find_in_tree((Tree){files_info, files_list, false}, path, start);
}

static bool find(const char *owner, const char *name, bool bring, Path *path) {
    Path slashed;
    Error too_long;
    path_format(&slashed, "%s", name);
    for (char *at = slashed.text; (at = strchr(at, '\\'));)
        *at = '/';
    if (find_beside(owner, slashed.text, bring, path)) return true;
    int parts = 1;
    for (const char *at = slashed.text; (at = strchr(at, '/')); at++)
        parts++;
    for (const char *tail = slashed.text; (tail = strchr(tail, '/'));) {
        tail++;
        if (--parts <= LONGEST_TAIL && find_beside(owner, tail, bring, path)) return true;
    }
    path_beside(owner, slashed.text, path, &too_long);
    return false;
}

bool references_follow(const char *owner, const char *name, Path *path) {
    bool bring = files_is_users(owner);
    if (find(owner, name, bring, path)) return true;
    // What a linked model names may lie beside the link or beside the model.
    Path real, found;
    if (!bring || !system_crosses_link(owner, (size_t)(path_name(owner) - owner)) ||
        !system_real_path(owner, &real) || !find(real.text, name, true, &found))
        return false;
    *path = found;
    return true;
}

bool references_find(const char *owner, const char *name, Path *path) {
    return find(owner, name, false, path);
}
