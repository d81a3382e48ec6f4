// Fonts, and the text functions of engine.graphics.
#include "formats/font/text.h"

#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/handles.h"
#include "api/core/modules.h"
#include "api/graphics/graphics_state.h"
#include "api/graphics/image.h"
#include "base/memory.h"
#include "formats/font/utf8.h"
#include "render/2d/sprite.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SIZE = 12, FONT_BYTES = 512 << 10 };

typedef enum { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT, ALIGN_JUSTIFY } Align;

// The tint of the text up to the byte at `end`.
typedef struct {
    size_t end;
    Color color;
} ColorRun;

typedef struct {
    const char *start, *end;
    const ColorRun *run; // the present one, or NULL for plain text
} Text;

static const ObjectType font_type;

static Font *check_font(lua_State *L) {
    return object_check(L, 1, &font_type);
}

// The default font is opened on first use, since many scripts print nothing.
static Font *current_font(lua_State *L) {
    Graphics *graphics = api_of(L)->graphics;
    if (graphics->settings.font) return graphics->settings.font;
    Error error;
    if (!graphics->default_font)
        graphics->default_font = font_open_face(FACE_SANS, DEFAULT_SIZE, &error);
    if (!graphics->default_font) api_raise(L, &error);
    return graphics->default_font;
}

// Joins {color, string, color, string ...}. The string takes the table's place, and the runs are
// left on the stack.
static const ColorRun *join_colored(lua_State *L, int index) {
    size_t count = lua_rawlen(L, index);
    ColorRun *runs = api_push_scratch(L, count + 1, sizeof *runs), *next = runs;
    Color color = COLOR_WHITE;
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    for (size_t i = 1; i <= count; i++) {
        if (lua_rawgeti(L, index, (lua_Integer)i) == LUA_TTABLE) {
            color = check_color(L, lua_gettop(L));
            lua_pop(L, 1);
            continue;
        }
        luaL_argcheck(L, lua_isstring(L, -1), index, "must hold only colours and strings");
        luaL_addvalue(&buffer);
        *next++ = (ColorRun){luaL_bufflen(&buffer), color};
    }
    luaL_pushresult(&buffer);
    lua_replace(L, index);
    return runs;
}

static Text check_text(lua_State *L, int index) {
    const ColorRun *runs = lua_istable(L, index) ? join_colored(L, index) : NULL;
    size_t length;
    const char *start = luaL_checklstring(L, index, &length);
    return (Text){start, start + length, runs};
}

static Paint paint_at(const Api *api, Text *text, const char *at) {
    Paint paint = graphics_paint(api);
    if (!text->run) return paint;
    while (text->start + text->run->end < at)
        text->run++;
    paint.color = tint_pixel(paint.color, text->run->color);
    return paint;
}

static double scale_of(const Transform *transform) {
    return fmax(hypot(transform->across.x, transform->across.y),
                hypot(transform->down.x, transform->down.y));
}

// The pen's font lays the text out, so that it measures the same at any scale. `drawn` has the
// glyphs, at about the size that they are seen.
static bool draw_scaled_glyph(Renderer *renderer, const Pen *pen, Font *drawn,
                              const Transform *place, double extra, Paint paint) {
    const Glyph *glyph = pen->glyph;
    Transform placed = *place;
    placed.origin = transform_point(place, (Point){(double)pen->x + extra, pen->font->ascent});
    if (drawn != pen->font) {
        // A glyph that is out of sight is not worth rendering.
        Rect clip = renderer_clip(renderer);
        double reach = scale_of(place) * (abs(glyph->x) + abs(glyph->y - pen->font->ascent) +
                                          glyph->image->width + glyph->image->height);
        if (placed.origin.x + reach < clip.left || placed.origin.x - reach > clip.right ||
            placed.origin.y + reach < clip.top || placed.origin.y - reach > clip.bottom)
            return true;
        glyph = font_glyph(drawn, glyph->code);
        if (!glyph || !glyph->image) return glyph;
        double ratio = (double)pen->font->size / drawn->size;
        placed = transform_compose(&placed, &(Transform){{ratio, 0}, {0, ratio}, {0, 0}});
        if (transform_is_aligned(&placed) && fabs(placed.across.x - 1) < 1e-6 &&
            fabs(placed.down.y - 1) < 1e-6)
            placed = (Transform){
                {1, 0}, {0, 1}, {pixel_edge(placed.origin.x), pixel_edge(placed.origin.y)}};
    }
    placed.origin = transform_point(&placed, (Point){glyph->x, glyph->y - drawn->ascent});
    return sprite_draw(renderer, glyph->image, image_rect(glyph->image), &placed, paint);
}

