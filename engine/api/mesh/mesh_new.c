// engine.mesh.new: a mesh from Lua tables.
#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/mesh/mesh.h"
#include "base/memory.h"
#include "scene/mesh/mesh_builder.h"

enum { VERTICES = 1, FACES = 2 };

// Behind a handle, so that an error in a table cannot leak it.
typedef struct {
    Shared shared;
    MeshBuilder builder;
} HeldBuilder;

static void destroy(void *object) {
    builder_free(&((HeldBuilder *)object)->builder);
    memory_free(object);
}

static MeshBuilder *push_builder(lua_State *L) {
    HeldBuilder *held = object_push_new(L, &private_type, sizeof *held, destroy);
    lua_toclose(L, -1);
    return &held->builder;
}

// Returns the item's place on the stack.
static int push_item(lua_State *L, int list, const char *what, size_t index) {
    if (lua_rawgeti(L, list, (lua_Integer)index + 1) != LUA_TTABLE)
        luaL_error(L, "%s %I must be a table, not %s", what, (lua_Integer)index + 1,
                   luaL_typename(L, -1));
    return lua_gettop(L);
}

static int push_vertex(lua_State *L, size_t index, double point[3]) {
    int vertex = push_item(L, VERTICES, "vertex", index);
    for (int axis = 0; axis < 3; axis++) {
        bool is_number = lua_geti(L, vertex, axis + 1) == LUA_TNUMBER;
        point[axis] = lua_tonumber(L, -1);
        if (!is_number || !(point[axis] >= -1e37 && point[axis] <= 1e37))
            luaL_error(L, "vertex %I needs three finite numbers, below 1e37",
                       (lua_Integer)index + 1);
        lua_pop(L, 1);
    }
    return vertex;
}

static bool read_color(lua_State *L, int table, Color *color) {
    bool present = lua_getfield(L, table, "color") != LUA_TNIL;
    lua_pop(L, 1);
    if (present) *color = field_color(L, table, "color", COLOR_WHITE);
    return present;
}

// Every vertex has a normal if the first has, and likewise texture coordinates.
static void read_vector(lua_State *L, int vertex, MeshBuilder *builder, ColumnName column,
                        const char *name, int size) {
    size_t index = builder_count(builder, COLUMN_POSITIONS) - 1;
    double values[3];
    bool present = field_numbers(L, vertex, name, size, values);
    if (index > 0 && present != (builder_count(builder, column) > 0))
        luaL_error(L, "vertex %I: give a %s to every vertex or to none", (lua_Integer)index + 1,
                   name);
    if (present) api_check_memory(L, builder_add_vector(builder, column, values));
}

static void read_vertices(lua_State *L, MeshBuilder *builder) {
    size_t count = lua_rawlen(L, VERTICES), samples = MIN(count, MESH_ORIGIN_SAMPLES);
    double points[MESH_ORIGIN_SAMPLES][3];
    for (size_t i = 0; i < samples; i++, lua_pop(L, 1))
        push_vertex(L, i, points[i]);
    builder_choose_origin(builder, points, samples);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        int vertex = push_vertex(L, i, points[0]);
        float *position = builder_add(builder, COLUMN_POSITIONS, 1, sizeof(float[3]));
        api_check_memory(L, position && mesh_localize(builder->origin, points[0], position));
        Color color;
        if (read_color(L, vertex, &color))
            api_check_memory(L, builder_attach(builder, COLUMN_VERTEX_COLORS, color));
        read_vector(L, vertex, builder, COLUMN_NORMALS, "normal", 3);
        read_vector(L, vertex, builder, COLUMN_UVS, "uv", 2);
        read_vector(L, vertex, builder, COLUMN_LIGHTMAP_UVS, "uv2", 2);
    }
}

static void read_face(lua_State *L, MeshBuilder *builder, size_t index) {
    lua_Integer vertex_count = (lua_Integer)builder_count(builder, COLUMN_POSITIONS);
    int face = push_item(L, FACES, "face", index);
    size_t size = lua_rawlen(L, face);
    if (size == 0) luaL_error(L, "face %I has no corners", (lua_Integer)index + 1);
    uint32_t *corners = builder_add_face(builder, size);
    api_check_memory(L, corners);
    for (size_t i = 0; i < size; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, face, (lua_Integer)i + 1);
        lua_Integer vertex = lua_tointeger(L, -1);
        if (vertex < 1 || vertex > vertex_count)
            luaL_error(L, "face %I: corner %I must be a vertex's number, from 1 to %I",
                       (lua_Integer)index + 1, (lua_Integer)i + 1, vertex_count);
        corners[i] = (uint32_t)vertex - 1;
    }
    Color color;
    if (read_color(L, face, &color))
        api_check_memory(L, builder_color_face(builder, color, FACE_RGB));
    lua_pop(L, 1);
}

static int new_mesh(lua_State *L) {
    luaL_checktype(L, VERTICES, LUA_TTABLE);
    size_t face_count = 0;
    if (!lua_isnoneornil(L, FACES)) {
        luaL_checktype(L, FACES, LUA_TTABLE);
        face_count = lua_rawlen(L, FACES);
    }
    MeshBuilder *builder = push_builder(L);
    read_vertices(L, builder);
    for (size_t i = 0; i < face_count; i++)
        read_face(L, builder, i);
    void **slot = object_push_empty(L, &mesh_type);
    *slot = builder_finish(builder);
    api_check_memory(L, *slot);
    object_report_size(L, mesh_size_in_bytes(*slot));
    return 1;
}

void api_open_mesh_new(lua_State *L) {
    static const luaL_Reg functions[] = {{"new", new_mesh}, {NULL, NULL}};
    api_register(L, "mesh", functions);
}
