#include "formats/mesh/ply.h"

static const char *const TYPE_NAMES[][3] = {
    [PLY_INT8] = {"char", "int8"},
    [PLY_UINT8] = {"uchar", "uint8", "bool"},
    [PLY_INT16] = {"short", "int16"},
    [PLY_UINT16] = {"ushort", "uint16"},
    [PLY_INT32] = {"int", "int32"},
    [PLY_UINT32] = {"uint", "uint32"},
    [PLY_INT64] = {"int64"},
    [PLY_UINT64] = {"uint64"},
    [PLY_FLOAT] = {"float", "float32"},
    [PLY_DOUBLE] = {"double", "float64"},
};

// A Gaussian splat has its colour as the first of its spherical harmonics, f_dc.
static const char *const ROLE_NAMES[PLY_ROLES][4] = {
    [PLY_X] = {"x"},
    [PLY_Y] = {"y"},
    [PLY_Z] = {"z"},
    [PLY_NX] = {"nx", "normal_x"},
    [PLY_NY] = {"ny", "normal_y"},
    [PLY_NZ] = {"nz", "normal_z"},
    [PLY_U] = {"s", "u", "texture_u", "texture_s"},
    [PLY_V] = {"t", "v", "texture_v", "texture_t"},
    [PLY_RED] = {"red", "r", "diffuse_red", "f_dc_0"},
    [PLY_GREEN] = {"green", "g", "diffuse_green", "f_dc_1"},
    [PLY_BLUE] = {"blue", "b", "diffuse_blue", "f_dc_2"},
    [PLY_ALPHA] = {"alpha", "diffuse_alpha"},
    [PLY_TEXTURE] = {"texnumber"},
    [PLY_FROM] = {"vertex1"},
    [PLY_TO] = {"vertex2"},
    [PLY_CORNERS] = {"vertex_indices", "vertex_index"},
    [PLY_CORNER_UVS] = {"texcoord"},
};

#define ROLES(first, last) ((2U << (last)) - (1U << (first)))

static const struct {
    const char *name, *needs;
    uint32_t needed, taken;
} KINDS[] = {
    [PLY_OTHER] = {"", "", 0, 0},
    [PLY_VERTICES] = {"vertex", "x and y", ROLES(PLY_X, PLY_Y), ROLES(PLY_X, PLY_ALPHA)},
    [PLY_FACES] = {"face", "a list called vertex_indices", 1U << PLY_CORNERS,
                   ROLES(PLY_RED, PLY_TEXTURE) | ROLES(PLY_CORNERS, PLY_CORNER_UVS)},
    [PLY_STRIPS] = {"tristrips", "a list called vertex_indices", 1U << PLY_CORNERS,
                    1U << PLY_CORNERS},
    [PLY_EDGES] = {"edge", "", 0, ROLES(PLY_RED, PLY_ALPHA) | ROLES(PLY_FROM, PLY_TO)},
};

static bool is_among(Token word, const char *const *names, size_t count) {
    for (size_t i = 0; i < count && names[i]; i++)
        if (token_is(word, names[i])) return true;
    return false;
}

static bool read_word(Tokenizer *text, const char *what, Token *word) {
    if (!tokenizer_more_on_line(text)) return tokenizer_fail_expected(text, what);
    *word = tokenizer_word(text);
    return true;
}

static bool read_type(Tokenizer *text, uint8_t *type) {
    Token word;
    if (!read_word(text, "a type", &word)) return false;
    for (*type = 0; *type < COUNT_OF(TYPE_NAMES); ++*type)
        if (is_among(word, TYPE_NAMES[*type], COUNT_OF(*TYPE_NAMES))) return true;
    text->at = word.text;
    return tokenizer_fail_expected(text, "a type such as 'float' or 'uchar'");
}

static bool read_format(Tokenizer *text, PlyHeader *header) {
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    for (header->encoding = 0; header->encoding < COUNT_OF(names); header->encoding++)
        if (tokenizer_accept(text, names[header->encoding])) return true;
    return tokenizer_fail_expected(text, "ascii, binary_little_endian or binary_big_endian");
}

