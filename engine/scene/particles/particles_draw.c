// Each particle becomes a sprite, or a billboard.
#include "render/2d/sprite.h"
#include "render/billboards/billboard.h"
#include "scene/particles/particles.h"

typedef struct {
    double position[3], size, angle;
    Color color;
    Rect frame;
} Appearance;

// The two stages that lie either side of a place from 0 to 1, and the way between them.
typedef struct {
    int before, after;
    double way;
} Stages;

static inline Stages stages_at(double place, int count) {
    double scaled = CLAMP(place, 0, 1) * (count - 1);
    int before = (int)scaled;
    return (Stages){before, MIN(before + 1, count - 1), scaled - before};
}

static inline double mix(double from, double to, double way) {
    return from + (to - from) * way;
}

static inline Appearance appearance_of(const ParticleSystem *system, size_t index) {
    const ParticleLook *look = &system->look;
    Appearance result = {.angle = particle_values(system, PARTICLE_ANGLE)[index],
                         .frame = image_rect(system->image)};
    for (int axis = 0; axis < 3; axis++)
        result.position[axis] = particle_values(system, PARTICLE_POSITION + axis)[index];
    double age = particle_values(system, PARTICLE_AGE)[index], channels[4];
    Stages at = stages_at(mix(particle_values(system, PARTICLE_FIRST_SIZE)[index],
                              particle_values(system, PARTICLE_LAST_SIZE)[index], age),
                          look->size_count);
    result.size = mix(look->sizes[at.before], look->sizes[at.after], at.way);
    at = stages_at(age, look->color_count);
    for (int i = 0; i < 4; i++)
        channels[i] = mix(look->colors[at.before][i], look->colors[at.after][i], at.way);
    result.color = color_pack(channels[0], channels[1], channels[2], channels[3]);
    if (look->frame_count)
        result.frame = look->frames[(int)CLAMP(age * look->frame_count, 0, look->frame_count - 1)];
    return result;
}

static void find_velocity(const ParticleSystem *system, size_t index, double velocity[3]) {
    for (int axis = 0; axis < 3; axis++)
        velocity[axis] = particle_values(system, PARTICLE_VELOCITY + axis)[index];
}

Point particles_offset(const ParticleSystem *system) {
    const ParticleLook *look = &system->look;
    if (look->has_offset) return (Point){look->offset[0], look->offset[1]};
    Rect frame = look->frame_count ? look->frames[0] : image_rect(system->image);
    return (Point){rect_width(frame) / 2.0, rect_height(frame) / 2.0};
}

bool particles_draw_2d(const ParticleSystem *system, Renderer *renderer, const Transform *transform,
                       Paint paint) {
    Point offset = particles_offset(system);
    for (size_t i = 0; i < system->count; i++) {
        Appearance seen = appearance_of(system, i);
        if (system->look.faces_motion) {
            double velocity[3];
            find_velocity(system, i, velocity);
            seen.angle += atan2(velocity[1], velocity[0]);
        }
        Point across = {seen.size, 0};
        if (seen.angle != 0)
            across =
                (Point){seen.size * cosf((float)seen.angle), seen.size * sinf((float)seen.angle)};
        Transform placed = {across, {-across.y, across.x}, {seen.position[0], seen.position[1]}};
        placed.origin = transform_point(&placed, (Point){-offset.x, -offset.y});
        placed = transform_compose(transform, &placed);
        Pixel tint = paint.color == COLOR_WHITE ? color_premultiply(seen.color)
                                                : tint_pixel(paint.color, seen.color);
        if (!sprite_draw(renderer, system->image, seen.frame, &placed, (Paint){tint, paint.blend}))
            return false;
    }
    return true;
}

// The angle of a particle's motion as the camera sees it, from a billboard's right.
static double heading_in_view(const View *view, const double position[3],
                              const double velocity[3]) {
    double place[3], motion[3];
    view_transform(view, position, place);
    view_turn(view, velocity, motion);
    for (int axis = 0; !view->orthographic && axis < 2; axis++)
        motion[axis] = motion[axis] * place[2] - place[axis] * motion[2];
    return atan2(motion[1], motion[0]) + atan2(view->roll[1], view->roll[0]);
}

static Color multiply_colors(Color a, Color b) {
    return (tint_pixel(a, b | COLOR_BLACK) & ~COLOR_BLACK) | (tint_pixel(a, b) & COLOR_BLACK);
}

bool particles_draw_3d(const ParticleSystem *system, Renderer *renderer, const double origin[3],
                       Color tint, float light, float value) {
    Point offset = particles_offset(system);
    View view = renderer_view(renderer);
    for (size_t i = 0; i < system->count; i++) {
        Appearance seen = appearance_of(system, i);
        Billboard billboard = {
            .image = system->image,
            .source = rect_intersect(seen.frame, image_rect(system->image)),
            .anchor = {(float)(seen.frame.left + offset.x), (float)(seen.frame.top + offset.y)},
            .scale = {(float)fabs(seen.size), (float)fabs(seen.size)},
            .angle = (float)(seen.size < 0 ? seen.angle + M_PI : seen.angle),
            .tint = tint == COLOR_WHITE ? seen.color : multiply_colors(seen.color, tint),
            .light = light,
            .value = value,
        };
        if (rect_is_empty(billboard.source)) continue;
        for (int axis = 0; axis < 3; axis++)
            billboard.position[axis] = origin[axis] + seen.position[axis];
        if (system->look.faces_motion) {
            double velocity[3];
            find_velocity(system, i, velocity);
            billboard.angle += (float)heading_in_view(&view, billboard.position, velocity);
        }
        if (!billboard_draw(renderer, &billboard)) return false;
    }
    return true;
}
