// The materials of an OBJ file: a diffuse colour, an opacity and a diffuse texture.
#pragma once

#include "formats/mesh/mesh_format.h"
#include "formats/text/tokenizer.h"

// From this face on, until the next use.
typedef struct {
    Token name;
    uint32_t first_face;
} MaterialUse;

typedef struct {
    const char *model_path;
    const Token *libraries; // what follows each `mtllib`
    size_t library_count;
    const MaterialUse *uses;
    size_t use_count;
    size_t uv_count; // of the mesh
    const MeshAssets *assets;
} MaterialRequest;

// Reads the libraries and the textures in use, and gives the mesh's faces their colours and
// textures. A file that is missing is warned of, and left out.
bool mtl_apply(const MaterialRequest *request, Mesh *mesh, Error *error);

// The rest of the line, up to a # that stands alone: "Material #25" is a name.
Token mtl_read_name(Tokenizer *text);