// `place` leads from the line's top left corner, and `gap` widens each space.
static bool draw_line(const Api *api, Text *text, Pen pen, const Transform *place, double gap) {
    bool only_moves = transform_only_moves(place);
    int left = pixel_edge(place->origin.x), top = pixel_edge(place->origin.y);
    int64_t right = (int64_t)renderer_clip(api->renderer).right + pen.font->height - left;
    double extra = 0;
    Font *drawn = only_moves ? pen.font : font_for_scale(pen.font, scale_of(place));
    if (!drawn) return false;
    while (pen_advance(&pen) && (!only_moves || pen.x < right)) {
        const Glyph *glyph = pen.glyph;
        if (glyph->code == ' ') extra += gap;
        if (!glyph->image) continue;
        Paint paint = paint_at(api, text, pen.next);
        Point at = {(double)(pen.x + glyph->x) + extra, glyph->y};
        if (only_moves ? !sprite_blit(api->renderer, glyph->image, left + pixel_edge(at.x),
                                      top + glyph->y, paint)
                       : !draw_scaled_glyph(api->renderer, &pen, drawn, place, extra, paint))
            return false;
    }
    return !pen.out_of_memory;
}

static double space_gap(const TextLine *line, double spare) {
    size_t spaces = 0;
    for (const char *at = line->start; at < line->end; at++)
        spaces += *at == ' ';
    return line->wrapped && spaces ? spare / (double)spaces : 0;
}

static int draw_text(lua_State *L, Transform placement, double limit, Align align) {
    Text text = check_text(L, 1);
    const Api *api = api_of(L);
    Transform block = transform_compose(&api->graphics->transform, &placement), place = block;
    TextLines lines = {
        .font = current_font(L), .next = text.start, .end = text.end, .limit = limit};
    Point corner = {0, 0};
    for (TextLine line; text_next_line(&lines, &line);) {
        double spare = limit - (double)line.width;
        corner.x = align == ALIGN_RIGHT ? spare : align == ALIGN_CENTER ? floor(spare / 2) : 0;
        place.origin = transform_point(&block, corner);
        Pen pen = {.font = lines.font, .next = line.start, .end = line.end};
        double gap = align == ALIGN_JUSTIFY ? space_gap(&line, spare) : 0;
        api_check_memory(L, draw_line(api, &text, pen, &place, gap));
        corner.y += lines.font->height * lines.font->line_height;
    }
    api_check_memory(L, !lines.out_of_memory);
    return 0;
}

static int print_plain(lua_State *L) {
    return draw_text(L, check_placement(L, 2, 4), INFINITY, ALIGN_LEFT);
}

static int print_wrapped(lua_State *L) {
    static const char *const alignments[] = {"left", "center", "right", "justify", NULL};
    double limit = luaL_checknumber(L, 4);
    Align align = (Align)check_choice(L, 5, alignments, ALIGN_LEFT);
    return draw_text(L, check_placement(L, 2, 6), limit, align);
}

// Pushes the width of the widest line, after adding each line to the table at `list`, if not 0.
// Adding can run a finalizer, so the font is looked up afresh for each line.
static void measure(lua_State *L, Text text, double limit, int list) {
    TextLines lines = {.font = check_font(L), .next = text.start, .end = text.end, .limit = limit};
    int64_t widest = 0, count = 0;
    for (TextLine line; text_next_line(&lines, &line); lines.font = check_font(L)) {
        widest = MAX(widest, line.width);
        if (!list) continue;
        lua_pushlstring(L, line.start, line.end - line.start);
        lua_rawseti(L, list, ++count);
    }
    api_check_memory(L, !lines.out_of_memory);
    lua_pushinteger(L, widest);
}

static int get_width(lua_State *L) {
    measure(L, check_text(L, 2), INFINITY, 0);
    return 1;
}

static int get_wrap(lua_State *L) {
    double limit = luaL_checknumber(L, 3);
    Text text = check_text(L, 2);
    lua_newtable(L);
    measure(L, text, limit, lua_gettop(L));
    lua_insert(L, -2);
    return 2;
}

