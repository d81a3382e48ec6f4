#include "formats/mesh/mtl.h"

#include "base/array.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LIBRARIES = 256, MAX_TEXTURES = 4096 };

typedef struct {
    char path[PATH_MAX];
    char *bytes;
    size_t size;
} Library;

// A texture is read at offset + scale * uv.
typedef struct {
    double scale[3], offset[3];
} Placement;

typedef struct {
    Token name, texture_name;
    Placement placement;
    double diffuse[3], opacity;
    uint32_t library, order;
    uint16_t texture; // as in Mesh.face_materials, once `texture_name` is used up
} Material;

typedef struct {
    Token name;
    uint32_t library;
    uint16_t texture;
} KnownTexture;

typedef struct {
    const MeshAssets *assets;
    ARRAY(Library) libraries;
    ARRAY(Material) materials;
    ARRAY(KnownTexture) textures;
    size_t uv_count, uv_capacity; // of the mesh
    Error *error;
} Materials;

static int compare_tokens(Token a, Token b) {
    int order = memcmp(a.text, b.text, MIN(a.length, b.length));
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

static int compare_names(const void *a, const void *b) {
    return compare_tokens(((const Material *)a)->name, ((const Material *)b)->name);
}

static int compare_materials(const void *a, const void *b) {
    int order = compare_names(a, b);
    return order ? order : ((const Material *)a)->order > ((const Material *)b)->order ? 1 : -1;
}

static bool find_beside(const MeshAssets *assets, const char *owner, Token name,
                        char path[PATH_MAX]) {
    char text[PATH_MAX];
    if (name.length > 2 && name.text[0] == '"' && name.text[name.length - 1] == '"')
        name = (Token){name.text + 1, name.length - 2};
    if (name.length >= PATH_MAX) return false;
    snprintf(text, sizeof text, "%.*s", (int)name.length, name.text);
    return assets->find(owner, text, path);
}

static void warn_missing(const MeshAssets *assets, const char *owner, Token name) {
    Error warning;
    error_set(&warning, "%s: '%.*s' is not beside it, and is left out", owner, TOKEN_PRINT(name));
    assets->warn(assets->context, warning.message);
}

Token mtl_read_name(Tokenizer *text) {
    Token name = tokenizer_rest_of_line(text);
    for (size_t i = 1; i + 1 < name.length; i++)
        if (name.text[i] == '#' && isblank((uint8_t)name.text[i - 1]) &&
            isblank((uint8_t)name.text[i + 1]))
            name.length = i;
    while (name.length && isblank((uint8_t)name.text[name.length - 1]))
        name.length--;
    return name;
}

static bool accept_on_line(Tokenizer *text, const char *word) {
    return tokenizer_more_on_line(text) && tokenizer_accept(text, word);
}

// Options such as `-s 2 2 1` or `-clamp on` come before the name, which may hold spaces.
static bool read_texture_options(Tokenizer *text, Placement *placement) {
    *placement = (Placement){.scale = {1, 1, 1}};
    while (tokenizer_more_on_line(text) && *text->at == '-') {
        Token option = tokenizer_word(text);
        double numbers[3];
        size_t count = tokenizer_try_numbers(text, numbers, 3);
        bool scales = token_is(option, "-s");
        if (scales || token_is(option, "-o")) {
            if (count == 0) return tokenizer_fail_expected(text, scales ? "a scale" : "an offset");
            memcpy(scales ? placement->scale : placement->offset, numbers, count * sizeof *numbers);
        } else if (count == 0 && tokenizer_more_on_line(text)) {
            tokenizer_word(text);
        }
    }
    return true;
}

static bool read_property(Tokenizer *text, Token word, Material *material) {
    double values[3];
    if (token_is(word, "map_Kd")) {
        if (!read_texture_options(text, &material->placement)) return false;
        material->texture_name = mtl_read_name(text);
    } else if (token_is(word, "Kd")) {
        size_t count = tokenizer_try_numbers(text, values, 3);
        if (count == 0 && (accept_on_line(text, "spectral") || accept_on_line(text, "xyz")))
            return true;
        if (count != 3 && (count != 1 || !tokenizer_at_line_end(text)))
            return tokenizer_fail_expected(text, "a colour's red, green and blue");
        for (size_t i = 0; i < 3; i++)
            material->diffuse[i] = values[i % count];
    } else if (token_is(word, "d") || token_is(word, "Tr")) {
        accept_on_line(text, "-halo");
        if (!tokenizer_try_numbers(text, values, 1))
            return tokenizer_fail_expected(text, "an opacity");
        // Programs disagree on which way Tr runs, but none means an invisible material.
        if (token_is(word, "d"))
            material->opacity = values[0];
        else if (material->opacity == 1 && values[0] < 1)
            material->opacity = 1 - values[0];
    }
    return true;
}

static bool parse_library(Materials *all, uint32_t index) {
    const Library *library = &all->libraries.items[index];
    Tokenizer text;
    Material unnamed = {0}, *material = &unnamed;
    if (!tokenizer_open(&text, library->path, library->bytes, library->size,
                        (Syntax){.comments = COMMENTS_HASH}, all->error))
        return false;
    for (; tokenizer_more(&text); tokenizer_skip_line(&text)) {
        Token word = tokenizer_word(&text);
        if (token_is(word, "newmtl")) {
            Material added = {mtl_read_name(&text), .diffuse = {1, 1, 1}, .opacity = 1,
                              .library = index, .order = (uint32_t)all->materials.count};
            if (!array_push(&all->materials, added)) return fail_memory(all->error);
            material = &all->materials.items[all->materials.count - 1];
        } else if (!read_property(&text, word, material)) {
            return false;
        }
    }
    return true;
}

static bool read_library(Materials *all, Library *library) {
    for (size_t i = 0; i < all->libraries.count; i++)
        if (strcmp(all->libraries.items[i].path, library->path) == 0) return true;
    if (all->libraries.count == MAX_LIBRARIES)
        return fail(all->error, "%s: a model may have at most %d material files", library->path,
                    MAX_LIBRARIES);
    if (!array_reserve(&all->libraries, 1)) return fail_memory(all->error);
    library->bytes =
        all->assets->read(all->assets->context, library->path, &library->size, all->error);
    if (!library->bytes) return false;
    all->libraries.items[all->libraries.count] = *library;
    return parse_library(all, (uint32_t)all->libraries.count++);
}

// One name with spaces in it, as Blender writes, or several names, as the format says.
static bool read_libraries(Materials *all, const char *owner, Token names) {
    Library library;
    if (find_beside(all->assets, owner, names, library.path)) return read_library(all, &library);
    Tokenizer list;
    if (!tokenizer_open(&list, owner, names.text, names.length, (Syntax){.comments = COMMENTS_HASH},
                        all->error))
        return false;
    bool any = false;
    for (int i = 0; i < MAX_LIBRARIES && tokenizer_more(&list); i++) {
        if (!find_beside(all->assets, owner, tokenizer_word(&list), library.path)) continue;
        if (!read_library(all, &library)) return false;
        any = true;
    }
    if (!any) warn_missing(all->assets, owner, names);
    return true;
}

static bool add_texture(Materials *all, Mesh *mesh, KnownTexture *known) {
    const MeshAssets *assets = all->assets;
    const char *owner = all->libraries.items[known->library].path;
    char path[PATH_MAX];
    if (!find_beside(assets, owner, known->name, path)) {
        warn_missing(assets, owner, known->name);
        return true;
    }
    Error problem;
    Image *image = assets->read_image(assets->context, path, &problem);
    if (!image) {
        assets->warn(assets->context, problem.message);
        return true;
    }
    MeshMaterial material = MESH_MATERIAL_DEFAULT;
    material.texture = image;
    known->texture = mesh_add_material(mesh, &material);
    shared_release(image);
    return known->texture || fail_memory(all->error);
}

static bool resolve_texture(Materials *all, Mesh *mesh, Material *material) {
    KnownTexture wanted = {material->texture_name, material->library, 0};
    if (wanted.name.length == 0 || !mesh->uvs) return true;
    material->texture_name.length = 0;
    for (size_t i = 0; i < all->textures.count; i++) {
        const KnownTexture *known = &all->textures.items[i];
        if (known->library != wanted.library || compare_tokens(known->name, wanted.name)) continue;
        material->texture = known->texture;
        return true;
    }
    if (all->textures.count == MAX_TEXTURES)
        return fail(all->error, "%s: a model may have at most %d textures",
                    all->libraries.items[wanted.library].path, MAX_TEXTURES);
    if (!add_texture(all, mesh, &wanted)) return false;
    material->texture = wanted.texture;
    return array_push(&all->textures, wanted) || fail_memory(all->error);
}

// Materials may share texture coordinates, so each corner gets a new one of its own.
static bool place_texture(Materials *all, Mesh *mesh, const Placement *placement, uint32_t first,
                          uint32_t end) {
    const double *scale = placement->scale, *offset = placement->offset;
    if (scale[0] == 1 && scale[1] == 1 && offset[0] == 0 && offset[1] == 0) return true;
    size_t needed = all->uv_count + (mesh->face_starts[end] - mesh->face_starts[first]);
    if (needed > all->uv_capacity &&
        !array_grow(&mesh->uvs, &all->uv_capacity, needed, sizeof *mesh->uvs))
        return fail_memory(all->error);
    for (uint32_t corner = mesh->face_starts[first]; corner < mesh->face_starts[end]; corner++) {
        uint32_t old = mesh->corner_uvs[corner];
        for (int axis = 0; axis < 2; axis++) {
            double given = old == MESH_NO_INDEX ? 0 : mesh->uvs[old][axis];
            mesh->uvs[all->uv_count][axis] = mesh_vector_part(offset[axis] + scale[axis] * given);
        }
        mesh->corner_uvs[corner] = (uint32_t)all->uv_count++;
    }
    return true;
}

// A texture replaces the colour, which programs leave at grey or black beside one.
// Vertex colours are kept from a plain material, since scanners write one with them.
static bool paint(Materials *all, Mesh *mesh, Material *material, uint32_t first, uint32_t end) {
    if (!resolve_texture(all, mesh, material)) return false;
    if (mesh->vertex_colors && !material->texture) return true;
    if (!mesh_add_face_colors(mesh)) return fail_memory(all->error);
    const double *rgb = material->texture ? (const double[]){1, 1, 1} : material->diffuse;
    Color color = color_pack(rgb[0], rgb[1], rgb[2], material->opacity);
    for (uint32_t face = first; face < end; face++) {
        mesh->face_colors[face] = color;
        mesh->face_color_kinds[face] = FACE_RGB;
        if (material->texture) mesh->face_materials[face] = material->texture;
    }
    return !material->texture || place_texture(all, mesh, &material->placement, first, end);
}

// Sorts by name, and of materials with one name keeps the last.
static void index_materials(Materials *all) {
    Material *items = all->materials.items;
    size_t count = all->materials.count, kept = 0;
    qsort(items, count, sizeof *items, compare_materials);
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || compare_names(&items[i], &items[i + 1])) items[kept++] = items[i];
    all->materials.count = kept;
}

static bool apply(Materials *all, const MaterialRequest *request, Mesh *mesh) {
    for (size_t i = 0; i < request->library_count; i++)
        if (!read_libraries(all, request->model_path, request->libraries[i])) return false;
    if (all->materials.count == 0) return true;
    index_materials(all);
    for (size_t i = 0; i < request->use_count; i++) {
        const MaterialUse *use = &request->uses[i];
        uint32_t end = i + 1 < request->use_count ? use[1].first_face : mesh->face_count;
        Material *material = bsearch(&(Material){.name = use->name}, all->materials.items,
                                     all->materials.count, sizeof *material, compare_names);
        if (material && use->first_face < end && !paint(all, mesh, material, use->first_face, end))
            return false;
    }
    return true;
}

bool mtl_apply(const MaterialRequest *request, Mesh *mesh, Error *error) {
    Materials all = {.assets = request->assets,
                     .uv_count = request->uv_count,
                     .uv_capacity = request->uv_count,
                     .error = error};
    bool succeeded = apply(&all, request, mesh);
    for (size_t i = 0; i < all.libraries.count; i++)
        memory_free(all.libraries.items[i].bytes);
    array_free(&all.libraries);
    array_free(&all.materials);
    array_free(&all.textures);
    return succeeded;
}
