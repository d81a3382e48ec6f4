// The shapes of engine.graphics. Each becomes a list of points, which is filled or stroked.
#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/graphics/graphics_state.h"

enum { MOST_POINTS = 1 << 20, MOST_SEGMENTS = 1024 };
// How far, in pixels, a curve's segments may stray from it.
static const double CURVE_TOLERANCE = 0.1;

typedef enum { MODE_FILL, MODE_LINE } Mode;

// Short lists stay on the C stack, so that a steady frame allocates nothing.
typedef struct {
    Point *points;
    size_t count;
    Point room[MOST_SEGMENTS + 8];
} Path;

static Mode check_mode(lua_State *L) {
    static const char *const modes[] = {"fill", "line", NULL};
    return (Mode)check_choice(L, 1, modes, -1);
}

static int draw_points(lua_State *L, Mode mode, const Point *points, size_t count, bool closed) {
    const Api *api = api_of(L);
    const Graphics *graphics = api->graphics;
    if (mode == MODE_LINE) {
        Stroke stroke = {points, count, closed, graphics->settings.line_width,
                         graphics->settings.line_join};
        api_check_memory(
            L, stroke_draw(api->renderer, &graphics->transform, &stroke, graphics_paint(api)));
        return 0;
    }
    Polygon *shape = polygon_begin(api->renderer, 1, count, graphics_paint(api));
    if (shape) polygon_add(shape, &graphics->transform, points, count);
    api_check_memory(L, shape && polygon_submit(api->renderer, shape));
    return 0;
}

// Room for long lists is kept from call to call. It stays on the stack while in use.
static Point *push_long_room(lua_State *L, size_t count) {
    static const char key;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &key);
    if (lua_rawlen(L, -1) >= count * sizeof(Point)) return lua_touserdata(L, -1);
    Point *room = api_push_scratch(L, count, sizeof(Point));
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &key);
    return room;
}

static double list_number(lua_State *L, int list, size_t item) {
    int is_number;
    lua_rawgeti(L, list, (lua_Integer)item);
    double number = lua_tonumberx(L, -1, &is_number);
    if (!is_number)
        luaL_argerror(L, list, lua_pushfstring(L, "item %d is not a number", (int)item));
    lua_pop(L, 1);
    return number;
}

// x1, y1, x2, y2 ... from `index` on, or a table of them there.
static void check_points(lua_State *L, int index, size_t fewest, Path *path) {
    bool listed = lua_istable(L, index);
    size_t numbers = listed ? lua_rawlen(L, index) : (size_t)MAX(lua_gettop(L) - index + 1, 0);
    path->count = numbers / 2;
    luaL_argcheck(L, numbers % 2 == 0, index, "each point needs an x and a y");
    if (path->count < fewest || path->count > MOST_POINTS)
        luaL_argerror(L, index,
                      lua_pushfstring(L, "needs %d to %d points", (int)fewest, MOST_POINTS));
    path->points =
        path->count <= COUNT_OF(path->room) ? path->room : push_long_room(L, path->count);
    for (size_t i = 0; i < path->count; i++) {
        if (!listed) {
            path->points[i] = check_point(L, index + 2 * (int)i);
            continue;
        }
        path->points[i].x = list_number(L, index, 2 * i + 1);
        path->points[i].y = list_number(L, index, 2 * i + 2);
    }
}

// The argument at `index`, or else enough segments for the curve to look round.
static int check_segments(lua_State *L, int index, Point radii, double sweep, int most) {
    const Transform *transform = &api_of(L)->graphics->transform;
    Point a = transform->across, b = transform->down;
    double zoom = sqrt(MAX(a.x * a.x + a.y * a.y, b.x * b.x + b.y * b.y));
    double radius = zoom * MAX(fabs(radii.x), fabs(radii.y));
    double per_quarter = ceil(M_PI_2 * sqrt(radius / (8 * CURVE_TOLERANCE)));
    double segments = luaL_optnumber(L, index, ceil(MAX(per_quarter, 2) * fabs(sweep) / M_PI_2));
    return (int)CLAMP(segments, 1, most);
}

// Writes segments + 1 points and returns their end.
static Point *trace_arc(Point *points, Point centre, Point radii, double start, double sweep,
                        int segments) {
    double step = sweep / segments;
    Transform turn = {{cos(step), sin(step)}, {-sin(step), cos(step)}, {0, 0}};
    Point spoke = {cos(start), sin(start)};
    for (int i = 0; i <= segments; i++, spoke = transform_direction(&turn, spoke))
        *points++ = (Point){centre.x + spoke.x * radii.x, centre.y + spoke.y * radii.y};
    return points;
}

