// Where polygons fall on a region, in doubles.
#include "render/polygons/polygons.h"

#include <float.h>
#include <string.h>

static const double WIDENING = 1.0 / 256; // of a pixel

// The value at the region's first pixel, and its steps. An edge's is 0 or more inside.
typedef struct {
    double start, per_x, per_y;
} Linear;

static int region_rows(Rect clip) {
    return (int)divide_up(clip.bottom, REGION_HEIGHT) - clip.top / REGION_HEIGHT;
}

size_t region_count(Rect clip) {
    if (rect_is_empty(clip)) return 0;
    return (divide_up(clip.right, REGION_WIDTH) - clip.left / REGION_WIDTH) * region_rows(clip);
}

bool polygons_begin(Renderer *renderer, PolygonsCommand *command, CommandPrepare *prepare) {
    size_t parts = region_count(renderer_spatial_clip(renderer));
    *command = (PolygonsCommand){
        .spatial = {.base.draw = KERNEL_FOR_CPU(polygons_draw), .prepare = prepare, .parts = parts},
        .regions = renderer_take(renderer, parts * sizeof *command->regions)};
    return command->regions;
}

// Down before across, as tiles go, so that a worker paints the regions that it has prepared.
Rect region_rect(Rect clip, size_t index) {
    int left = (clip.left / REGION_WIDTH + (int)index / region_rows(clip)) * REGION_WIDTH;
    int top = (clip.top / REGION_HEIGHT + (int)index % region_rows(clip)) * REGION_HEIGHT;
    return (Rect){left, top, left + REGION_WIDTH, top + REGION_HEIGHT};
}

size_t region_at(Rect clip, int x, int y) {
    return (size_t)(x / REGION_WIDTH - clip.left / REGION_WIDTH) * region_rows(clip) +
           (y / REGION_HEIGHT - clip.top / REGION_HEIGHT);
}

void region_open(Region *region, Rect clip, size_t index) {
    region->rect = region_rect(clip, index);
    region->area = rect_intersect(region->rect, clip);
    *region->found = (RegionPatches){.least_depth = INFINITY};
    region_reopen(region);
}

void region_reopen(Region *region) {
    const View *view = region->view;
    Rect rect = region->rect;
    double x = view->center[0] - 0.5 - rect.left, y = view->center[1] - 0.5 - rect.top;
    for (int i = 0; i < 3; i++) {
        double w = view->orthographic ? 0 : view->ahead[i];
        region->rows[0][i] = view->focal * view->right[i] + x * w;
        region->rows[1][i] = view->focal * view->down[i] + y * w;
        region->rows[2][i] = w;
    }
    region->eye = view->orthographic ? (Homogeneous){x, y, 1} : (Homogeneous){0};
    region->open_box = (Rect){region->area.left - rect.left, region->area.top - rect.top,
                              region->area.right - rect.left, region->area.bottom - rect.top};
    region->has_shrunk = true;
    memset(region->keys, 0, sizeof region->keys);
    KERNEL_FOR_CPU(region_fill)(region);
}

// dot(way, how far a pixel's ray goes aside from the view's axis).
static Linear aside(const Region *region, const double way[3]) {
    const View *view = region->view;
    double per_x = dot(way, view->right) / view->focal, per_y = dot(way, view->down) / view->focal;
    return (Linear){per_x * (region->rect.left + 0.5 - view->center[0]) +
                        per_y * (region->rect.top + 0.5 - view->center[1]),
                    per_x, per_y};
}

// dot(way, a pixel's ray), in perspective.
static Linear along_ray(const Region *region, const double way[3]) {
    Linear ray = aside(region, way);
    ray.start += dot(way, region->view->ahead);
    return ray;
}

static Linear scaled(Linear linear, double factor) {
    return (Linear){linear.start * factor, linear.per_x * factor, linear.per_y * factor};
}

static Gradient to_gradient(Linear linear) {
    return (Gradient){(float)linear.start, (float)linear.per_x, (float)linear.per_y};
}

