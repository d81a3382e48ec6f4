// A chart holds a face, or the two triangles of a flat quadrilateral. Its luxels are on a grid
// that depends on its plane alone, so faces in one plane have the same light along their seam.
#include "scene/baking/mesh_charts.h"

#include "base/sort.h"
#include "scene/baking/light_scene.h"
#include "scene/baking/mesh_cuts.h"
#include "scene/collision/level_trees.h"
#include "scene/mesh/face_geometry.h"

typedef struct {
    float light_axes[2][4];
    uint32_t x, y; // in the lightmap
} Placement;

struct MeshCharts {
    Shared shared;
    Mesh *uncut;          // retained: the part's mesh as it was
    uint32_t first_chart; // among the level's
    ARRAY(Placement) placements;
    int32_t *of_faces; // a place in `placements`, or NO_CHART
    uint32_t painted_version;
    float painted_styles[NO_STYLE]; // their brightness
    bool has_styles;
};

static void destroy(void *object) {
    MeshCharts *charts = object;
    shared_release(charts->uncut);
    array_free(&charts->placements);
    memory_free(charts->of_faces);
    memory_free(charts);
}

int32_t mesh_chart_of(const MeshCharts *charts, uint32_t face, float light_axes[2][4]) {
    int32_t own = charts->of_faces[face];
    if (own == NO_CHART) return NO_CHART;
    memcpy(light_axes, charts->placements.items[own].light_axes, sizeof(float[2][4]));
    return (int32_t)charts->first_chart + own;
}

static bool completes_quadrilateral(CutMesh cut, uint32_t face, vec3s normal) {
    const Mesh *mesh = cut.mesh;
    if (face + 1 == mesh->face_count || mesh_face_size(mesh, face) != 3 ||
        mesh_face_size(mesh, face + 1) != 3 || cut.is_piece[face] || cut.is_piece[face + 1])
        return false;
    vec3s next;
    face_normal(mesh, face + 1, next.raw);
    int shared = 0;
    for (uint32_t i = 0; i < 9; i++)
        shared += glms_vec3_eqv(mesh_corner_position(mesh, mesh->face_starts[face] + i / 3),
                                mesh_corner_position(mesh, mesh->face_starts[face + 1] + i % 3));
    return shared == 2 && glms_vec3_distance2(normal, next) < 1e-8F;
}

static bool refuse_size(Error *error, float luxel_size) {
    return fail(error, "with a luxelSize of %g, a mesh's lightmap is larger than %d by %d",
                luxel_size, IMAGE_MAX_SIDE, IMAGE_MAX_SIDE);
}

// For the corners from `first` up to `end`.
static bool add_chart(LevelLight *light, MeshCharts *charts, const Mesh *mesh, uint32_t first,
                      uint32_t end, vec3s normal, float luxel_size, Error *error) {
    Placement placement = {0};
    vec3s tangents[2];
    uint16_t sizes[2];
    find_tangents(normal, tangents);
    for (int i = 0; i < 2; i++) {
        float *axis = placement.light_axes[i], low = INFINITY, high = -INFINITY;
        memcpy(axis, glms_vec3_divs(tangents[i], luxel_size).raw, sizeof(vec3s));
        for (uint32_t corner = first; corner < end; corner++) {
            float coordinate = coordinate_on(axis, mesh_corner_position(mesh, corner));
            low = MIN(coordinate, low);
            high = MAX(coordinate, high);
        }
        axis[3] = -floorf(low);
        float size = ceilf(high) + axis[3] + 1;
        if (!(size >= 1 && size <= IMAGE_MAX_SIDE)) return refuse_size(error, luxel_size);
        sizes[i] = (uint16_t)size;
    }
    LightChart chart = {sizes[0], sizes[1], {NO_STYLE, NO_STYLE, NO_STYLE, NO_STYLE}, 0};
    return (array_push(&charts->placements, placement) && array_push(&light->charts, chart)) ||
           fail_memory(error);
}