static bool read_element(Tokenizer *text, PlyHeader *header) {
    if (header->element_count == PLY_MAX_ELEMENTS)
        return tokenizer_fail(text, "a file may have at most %d elements", PLY_MAX_ELEMENTS);
    PlyElement *element = &header->elements[header->element_count++];
    int64_t count;
    if (!read_word(text, "an element's name", &element->name) ||
        !tokenizer_integer(text, "an element's count", 0, MESH_MAX_COUNT, &count))
        return false;
    element->count = (uint32_t)count;
    element->first_property = header->property_count;
    for (PlyKind kind = PLY_VERTICES; kind < COUNT_OF(KINDS); kind++)
        if (token_is(element->name, KINDS[kind].name)) element->kind = kind;
    for (const PlyElement *other = header->elements; other < element; other++)
        if (element->kind == PLY_VERTICES && other->kind == PLY_VERTICES)
            return tokenizer_fail(text, "there is a second element of vertices");
    return true;
}

static void scale_color(PlyElement *element, const PlyProperty *property, Token name) {
    const double first_harmonic = 0.28209479177387814;
    double *scale = &element->color_scales[property->role - PLY_RED];
    *scale = property->type >= PLY_FLOAT    ? 1
             : property->type == PLY_UINT16 ? 1 / 65535.0
                                            : 1 / 255.0;
    if ((*name.text | 32) != 'f') return;
    *scale = first_harmonic;
    element->color_offset = 0.5;
}

static bool read_property(Tokenizer *text, PlyHeader *header) {
    if (!header->element_count) return tokenizer_fail(text, "a property comes before any element");
    if (header->property_count == PLY_MAX_PROPERTIES)
        return tokenizer_fail(text, "a file may have at most %d properties", PLY_MAX_PROPERTIES);
    PlyElement *element = &header->elements[header->element_count - 1];
    PlyProperty *property = &header->properties[header->property_count++];
    Token name;
    property->is_list = tokenizer_more_on_line(text) && tokenizer_accept(text, "list");
    if ((property->is_list && !read_type(text, &property->count_type)) ||
        !read_type(text, &property->type) || !read_word(text, "a property's name", &name))
        return false;
    for (PlyRole role = PLY_X; role < PLY_ROLES; role++)
        if ((KINDS[element->kind].taken & ~element->roles) >> role & 1 &&
            (role >= PLY_CORNERS) == property->is_list &&
            is_among(name, ROLE_NAMES[role], COUNT_OF(*ROLE_NAMES)))
            property->role = role;
    element->leading_scalars +=
        !property->is_list && element->leading_scalars == element->property_count;
    element->property_count++;
    if (!property->role) return true;
    element->roles |= 1U << property->role;
    element->needed_properties = element->property_count;
    if (property->role >= PLY_RED && property->role <= PLY_ALPHA)
        scale_color(element, property, name);
    return true;
}

static bool read_comment(Tokenizer *text, PlyHeader *header) {
    if (!tokenizer_more_on_line(text) || !tokenizer_accept(text, "TextureFile")) return true;
    if (header->textures.count == PLY_MAX_TEXTURES)
        return tokenizer_fail(text, "a model may have at most %d textures", PLY_MAX_TEXTURES);
    return array_push(&header->textures, tokenizer_rest_of_line(text)) || fail_memory(text->error);
}

static size_t least_record_size(const PlyHeader *header, const PlyElement *element) {
    if (header->encoding == PLY_TEXT) return 2 * MAX(element->needed_properties, 1);
    size_t size = 0;
    for (size_t i = 0; i < element->property_count; i++) {
        const PlyProperty *property = &header->properties[element->first_property + i];
        size += ply_size(property->is_list ? property->count_type : property->type);
    }
    return size;
}

