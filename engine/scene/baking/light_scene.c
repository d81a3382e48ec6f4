#include "scene/baking/light_scene.h"

#include "scene/baking/mesh_charts.h"
#include "scene/baking/smoothing.h"
#include "scene/mesh/face_geometry.h"
#include "scene/polygon/triangulate.h"

enum { HALF_ALPHA = 128 };
static const float GREY = 0.5F;

// What baking needs of a texture.
typedef struct {
    bool is_known;
    int32_t cutout;
    float mean[3];
} Look;

typedef struct {
    LightScene *scene;
    const World *world;
    const BakePlan *plan;
    Look *looks;      // of the world's textures
    Look *mesh_looks; // of the materials of the mesh in hand
} Collector;

static void destroy(void *object) {
    LightScene *scene = object;
    for (size_t i = 0; i < scene->cutouts.count; i++)
        shared_release(scene->cutouts.items[i]);
    array_free(&scene->faces);
    array_free(&scene->corners);
    array_free(&scene->normals);
    array_free(&scene->chart_faces);
    array_free(&scene->cutouts);
    bvh_free(&scene->tree);
    memory_free(scene);
}

static float channel_of(Color color, int channel) {
    return (float)(color >> (16 - 8 * channel) & 255) / 255;
}

static bool study(Collector *collector, Look *look, Image *image) {
    if (look->is_known) return true;
    *look = (Look){true, NO_CUTOUT, {1, 1, 1}};
    if (!image) return true;
    uint64_t sums[3] = {0};
    size_t count = (size_t)image->width * image->height;
    bool has_holes = false;
    for (size_t i = 0; i < count; i++) {
        has_holes |= image->pixels[i] >> 24 < HALF_ALPHA;
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += image->pixels[i] >> (16 - 8 * channel) & 255;
    }
    for (int channel = 0; channel < 3; channel++)
        look->mean[channel] = (float)((double)sums[channel] / 255 / (double)count);
    if (!has_holes) return true;
    look->cutout = (int32_t)collector->scene->cutouts.count;
    return array_push(&collector->scene->cutouts, shared_retain(image));
}

static BakeEntity entity_of(const Collector *collector, const LightFace *face) {
    const BakePlan *plan = collector->plan;
    return plan ? plan->entities.items[face->entity] : BAKE_ENTITY_DEFAULT;
}

static float tint_of(const Collector *collector) {
    return collector->plan ? collector->plan->settings.bounce_color : 0;
}

static void make_solid(const Collector *collector, LightFace *face, const float color[3]) {
    BakeEntity entity = entity_of(collector, face);
    if (entity.shadow == SHADOW_ALL || (entity.shadow == SHADOW_USUAL && face->part == 0))
        face->kinds = face->cutout == NO_CUTOUT ? MEETS_OPAQUE : MEETS_CUTOUT;
    if (face->kinds && (face->part != 0 || face->texture_name == NO_SURFACE))
        collector->scene->has_uncut_shadows = true;
    if (entity.shadow == SHADOW_SELF) face->kinds = MEETS_OWN;
    if (face->part == 0 || entity.shadow == SHADOW_ALL) face->kinds |= MEETS_GROUND;
    for (int i = 0; i < 3 && entity.bounces; i++)
        face->albedo[i] = GREY + (color[i] - GREY) * tint_of(collector);
}

// The caller then adds its corners.
static bool add_face(LightScene *scene, LightFace *face) {
    face->first_corner = (uint32_t)scene->corners.count;
    face->next_in_chart = NO_FACE;
    if (face->chart != NO_CHART) {
        face->next_in_chart = scene->chart_faces.items[face->chart];
        scene->chart_faces.items[face->chart] = (int32_t)scene->faces.count;
    }
    return array_push(&scene->faces, *face) && array_reserve(&scene->corners, face->corner_count) &&
           array_reserve(&scene->normals, face->corner_count);
}

static void add_corner(LightScene *scene, vec3s position, vec3s normal) {
    scene->corners.items[scene->corners.count++] = position;
    scene->normals.items[scene->normals.count++] = normal;
}

