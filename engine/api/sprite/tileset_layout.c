// Tileset:drawLayout, which shows an artist what the engine understood of a sheet.
#include "api/graphics/graphics_state.h"
#include "api/graphics/image.h"
#include "api/sprite/tileset.h"
#include "render/2d/sprite.h"

typedef struct {
    Point points[4];
} Corners;

static Corners corners_of(Rect rect) {
    return (Corners){{{rect.left, rect.top},
                      {rect.right, rect.top},
                      {rect.right, rect.bottom},
                      {rect.left, rect.bottom}}};
}

// Of a pixel of the target, in pixels of the sheet.
static double pixel_size(const Transform *place) {
    return 1 / sqrt(fabs(transform_determinant(place)));
}

static bool outline(Renderer *renderer, const Transform *place, Rect rect, Color color) {
    Corners corners = corners_of(rect);
    Stroke stroke = {corners.points, 4, true, pixel_size(place), JOIN_MITER};
    return stroke_draw(renderer, place, &stroke, (Paint){color, BLEND_ALPHA});
}

static Rect used_area(const SheetTile *tile) {
    int left = tile->anchor_x + tile->x, top = tile->anchor_y + tile->y;
    return (Rect){left, top, left + tile->image->width, top + tile->image->height};
}

// Covers the sheet's key colour, which is most often garish, with the tile on a dark ground.
static bool show_tile(Renderer *renderer, const Transform *place, const SheetTile *tile) {
    const Paint ground = {0xFF202228, BLEND_ALPHA}, plain = {COLOR_WHITE, BLEND_ALPHA};
    Rect used = used_area(tile);
    Transform placed = *place;
    placed.origin = transform_point(place, (Point){used.left, used.top});
    Polygon *shape = polygon_begin(renderer, 1, 4, ground);
    if (shape) polygon_add(shape, place, corners_of(used).points, 4);
    return shape && polygon_submit(renderer, shape) &&
           sprite_draw(renderer, tile->image, image_rect(tile->image), &placed, plain);
}

static bool mark_tile(Renderer *renderer, const Transform *place, const SheetTile *tile) {
    const Color cell_color = 0xFF4090FF, used_color = 0xFF50F070, anchor_color = 0xFFFF3030;
    const double arm_on_screen = 5, reach = ceil(arm_on_screen * pixel_size(place));
    int arm = (int)CLAMP(reach, 2, IMAGE_MAX_SIDE);
    int x = tile->anchor_x, y = tile->anchor_y;
    return outline(renderer, place, tile->cell, cell_color) &&
           outline(renderer, place, used_area(tile), used_color) &&
           outline(renderer, place, (Rect){x - arm, y, x + 1 + arm, y + 1}, anchor_color) &&
           outline(renderer, place, (Rect){x, y - arm, x + 1, y + 1 + arm}, anchor_color);
}

int tileset_draw_layout(lua_State *L) {
    const Paint dimmed = {0xFF606060, BLEND_ALPHA};
    const Tileset *set = check_tileset(L);
    double scale = luaL_optnumber(L, 4, 1);
    Transform place = {{scale, 0}, {0, scale}, {luaL_optnumber(L, 2, 0), luaL_optnumber(L, 3, 0)}};
    place = transform_compose(&api_of(L)->graphics->transform, &place);
    Renderer *renderer = api_of(L)->renderer;
    check_not_target(L, set->sheet);
    api_check_memory(L, sprite_draw(renderer, set->sheet, image_rect(set->sheet), &place, dimmed));
    for (size_t i = 0; i < set->tiles.count - set->added; i++)
        api_check_memory(L, show_tile(renderer, &place, &set->tiles.items[i]) &&
                                mark_tile(renderer, &place, &set->tiles.items[i]));
    return 0;
}
