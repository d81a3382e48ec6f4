// A star, such as a pentagram, goes round its middle more than once and crosses itself. Triangles
// of its own corners cannot fill it, so it is cut from the middle to its tips and notches.
#pragma once

#include "scene/mesh/mesh.h"

enum { STAR_MOST_CORNERS = 64 };

typedef struct {
    float middle[3];
    struct {
        float notch[3];
        uint32_t next; // the tip beyond that notch, as a number among the face's corners
    } tips[STAR_MOST_CORNERS];
} Star;

bool face_is_star(const Mesh *mesh, uint32_t face);
// For a face that is one.
void star_make(const Mesh *mesh, uint32_t face, Star *star);
