// A list of sprites from one image or tileset, which is drawn without a call from Lua for each.
// The handle's user value is the handle of that source.
#include "api/sprite/batch.h"

#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/graphics/graphics_state.h"
#include "api/graphics/image.h"
#include "api/graphics/quad.h"
#include "api/sprite/tileset.h"
#include "render/2d/sprite.h"
#include "scene/sprite/batch.h"

static void destroy_batch(void *object) {
    Batch *batch = object;
    shared_release(batch->image);
    shared_release(batch->set);
    array_free(&batch->sprites);
    memory_free(batch);
}

static Batch *check_batch(lua_State *L) {
    return object_check(L, 1, &batch_type);
}

static BatchSprite check_sprite(lua_State *L, const Batch *batch, int index) {
    const Quad *quad = batch->image ? object_test(L, index, &quad_type) : NULL;
    int first = index + (quad || batch->set);
    BatchSprite sprite = {.placed = check_placement(L, first, first + 2), .color = batch->color};
    sprite.only_placed = !quad && transform_only_moves(&sprite.placed);
    if (batch->image) {
        sprite.source = quad ? quad->rect : image_rect(batch->image);
        return sprite;
    }
    luaL_checkany(L, index);
    lua_getiuservalue(L, 1, 1);
    sprite.tile = check_tile(L, batch->set, lua_gettop(L), index);
    return sprite;
}

static int add(lua_State *L) {
    Batch *batch = check_batch(L);
    BatchSprite sprite = check_sprite(L, batch, 2);
    api_check_memory(L, array_push(&batch->sprites, sprite));
    lua_pushinteger(L, (lua_Integer)batch->sprites.count);
    return 1;
}

static int set(lua_State *L) {
    Batch *batch = check_batch(L);
    size_t index = check_index(L, 2, batch->sprites.count);
    batch->sprites.items[index] = check_sprite(L, batch, 3);
    return 0;
}

static int clear(lua_State *L) {
    check_batch(L)->sprites.count = 0;
    return 0;
}

static int get_count(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)check_batch(L)->sprites.count);
    return 1;
}

static int set_color(lua_State *L) {
    Color color = lua_isnoneornil(L, 2) ? COLOR_WHITE : check_color(L, 2);
    check_batch(L)->color = color;
    return 0;
}

static bool draw_sprite(Renderer *renderer, Image *image, const BatchSprite *sprite,
                        const SheetTile *tile, const Transform *whole, bool only_moves,
                        Paint paint) {
    if (sprite->color != COLOR_WHITE) paint.color = tint_pixel(paint.color, sprite->color);
    if (sprite->only_placed && only_moves && image->sampler.filter == FILTER_NEAREST) {
        Point at = {sprite->placed.origin.x + whole->origin.x,
                    sprite->placed.origin.y + whole->origin.y};
        if (tile) at = (Point){at.x + tile->x, at.y + tile->y};
        return sprite_blit(renderer, image, pixel_edge(at.x), pixel_edge(at.y), paint);
    }
    Transform placed = transform_compose(whole, &sprite->placed);
    if (tile) placed.origin = transform_point(&placed, (Point){tile->x, tile->y});
    return sprite_draw(renderer, image, tile ? image_rect(image) : sprite->source, &placed, paint);
}

void batch_draw(lua_State *L, const Transform *placement) {
    const Batch *batch = check_batch(L);
    const Api *api = api_of(L);
    Transform whole = transform_compose(&api->graphics->transform, placement);
    bool only_moves = transform_only_moves(&whole);
    Paint paint = graphics_paint(api);
    for (size_t i = 0; i < batch->sprites.count; i++) {
        const BatchSprite *sprite = &batch->sprites.items[i];
        // A reload may have left the set with fewer tiles.
        if (batch->set && sprite->tile >= batch->set->tiles.count) continue;
        const SheetTile *tile = batch->set ? &batch->set->tiles.items[sprite->tile] : NULL;
        Image *image = tile ? tile->image : batch->image;
        if (image == api->graphics->settings.canvas) check_not_target(L, image);
        api_check_memory(
            L, draw_sprite(api->renderer, image, sprite, tile, &whole, only_moves, paint));
    }
}

static const luaL_Reg BATCH_METHODS[] = {
    {"add", add}, {"set", set}, {"clear", clear}, {"getCount", get_count}, {"setColor", set_color},
    {NULL, NULL},
};
const ObjectType batch_type = {"SpriteBatch", BATCH_METHODS, NULL};

static int new_sprite_batch(lua_State *L) {
    lua_settop(L, 1);
    Batch *batch = object_push_new(L, &batch_type, sizeof *batch, destroy_batch);
    batch->color = COLOR_WHITE;
    batch->image = shared_retain(object_test(L, 1, &image_type));
    batch->set = shared_retain(object_test(L, 1, &tileset_type));
    luaL_argexpected(L, batch->image || batch->set, 1, "Image or Tileset");
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    return 1;
}

void api_open_batch(lua_State *L) {
    static const luaL_Reg functions[] = {{"newSpriteBatch", new_sprite_batch}, {NULL, NULL}};
    api_register(L, "graphics", functions);
}