static bool add_brush_face(Collector *collector, int32_t part, const LevelFace *from) {
    const Level *level = collector->world->level;
    const LevelMaterial *material = &level->materials.items[from->material];
    LightFace face = {.corner_count = from->corner_count,
                      .normal = vec3_at(from->normal),
                      .offset = from->offset,
                      .chart = from->chart,
                      .part = part,
                      .entity = from->entity ? from->entity : level->parts.items[part].entity,
                      .texture_name = (int32_t)material->name,
                      .cutout = NO_CUTOUT,
                      .two_sided = material->kind == LEVEL_LIQUID};
    memcpy(face.texture_axes, from->texture_axes, sizeof face.texture_axes);
    memcpy(face.light_axes, from->light_axes, sizeof face.light_axes);
    Look *look = &collector->looks[material->texture];
    if ((material->kind == LEVEL_FENCE || tint_of(collector) > 0) &&
        !study(collector, look, collector->world->textures.items[material->texture]))
        return false;
    if (material->kind == LEVEL_FENCE) face.cutout = look->cutout;
    if (material->kind == LEVEL_SKY)
        face.kinds = part == 0 ? MEETS_SKY : 0;
    else if (material->kind != LEVEL_LIQUID)
        make_solid(collector, &face, look->mean);
    if (!add_face(collector->scene, &face)) return false;
    for (uint32_t i = 0; i < face.corner_count; i++)
        add_corner(collector->scene, vec3_at(level_corner(level, from->first_corner + i)),
                   (vec3s){0});
    return true;
}

// From the face's first three corners. False if they do not tell.
static bool fit_texture_axes(const Mesh *mesh, uint32_t first, const Image *image,
                             LightFace *face) {
    if (!mesh->uvs) return false;
    vec3s points[3];
    float texels[3][2];
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t uv = mesh->corners[first + i];
        points[i] = mesh_corner_position(mesh, first + i);
        texels[i][0] = mesh->uvs[uv][0] * (float)image->width;
        texels[i][1] = (1 - mesh->uvs[uv][1]) * (float)image->height;
    }
    vec3s edges[] = {glms_vec3_sub(points[1], points[0]), glms_vec3_sub(points[2], points[0])};
    vec3s across[] = {glms_vec3_cross(edges[1], face->normal),
                      glms_vec3_cross(face->normal, edges[0])};
    float area = glms_vec3_dot(across[0], edges[0]);
    if (area == 0) return false;
    for (int i = 0; i < 2; i++) {
        vec3s axis = glms_vec3_scale(across[0], (texels[1][i] - texels[0][i]) / area);
        axis = vec3_along(axis, across[1], (texels[2][i] - texels[0][i]) / area);
        memcpy(face->texture_axes[i], axis.raw, sizeof axis.raw);
        face->texture_axes[i][3] = texels[0][i] - glms_vec3_dot(axis, points[0]);
    }
    return true;
}

static bool dress_mesh_face(Collector *collector, const Mesh *mesh, uint32_t index,
                            LightFace *face) {
    uint16_t number = mesh->face_materials ? mesh->face_materials[index] : 0;
    MeshMaterial material = number ? mesh->materials[number - 1] : MESH_MATERIAL_DEFAULT;
    Look *look = &collector->mesh_looks[number];
    if (!study(collector, look, material.texture)) return false;
    uint32_t first = mesh->face_starts[index];
    if (material.texture && look->cutout != NO_CUTOUT &&
        fit_texture_axes(mesh, first, material.texture, face))
        face->cutout = look->cutout;
    Color own = mesh->vertex_colors ? mesh->vertex_colors[mesh->corners[first]] : COLOR_WHITE;
    float color[3];
    for (int i = 0; i < 3; i++)
        color[i] = look->mean[i] * channel_of(own, i) * channel_of(material.style.color, i);
    face->two_sided = (own >> 24) * (material.style.color >> 24) < 255 * 255; // it is glass
    if (!face->two_sided) make_solid(collector, face, color);
    return true;
}

// A level's mesh has its colours, normals and texture coordinates by vertex.
static bool add_mesh_face(Collector *collector, int32_t part_index, uint32_t index) {
    const LevelPart *part = &collector->world->level->parts.items[part_index];
    const Mesh *mesh = part->mesh;
    LightFace face = {.corner_count = mesh_face_size(mesh, index),
                      .chart = NO_CHART,
                      .part = part_index,
                      .entity = part->entity,
                      .texture_name = NO_SURFACE,
                      .cutout = NO_CUTOUT};
    if (face.corner_count < 3 || !(face_normal(mesh, index, face.normal.raw) > 0)) return true;
    uint32_t first = mesh->face_starts[index];
    face.offset = glms_vec3_dot(face.normal, mesh_corner_position(mesh, first));
    if (part->charts) face.chart = mesh_chart_of(part->charts, index, face.light_axes);
    if (!dress_mesh_face(collector, mesh, index, &face) || !add_face(collector->scene, &face))
        return false;
    for (uint32_t corner = first; corner < first + face.corner_count; corner++) {
        vec3s normal = mesh->normals ? vec3_at(mesh->normals[mesh->corners[corner]]) : (vec3s){0};
        add_corner(collector->scene, mesh_corner_position(mesh, corner),
                   glms_vec3_normalize(normal));
    }
    return true;
}

