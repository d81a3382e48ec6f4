#include "scene/level/level_draw.h"

#include "scene/baking/mesh_charts.h"
#include "scene/level/level_faces.h"
#include "scene/mesh/mesh_draw.h"

#include <string.h>

typedef float Four __attribute__((vector_size(16)));

// A part that moves, and is in the view.
typedef struct {
    View view; // in its own coordinates
    double transform[3][4];
    Rect box;            // on the screen
    float nearest_depth; // as the depth buffer has it
    int32_t root;
} ShownPart;

typedef struct LevelScene {
    LevelMoment moment;
    size_t part_count;
    ShownPart parts[];
} LevelScene;

typedef struct {
    LevelRegion to;
    float eye[3], ahead[3];
    // Of the region's open pixels, from the eye: the planes at their sides, and their corners'
    // rays.
    Four normals[3], sizes[3], offsets, rays[3];
} Survey;

static void fit_to_open_pixels(Survey *survey) {
    Region *region = &survey->to.region;
    const View *view = region->view;
    Rect open = region->open_box;
    region->has_shrunk = false;
    Four edges = {(float)open.left - 1, (float)open.right, (float)open.top - 1, (float)open.bottom};
    Four signs = {1, -1, 1, -1};
    Four across = (Four){edges[0], edges[1], edges[0], edges[1]} +
                  (float)(region->rect.left + 0.5 - view->center[0]);
    Four down = (Four){edges[2], edges[2], edges[3], edges[3]} +
                (float)(region->rect.top + 0.5 - view->center[1]);
    for (int i = 0; i < 3; i++) {
        float x = (float)region->rows[0][i], y = (float)region->rows[1][i];
        Four normal = signs * ((Four){x, x, y, y} - edges * (float)region->rows[2][i]);
        survey->normals[i] = normal;
        for (int side = 0; side < 4; side++)
            survey->sizes[i][side] = fabsf(normal[side]);
        float aside = view->orthographic ? 0 : (float)(1 / view->focal);
        survey->rays[i] = (float)view->ahead[i] +
                          (across * (float)view->right[i] + down * (float)view->down[i]) * aside;
        survey->eye[i] = (float)view->position[i];
        survey->ahead[i] = (float)view->ahead[i];
    }
    float x = (float)region->eye.x, y = (float)region->eye.y;
    survey->offsets = signs * ((Four){x, x, y, y} - edges * (float)region->eye.w);
}

static inline bool any_is_negative(Four values) {
    typeof(values < 0) below = values < 0;
    uint64_t halves[2];
    memcpy(halves, &below, sizeof halves);
    return halves[0] | halves[1];
}

static inline bool may_show(Survey *survey, const CenteredBox *box) {
    if (region_is_closed(&survey->to.region)) return false;
    if (survey->to.region.has_shrunk) fit_to_open_pixels(survey);
    Four within = survey->offsets;
    float ahead = 0;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        float middle = box->middle[i] - survey->eye[i];
        within += survey->normals[i] * middle + survey->sizes[i] * box->reach[i];
        ahead += survey->ahead[i] * middle + fabsf(survey->ahead[i]) * box->reach[i];
    }
    return !any_is_negative(within) && ahead > 0;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void walk(Survey *survey, int32_t index) {
    const LevelTree *tree = survey->to.moment->tree;
    while (index != NO_NODE && may_show(survey, &tree->nodes.items[index].box)) {
        const LevelNode *node = &tree->nodes.items[index];
        const float *normal = node->normal;
        const View *view = survey->to.region.view;
        double side =
            view_facing(view, &(WorldPlane){{normal[0], normal[1], normal[2]}, node->offset});
        walk(survey, node->children[side > 0]);
        Four leaving =
            survey->rays[0] * normal[0] + survey->rays[1] * normal[1] + survey->rays[2] * normal[2];
        // What is within the tree's slack of the plane may lie on either side of it.
        if (node->sorted && fabs(side) > 1 && !any_is_negative(side > 0 ? leaving : -leaving))
            return;
        const LevelPiece *piece = tree->pieces.items + node->first_piece;
        for (uint32_t i = 0; i < node->piece_count; i++, piece++)
            if (may_show(survey, &piece->box)) add_level_piece(&survey->to, piece, node->sorted);
        index = node->children[!(side > 0)];
    }
}

static void prepare(SpatialCommand *spatial, size_t index, Tile *scratch) {
    WorldCommand *command = (WorldCommand *)spatial;
    const LevelScene *scene = command->level_scene;
    Survey survey; // too large to clear for nothing
    Region *region = &survey.to.region;
    RegionPatches *found = region->found = &command->polygons.regions[index];
    region->view = spatial->view;
    region->unclipped = false;
    region->scratch = scratch;
    survey.to.moment = &scene->moment;
    survey.to.turn = NULL;
    region_open(region, spatial->clip, index);
    walk(&survey, scene->moment.tree->roots.items[0]);
    bool hides = found->covered && !scene->moment.blends && !spatial->view->orthographic;
    region->unclipped = true;
    for (const ShownPart *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        if (rect_is_empty(rect_intersect(part->box, region->area)) ||
            (hides && part->nearest_depth < found->least_depth))
            continue;
        region->view = &part->view;
        survey.to.turn = part->transform;
        region_reopen(region);
        walk(&survey, part->root);
    }
}