// Half a colour, a normal or a texture coordinate is of no use.
static void drop_incomplete(PlyElement *element) {
    static const uint32_t groups[] = {ROLES(PLY_NX, PLY_NZ), ROLES(PLY_U, PLY_V),
                                      ROLES(PLY_RED, PLY_BLUE), ROLES(PLY_FROM, PLY_TO)};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (~element->roles & groups[i]) element->roles &= ~groups[i];
}

// Edges beside faces are those of the faces, most often.
static bool check_elements(Tokenizer *text, PlyHeader *header) {
    uint64_t room = (uint64_t)(text->end - text->at) + (header->encoding == PLY_TEXT);
    PlyElement *end = header->elements + header->element_count;
    for (PlyElement *element = header->elements; element < end; element++) {
        drop_incomplete(element);
        if (element->count && KINDS[element->kind].needed & ~element->roles)
            return tokenizer_fail_at(text, element->name.text, "the element '%.*s' needs %s",
                                     TOKEN_PRINT(element->name), KINDS[element->kind].needs);
        if (!element->property_count) element->count = 0;
        uint64_t least = (uint64_t)element->count * least_record_size(header, element);
        if (least > room)
            return tokenizer_fail_at(text, element->name.text,
                                     "the file is too short for the %u records of '%.*s'",
                                     element->count, TOKEN_PRINT(element->name));
        room -= least;
        if (element->kind == PLY_VERTICES) header->vertex_count = element->count;
        if (!element->count || !ply_has(element, PLY_CORNERS)) continue;
        header->has_corner_uvs = !header->has_faces && ply_has(element, PLY_CORNER_UVS);
        header->has_faces = true;
    }
    for (PlyElement *element = header->elements; element < end; element++) {
        if (element->kind != PLY_EDGES) continue;
        if (header->has_faces || !ply_has(element, PLY_FROM)) element->kind = PLY_OTHER;
        header->has_faces |= element->kind == PLY_EDGES && element->count;
    }
    return true;
}

// Binary data may itself start with a line end's byte, so only the header's own kind is passed.
static void leave_header(Tokenizer *text, Token line_end) {
    while (text->at < text->end && (*text->at == ' ' || *text->at == '\t'))
        text->at++;
    if (text->at == text->end || !tokenizer_at_line_end(text)) return;
    if (line_end.length == 1 && *line_end.text == *text->at)
        text->at++;
    else
        tokenizer_skip_line(text);
}

// Programs put lines of their own before the elements, without the word "comment".
bool ply_read_header(Tokenizer *text, PlyHeader *header) {
    enum { MOST_TITLE_LINES = 16 };
    const char *start = text->at;
    for (int i = 0; !tokenizer_accept(text, "ply"); i++, tokenizer_skip_line(text))
        if (i == MOST_TITLE_LINES)
            return tokenizer_fail_at(text, start, "the file holds no PLY model: it lacks 'ply'");
    for (bool has_format = false;;) {
        tokenizer_rest_of_line(text);
        const char *line_end = text->at;
        tokenizer_skip_line(text);
        size_t line_end_length = (size_t)(text->at - line_end);
        if (!tokenizer_more(text)) return tokenizer_fail_expected(text, "'end_header'");
        bool good = true;
        if (tokenizer_accept(text, "format")) {
            good = has_format = read_format(text, header);
        } else if (tokenizer_accept(text, "element")) {
            good = read_element(text, header);
        } else if (tokenizer_accept(text, "property")) {
            good = read_property(text, header);
        } else if (tokenizer_accept(text, "comment") || tokenizer_accept(text, "obj_info")) {
            good = read_comment(text, header);
        } else if (tokenizer_accept(text, "end_header")) {
            if (!has_format) return tokenizer_fail(text, "the header has no line for 'format'");
            leave_header(text, (Token){line_end, line_end_length});
            return check_elements(text, header);
        } else if (header->element_count) {
            good = tokenizer_fail_expected(text, "'element', 'property' or 'end_header'");
        }
        if (!good) return false;
    }
}