static int draw_box(lua_State *L, Mode mode, const Transform *transform, Point from, Point to) {
    if (mode == MODE_LINE || !transform_is_aligned(transform)) {
        Point corners[] = {from, {to.x, from.y}, to, {from.x, to.y}};
        return draw_points(L, mode, corners, COUNT_OF(corners), true);
    }
    Point a = transform_point(transform, from), b = transform_point(transform, to);
    if (isnan(a.x) || isnan(a.y) || isnan(b.x) || isnan(b.y)) return 0;
    Rect rect = {pixel_edge(MIN(a.x, b.x)), pixel_edge(MIN(a.y, b.y)), pixel_edge(MAX(a.x, b.x)),
                 pixel_edge(MAX(a.y, b.y))};
    api_check_memory(L, rectangle_fill(api_of(L)->renderer, rect, graphics_paint(api_of(L))));
    return 0;
}

static int rectangle(lua_State *L) {
    Mode mode = check_mode(L);
    Point at = check_point(L, 2), size = check_point(L, 4);
    Point radii = {0, 0};
    if (lua_gettop(L) >= 6) {
        radii.x = luaL_optnumber(L, 6, 0);
        radii.y = luaL_optnumber(L, 7, radii.x);
    }
    if (!(radii.x > 0 && radii.y > 0))
        return draw_box(L, mode, &api_of(L)->graphics->transform, at,
                        (Point){at.x + size.x, at.y + size.y});
    Point centre = {at.x + size.x / 2, at.y + size.y / 2};
    Point half = {fabs(size.x) / 2, fabs(size.y) / 2};
    radii = (Point){MIN(radii.x, half.x), MIN(radii.y, half.y)};
    int segments = check_segments(L, 8, radii, M_PI_2, MOST_SEGMENTS / 4);
    Point points[MOST_SEGMENTS + 4], *end = points;
    static const Point sides[] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    for (int i = 0; i < 4; i++) {
        Point pivot = {centre.x + sides[i].x * (half.x - radii.x),
                       centre.y + sides[i].y * (half.y - radii.y)};
        end = trace_arc(end, pivot, radii, i * M_PI_2, M_PI_2, segments);
    }
    return draw_points(L, mode, points, end - points, true);
}

static int draw_ellipse(lua_State *L, Mode mode, Point centre, Point radii, int segments_index) {
    Point points[MOST_SEGMENTS + 1];
    int segments = check_segments(L, segments_index, radii, 2 * M_PI, MOST_SEGMENTS);
    trace_arc(points, centre, radii, 0, 2 * M_PI, segments);
    return draw_points(L, mode, points, segments, true);
}

static int circle(lua_State *L) {
    Mode mode = check_mode(L);
    Point centre = check_point(L, 2);
    double radius = luaL_checknumber(L, 4);
    return draw_ellipse(L, mode, centre, (Point){radius, radius}, 5);
}

static int ellipse(lua_State *L) {
    Mode mode = check_mode(L);
    Point centre = check_point(L, 2);
    return draw_ellipse(L, mode, centre, check_point(L, 4), 6);
}

static int arc(lua_State *L) {
    enum { PIE, OPEN, CLOSED };
    static const char *const kinds[] = {"pie", "open", "closed", NULL};
    Mode mode = check_mode(L);
    int first = lua_type(L, 2) == LUA_TSTRING ? 3 : 2;
    int kind = first == 3 ? check_choice(L, 2, kinds, -1) : PIE;
    Point centre = check_point(L, first);
    double radius = luaL_checknumber(L, first + 2), start = luaL_checknumber(L, first + 3);
    double sweep = luaL_checknumber(L, first + 4) - start;
    Point radii = {radius, radius}, points[MOST_SEGMENTS + 2];
    if (fabs(sweep) >= 2 * M_PI) return draw_ellipse(L, mode, centre, radii, first + 5);
    int segments = check_segments(L, first + 5, radii, sweep, MOST_SEGMENTS);
    Point *end = trace_arc(points, centre, radii, start, sweep, segments);
    if (kind == PIE) *end++ = centre;
    return draw_points(L, mode, points, end - points, kind != OPEN);
}

static int polygon(lua_State *L) {
    Mode mode = check_mode(L);
    Path path;
    check_points(L, 2, 3, &path);
    return draw_points(L, mode, path.points, path.count, true);
}

static int line(lua_State *L) {
    Path path;
    check_points(L, 1, 2, &path);
    return draw_points(L, MODE_LINE, path.points, path.count, false);
}

// A point's size is in pixels, whatever the transform.
static int points(lua_State *L) {
    Path path;
    check_points(L, 1, 0, &path);
    const Graphics *graphics = api_of(L)->graphics;
    double size = graphics->settings.point_size;
    for (size_t i = 0; i < path.count; i++) {
        Point at = transform_point(&graphics->transform, path.points[i]);
        Point from = {at.x - size / 2 + STROKE_NUDGE, at.y - size / 2 + STROKE_NUDGE};
        draw_box(L, MODE_FILL, &TRANSFORM_IDENTITY, from, (Point){from.x + size, from.y + size});
    }
    return 0;
}

void api_open_shapes(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"rectangle", rectangle}, {"circle", circle}, {"ellipse", ellipse}, {"arc", arc},
        {"polygon", polygon},     {"line", line},     {"points", points},   {NULL, NULL},
    };
    api_register(L, "graphics", functions);
}
