// Columns are the fast way to draw a world, for as long as the camera and the textures allow.
// Polygons serve for the rest, and give the same picture where both could.
#include "scene/collision/world_query.h"
#include "scene/level/level_draw.h"
#include "scene/world/world_cells.h"
#include "scene/world/world_command.h"

#include <string.h>

static bool hold_textures(Renderer *renderer, const World *world) {
    for (size_t i = 0; i < world->textures.count; i++)
        if (!renderer_hold_texture(renderer, world->textures.items[i])) return false;
    return true;
}

static Vantage find_vantage(const Renderer *renderer, const World *world, const View *view) {
    const double *eye = view->position;
    // What is in shadow is what the light cannot see, from whichever side.
    Vantage vantage = {
        .two_sided = renderer_target(renderer)->depth_only, .low = INFINITY, .high = -INFINITY};
    int32_t index = view->orthographic ? NO_SECTOR : world_sector_at(world, eye[0], eye[1]);
    const Sector *sectors = world->sectors.items;
    vantage.inside = index != NO_SECTOR && eye[2] >= sectors[index].floor_height &&
                     eye[2] <= sectors[index].ceiling_height;
    for (size_t i = 0; !vantage.inside && i < world->sectors.count; i++) {
        vantage.low = fminf(vantage.low, fminf(sectors[i].floor_height, sectors[i].ceiling_height));
        vantage.high =
            fmaxf(vantage.high, fmaxf(sectors[i].floor_height, sectors[i].ceiling_height));
    }
    return vantage;
}

static bool suits_columns(const Renderer *renderer, const World *world, const View *view,
                          Vantage vantage) {
    if (!view_is_level(view) || !vantage.inside || vantage.two_sided || renderer_blends(renderer))
        return false;
    for (size_t i = 0; i < world->textures.count; i++)
        if (!sampler_is_plain(world->textures.items[i]->sampler)) return false;
    return true;
}

static bool begin(Renderer *renderer, World *world, WorldCommand *command) {
    if (world->level) return level_begin(renderer, command);
    View view = renderer_view(renderer);
    command->vantage = find_vantage(renderer, world, &view);
    command->in_columns = suits_columns(renderer, world, &view, command->vantage);
    if (command->in_columns) return world_columns_begin(renderer, command);
    return world_update_cells(world) && renderer_hold(renderer, world->cells) &&
           world_polygons_begin(renderer, command);
}

void world_prepare(Renderer *renderer, World *world) {
    images_make_mipmaps(world->textures.items, world->textures.count);
    if (world->level)
        level_prepare(renderer, world->level);
    else
        world_update_cells(world); // for the first look up or down
}

bool world_draw(Renderer *renderer, World *world, const WorldStyle *style) {
    WorldCommand *command = renderer_take(renderer, sizeof *command);
    if (!command || !hold_textures(renderer, world) || !renderer_hold(renderer, world) ||
        !renderer_hold(renderer, world->tree))
        return false;
    *command = (WorldCommand){.world = world, .style = *style};
    if (style->wall_colors) {
        Color *copy = renderer_take(renderer, world->walls.count * sizeof *copy);
        if (!copy) return false;
        command->style.wall_colors =
            memcpy(copy, style->wall_colors, world->walls.count * sizeof *copy);
    }
    if (!begin(renderer, world, command) || !renderer_submit_spatial(renderer, &command->spatial))
        return false;
    if (world->shared.queued) world->shared.latest_command = command;
    return !world->level || level_draw_meshes(renderer, world->level);
}

bool world_may_show(Renderer *renderer, const World *world, const double circle[3], double height,
                    bool *shows) {
    WorldCommand *command = world->shared.latest_command;
    *shows = true;
    if (!command) return true;
    if (!renderer_prepare(renderer, &command->spatial)) return false;
    if (command->in_columns) {
        *shows = columns_may_show(&command->columns, circle[0], circle[1], circle[2]);
        return true;
    }
    if (!command->reaches) {
        command->reaches = renderer_take(renderer, sizeof *command->reaches);
        if (!command->reaches) return false;
        reaches_find(&command->polygons, command->reaches);
    }
    double leaning = fabs(height * command->spatial.view->ahead[2]);
    *shows = reaches_include(command->reaches, circle[0], circle[1], circle[2] + leaning);
    return true;
}

bool world_find_visible_walls(Renderer *renderer, World *world, bool *seen) {
    if (!hold_textures(renderer, world)) return false;
    View view = renderer_view(renderer);
    Rect clip = renderer_spatial_clip(renderer);
    Vantage vantage = find_vantage(renderer, world, &view);
    if (suits_columns(renderer, world, &view, vantage)) {
        world_columns_find_walls(world, &view, clip, seen);
        return true;
    }
    if (!world_update_cells(world)) return false;
    world_polygons_find_walls(world, &view, vantage, clip, seen);
    return true;
}