static Linear depth_of(const Region *region, const WorldPlane *plane, double side) {
    if (!region->view->orthographic) return scaled(along_ray(region, plane->normal), -1 / side);
    Linear height = aside(region, plane->normal);
    height.start += dot(plane->normal, region->view->position) - plane->offset;
    return scaled(height, -1 / side);
}

// Narrows the outline to a half-plane. False if nothing is left.
static inline bool add_edge(RegionOutline *outline, Linear edge) {
    Rect *box = &outline->box;
    double size = fabs(edge.per_x) + fabs(edge.per_y);
    edge.start += size * outline->widening;
    double upper = edge.per_y * box->top, lower = edge.per_y * (box->bottom - 1);
    double left = edge.per_x * box->left, right = edge.per_x * (box->right - 1);
    double best = edge.start + MAX(upper, lower);
    if (!(best + MAX(left, right) >= 0 && size < INFINITY)) return false;
    if (edge.start + MIN(upper, lower) + MIN(left, right) >= 0) return true;
    // The columns are cut a pixel wide of the edge, so they never decide what the edge would not.
    if (best + left < 0) box->left = MAX((int)(-best / edge.per_x) - 1, box->left);
    if (best + right < 0) box->right = MIN((int)(-best / edge.per_x) + 2, box->right);
    double rise = -1 / copysign(MAX(fabs(edge.per_y), size * 1e-7), edge.per_y);
    typeof(outline->tops[0]) *line = rise < 0 ? &outline->tops[outline->top_count++]
                                              : &outline->bottoms[outline->bottom_count++];
    line->start = (float)(edge.start * rise);
    line->per_x = (float)(edge.per_x * rise);
    return true;
}

static inline Linear edge_through(Homogeneous a, Homogeneous b) {
    return (Linear){b.x * a.y - a.x * b.y, b.y * a.w - a.y * b.w, a.x * b.w - b.x * a.w};
}

static bool add_depth_limits(const View *view, Linear depth, RegionOutline *outline) {
    Linear beyond_near = scaled(depth, -1);
    if (view->orthographic) {
        beyond_near.start -= view->near;
        return add_edge(outline, beyond_near);
    }
    beyond_near.start += 1 / view_near(view);
    return add_edge(outline, depth) && add_edge(outline, beyond_near);
}

bool region_add(Region *region, const FlatPolygon *polygon, Facet **fresh) {
    const View *view = region->view;
    *fresh = NULL;
    double side = polygon->plane ? view_facing(view, polygon->plane) : 1;
    if (region_is_closed(region) || !(side > 0 || (side < 0 && polygon->two_sided))) return false;
    RegionOutline outline;
    outline.top_count = outline.bottom_count = 0;
    outline.box = region->open_box;
    // Seen nearly edge-on, its edges are nearly parallel, and widening would draw it out into a
    // needle.
    double farthest = 0;
    for (int i = 0; i < polygon->count; i++)
        farthest = MAX(fabs(polygon->corners[i].w), farthest);
    double openness = polygon->plane ? fabs(side) / farthest : 1;
    if (openness < 1e-12) return false;
    outline.widening = WIDENING * MIN(64 * openness, 1);
    for (int i = 0, last = polygon->count - 1; i < polygon->count; last = i++) {
        const Homogeneous *from = &polygon->corners[side > 0 ? last : i];
        if (!add_edge(&outline, edge_through(*from, polygon->corners[side > 0 ? i : last])))
            return false;
    }
    Linear depth = {view->orthographic ? -FLT_MAX : 0, 0, 0};
    if (polygon->plane) {
        depth = depth_of(region, polygon->plane, side);
        if (!add_depth_limits(view, depth, &outline)) return false;
    }
    outline.depth = to_gradient(depth);
    if (!KERNEL_FOR_CPU(region_cover)(region, polygon, &outline, fresh)) return false;
    if (!*fresh) return true;
    Gradient even = {1, 0, 0};
    **fresh =
        (Facet){.x = (float)region->rect.left,
                .y = (float)region->rect.top,
                .depth = outline.depth,
                .distance = view->orthographic ? to_gradient(scaled(depth, -1)) : outline.depth,
                .divisor = view->orthographic ? even : outline.depth,
                .solid = polygon->kind == POLYGON_OPAQUE};
    return true;
}

