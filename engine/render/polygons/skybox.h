// A sky that needs no world. It fills whatever nothing else has been drawn at in 3D.
#pragma once

#include "render/core/renderer.h"

enum { SKYBOX_FACES = 6 };

// One image is a panorama: all bearings across, and from straight up to straight down. Six are the
// insides of a cube, towards +x, -x, +y, -y, +z and -z. The camera must not be orthographic.
// False when out of memory.
bool skybox_draw(Renderer *renderer, Image *const *images, int count, Color tint);