static int get_height(lua_State *L) {
    lua_pushinteger(L, check_font(L)->height);
    return 1;
}

static int get_ascent(lua_State *L) {
    lua_pushinteger(L, check_font(L)->ascent);
    return 1;
}

static int get_descent(lua_State *L) {
    lua_pushinteger(L, check_font(L)->descent);
    return 1;
}

static int get_line_height(lua_State *L) {
    lua_pushnumber(L, check_font(L)->line_height);
    return 1;
}

static int set_line_height(lua_State *L) {
    check_font(L)->line_height = check_finite(L, 2);
    return 0;
}

static int set_filter(lua_State *L) {
    Filter filter = (Filter)check_choice(L, 2, FILTER_NAMES, -1);
    font_set_filter(check_font(L), filter);
    return 0;
}

static int get_filter(lua_State *L) {
    lua_pushstring(L, FILTER_NAMES[check_font(L)->filter]);
    return 1;
}

static int has_glyphs(lua_State *L) {
    size_t length;
    const char *next = luaL_checklstring(L, 2, &length), *end = next + length;
    const Font *font = check_font(L);
    bool has = true;
    while (has && next < end)
        has = font_has_glyph(font, read_character(&next, end));
    lua_pushboolean(L, has);
    return 1;
}

static const luaL_Reg FONT_METHODS[] = {
    {"setFilter", set_filter},
    {"getFilter", get_filter},
    {"hasGlyphs", has_glyphs},
    {"getWidth", get_width},
    {"getWrap", get_wrap},
    {"getHeight", get_height},
    {"getAscent", get_ascent},
    {"getBaseline", get_ascent},
    {"getDescent", get_descent},
    {"getLineHeight", get_line_height},
    {"setLineHeight", set_line_height},
    {NULL, NULL},
};
static const ObjectType font_type = {"Font", FONT_METHODS, NULL};

static Font *open_named(const char *name, int size, Error *error) {
    if (strcmp(name, "sans") == 0) return font_open_face(FACE_SANS, size, error);
    if (strcmp(name, "mono") == 0) return font_open_face(FACE_MONO, size, error);
    FileData file;
    return files_read(name, &file, error) ? font_open_file(file.bytes, file.size, size, name, error)
                                          : NULL;
}

static int new_font(lua_State *L) {
    bool named = lua_type(L, 1) == LUA_TSTRING;
    int size_index = named || lua_isnil(L, 1) ? 2 : 1;
    double size = luaL_optnumber(L, size_index, DEFAULT_SIZE);
    if (!(size >= 1 && size <= FONT_MAX_SIZE))
        luaL_argerror(L, size_index, lua_pushfstring(L, "the size must be 1 to %d", FONT_MAX_SIZE));
    Error error;
    push_new(L, &font_type, open_named(named ? check_path(L, 1) : "sans", (int)size, &error),
             &error);
    object_report_size(L, FONT_BYTES);
    return 1;
}

static int new_image_font(lua_State *L) {
    size_t length;
    const char *characters = luaL_checklstring(L, 2, &length);
    int spacing = lua_isnoneornil(L, 3) ? 0 : (int)check_range(L, 3, -FONT_MAX_SIZE, FONT_MAX_SIZE);
    lua_pushvalue(L, 1); // the path outlasts its place on the stack
    const char *name = lua_type(L, 1) == LUA_TSTRING ? lua_tostring(L, -1) : "the font's image";
    const Image *picture = image_finished(L, check_image_or_path(L, 1));
    Error error;
    push_new(L, &font_type, font_open_image(picture, characters, length, spacing, name, &error),
             &error);
    object_report_size(L, FONT_BYTES);
    return 1;
}

static int set_font(lua_State *L) {
    Font *font = lua_isnoneornil(L, 1) ? NULL : shared_retain(check_font(L));
    Settings *settings = &api_of(L)->graphics->settings;
    shared_release(settings->font);
    settings->font = font;
    return 0;
}

static int get_font(lua_State *L) {
    push_shared(L, &font_type, current_font(L));
    return 1;
}

void api_open_text(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"print", print_plain}, {"printf", print_wrapped},
        {"newFont", new_font},  {"newImageFont", new_image_font},
        {"setFont", set_font},  {"getFont", get_font},
        {NULL, NULL},
    };
    api_register(L, "graphics", functions);
}