static bool add_charts(LevelLight *light, MeshCharts *charts, CutMesh cut, float luxel_size,
                       Error *error) {
    const Mesh *mesh = cut.mesh;
    charts->of_faces = memory_allocate(mesh->face_count, sizeof *charts->of_faces);
    if (!charts->of_faces) return fail_memory(error);
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        vec3s normal;
        uint32_t first = mesh->face_starts[face];
        charts->of_faces[face] = NO_CHART;
        if (mesh_face_size(mesh, face) < 3 || !(face_normal(mesh, face, normal.raw) > 0)) continue;
        charts->of_faces[face] = (int32_t)charts->placements.count;
        if (completes_quadrilateral(cut, face, normal))
            charts->of_faces[++face] = (int32_t)charts->placements.count;
        if (!add_chart(light, charts, mesh, first, mesh->face_starts[face + 1], normal, luxel_size,
                       error))
            return false;
    }
    return true;
}

// In rows, tallest first, after one luxel for the faces with no chart. `size` gets the lightmap's.
static bool pack_charts(MeshCharts *charts, const LevelLight *light, uint64_t size[2]) {
    size_t count = charts->placements.count;
    uint64_t *keys = memory_allocate(2 * count, sizeof *keys), area = 1, widest = 1;
    uint32_t *values = memory_allocate(2 * count, sizeof *values);
    bool has_room = keys && values;
    for (uint32_t i = 0; has_room && i < count; i++) {
        LightChart chart = light->charts.items[charts->first_chart + i];
        keys[i] = UINT16_MAX - chart.height;
        values[i] = i;
        area += (uint64_t)chart.width * chart.height;
        widest = MAX(chart.width, widest);
    }
    Keyed sorted = {keys, values};
    if (has_room && count)
        sort_keyed(&sorted, &(Keyed){keys + count, values + count}, (uint32_t)count, UINT16_MAX);
    size[0] = MAX((uint64_t)sqrt((double)area) + 1, widest);
    size[1] = 1;
    for (uint64_t i = 0, x = 1, y = 0; has_room && i < count; i++) {
        uint32_t index = sorted.values[i];
        LightChart chart = light->charts.items[charts->first_chart + index];
        if (x + chart.width > size[0]) x = 0, y = size[1];
        charts->placements.items[index].x = (uint32_t)x;
        charts->placements.items[index].y = (uint32_t)y;
        x += chart.width;
        size[1] = MAX(y + chart.height, size[1]);
    }
    memory_free(keys);
    memory_free(values);
    return has_room;
}

static bool map_corners(Mesh *mesh, const MeshCharts *charts, const Image *lightmap) {
    mesh->lightmap_uvs = memory_allocate(mesh->vertex_count, sizeof *mesh->lightmap_uvs);
    if (!mesh->lightmap_uvs) return false;
    for (uint32_t i = 0; i < mesh->material_count; i++) {
        MaterialStyle *style = &mesh->materials[i].style;
        if (style->emits_by_second_uvs) style->emission = 0; // those coordinates are gone
    }
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        int32_t own = charts->of_faces[face];
        Placement placement = own == NO_CHART ? (Placement){0} : charts->placements.items[own];
        for (uint32_t i = mesh->face_starts[face]; i < mesh->face_starts[face + 1]; i++) {
            vec3s point = mesh_corner_position(mesh, i);
            float x = coordinate_on(placement.light_axes[0], point) + (float)placement.x + 0.5F;
            float y = coordinate_on(placement.light_axes[1], point) + (float)placement.y + 0.5F;
            mesh->lightmap_uvs[i][0] = x / (float)lightmap->width;
            mesh->lightmap_uvs[i][1] = 1 - y / (float)lightmap->height;
        }
    }
    return true;
}

