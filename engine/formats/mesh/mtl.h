// The materials of an OBJ file: diffuse colour, opacity and emission, each with a texture.
#pragma once

#include "formats/mesh/mesh_format.h"
#include "formats/text/tokenizer.h"

// From this face on, until the next use.
typedef struct {
    Token name;
    uint32_t first_face;
} MaterialUse;

typedef struct {
    const Tokenizer *model;
    const Token *libraries; // what follows each `mtllib`
    size_t library_count;
    const MaterialUse *uses;
    size_t use_count;
    size_t uv_count; // of the mesh
    const MeshAssets *assets;
} MaterialRequest;

// Reads the libraries and the textures in use, and gives the mesh's faces their colours and
// textures. What is missing or cannot be read is warned of, and left out.
bool mtl_apply(const MaterialRequest *request, Mesh *mesh, Error *error);

// The rest of the line, up to a # that stands alone: "Material #25" is a name.
Token mtl_read_name(Tokenizer *text);