static bool add_part(Collector *collector, int32_t index) {
    const Level *level = collector->world->level;
    const LevelPart *part = &level->parts.items[index];
    for (uint32_t i = 0; i < part->face_count; i++)
        if (!add_brush_face(collector, index, &level->faces.items[part->first_face + i]))
            return false;
    if (!part->mesh) return true;
    collector->mesh_looks = memory_allocate_zeroed(part->mesh->material_count + 1, sizeof(Look));
    bool added = collector->mesh_looks;
    for (uint32_t i = 0; added && i < part->mesh->face_count; i++)
        added = add_mesh_face(collector, index, i);
    memory_free(collector->mesh_looks);
    return added;
}

LightScene *light_scene_create(const World *world, const BakePlan *plan) {
    LightScene *scene = memory_allocate_zeroed(1, sizeof *scene);
    if (!scene) return NULL;
    scene->shared = SHARED(destroy);
    Collector collector = {scene, world, plan,
                           .looks = memory_allocate_zeroed(world->textures.count, sizeof(Look))};
    bool made = collector.looks;
    for (size_t i = 0; made && i < world->level->light.charts.count; i++)
        made = array_push(&scene->chart_faces, NO_FACE);
    for (size_t i = 0; made && i < world->level->parts.count; i++)
        made = add_part(&collector, (int32_t)i);
    memory_free(collector.looks);
    if (made && (!plan || smooth_faces(scene, plan))) return scene;
    destroy(scene);
    return NULL;
}

typedef struct {
    ARRAY(BvhTriangle) triangles;
    ARRAY(uint32_t) corners; // of one face: its own, and then its triangles'
} Cutter;

static bool cut_face(Cutter *cutter, const LightScene *scene, uint32_t index) {
    const LightFace *face = &scene->faces.items[index];
    uint32_t count = face->corner_count;
    if (!face->kinds || count < 3) return true;
    if (!array_reserve(&cutter->corners, 4 * (size_t)count) ||
        !array_reserve(&cutter->triangles, count))
        return false;
    uint32_t *corners = cutter->corners.items, (*cut)[3] = (void *)(corners + count);
    for (uint32_t i = 0; i < count; i++)
        corners[i] = face->first_corner + i;
    if (!triangulate((const void *)scene->corners.items, corners, count, cut)) return false;
    for (uint32_t i = 0; i < count - 2; i++) {
        BvhTriangle *triangle = &cutter->triangles.items[cutter->triangles.count++];
        *triangle = (BvhTriangle){.id = index, .kinds = face->kinds};
        for (int k = 0; k < 3; k++)
            memcpy(triangle->corners[k], &scene->corners.items[corners[cut[i][k]]], sizeof(vec3s));
    }
    return true;
}

bool light_scene_build_tree(LightScene *scene, Error *error) {
    if (scene->has_tree) return true;
    Cutter cutter = {0};
    bool cut = true;
    for (uint32_t i = 0; cut && i < scene->faces.count; i++)
        cut = cut_face(&cutter, scene, i);
    scene->has_tree =
        cut ? bvh_build(&scene->tree, cutter.triangles.items, cutter.triangles.count, error)
            : fail_memory(error);
    array_free(&cutter.triangles);
    array_free(&cutter.corners);
    return scene->has_tree;
}

static int wrap_texel(float coordinate, int size) {
    int texel = (int)floorf(CLAMP(coordinate, -1e9F, 1e9F)) % size;
    return texel < 0 ? texel + size : texel;
}

static bool casts_shadow(void *context, const BvhHit *hit) {
    const Shaded *shaded = context;
    const LightFace *face = &shaded->scene->faces.items[hit->triangle.id];
    if (face->kinds & MEETS_OWN && face->part != shaded->part) return false;
    if (face->cutout == NO_CUTOUT) return true;
    vec3s point = {0};
    for (int i = 0; i < 3; i++)
        point = vec3_along(point, vec3_at(hit->triangle.corners[i]), hit->weights[i]);
    const Image *image = shaded->scene->cutouts.items[face->cutout];
    int x = wrap_texel(coordinate_on(face->texture_axes[0], point), image->width);
    int y = wrap_texel(coordinate_on(face->texture_axes[1], point), image->height);
    return image_row(image, y)[x] >> 24 >= HALF_ALPHA;
}

BvhRay light_scene_ray(const LightScene *scene, const LightFace *face, Shaded *shaded) {
    *shaded = (Shaded){scene, face->part};
    return (BvhRay){.kinds = MEETS_OPAQUE | MEETS_SKY | MEETS_CUTOUT | (face->kinds & MEETS_OWN),
                    .accept = casts_shadow,
                    .context = shaded,
                    .sure_kinds = MEETS_OPAQUE | MEETS_SKY};
}
