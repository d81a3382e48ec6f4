// engine.mesh, and reading, changing and saving a mesh. A mesh's counts never change.
#include "api/mesh/mesh.h"

#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/modules.h"
#include "api/core/results.h"
#include "base/memory.h"
#include "formats/mesh/mesh_format.h"
#include "platform/files/file_format.h"
#include "scene/mesh/mesh_edit.h"
#include "scene/polygon/triangulate.h"

#include <limits.h>
#include <math.h>

// Call once the arguments are read.
static Mesh *edit_mesh(lua_State *L) {
    Mesh *mesh = check_mesh(L, 1);
    api_check_memory(L, renderer_settle(api_of(L)->renderer, mesh));
    return mesh;
}

static uint32_t check_vertex(lua_State *L) {
    return (uint32_t)check_index(L, 2, check_mesh(L, 1)->vertex_count);
}

static uint32_t check_face(lua_State *L) {
    return (uint32_t)check_index(L, 2, check_mesh(L, 1)->face_count);
}

static int get_counts(lua_State *L) {
    const Mesh *mesh = check_mesh(L, 1);
    return push_integer_pair(L, mesh->vertex_count, mesh->face_count);
}

static int get_bounds(lua_State *L) {
    double low[3] = {0}, high[3] = {0};
    mesh_bounds(check_mesh(L, 1), low, high);
    push_numbers(L, low, 3);
    return 3 + push_numbers(L, high, 3);
}

static int get_sphere(lua_State *L) {
    const Mesh *mesh = check_mesh(L, 1);
    double low[3] = {0}, high[3] = {0}, center[3];
    mesh_bounds(mesh, low, high);
    for (int axis = 0; axis < 3; axis++)
        center[axis] = (low[axis] + high[axis]) / 2;
    push_numbers(L, center, 3);
    lua_pushnumber(L, mesh_radius(mesh, center));
    return 4;
}

static int get_vertex(lua_State *L) {
    uint32_t vertex = check_vertex(L);
    const Mesh *mesh = check_mesh(L, 1);
    for (int axis = 0; axis < 3; axis++)
        lua_pushnumber(L, mesh->origin[axis] + mesh->positions[vertex][axis]);
    return 3;
}

static int set_vertex(lua_State *L) {
    uint32_t vertex = check_vertex(L);
    double point[3];
    float position[3];
    check_numbers(L, 3, 3, point);
    if (!mesh_localize(check_mesh(L, 1)->origin, point, position))
        luaL_error(L, "a coordinate is beyond the limit of 1e38");
    mesh_move_vertex(edit_mesh(L), vertex, position);
    return 0;
}

// Reads the list's nth vertex: a table, or three of its numbers.
static void read_listed_vertex(lua_State *L, bool flat, lua_Integer nth, const double origin[3],
                               float position[3]) {
    double point[3];
    bool is_list = flat || lua_rawgeti(L, 2, nth + 1) == LUA_TTABLE;
    int list = flat ? 2 : lua_gettop(L), are_numbers = is_list;
    for (int axis = 0; axis < 3 && are_numbers; axis++) {
        are_numbers = lua_rawgeti(L, list, (flat ? 3 * nth : 0) + axis + 1) == LUA_TNUMBER;
        point[axis] = lua_tonumber(L, -1);
    }
    if (!are_numbers || !mesh_localize(origin, point, position))
        luaL_error(L, "vertex %I of the list needs three finite numbers, below 1e38", nth + 1);
    lua_pop(L, 3 + !flat);
}

// The list is read raw, so no Lua runs meanwhile. A vertex at fault leaves those before it moved.
static int set_vertices(lua_State *L) {
    luaL_checktype(L, 2, LUA_TTABLE);
    size_t total = check_mesh(L, 1)->vertex_count, length = lua_rawlen(L, 2);
    size_t first = lua_isnoneornil(L, 3) ? 0 : check_index(L, 3, total);
    bool flat = lua_rawgeti(L, 2, 1) == LUA_TNUMBER;
    luaL_argcheck(L, !flat || length % 3 == 0, 2, "must hold x, y and z for each vertex");
    size_t count = flat ? length / 3 : length;
    if (count > total - first)
        luaL_error(L, "the list has %I vertices, and the mesh has only %I from there on",
                   (lua_Integer)count, (lua_Integer)(total - first));
    Mesh *mesh = edit_mesh(L);
    for (size_t i = 0; i < count; i++) {
        float position[3];
        read_listed_vertex(L, flat, (lua_Integer)i, mesh->origin, position);
        mesh_move_vertex(mesh, (uint32_t)(first + i), position);
    }
    return 0;
}

static int get_vertex_color(lua_State *L) {
    uint32_t vertex = check_vertex(L);
    const Mesh *mesh = check_mesh(L, 1);
    return mesh->vertex_colors ? push_color(L, mesh->vertex_colors[vertex]) : 0;
}

