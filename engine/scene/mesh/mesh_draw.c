#include "scene/mesh/mesh_draw.h"

#include "render/formula/deform.h"
#include "render/triangles/shape_command.h"
#include "scene/mesh/mesh_edit.h"

#include <string.h>

// Gives the image's mipmaps, which never change, so the command need not look at the image again.
static bool hold_texture(Renderer *renderer, Image *image, const Mipmaps **texture) {
    if (!renderer_hold_texture(renderer, image)) return false;
    *texture = image ? image->mipmaps : NULL;
    return true;
}

static bool hold_materials(Renderer *renderer, const Mesh *mesh, ShapeCommand *command) {
    ShapeMaterial *materials = NULL;
    if (mesh->material_count) {
        command->materials = materials =
            renderer_take(renderer, mesh->material_count * sizeof *materials);
        if (!materials) return false;
    }
    for (uint32_t i = 0; i < mesh->material_count; i++) {
        const MeshMaterial *own = &mesh->materials[i];
        materials[i].style = own->style;
        if (!hold_texture(renderer, own->texture, &materials[i].texture) ||
            !hold_texture(renderer, own->emission_texture, &materials[i].emission_texture))
            return false;
        if (!(own->style.emission & ~COLOR_BLACK) || command->glow) continue;
        command->glow = renderer_take(renderer, sizeof *command->glow);
        if (!command->glow) return false;
    }
    return hold_texture(renderer, command->style.texture, &command->texture) &&
           hold_texture(renderer, command->style.lightmap, &command->lightmap);
}

static Deforming deforming_within(const Mesh *mesh, void *block) {
    return (Deforming){
        .result = pose_within(mesh->shape, block),
        .origin = {(float)mesh->origin[0], (float)mesh->origin[1], (float)mesh->origin[2]},
    };
}

static bool begin_deforming(Renderer *renderer, const Mesh *mesh, ShapeCommand *command) {
    const Shape *shape = mesh->shape;
    Deforming *deforming = command->deforming = renderer_take(renderer, sizeof *deforming);
    void *block = renderer_take(renderer, pose_size(shape));
    if (!deforming || !block || !deform_hold(renderer, command->style.deform)) return false;
    *deforming = deforming_within(mesh, block);
    deforming->parts_left = divide_up(shape->cluster_count, clusters_per_part(command));
    if (command->style.shading != SHADING_SMOOTH) return true;
    deforming->normal_sums =
        renderer_take(renderer, shape_vertex_count(shape) * sizeof *deforming->normal_sums);
    return deforming->normal_sums;
}

// The painter's order of faces with many triangles needs the mesh as it stands, so that is held.
static bool take_workspace(Renderer *renderer, Mesh *mesh, ShapeCommand *command) {
    const Shape *shape = mesh->shape;
    command->spatial.parts = divide_up(shape->cluster_count, clusters_per_part(command));
    if (shape->cluster_count > 1 || command->pose) {
        size_t groups = divide_up(shape->cluster_count, MAX_LANES);
        command->cluster_boxes = renderer_take(renderer, groups * sizeof(Boxes));
        command->cluster_distances = renderer_take(renderer, groups * MAX_LANES * sizeof(float));
        if (!command->cluster_boxes || !command->cluster_distances) return false;
    }
    if (command->style.visibility != VISIBILITY_PAINTER || !(shape->polygonal || shape->layered) ||
        command->deforming)
        return true;
    command->polygons = (Polygons){(const float(*)[3])mesh->positions, mesh->face_starts,
                                   mesh->corners, mesh->face_count};
    command->spatial.parts =
        MAX(command->spatial.parts, divide_up(mesh->face_count, FACES_PER_PART));
    command->face_distances = renderer_take(renderer, mesh->face_count * sizeof(float));
    return command->face_distances && renderer_hold(renderer, mesh);
}

// Gives NULL for a mesh that has nothing to draw.
static bool begin_command(Renderer *renderer, Mesh *mesh, const MeshStyle *style,
                          ShapeCommand **made) {
    bool smooth = style->shading == SHADING_SMOOTH;
    MeshNeeds needs = {
        .smooth = smooth,
        .textured = style->texture || mesh->material_count,
        .posed = style->deform,
        .normals = smooth || (style->deform && style->deform->reads & 7U << DEFORM_NORMAL),
    };
    Pose *pose;
    *made = NULL;
    if (!mesh_update(mesh, needs, &pose)) return false;
    if (!mesh->shape->cluster_count) return true;
    ShapeCommand *command = *made = renderer_take(renderer, sizeof *command);
    if (!command) return false;
    *command = (ShapeCommand){
        .spatial = {.base.draw = KERNEL_FOR_CPU(shape_draw),
                    .prepare = KERNEL_FOR_CPU(shape_prepare)},
        .shape = mesh->shape,
        .colors = mesh->colors,
        .pose = pose,
        .style = *style,
    };
    return !style->deform || begin_deforming(renderer, mesh, command);
}

bool mesh_draw(Renderer *renderer, Mesh *mesh, const double transform[3][4], const double pivot[3],
               const MeshStyle *style, const Color *face_colors) {
    ShapeCommand *command;
    if (!begin_command(renderer, mesh, style, &command)) return false;
    if (!command) return true;
    mesh_place(mesh, transform, pivot, command->transform);
    if (face_colors && mesh->face_count) {
        Color *copy = renderer_take(renderer, mesh->face_count * sizeof *copy);
        if (!copy) return false;
        command->face_colors = memcpy(copy, face_colors, mesh->face_count * sizeof *copy);
    }
    return renderer_hold(renderer, mesh->shape) && renderer_hold(renderer, mesh->colors) &&
           renderer_hold(renderer, (Pose *)command->pose) &&
           hold_materials(renderer, mesh, command) && take_workspace(renderer, mesh, command) &&
           renderer_submit_spatial(renderer, &command->spatial);
}

bool mesh_deform_positions(Mesh *mesh, Deform *deform, float (*positions)[3]) {
    Pose *pose;
    if (!mesh_update(mesh, (MeshNeeds){.posed = true, .normals = true}, &pose)) return false;
    const Shape *shape = mesh->shape;
    void *block = memory_allocate(pose_size(shape), 1);
    if (!block) return false;
    Deforming deforming = deforming_within(mesh, block);
    ShapeCommand command = {.shape = shape,
                            .colors = mesh->colors,
                            .pose = pose,
                            .deforming = &deforming,
                            .style.deform = deform};
    KERNEL_FOR_CPU(deform_part)(&command, 0, shape->cluster_count);
    memcpy(positions, mesh->positions, mesh->vertex_count * sizeof *positions);
    for (size_t i = 0; i < shape_vertex_count(shape); i++)
        if (shape->vertices.items[i].source != MESH_NO_INDEX)
            memcpy(positions[shape->vertices.items[i].source], deforming.result.vertices[i],
                   sizeof *positions);
    memory_free(block);
    return true;
}
