#include "scene/mesh/mesh_draw.h"

#include "render/triangles/shape_command.h"
#include "scene/mesh/mesh_shape.h"

#include <string.h>

static bool update_shape(Mesh *mesh, bool smooth) {
    if (mesh->shape && (!smooth || mesh->shape->corner_normals)) return true;
    shared_release(mesh->shape);
    mesh->shape = mesh_make_shape(mesh, smooth);
    return mesh->shape;
}

static bool hold_everything(Renderer *renderer, Mesh *mesh, const MeshStyle *style) {
    for (uint32_t i = 0; i < mesh->texture_count; i++)
        if (!renderer_hold_texture(renderer, mesh->textures[i])) return false;
    return renderer_hold_texture(renderer, style->texture) && renderer_hold(renderer, mesh) &&
           renderer_hold(renderer, mesh->shape);
}

static bool take_workspace(Renderer *renderer, const Mesh *mesh, ShapeCommand *command) {
    const Shape *shape = mesh->shape;
    command->spatial.parts = divide_up(shape->cluster_count, CLUSTERS_PER_PART);
    if (shape->cluster_count > 1) {
        size_t groups = divide_up(shape->cluster_count, MAX_LANES);
        command->cluster_boxes = renderer_take(renderer, groups * sizeof(Boxes));
        command->cluster_distances = renderer_take(renderer, groups * MAX_LANES * sizeof(float));
        if (!command->cluster_boxes || !command->cluster_distances) return false;
    }
    if (command->style.visibility != VISIBILITY_PAINTER || !(shape->polygonal || shape->layered))
        return true;
    command->polygons = (Polygons){(const float(*)[3])mesh->positions, mesh->face_starts,
                                   mesh->corners, mesh->face_count};
    command->spatial.parts =
        MAX(command->spatial.parts, divide_up(mesh->face_count, FACES_PER_PART));
    command->face_distances = renderer_take(renderer, mesh->face_count * sizeof(float));
    return command->face_distances;
}

bool mesh_draw(Renderer *renderer, Mesh *mesh, const double transform[3][4], const double pivot[3],
               const MeshStyle *style, const Color *face_colors) {
    if (!update_shape(mesh, style->shading == SHADING_SMOOTH)) return false;
    if (!mesh->shape->cluster_count) return true;
    ShapeCommand *command = renderer_take(renderer, sizeof *command);
    if (!command || !hold_everything(renderer, mesh, style)) return false;
    *command = (ShapeCommand){
        .spatial = {.base.draw = KERNEL_FOR_CPU(shape_draw),
                    .prepare = KERNEL_FOR_CPU(shape_prepare)},
        .shape = mesh->shape,
        .style = *style,
        .textures = mesh->textures,
    };
    mesh_place(mesh, transform, pivot, command->transform);
    if (face_colors && mesh->face_count) {
        Color *copy = renderer_take(renderer, mesh->face_count * sizeof *copy);
        if (!copy) return false;
        command->face_colors = memcpy(copy, face_colors, mesh->face_count * sizeof *copy);
    }
    return take_workspace(renderer, mesh, command) &&
           renderer_submit_spatial(renderer, &command->spatial);
}
