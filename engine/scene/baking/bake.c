#include "scene/baking/bake.h"

#include "base/clock.h"
#include "base/pool.h"
#include "scene/baking/digest.h"
#include "scene/baking/mesh_charts.h"
#include "scene/baking/patch_light.h"

#include <stdatomic.h>

// Raise it with any change to the luxels that a plan gives, so that stored light is made again.
enum { BAKE_VERSION = 2 };
static const double SHOW_PERIOD = 0.25; // drawing keeps what it makes of the light until it changes
static const Color AS_IT_IS = 0xFF808080;

// A patch's light until it is shown.
typedef struct {
    uint8_t styles[CHART_STYLES];
    uint32_t totals[CHART_STYLES];
    Color luxels[];
} Finished;

struct Bake {
    Shared shared;
    Bake *older;
    Level *level; // which owns it
    BakePlan plan;
    LightList lights;
    ARRAY(LightChart) charts; // one layer each, side by side
    size_t luxel_count;
    ARRAY(Patch) patches; // chart by chart
    Finished **finished;  // of each patch
    vec3s *sent[2];
    BakePass pass;
    int pass_number, last_pass;
    atomic_size_t next_patch;
    size_t shown_patches;
    double deadline, shown_at;
    atomic_bool out_of_memory;
};

static Bake *newest;

static void destroy(void *object) {
    Bake *bake = object, **link = &newest;
    while (*link != bake)
        link = &(*link)->older;
    *link = bake->older;
    for (size_t i = 0; bake->finished && i < bake->patches.count; i++)
        memory_free(bake->finished[i]);
    memory_free(bake->finished);
    memory_free(bake->sent[0]);
    memory_free(bake->sent[1]);
    array_free(&bake->patches);
    array_free(&bake->charts);
    light_list_free(&bake->lights);
    bake_plan_free(&bake->plan);
    memory_free(bake);
}

void bake_end(Bake *bake) {
    if (!bake) return;
    bake->level->bake = NULL;
    shared_release(bake);
}

Level *bake_find_unfinished(void) {
    return newest ? newest->level : NULL;
}

static size_t area_of(const LightChart *chart) {
    return (size_t)chart->width * chart->height;
}

// All the charts share one even layer, until each gets its own.
static bool clear_light(LevelLight *light) {
    size_t largest = 0;
    for (size_t i = 0; i < light->charts.count; i++)
        largest = MAX(area_of(&light->charts.items[i]), largest);
    if (largest > light->luxels.count &&
        !array_reserve(&light->luxels, largest - light->luxels.count))
        return false;
    for (light->luxels.count = 0; light->luxels.count < largest;)
        light->luxels.items[light->luxels.count++] = AS_IT_IS;
    for (size_t i = 0; i < light->charts.count; i++) {
        LightChart *chart = &light->charts.items[i];
        *chart = (LightChart){chart->width, chart->height, {0, NO_STYLE, NO_STYLE, NO_STYLE}, 0};
    }
    light->version++;
    return true;
}

static uint64_t find_key(const Bake *bake) {
    const LightScene *scene = bake->level->light_scene;
    const BakePlan *plan = &bake->plan;
    uint64_t key = digest_word(BAKE_VERSION, plan->formula_digest);
    key = digest_bytes(key, &plan->settings, sizeof plan->settings);
    key = DIGEST_ARRAY(key, plan->lights);
    key = DIGEST_ARRAY(key, plan->entities);
    key = DIGEST_ARRAY(key, scene->faces);
    key = DIGEST_ARRAY(key, scene->corners);
    key = DIGEST_ARRAY(key, scene->normals);
    for (size_t i = 0; i < scene->cutouts.count; i++) {
        const Image *image = scene->cutouts.items[i];
        key = digest_bytes(digest_word(key, (uint64_t)image->width), image->pixels,
                           (size_t)image->width * image->height * sizeof(Pixel));
    }
    return key;
}

static bool begin(Bake *bake, World *world, Error *error) {
    Level *level = world->level;
    shared_release(level->light_scene);
    level->light_scene = NULL;
    level->light.is_baked = false;
    if (!mesh_charts_lay_out(level, &bake->plan, error)) return false;
    if (clear_light(&level->light)) level->light_scene = light_scene_create(world, &bake->plan);
    if (!level->light_scene) return fail_memory(error);
    level->light.key = find_key(bake);
    return true;
}

