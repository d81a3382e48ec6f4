// The Wavefront OBJ format: polygons, lines and points. Read it through mesh_file.h.
#pragma once

#include "base/array.h"
#include "formats/mesh/mtl.h"
#include "formats/mesh/records.h"

enum { OBJ_LISTS = 3 }; // positions, texture coordinates and normals, as a corner names them

typedef struct {
    const MeshBuilder *whole;
    ARRAY(Token) libraries;
    ARRAY(MaterialUse) uses;
    // A face may name what comes later, so the highest such index is checked at the end.
    struct {
        size_t needed;
        const char *place;
    } forward[OBJ_LISTS];
    const char *first_statement;
    bool byte_colors; // vertex colours are 0..255, even those with no value above 1
} ObjReader;

void obj_open(ObjReader *reader, RecordStream *stream);
// Reads some more, and sets `*mesh` after the last of it.
bool obj_step(ObjReader *reader, RecordStream *stream, const MeshAssets *assets, Mesh **mesh);
void obj_free(ObjReader *reader);