static View view_within(const View *view, const double transform[3][4]) {
    View within = *view;
    for (int i = 0; i < 3; i++) {
        double axis[3] = {transform[0][i], transform[1][i], transform[2][i]};
        within.position[i] =
            dot(axis, view->position) -
            dot(axis, (double[]){transform[0][3], transform[1][3], transform[2][3]});
        within.right[i] = dot(axis, view->right);
        within.down[i] = dot(axis, view->down);
        within.ahead[i] = dot(axis, view->ahead);
    }
    return within;
}

// Finds its box and its nearest depth. False if none of it is in the clip.
static bool place_on_screen(ShownPart *part, const CenteredBox *box, Rect clip) {
    const View *view = &part->view;
    double middle[3], reach[3] = {0};
    view_transform(view, (double[]){box->middle[0], box->middle[1], box->middle[2]}, middle);
    for (int i = 0; i < 3; i++) {
        reach[0] += fabs(view->right[i]) * box->reach[i];
        reach[1] += fabs(view->down[i]) * box->reach[i];
        reach[2] += fabs(view->ahead[i]) * box->reach[i];
    }
    if (!(middle[2] + reach[2] > 0)) return false;
    double near = view->orthographic ? 1 : 1 / MAX(middle[2] - reach[2], 1e-9);
    double far = view->orthographic ? 1 : 1 / (middle[2] + reach[2]);
    int edges[2][2];
    for (int axis = 0; axis < 2; axis++) {
        for (int high = 0; high < 2; high++) {
            double aside = high ? middle[axis] + reach[axis] : middle[axis] - reach[axis];
            double pixel =
                view->center[axis] + view->focal * aside * ((aside > 0) == high ? near : far);
            edges[high][axis] = (int)fmin(fmax(pixel, -2), IMAGE_MAX_SIDE) + 2 * high - 1;
        }
    }
    part->nearest_depth = (float)near;
    part->box = rect_intersect((Rect){edges[0][0], edges[0][1], edges[1][0], edges[1][1]}, clip);
    return !rect_is_empty(part->box);
}

static void find_shown_parts(const Renderer *renderer, const Level *level, LevelScene *scene) {
    View view = renderer_view(renderer);
    Rect clip = renderer_spatial_clip(renderer);
    scene->part_count = 0;
    for (size_t i = 1; i < level->parts.count; i++) {
        const LevelPart *part = &level->parts.items[i];
        ShownPart *shown = &scene->parts[scene->part_count];
        shown->root = level->tree->roots.items[i];
        if (part->hidden || shown->root == NO_NODE) continue;
        shown->view = view_within(&view, part->transform);
        memcpy(shown->transform, part->transform, sizeof shown->transform);
        scene->part_count +=
            place_on_screen(shown, &level->tree->nodes.items[shown->root].box, clip);
    }
}

static bool update_tree(Level *level) {
    if (!level->tree) level->tree = level_tree_create(level);
    return level->tree;
}

bool level_begin(Renderer *renderer, WorldCommand *command) {
    Level *level = command->world->level;
    LevelScene *scene =
        renderer_take(renderer, sizeof *scene + level->parts.count * sizeof(ShownPart));
    if (!update_tree(level) || !scene || !polygons_begin(renderer, &command->polygons, prepare))
        return false;
    LevelMoment *moment = &scene->moment;
    *moment = (LevelMoment){.world = command->world,
                            .tree = level->tree,
                            .time = level->time,
                            .for_shadows = renderer_target(renderer)->depth_only,
                            .blends = renderer_blends(renderer)};
    for (int style = 0; style < NO_STYLE; style++)
        moment->style_weights[style] =
            (uint16_t)MIN(level->style_brightness[style] * LIGHTMAP_WEIGHT_ONE, UINT16_MAX);
    find_shown_parts(renderer, level, scene);
    command->level_scene = scene;
    command->polygons.overdraw = command->style.overdraw;
    return true;
}

static MeshStyle style_of(const LevelPart *part) {
    MeshStyle style = MESH_STYLE_DEFAULT;
    style.overbright = true;
    style.lightmap = part->lightmap;
    style.shading = part->lightmap ? SHADING_UNLIT : SHADING_SMOOTH;
    return style;
}

bool level_prepare(Renderer *renderer, Level *level) {
    if (!update_tree(level) || !mesh_charts_paint(level, renderer)) return false;
    for (size_t i = 0; i < level->parts.count; i++) {
        const LevelPart *part = &level->parts.items[i];
        MeshStyle style = style_of(part);
        if (part->mesh && !mesh_prepare(part->mesh, NULL, &style)) return false;
    }
    return true;
}

bool level_draw_meshes(Renderer *renderer, const Level *level) {
    if (!mesh_charts_paint(level, renderer)) return false;
    for (size_t i = 0; i < level->parts.count; i++) {
        const LevelPart *part = &level->parts.items[i];
        MeshStyle style = style_of(part);
        if (part->mesh && !part->hidden &&
            !mesh_draw(renderer, part->mesh, NULL, part->transform, (double[3]){0}, &style, NULL))
            return false;
    }
    return true;
}
