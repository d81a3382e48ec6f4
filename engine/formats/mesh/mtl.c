#include "formats/mesh/mtl.h"

#include "base/array.h"
#include "formats/image/alpha_mask.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LIBRARIES = 256, MAX_TEXTURES = 4096, MOST_WARNINGS = 8 };

typedef struct {
    char path[PATH_MAX];
    char *bytes;
    size_t size;
} Library;

// A texture is read at offset + scale * uv.
typedef struct {
    Token name;
    double scale[3], offset[3];
    bool clamps;
} Map;

typedef struct {
    Token name;
    Map diffuse_map, opacity_map, emission_map;
    double diffuse[3], emission[3], opacity;
    uint32_t library, order;
    bool resolved; // so that `number` is as in Mesh.face_materials
    uint16_t number;
} Material;

typedef struct {
    Token name, mask;
    uint32_t library;
    bool clamps;
    Image *image; // or NULL, if it is left out
} Texture;

typedef struct {
    const MeshAssets *assets;
    ARRAY(Library) libraries;
    ARRAY(Material) materials;
    ARRAY(Texture) textures;
    size_t uv_count, uv_capacity;  // of the mesh
    bool lacks_library, all_clear; // no material in use has any opacity
    Token unknown[MOST_WARNINGS];  // materials that have been warned of
    size_t unknown_count, bad_lines;
    Error *error;
} Materials;

