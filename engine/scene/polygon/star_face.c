#include "scene/polygon/star_face.h"

#include "base/cglm.h"
#include "scene/mesh/face_geometry.h"

// The corners as seen from the face's middle.
typedef struct {
    uint32_t count;
    vec3 middle, normal, spokes[STAR_MOST_CORNERS];
} Wheel;

// Above 0 if `to` is counter-clockwise of `from`.
static float turn(Wheel *wheel, vec3 from, vec3 to) {
    vec3 cross;
    glm_vec3_cross(from, to, cross);
    return glm_vec3_dot(cross, wheel->normal);
}

static void make_wheel(const Mesh *mesh, uint32_t face, Wheel *wheel) {
    const uint32_t *corners = mesh->corners + mesh->face_starts[face];
    wheel->count = mesh_face_size(mesh, face);
    face_middle(mesh, face, wheel->middle);
    face_normal(mesh, face, wheel->normal);
    for (uint32_t i = 0; i < wheel->count; i++)
        glm_vec3_sub(mesh->positions[corners[i]], wheel->middle, wheel->spokes[i]);
}

bool face_is_star(const Mesh *mesh, uint32_t face) {
    uint32_t size = mesh_face_size(mesh, face), rounds = 0;
    if (size < 5 || size > STAR_MOST_CORNERS) return false;
    Wheel wheel;
    make_wheel(mesh, face, &wheel);
    float before = 0; // the side of the first spoke that the last corner was on
    for (uint32_t i = 1; i <= size; i++) {
        if (!(turn(&wheel, wheel.spokes[i - 1], wheel.spokes[i % size]) > 0)) return false;
        float side = i < size ? turn(&wheel, wheel.spokes[0], wheel.spokes[i]) : 0;
        rounds += before < 0 && side >= 0;
        before = side;
    }
    return rounds > 1;
}

static uint32_t next_tip(Wheel *wheel, uint32_t tip) {
    uint32_t next = (tip + 1) % wheel->count;
    for (uint32_t i = 0; i < wheel->count; i++)
        if (turn(wheel, wheel->spokes[tip], wheel->spokes[i]) > 0 &&
            turn(wheel, wheel->spokes[i], wheel->spokes[next]) > 0)
            next = i;
    return next;
}

void star_make(const Mesh *mesh, uint32_t face, Star *star) {
    Wheel wheel;
    make_wheel(mesh, face, &wheel);
    glm_vec3_copy(wheel.middle, star->middle);
    for (uint32_t tip = 0; tip < wheel.count; tip++) {
        // The notch is where the edge that leaves this tip crosses the one that reaches the next.
        uint32_t next = next_tip(&wheel, tip);
        vec3 leaving, arriving, between;
        glm_vec3_sub(wheel.spokes[(tip + 1) % wheel.count], wheel.spokes[tip], leaving);
        glm_vec3_sub(wheel.spokes[next], wheel.spokes[(next + wheel.count - 1) % wheel.count],
                     arriving);
        glm_vec3_sub(wheel.spokes[next], wheel.spokes[tip], between);
        float along = turn(&wheel, between, arriving) / turn(&wheel, leaving, arriving);
        star->tips[tip].next = next;
        glm_vec3_add(wheel.middle, wheel.spokes[tip], star->tips[tip].notch);
        glm_vec3_muladds(leaving, CLAMP(along, 0, 1), star->tips[tip].notch);
    }
}
