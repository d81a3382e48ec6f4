// `p.value == 10` is false and `list[p.value]` is nil, and neither calls a metamethod. So a hook
// looks at each instruction of a formula before it runs.
//
// Lua's API gives a hook the registers, but neither the instruction nor the constants. Those are
// read from the first fields of three private structs, which are the same in every Lua 5.4.
#include "api/formula/guard.h"

#include "api/formula/traced.h"

_Static_assert(LUA_VERSION_NUM == 504, "the layouts and opcodes below are Lua 5.4's");

typedef struct {
    void *function, *top, *previous, *next;
    const uint32_t *next_instruction;
} LuaCall;

typedef struct {
    union {
        void *pointer;
        lua_Number number;
        lua_Integer integer;
    } value;
    uint8_t tag; // its low four bits are the type
} LuaConstant;

typedef struct {
    void *next;
    uint8_t flags[5];
    int sizes_and_lines[9];
    const LuaConstant *constants;
} LuaPrototype;

typedef struct {
    void *next;
    uint8_t flags[3];
    void *gray_list;
    const LuaPrototype *prototype;
} LuaClosure;

enum {
    GET_TABLE = 12,
    SET_TABLE = 16,
    EQUAL = 57,
    EQUAL_CONSTANT = 60,
    EQUAL_INTEGER = 61,
    CALL = 68,
    TAIL_CALL = 69
};

typedef enum { HOLDS_OTHER, HOLDS_NUMBER, HOLDS_UNKNOWN } Content;

static Content content_of(lua_State *L, lua_Debug *call, int place) {
    if (!lua_getlocal(L, call, place + 1)) return HOLDS_OTHER;
    Content content = lua_type(L, -1) == LUA_TNUMBER ? HOLDS_NUMBER : HOLDS_OTHER;
    if (lua_islightuserdata(L, -1) && tracer_is_unknown(L, tracer_get(L), -1))
        content = HOLDS_UNKNOWN;
    lua_pop(L, 1);
    return content;
}

static bool is_number_constant(lua_State *L, lua_Debug *call, int place) {
    lua_getinfo(L, "f", call);
    const LuaClosure *closure = lua_topointer(L, -1);
    lua_pop(L, 1);
    return (closure->prototype->constants[place].tag & 15) == LUA_TNUMBER;
}

static void refuse(lua_State *L, const char *use, const char *remedy) {
    luaL_where(L, 0);
    lua_pushfstring(L, "%s a value that differs from pixel to pixel or vertex to vertex: use %s",
                    use, remedy);
    lua_concat(L, 2);
    lua_error(L);
}

// Library functions that take any value, and so give no error of their own.
static const struct {
    const char *module, *name;
} CREDULOUS[] = {{"_G", "type"},     {"_G", "tonumber"},    {"_G", "tostring"},
                 {"_G", "rawequal"}, {"_G", "rawget"},      {"_G", "rawset"},
                 {"math", "type"},   {"math", "tointeger"}, {"string", "format"}};

// Pushes a table from those functions to their names.
static void push_credulous(lua_State *L) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, CREDULOUS) != LUA_TNIL) return;
    lua_pop(L, 1);
    lua_newtable(L);
    int set = lua_gettop(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    for (size_t i = 0; i < COUNT_OF(CREDULOUS); i++) {
        if (lua_getfield(L, set + 1, CREDULOUS[i].module) == LUA_TTABLE &&
            lua_getfield(L, -1, CREDULOUS[i].name) == LUA_TFUNCTION) {
            lua_pushinteger(L, (lua_Integer)i);
            lua_rawset(L, set);
        }
        lua_settop(L, set + 1);
    }
    lua_copy(L, set, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, CREDULOUS);
}

// `type` is shown a plain number, and answers as it would for the real one.
static void check_call(lua_State *L, lua_Debug *call, int function, int end) {
    push_credulous(L);
    lua_getlocal(L, call, function + 1);
    lua_Integer which = lua_rawget(L, -2) == LUA_TNIL ? -1 : lua_tointeger(L, -1);
    lua_pop(L, 2);
    for (int place = function + 1; which >= 0 && place < end; place++) {
        if (content_of(L, call, place) != HOLDS_UNKNOWN) continue;
        if (which > 0)
            refuse(L, lua_pushfstring(L, "%s cannot take", CREDULOUS[which].name),
                   "engine.light's functions");
        lua_pushnumber(L, 0);
        lua_setlocal(L, call, place + 1);
    }
}

static void check_instruction(lua_State *L, lua_Debug *call) {
    uint32_t instruction = ((const LuaCall *)call->i_ci)->next_instruction[-1];
    int opcode = instruction & 127, a = instruction >> 7 & 255, b = instruction >> 16 & 255;
    bool compares = false;
    switch (opcode) {
    case GET_TABLE:
    case SET_TABLE:
        if (content_of(L, call, opcode == GET_TABLE ? (int)(instruction >> 24) : b) ==
            HOLDS_UNKNOWN)
            refuse(L, "a table's key cannot be", "engine.light's lookup, or equal and select");
        break;
    case EQUAL: {
        Content left = content_of(L, call, a), right = content_of(L, call, b);
        compares = MAX(left, right) == HOLDS_UNKNOWN && MIN(left, right) != HOLDS_OTHER;
        break;
    }
    case EQUAL_CONSTANT:
        compares = content_of(L, call, a) == HOLDS_UNKNOWN && is_number_constant(L, call, b);
        break;
    case EQUAL_INTEGER: compares = content_of(L, call, a) == HOLDS_UNKNOWN; break;
    // With b at 0 the arguments end in another call's results, of which the first is checked.
    case CALL:
    case TAIL_CALL: check_call(L, call, a, a + (b ? b : 2)); break;
    default: break;
    }
    if (compares) refuse(L, "== and ~= cannot compare", "engine.light's equal and select");
}

// The host stops a script that runs too long with a hook of its own, which is never displaced.
int guarded_call(lua_State *L, int argument_count) {
    if (!lua_gethook(L)) lua_sethook(L, check_instruction, LUA_MASKCOUNT, 1);
    int status = lua_pcall(L, argument_count, 0, 0);
    if (lua_gethook(L) == check_instruction) lua_sethook(L, NULL, 0, 0);
    return status;
}