Patch *region_patch(Region *region, const FlatPolygon *polygon, Facet **fresh) {
    if (polygon->kind == POLYGON_BLANK) region->has_blanks = true;
    if (!region->scratch || polygon->kind == POLYGON_BLANK) return NULL;
    size_t slot = polygon->key * 0x9E3779B97F4A7C15U >> 60;
    _Static_assert(KEPT_PATCHES == 16, "a slot is four bits");
    if (region->keys[slot] == polygon->key) return region->kept[slot];
    Patch *patch = tile_take_for_flush(region->scratch, sizeof *patch);
    if (!patch) return NULL;
    patch->next = region->found->patches;
    patch->blocks = NULL;
    patch->claims = polygon->kind == POLYGON_OPAQUE && !region->unclipped;
    region->keys[slot] = polygon->key;
    *fresh = &patch->facet;
    return region->kept[slot] = region->found->patches = patch;
}

void region_map(const Region *region, Facet *facet, int varying, const double way[3],
                double offset) {
    const View *view = region->view;
    Linear weighted = along_ray(region, way);
    if (view->orthographic) {
        double ahead = dot(way, view->ahead);
        weighted = aside(region, way);
        weighted.start += ahead * facet->distance.start;
        weighted.per_x += ahead * facet->distance.per_x;
        weighted.per_y += ahead * facet->distance.per_y;
    }
    facet->varyings[varying] =
        (Varying){(float)(offset + dot(way, view->position)), to_gradient(weighted)};
    facet->changing |= 1U << varying;
}

static float texels_along(const Facet *facet, bool down) {
    const Mipmaps *texture = facet->material.texture;
    Gradient u = facet->varyings[PLANE_U].weighted, v = facet->varyings[PLANE_V].weighted;
    float across = (down ? u.per_y : u.per_x) * (float)texture->width;
    float below = (down ? v.per_y : v.per_x) * (float)texture->height;
    return sqrtf(across * across + below * below);
}

// As columns choose their mipmaps: towards the distance, a texel may be half a pixel.
void region_find_texel_steps(const Region *region, const WorldPlane *plane, double across,
                             double down, Facet *facet) {
    const View *view = region->view;
    if (view->orthographic) {
        facet->texel_steps[0] = MAX(texels_along(facet, false), texels_along(facet, true));
        return;
    }
    if (plane->normal[2] != 0) across = down = MAX(across, down);
    facet->texel_steps[0] = (float)(down / view->focal);
    facet->texel_steps[1] = (float)(across / view->focal / (2 * fabs(view_facing(view, plane))));
}

void region_map_sky(const Region *region, Facet *facet, SkyShape shape, const float offset[2],
                    const float scale[2]) {
    const View *view = region->view;
    // Looking straight up or down, the top of the screen tells the heading.
    double heading = atan2(view->ahead[1] + 1e-9 * view->ahead[2] * view->down[1],
                           view->ahead[0] + 1e-9 * view->ahead[2] * view->down[0]);
    if (shape == SKY_DOME) heading = 0;
    double x = cos(heading), y = sin(heading), tilt = 2 * view->ahead[2] * view->ahead[2];
    facet->sky_shape = shape;
    facet->sky = (SkyMapping){
        .forward = to_gradient(along_ray(region, (const double[]){x, y, 0})),
        .right = to_gradient(along_ray(region, (const double[]){y, -x, 0})),
        .down = to_gradient(along_ray(region, (const double[]){0, 0, -1})),
        .heading = (float)heading,
        .roundness = shape == SKY_SPHERE ? 1 : (float)MIN(tilt, 1),
        .offset = {offset[0], offset[1]},
        .scale = {scale[0], scale[1]},
        .rows_a_step = view->focal > 600   ? 32
                       : view->focal > 300 ? 16
                                           : 8,
    };
    const Mipmaps *texture = facet->material.texture;
    facet->divisor = (Gradient){1, 0, 0};
    facet->texel_steps[0] = (float)(fabsf(scale[1]) * (float)texture->height / view->focal);
    facet->material.plain = false;
    if (shape != SKY_DOME) material_confine(&facet->material, 1, 0, texture->height);
}
