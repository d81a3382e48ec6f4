#include "scene/mesh/mesh_draw.h"

#include "render/formula/deform.h"
#include "render/triangles/shape_command.h"
#include "scene/mesh/mesh_edit.h"

#include <math.h>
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
    if (!hold_texture(renderer, command->style.texture, &command->texture)) return false;
    Image *picture = command->style.lightmap;
    if (!picture) return true;
    Lightmap *lightmap = renderer_take(renderer, sizeof *lightmap);
    if (!lightmap || !renderer_hold_texture(renderer, picture)) return false;
    *lightmap = lightmap_of(picture->mipmaps, command->style.overbright);
    command->lightmap = lightmap;
    return true;
}

// NULL when out of memory.
static void *take_copy(Renderer *renderer, const void *items, size_t size) {
    void *copy = renderer_take(renderer, size);
    return copy ? memcpy(copy, items, size) : NULL;
}

static bool begin_rigging(Renderer *renderer, const RigPose *pose, ShapeCommand *command) {
    const Rig *rig = pose->rig;
    Rigging *rigging = command->rigging = renderer_take(renderer, sizeof *rigging);
    void *block = renderer_take(renderer, pose_size(command->shape));
    if (!rigging || !block) return false;
    *rigging = (Rigging){.result = pose_within(command->shape, block)};
    command->spatial.slow_to_prepare = true;
    return (rigging->weights =
                take_copy(renderer, pose->weights, rig->target_count * sizeof(float))) &&
           (!pose->joints ||
            (rigging->joints =
                 take_copy(renderer, pose->joints, rig->joint_count * sizeof *pose->joints)));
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
    command->spatial.slow_to_prepare = true;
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
        drawn_pose(command) != command->pose)
        return true;
    command->polygons = (Polygons){(const float(*)[3])mesh->positions, mesh->face_starts,
                                   mesh->corners, mesh->face_count};
    command->spatial.parts =
        MAX(command->spatial.parts, divide_up(mesh->face_count, FACES_PER_PART));
    command->face_distances = renderer_take(renderer, mesh->face_count * sizeof(float));
    return command->face_distances && renderer_hold(renderer, mesh);
}

static bool update(Mesh *mesh, const Rig *rig, const MeshStyle *style, Pose **pose) {
    bool smooth = style->shading == SHADING_SMOOTH;
    MeshNeeds needs = {
        .smooth = smooth,
        .textured = style->texture || mesh->material_count,
        .posed = style->deform || rig,
        .normals = smooth || (style->deform && style->deform->reads & 7U << DEFORM_NORMAL),
    };
    return mesh_update(mesh, needs, pose) && (!rig || rig_lay_out(rig, mesh->shape));
}

bool mesh_prepare(Mesh *mesh, const Rig *rig, const MeshStyle *style) {
    Pose *pose;
    return update(mesh, rig, style, &pose) && (!style->texture || image_mipmaps(style->texture)) &&
           (!style->lightmap || image_mipmaps(style->lightmap));
}

// Brings the mesh up to date, and fills in what the command takes from it. `rig` moves it, or is
// NULL.
static bool describe(Mesh *mesh, const RigPose *rig, const MeshStyle *style,
                     ShapeCommand *command) {
    Pose *pose;
    if (!update(mesh, rig ? rig->rig : NULL, style, &pose)) return false;
    *command = (ShapeCommand){
        .spatial = {.base.draw = KERNEL_FOR_CPU(shape_draw),
                    .prepare = KERNEL_FOR_CPU(shape_prepare)},
        .shape = mesh->shape,
        .colors = mesh->colors,
        .pose = pose,
        .style = *style,
    };
    memcpy(command->center, mesh->shape->center, sizeof command->center);
    memcpy(command->extent, mesh->shape->extent, sizeof command->extent);
    if (rig) rig_bound(rig, command->center, command->extent);
    return true;
}

static bool is_out_of_sight(const Renderer *renderer, const ShapeCommand *command) {
    View view = renderer_view(renderer);
    return shape_is_out_of_sight(command, &view, renderer_spatial_clip(renderer));
}

bool mesh_draw(Renderer *renderer, Mesh *mesh, const RigPose *rig, const double transform[3][4],
               const double pivot[3], const MeshStyle *style, const Color *face_colors) {
    if (!rig_moves(rig)) rig = NULL;
    ShapeCommand draft;
    if (!describe(mesh, rig, style, &draft)) return false;
    mesh_place(mesh, transform, pivot, draft.transform);
    // The workers would find that out too, but only after posing it.
    if (!mesh->shape->cluster_count || (rig && !style->deform && is_out_of_sight(renderer, &draft)))
        return true;
    ShapeCommand *command = take_copy(renderer, &draft, sizeof draft);
    if (!command) return false;
    if (face_colors && mesh->face_count) {
        command->face_colors = take_copy(renderer, face_colors, mesh->face_count * sizeof(Color));
        if (!command->face_colors) return false;
    }
    return (!rig || begin_rigging(renderer, rig, command)) &&
           (!style->deform || begin_deforming(renderer, mesh, command)) &&
           renderer_hold(renderer, mesh->shape) && renderer_hold(renderer, mesh->colors) &&
           renderer_hold(renderer, (Pose *)command->pose) &&
           hold_materials(renderer, mesh, command) && take_workspace(renderer, mesh, command) &&
           renderer_submit_spatial(renderer, &command->spatial);
}

static void copy_vertices(const Mesh *mesh, const Pose *pose, float (*positions)[3],
                          float (*normals)[3]) {
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++) {
        positions[i / 3][i % 3] = NAN;
        if (normals) normals[i / 3][i % 3] = 0;
    }
    for (size_t i = 0; i < shape_vertex_count(mesh->shape); i++) {
        uint32_t source = mesh->shape->vertices.items[i].source, packed;
        if (source == MESH_NO_INDEX) continue;
        memcpy(positions[source], pose->vertices[i], sizeof *positions);
        memcpy(&packed, pose->vertices[i] + 3, sizeof packed);
        for (int axis = 0; normals && axis < 3; axis++)
            normals[source][axis] =
                (float)((int32_t)(packed << (22 - 10 * axis)) >> 22) / NORMAL_ONE;
    }
}

bool mesh_pose_vertices(Mesh *mesh, const RigPose *rig, Deform *deform, float (*positions)[3],
                        float (*normals)[3]) {
    if (!rig_moves(rig)) rig = NULL;
    ShapeCommand command;
    MeshStyle style = {.shading = normals ? SHADING_SMOOTH : SHADING_FLAT, .deform = deform};
    if (!describe(mesh, rig, &style, &command)) return false;
    size_t size = pose_size(mesh->shape);
    char *blocks = memory_allocate(rig && deform ? 2 : 1, size);
    if (!blocks) return false;
    Rigging rigging = {pose_within(mesh->shape, blocks), rig ? rig->joints : NULL,
                       rig ? rig->weights : NULL};
    Deforming deforming = deforming_within(mesh, rig && deform ? blocks + size : blocks);
    command.rigging = rig ? &rigging : NULL;
    command.deforming = deform ? &deforming : NULL;
    KERNEL_FOR_CPU(pose_part)(&command, 0, mesh->shape->cluster_count);
    copy_vertices(mesh, drawn_pose(&command), positions, normals);
    memory_free(blocks);
    return true;
}