static bool lay_out(Level *level, LevelPart *part, const BakePlan *plan, Error *error) {
    LevelLight *light = &level->light;
    float luxel_size = plan->settings.luxel_size;
    MeshCharts *charts = part->charts = memory_allocate_zeroed(1, sizeof *charts);
    if (!charts) return fail_memory(error);
    charts->shared = SHARED(destroy);
    charts->first_chart = (uint32_t)light->charts.count;
    charts->painted_version = light->version;
    CutMesh cut;
    if (!mesh_cut_along_walls(level, part, plan, &cut)) return fail_memory(error);
    charts->uncut = part->mesh;
    part->mesh = cut.mesh;
    bool added = add_charts(light, charts, cut, luxel_size, error);
    memory_free(cut.is_piece);
    if (!added) return false;
    uint64_t size[2];
    if (!pack_charts(charts, light, size)) return fail_memory(error);
    if (MAX(size[0], size[1]) > IMAGE_MAX_SIDE) return refuse_size(error, luxel_size);
    part->lightmap = image_create((int)size[0], (int)size[1], error);
    if (!part->lightmap) return false;
    part->lightmap->sampler = (Sampler){FILTER_LINEAR, {WRAP_CLAMP, WRAP_CLAMP}, MIPMAPS_OFF};
    return map_corners(part->mesh, charts, part->lightmap) || fail_memory(error);
}

static void forget_charts(Level *level) {
    for (size_t i = level->parts.count; i-- > 0;) {
        LevelPart *part = &level->parts.items[i];
        if (!part->charts) continue;
        level->light.charts.count = part->charts->first_chart;
        if (part->charts->uncut) {
            shared_release(part->mesh);
            part->mesh = shared_retain(part->charts->uncut);
        }
        shared_release(part->charts);
        shared_release(part->lightmap);
        part->charts = NULL;
        part->lightmap = NULL;
    }
}

bool mesh_charts_lay_out(Level *level, const BakePlan *plan, Error *error) {
    forget_charts(level);
    for (size_t i = 0; i < level->parts.count; i++) {
        LevelPart *part = &level->parts.items[i];
        if (!part->mesh || (level_update_trees(level, error) && lay_out(level, part, plan, error)))
            continue;
        forget_charts(level);
        return false;
    }
    return true;
}

static void paint_chart(const Level *level, const LightChart *chart, Placement placement,
                        Image *lightmap) {
    size_t area = (size_t)chart->width * chart->height;
    const Color *luxel = level->light.luxels.items + chart->first_luxel;
    for (int y = 0; y < chart->height; y++)
        for (int x = 0; x < chart->width; x++, luxel++) {
            Pixel pixel = 255;
            for (int shift = 16; shift >= 0; shift -= 8) {
                float sum = 0.5F;
                for (size_t i = 0; i < CHART_STYLES && chart->styles[i] != NO_STYLE; i++)
                    sum += (float)(luxel[i * area] >> shift & 255) *
                           level->style_brightness[chart->styles[i]];
                pixel = pixel << 8 | (Pixel)CLAMP(sum, 0, 255);
            }
            image_row(lightmap, (int)placement.y + y)[placement.x + x] = pixel;
        }
}

bool mesh_charts_paint(const Level *level, Renderer *renderer) {
    const float *brightness = level->style_brightness;
    for (size_t i = 0; i < level->parts.count; i++) {
        const LevelPart *part = &level->parts.items[i];
        MeshCharts *charts = part->charts;
        if (!charts) continue;
        bool all = charts->painted_version != level->light.version ||
                   charts->painted_styles[0] != brightness[0];
        bool flickers = false;
        for (int style = 1; charts->has_styles && style < NO_STYLE; style++)
            flickers |= charts->painted_styles[style] != brightness[style];
        if (!all && !flickers) continue;
        if (!renderer_settle(renderer, part->lightmap)) return false;
        charts->has_styles = false;
        for (size_t k = 0; k < charts->placements.count; k++) {
            const LightChart *chart = &level->light.charts.items[charts->first_chart + k];
            bool has_styles = chart->styles[1] != NO_STYLE;
            charts->has_styles |= has_styles;
            if (all || has_styles)
                paint_chart(level, chart, charts->placements.items[k], part->lightmap);
        }
        part->lightmap->pixels[0] = 0xFF808080;
        image_changed(part->lightmap);
        charts->painted_version = level->light.version;
        memcpy(charts->painted_styles, brightness, sizeof charts->painted_styles);
    }
    return true;
}
