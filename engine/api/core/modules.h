// The modules under the global `engine`. To add one, define api_open_NAME and list NAME here.
#pragma once

#include "api/core/api.h"

// clang-format off
#define API_MODULES(X) \
    X(camera) \
    X(filesystem) \
    X(luadata) \
    X(json) \
    X(joystick) \
    X(keyboard) \
    X(mouse) \
    X(timer) \
    X(window) \
    X(matrix) \
    X(quaternion) \
    X(mesh) \
    X(mesh_load) \
    X(mesh_new) \
    X(mesh_draw) \
    X(model_nodes) \
    X(model_geometry) \
    X(audio) \
    X(sound) \
    X(contacts) \
    X(lighting) \
    X(effect) \
    X(graphics) \
    X(transform) \
    X(shapes) \
    X(image) \
    X(image_save) \
    X(text) \
    X(draw) \
    X(quad) \
    X(batch) \
    X(sprite) \
    X(billboard) \
    X(particles) \
    X(particle_settings) \
    X(skybox) \
    X(bsp) \
    X(world) \
    X(grid) \
    X(level) \
    X(light) \
    X(wad) \
    /* end of the list */
// clang-format on

#define DECLARE_OPENER(name) void api_open_##name(lua_State *L);
API_MODULES(DECLARE_OPENER)
#undef DECLARE_OPENER
