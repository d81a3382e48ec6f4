// libraries: pixman-1
// pixman's OVER, with the nearest filter where a sprite is scaled or turned.
#include "sprite_scene.h"

#include <pixman.h>

static pixman_image_t *frame, *sprite;
static int reach; // the side of a sprite's bounds

static void step(void *context) {
    const Scene *scene = context;
    pixman_fill(scene->frame, scene->width, 32, 0, 0, scene->width, scene->height, 0);
    for (int i = 0; i < scene->count; i++)
        pixman_image_composite32(PIXMAN_OP_OVER, sprite, NULL, frame, 0, 0, 0, 0,
                                 scene->places[i].x, scene->places[i].y, reach, reach);
}

static void turn_about_middle(const Scene *scene) {
    double cosine = cos(scene->angle) / scene->scale, sine = sin(scene->angle) / scene->scale;
    double middle = scene->side / 2.0, half = reach / 2.0;
    struct pixman_f_transform exact = {{{cosine, sine, middle - half * (cosine + sine)},
                                        {-sine, cosine, middle - half * (cosine - sine)},
                                        {0, 0, 1}}};
    pixman_transform_t transform;
    pixman_transform_from_pixman_f_transform(&transform, &exact);
    pixman_image_set_transform(sprite, &transform);
    pixman_image_set_filter(sprite, PIXMAN_FILTER_NEAREST, NULL, 0);
}

int main(int count, char **arguments) {
    static Scene scene;
    scene = scene_from_arguments(count, arguments);
    frame = pixman_image_create_bits(PIXMAN_x8r8g8b8, scene.width, scene.height, scene.frame,
                                     scene.width * 4);
    sprite = pixman_image_create_bits(PIXMAN_a8r8g8b8, scene.side, scene.side, scene.sprite,
                                      scene.side * 4);
    if (!frame || !sprite) return 1;
    reach = (int)ceil(scene.side * scene.scale * (fabs(cos(scene.angle)) + fabs(sin(scene.angle))));
    if (scene.scale != 1 || scene.angle != 0) turn_about_middle(&scene);
    peer_measure(step, &scene);
    return 0;
}
