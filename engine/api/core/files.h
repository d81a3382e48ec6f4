// Files that a script names. Reading is in platform/files/files.h and writing in
// platform/saves/saves.h; both apply the one path check. This adds what bindings need.
#pragma once

#include "api/core/api.h"
#include "platform/files/files.h"
#include "platform/files/references.h"
#include "platform/saves/saves.h"

// A string argument with no NUL in it.
const char *check_path(lua_State *L, int index);

// Reads a file or raises. The bytes, with a NUL after them, belong to a handle that is left on the
// stack, so no later error can leak them. lua_toclose on it frees them as the binding returns.
const FileData *api_push_file(lua_State *L, const char *path);
// Calls `push` with `context` as a light userdata, and frees `block` even if that raises.
void api_push_then_free(lua_State *L, lua_CFunction push, void *context, void *block);
// Pushes the bytes as a string, and frees them even if that fails.
void api_push_bytes(lua_State *L, FileData data);
// Writes the bytes or raises, and frees them either way. The name may not be another format's.
void api_save_bytes(lua_State *L, const char *path, FileData data);