Bake *bake_begin(World *world, BakePlan *plan, Error *error) {
    bake_end(world->level->bake);
    Bake *bake = memory_allocate_zeroed(1, sizeof *bake);
    if (!bake) {
        bake_plan_free(plan);
        error_set_out_of_memory(error);
        return NULL;
    }
    bake->shared = SHARED(destroy);
    bake->older = newest;
    bake->level = world->level;
    bake->plan = *plan;
    *plan = (BakePlan){0};
    newest = world->level->bake = bake;
    if (begin(bake, world, error)) return bake;
    bake_end(bake);
    return NULL;
}

static bool cut_chart(Bake *bake, uint32_t index) {
    const LightChart *chart = &bake->charts.items[index];
    int columns = (int)divide_up(chart->width, PATCH_SIDE);
    int rows = (int)divide_up(chart->height, PATCH_SIDE);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            int x = chart->width * column / columns, y = chart->height * row / rows;
            int width = chart->width * (column + 1) / columns - x;
            int height = chart->height * (row + 1) / rows - y;
            if (!array_push(&bake->patches, (Patch){index, x, y, width, height})) return false;
        }
    return true;
}

static bool cut_charts(Bake *bake) {
    const LevelLight *light = &bake->level->light;
    for (uint32_t i = 0; i < light->charts.count; i++) {
        LightChart chart = light->charts.items[i];
        chart.first_luxel = (uint32_t)bake->luxel_count;
        bake->luxel_count += area_of(&chart);
        if (bake->luxel_count > INT32_MAX || !array_push(&bake->charts, chart)) return false;
        if (bake->level->light_scene->chart_faces.items[i] != NO_FACE && !cut_chart(bake, i))
            return false;
    }
    bake->finished = memory_allocate_zeroed(bake->patches.count, sizeof(Finished *));
    return bake->finished;
}

// They wind out from the normal at even steps of angle, which is how occlusion counts them.
static void spread_rays(GatherRay *rays, double cone) {
    const double golden_angle = M_PI * (3 - sqrt(5));
    const double step = M_PI / 2 / GATHER_RAYS;
    int inside = (int)CLAMP(round(cone / step), 1, GATHER_RAYS);
    for (int i = 0; i < GATHER_RAYS; i++) {
        double tilt = (i + 0.5) * step, turn = i * golden_angle;
        vec3s direction = {
            {(float)(sin(tilt) * cos(turn)), (float)(sin(tilt) * sin(turn)), (float)cos(tilt)}};
        rays[i] = (GatherRay){direction, i < inside ? 1 / (float)inside : 0,
                              (float)(2 * M_PI * sin(tilt) * step)};
    }
}

static bool needs_occlusion(const BakePlan *plan) {
    bool needs = plan->settings.minimum_occlusion.scale > 0;
    for (size_t i = 0; i < plan->lights.count; i++)
        needs |= plan->lights.items[i].occlusion.scale > 0;
    return needs;
}

static void begin_pass(Bake *bake, int number) {
    int bounces = bake->plan.settings.bounces;
    bake->pass_number = number;
    bake->pass.gathers = number > 0;
    bake->pass.sent = bounces && number > 0 ? bake->sent[(number - 1) % 2] : NULL;
    bake->pass.sending = number < bounces ? bake->sent[number % 2] : NULL;
    bake->next_patch = bake->shown_patches = 0;
}

bool bake_prepare(Bake *bake, bool preview, Error *error) {
    LightScene *scene = bake->level->light_scene;
    const BakeSettings *settings = &bake->plan.settings;
    if (!light_scene_build_tree(scene, error) ||
        !light_list_make(&bake->lights, scene, &bake->plan, error))
        return false;
    if (!cut_charts(bake) || !array_reserve(&bake->level->light.luxels, bake->luxel_count))
        return fail_memory(error);
    for (int i = 0; i < MIN(settings->bounces, 2); i++) {
        bake->sent[i] = memory_allocate_zeroed(bake->luxel_count, sizeof(vec3s));
        if (!bake->sent[i]) return fail_memory(error);
    }
    bake->pass = (BakePass){scene, &bake->plan, &bake->lights, .charts = bake->charts.items};
    spread_rays(bake->pass.rays, settings->occlusion_angle);
    bake->last_pass = MAX(settings->bounces, needs_occlusion(&bake->plan));
    begin_pass(bake, preview || settings->bounces ? 0 : bake->last_pass);
    return true;
}

static Finished *keep(const PatchLight *light, size_t area) {
    Finished *kept = memory_allocate(1, sizeof *kept + light->count * area * sizeof(Color));
    if (!kept) return NULL;
    memset(kept->styles, NO_STYLE, sizeof kept->styles);
    for (int i = 0; i < light->count; i++) {
        kept->styles[i] = light->layers[i].style;
        kept->totals[i] = light->layers[i].total;
        memcpy(kept->luxels + i * area, light->layers[i].luxels, area * sizeof(Color));
    }
    return kept;
}