static int set_vertex_color(lua_State *L) {
    uint32_t vertex = check_vertex(L);
    Color color = check_color(L, 3);
    Mesh *mesh = edit_mesh(L);
    api_check_memory(L, mesh_add_vertex_colors(mesh));
    mesh->vertex_colors[vertex] = color;
    mesh_colors_changed(mesh);
    return 0;
}

static int get_face(lua_State *L) {
    uint32_t face = check_face(L), size = mesh_face_size(check_mesh(L, 1), face);
    lua_createtable(L, (int)size, 0);
    const Mesh *mesh = check_mesh(L, 1);
    for (uint32_t i = 0; i < size; i++) {
        lua_pushinteger(L, mesh->corners[mesh->face_starts[face] + i] + 1);
        lua_rawseti(L, -2, i + 1);
    }
    if (!mesh->face_colors || mesh->face_color_kinds[face] != FACE_RGB) return 1;
    return 1 + push_color(L, mesh->face_colors[face]);
}

static int set_face_color(lua_State *L) {
    uint32_t face = check_face(L);
    bool colored = !lua_isnoneornil(L, 3);
    Color color = colored ? check_color(L, 3) : COLOR_WHITE;
    Mesh *mesh = edit_mesh(L);
    api_check_memory(L, mesh_add_face_colors(mesh));
    mesh->face_colors[face] = color;
    mesh->face_color_kinds[face] = colored ? FACE_RGB : FACE_UNCOLORED;
    mesh_colors_changed(mesh);
    return 0;
}

static int get_triangles(lua_State *L) {
    uint32_t face = check_face(L);
    const Mesh *mesh = object_hold(L, 1, &mesh_type);
    const uint32_t *corners = mesh->corners + mesh->face_starts[face];
    uint32_t size = mesh_face_size(mesh, face), count = MAX(size, 2) - 2;
    uint32_t(*triangles)[3] = api_push_scratch(L, count, sizeof *triangles);
    api_check_memory(L, count == 0 || triangulate(mesh->positions, corners, size, triangles));
    lua_createtable(L, (int)MIN(3ULL * count, INT_MAX), 0);
    for (size_t i = 0; i < 3ULL * count; i++) {
        lua_pushinteger(L, corners[triangles[i / 3][i % 3]] + 1);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

double check_crease(lua_State *L, int index) {
    double angle = check_finite(L, index);
    luaL_argcheck(L, angle >= 0 && angle <= M_PI, index, "a crease angle must be from 0 to pi");
    return angle;
}

static int smooth(lua_State *L) {
    double crease = check_crease(L, 2);
    api_check_memory(L, mesh_smooth(edit_mesh(L), crease));
    return 0;
}

static int save(lua_State *L) {
    const char *path = check_path(L, 2);
    const MeshFormat *named = mesh_format_of(path), *format = named ? named : mesh_format_at(0);
    Error error;
    if (!format->write || (!named && !file_format_check_name(path, FORMAT_UNKNOWN, &error)))
        return luaL_error(L, "cannot write %s: a mesh is saved as %s", path,
                          mesh_format_list(true).text);
    size_t size;
    char *bytes = format->write(check_mesh(L, 1), &size, &error);
    if (!bytes) return luaL_error(L, "cannot write %s: %s", path, error.message);
    bool written = saves_write(path, bytes, size, &error);
    memory_free(bytes);
    if (!written) api_raise(L, &error);
    const char *loss = mesh_format_loss(format, check_mesh(L, 1));
    if (loss) lua_warning(L, lua_pushfstring(L, "%s: %s", path, loss), false);
    return 0;
}

static int get_extensions(lua_State *L) {
    lua_newtable(L);
    const MeshFormat *format;
    for (size_t i = 0; (format = mesh_format_at(i)); i++) {
        lua_pushstring(L, format->extension);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static const luaL_Reg METHODS[] = {
    {"getCounts", get_counts},
    {"getBounds", get_bounds},
    {"getSphere", get_sphere},
    {"getVertex", get_vertex},
    {"setVertex", set_vertex},
    {"setVertices", set_vertices},
    {"getVertexColor", get_vertex_color},
    {"setVertexColor", set_vertex_color},
    {"getFace", get_face},
    {"setFaceColor", set_face_color},
    {"getTriangles", get_triangles},
    {"smooth", smooth},
    {"save", save},
    {NULL, NULL},
};

const ObjectType mesh_type = {"Mesh", METHODS, NULL};

void api_open_mesh(lua_State *L) {
    static const luaL_Reg functions[] = {{"getExtensions", get_extensions}, {NULL, NULL}};
    api_register(L, "mesh", functions);
}
