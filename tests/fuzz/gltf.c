// Whatever is read is also posed, measured, drawn and flattened. The input is every file that it
// names, too.
#include "mesh_check.h"

#include "scene/mesh/mesh_draw.h"
#include "scene/model/model_geometry.h"

enum { MEMORY_LIMIT = 64 << 20, MOST_PARTS = 8, MOST_FACES = 2000 };

static void draw(Model *model) {
    Renderer *renderer = renderer_create();
    Image *target = image_create(16, 16, &(Error){0});
    if (renderer && target && renderer_set_target(renderer, target)) {
        Camera camera = {.position = {0, 0, 4}, .fov = 1};
        camera_look_along(&camera, (double[]){0, 0, -1}, (double[]){0, 1, 0});
        renderer_set_camera(renderer, &camera);
        MeshStyle style = MESH_STYLE_DEFAULT;
        style.shading = SHADING_SMOOTH;
        int count = 0;
        for (ModelPart part = {0}; count++ < MOST_PARTS && model_next_part(model, &part);)
            if (part.mesh->mesh->face_count <= MOST_FACES)
                mesh_draw(renderer, part.mesh->mesh, &part.pose, part.matrix, (double[3]){0},
                          &style, NULL);
        renderer_flush(renderer);
    }
    shared_release(target);
    renderer_destroy(renderer);
}

static void use(ModelData *data) {
    Model *model = model_create(data);
    if (!model) return;
    for (uint32_t i = 0; i < data->clip_count; i++)
        model_animate(model, &data->clips[i], data->clips[i].duration * 0.4, i % 2 ? 0.5F : 1);
    double low[3], high[3];
    if (model_bounds(model, true, low, high)) require(low[0] <= high[0]);
    draw(model);
    shared_release(model);
}

static void check_flattened(ModelData *data) {
    Mesh *mesh = model_data_flatten(data, &(Error){0});
    for (uint32_t i = 0; mesh && i < 3 * mesh->vertex_count; i++)
        require(isfinite(mesh->positions[i / 3][i % 3]));
    for (uint32_t face = 0; mesh && face < MIN(mesh->face_count, MOST_FACES); face++)
        check_face(mesh, face);
    shared_release(mesh);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    memory_set_limit(MEMORY_LIMIT);
    size_t used = memory_used();
    Token input = {(const char *)bytes, size};
    Error error = {{0}};
    MeshFile *file = mesh_file_open("in/fuzz.gltf", memory_duplicate(bytes, size, 1), size, &error);
    MeshAssets assets = {&input, find, read_input, read_image, warn};
    ModelData *data = NULL;
    mesh_file_step_model(file, &assets, &data, &error);
    shared_release(file);
    require(data || error.message[0]);
    if (data) {
        use(data);
        memory_set_limit(2 * (size_t)MEMORY_LIMIT);
        check_flattened(data);
    }
    require(memory_used() == used);
    return 0;
}