// Patches are taken in order, so that all before `next_patch` are finished when the time is up.
static void take_patches(void *context, size_t job, int worker) {
    (void)job, (void)worker;
    Bake *bake = context;
    do {
        size_t index = bake->next_patch++;
        if (index >= bake->patches.count) return;
        Patch patch = bake->patches.items[index];
        PatchLight light;
        KERNEL_FOR_CPU(light_patch)(&bake->pass, patch, &light);
        bake->finished[index] = keep(&light, (size_t)patch.width * patch.height);
        if (!bake->finished[index]) bake->out_of_memory = true;
    } while (!bake->out_of_memory && clock_seconds() < bake->deadline);
}

// Style 0, and the brightest of the others. Returns how many.
static int choose_styles(Finished *const *patches, size_t count, uint8_t styles[CHART_STYLES]) {
    memset(styles, NO_STYLE, CHART_STYLES);
    styles[0] = 0;
    if (count == 1 && patches[0]->styles[1] == NO_STYLE) return 1;
    uint64_t totals[NO_STYLE] = {0};
    for (size_t i = 0; i < count; i++)
        for (int layer = 1; layer < CHART_STYLES && patches[i]->styles[layer] != NO_STYLE; layer++)
            totals[patches[i]->styles[layer]] += patches[i]->totals[layer];
    for (int layer = 1; layer < CHART_STYLES; layer++) {
        int best = 0;
        for (int style = 1; style < NO_STYLE; style++)
            if (totals[style] > totals[best]) best = style;
        if (best == 0) return layer;
        styles[layer] = (uint8_t)best;
        totals[best] = 0;
    }
    return CHART_STYLES;
}

static void copy_patch(Patch patch, const Finished *from, const LightChart *chart, int layer,
                       Color *to) {
    const uint8_t *own = memchr(from->styles, chart->styles[layer], CHART_STYLES);
    const Color *luxels =
        from->luxels + (own ? own - from->styles : 0) * patch.width * patch.height;
    to += layer * area_of(chart) + (size_t)patch.y * chart->width + patch.x;
    for (int y = 0; y < patch.height; y++)
        for (int x = 0; x < patch.width; x++)
            to[y * chart->width + x] = own ? luxels[y * patch.width + x] : COLOR_BLACK;
}

static bool show_chart(Bake *bake, size_t first, size_t end) {
    LevelLight *light = &bake->level->light;
    LightChart *shown = &light->charts.items[bake->patches.items[first].chart], chart = *shown;
    int layers = choose_styles(bake->finished + first, end - first, chart.styles);
    if (shown->first_luxel == 0 || shown->styles[layers - 1] == NO_STYLE) {
        size_t size = layers * area_of(&chart);
        if (light->luxels.count + size > INT32_MAX || !array_reserve(&light->luxels, size))
            return false;
        chart.first_luxel = (uint32_t)light->luxels.count;
        light->luxels.count += size;
    }
    for (size_t i = first; i < end; i++) {
        for (int layer = 0; layer < layers; layer++)
            copy_patch(bake->patches.items[i], bake->finished[i], &chart, layer,
                       light->luxels.items + chart.first_luxel);
        memory_free(bake->finished[i]);
        bake->finished[i] = NULL;
    }
    *shown = chart;
    return true;
}

// Hands the level the charts that are whole.
static bool show(Bake *bake) {
    const Patch *patches = bake->patches.items;
    bake->level->light.version++;
    bake->shown_at = clock_seconds();
    for (size_t end = bake->shown_patches + 1; end <= bake->next_patch; end++) {
        if (end < bake->patches.count && patches[end].chart == patches[end - 1].chart) continue;
        if (!show_chart(bake, bake->shown_patches, end)) return false;
        bake->shown_patches = end;
    }
    return true;
}

bool bake_is_done(const Bake *bake) {
    return bake->pass_number > bake->last_pass;
}

bool bake_run(Bake *bake, double seconds, Error *error) {
    bake->deadline = clock_seconds() + seconds;
    pool_run((size_t)pool_size(), take_patches, bake);
    bool ends_pass = bake->next_patch >= bake->patches.count;
    if (ends_pass) bake->next_patch = bake->patches.count;
    bool shows = ends_pass || clock_seconds() - bake->shown_at > SHOW_PERIOD;
    if (bake->out_of_memory || (shows && !show(bake))) return fail_memory(error);
    if (ends_pass) begin_pass(bake, bake->pass_number + 1);
    return true;
}