static int compare_tokens(Token a, Token b) {
    int order = a.length && b.length ? memcmp(a.text, b.text, MIN(a.length, b.length)) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

static int compare_names(const void *a, const void *b) {
    return compare_tokens(((const Material *)a)->name, ((const Material *)b)->name);
}

static int compare_materials(const void *a, const void *b) {
    int order = compare_names(a, b);
    return order ? order : ((const Material *)a)->order > ((const Material *)b)->order ? 1 : -1;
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
static bool read_map(Tokenizer *text, Map *result) {
    Map map = {.scale = {1, 1, 1}};
    while (tokenizer_more_on_line(text) && *text->at == '-') {
        Token option = tokenizer_word(text);
        double numbers[3];
        size_t count = tokenizer_try_numbers(text, numbers, 3);
        bool scales = token_is(option, "-s");
        if (scales || token_is(option, "-o")) {
            if (count == 0) return tokenizer_fail_expected(text, scales ? "a scale" : "an offset");
            memcpy(scales ? map.scale : map.offset, numbers, count * sizeof *numbers);
        } else if (count == 0 && tokenizer_more_on_line(text)) {
            map.clamps |= token_is(tokenizer_word(text), "on") && token_is(option, "-clamp");
        }
    }
    map.name = mtl_read_name(text);
    *result = map;
    return true;
}

static bool read_color(Tokenizer *text, double rgb[3]) {
    double values[3];
    size_t count = tokenizer_try_numbers(text, values, 3);
    if (count == 0 && (accept_on_line(text, "spectral") || accept_on_line(text, "xyz")))
        return true;
    if (count != 3 && (count != 1 || !tokenizer_at_line_end(text)))
        return tokenizer_fail_expected(text, "a colour's red, green and blue");
    for (size_t i = 0; i < 3; i++)
        rgb[i] = values[i % count];
    return true;
}

static bool read_property(Tokenizer *text, Token word, Material *material) {
    double values[3];
    if (token_is(word, "map_Kd")) return read_map(text, &material->diffuse_map);
    if (token_is(word, "map_d")) return read_map(text, &material->opacity_map);
    if (token_is(word, "map_Ke")) return read_map(text, &material->emission_map);
    if (token_is(word, "Kd")) return read_color(text, material->diffuse);
    if (token_is(word, "Ke")) return read_color(text, material->emission);
    if (token_is(word, "d") || token_is(word, "Tr")) {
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
        if (all->bad_lines >= MOST_WARNINGS) text.error = NULL;
        if (token_is(word, "newmtl")) {
            Material added = {mtl_read_name(&text), .diffuse = {1, 1, 1}, .opacity = 1,
                              .library = index, .order = (uint32_t)all->materials.count};
            if (!array_push(&all->materials, added)) return fail_memory(all->error);
            material = &all->materials.items[all->materials.count - 1];
        } else if (!read_property(&text, word, material)) {
            // Finding a line's number takes a pass over the file.
            if (text.error)
                mesh_assets_warn(all->assets, "%s; the line is left out", all->error->message);
            all->bad_lines++;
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
    if (mesh_assets_find(all->assets, owner, names, library.path))
        return read_library(all, &library);
    Tokenizer list;
    if (!tokenizer_open(&list, owner, names.text, names.length, (Syntax){.comments = COMMENTS_HASH},
                        all->error))
        return false;
    bool any = false;
    for (int i = 0; i < MAX_LIBRARIES && tokenizer_more(&list); i++) {
        if (!mesh_assets_find(all->assets, owner, tokenizer_word(&list), library.path)) continue;
        if (!read_library(all, &library)) return false;
        any = true;
    }
    if (!any) mesh_assets_warn_missing(all->assets, owner, names);
    all->lacks_library |= !any;
    return true;
}

// Programs name the colours' own file as the mask when they mean its alpha.
static bool read_texture(Materials *all, Texture *texture) {
    const char *owner = all->libraries.items[texture->library].path;
    if (texture->name.length)
        texture->image = mesh_assets_texture(all->assets, owner, texture->name);
    bool masks = texture->mask.length && compare_tokens(texture->mask, texture->name);
    Image *mask = masks ? mesh_assets_texture(all->assets, owner, texture->mask) : NULL;
    if (mask) {
        Image *masked = image_apply_mask(texture->image, mask, all->error);
        shared_release(texture->image);
        shared_release(mask);
        texture->image = masked;
        if (!masked) return false;
    }
    if (texture->image && texture->clamps)
        image_set_sampler(texture->image, (Sampler){.wrap = {WRAP_CLAMP, WRAP_CLAMP}});
    return true;
}

// The image stays the list's.
static bool find_texture(Materials *all, Texture wanted, Image **image) {
    if (!wanted.name.length && !wanted.mask.length) return true;
    for (size_t i = 0; i < all->textures.count; i++) {
        const Texture *known = &all->textures.items[i];
        if (known->library != wanted.library || known->clamps != wanted.clamps ||
            compare_tokens(known->name, wanted.name) || compare_tokens(known->mask, wanted.mask))
            continue;
        *image = known->image;
        return true;
    }
    if (all->textures.count == MAX_TEXTURES)
        return fail(all->error, "%s: a model may have at most %d textures",
                    all->libraries.items[wanted.library].path, MAX_TEXTURES);
    if (!array_push(&all->textures, wanted)) return fail_memory(all->error);
    Texture *added = &all->textures.items[all->textures.count - 1];
    bool good = read_texture(all, added);
    *image = added->image;
    return good;
}

// A face has one set of texture coordinates, which this map places.
static const Map *leading_map(const Material *material) {
    if (material->diffuse_map.name.length) return &material->diffuse_map;
    return material->opacity_map.name.length ? &material->opacity_map : &material->emission_map;
}

// Gives the mesh a material, if colours alone will not do. Beside its texture, programs leave Ke at
// 0.
static bool resolve(Materials *all, Mesh *mesh, Material *material) {
    MeshMaterial made = MESH_MATERIAL_DEFAULT;
    Texture diffuse = {material->diffuse_map.name, material->opacity_map.name, material->library,
                       leading_map(material)->clamps, NULL};
    Texture emission = {material->emission_map.name, .library = material->library,
                        .clamps = material->emission_map.clamps};
    material->resolved = true;
    if (mesh->uvs && (!find_texture(all, diffuse, &made.texture) ||
                      !find_texture(all, emission, &made.emission_texture)))
        return false;
    const double *glow = material->emission;
    made.style.emission = color_pack(glow[0], glow[1], glow[2], 0);
    if (made.emission_texture && !made.style.emission) made.style.emission = COLOR_WHITE;
    if (emission.name.length && !made.emission_texture) made.style.emission = 0;
    if (!made.texture && !made.style.emission) return true;
    for (uint32_t i = 0; i < mesh->material_count && !material->number; i++) {
        const MeshMaterial *known = &mesh->materials[i];
        if (known->texture == made.texture && known->emission_texture == made.emission_texture &&
            known->style.emission == made.style.emission)
            material->number = (uint16_t)(i + 1);
    }
    if (!material->number && mesh->material_count == MAX_TEXTURES)
        return fail(all->error, "%s: a model may have at most %d textured or glowing materials",
                    all->libraries.items[material->library].path, MAX_TEXTURES);
    if (!material->number) material->number = mesh_add_material(mesh, &made);
    return material->number || fail_memory(all->error);
}

// Materials may share texture coordinates, so each corner gets a new one of its own.
static bool place_texture(Materials *all, Mesh *mesh, const Map *map, uint32_t first,
                          uint32_t end) {
    const double *scale = map->scale, *offset = map->offset;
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
    if (!material->resolved && !resolve(all, mesh, material)) return false;
    const MeshMaterial *made = material->number ? &mesh->materials[material->number - 1] : NULL;
    for (uint32_t face = first; made && face < end; face++)
        mesh->face_materials[face] = material->number;
    if (made && (made->texture || made->emission_texture) &&
        !place_texture(all, mesh, leading_map(material), first, end))
        return false;
    bool is_painted = made && made->texture && material->diffuse_map.name.length;
    if (mesh->vertex_colors && !is_painted) return true;
    if (!mesh_add_face_colors(mesh)) return fail_memory(all->error);
    const double *rgb = is_painted ? (const double[]){1, 1, 1} : material->diffuse;
    bool is_masked = material->opacity_map.name.length && material->opacity <= 0;
    Color color =
        color_pack(rgb[0], rgb[1], rgb[2], all->all_clear || is_masked ? 1 : material->opacity);
    for (uint32_t face = first; face < end; face++) {
        mesh->face_colors[face] = color;
        mesh->face_color_kinds[face] = FACE_RGB;
    }
    return true;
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

static Material *find_material(const Materials *all, Token name) {
    if (!all->materials.count) return NULL;
    return bsearch(&(Material){.name = name}, all->materials.items, all->materials.count,
                   sizeof(Material), compare_names);
}

// Blender has names for the lack of a material.
static void warn_unknown(Materials *all, const Tokenizer *model, Token name) {
    if (all->lacks_library || all->unknown_count == MOST_WARNINGS || !name.length ||
        token_is(name, "None") || token_is(name, "(null)"))
        return;
    for (size_t i = 0; i < all->unknown_count; i++)
        if (compare_tokens(all->unknown[i], name) == 0) return;
    all->unknown[all->unknown_count++] = name;
    mesh_assets_warn(all->assets, "%s:%zu: no material file has the material '%.*s'", model->name,
                     tokenizer_line(model, name.text), TOKEN_PRINT(name));
}

static uint32_t end_of_use(const MaterialRequest *request, size_t index, const Mesh *mesh) {
    return index + 1 < request->use_count ? request->uses[index + 1].first_face : mesh->face_count;
}

// Some exporters write `d 0` for opaque, and none means a model that cannot be seen.
static bool apply(Materials *all, const MaterialRequest *request, Mesh *mesh) {
    for (size_t i = 0; i < request->library_count; i++)
        if (!read_libraries(all, request->model->name, request->libraries[i])) return false;
    if (all->materials.count) index_materials(all);
    all->all_clear = true;
    for (size_t i = 0; i < request->use_count; i++) {
        if (request->uses[i].first_face == end_of_use(request, i, mesh)) continue;
        const Material *material = find_material(all, request->uses[i].name);
        if (!material) warn_unknown(all, request->model, request->uses[i].name);
        all->all_clear &= !material || material->opacity <= 0;
    }
    for (size_t i = 0; i < request->use_count; i++) {
        uint32_t first = request->uses[i].first_face, end = end_of_use(request, i, mesh);
        Material *material = find_material(all, request->uses[i].name);
        if (material && first < end && !paint(all, mesh, material, first, end)) return false;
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
    for (size_t i = 0; i < all.textures.count; i++)
        shared_release(all.textures.items[i].image);
    array_free(&all.libraries);
    array_free(&all.materials);
    array_free(&all.textures);
    return succeeded;
}
