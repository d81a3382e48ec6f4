// libraries: sdl2
// SDL2's blitter with run-length encoding, or its scaled blit. It cannot turn a sprite.
#include "sprite_scene.h"

#include <SDL.h>

static SDL_Surface *frame, *sprite;

static void step(void *context) {
    const Scene *scene = context;
    int side = (int)(scene->side * scene->scale);
    SDL_FillRect(frame, NULL, 0);
    for (int i = 0; i < scene->count; i++) {
        SDL_Rect place = {scene->places[i].x, scene->places[i].y, side, side};
        if (scene->scale == 1)
            SDL_BlitSurface(sprite, NULL, frame, &place);
        else
            SDL_BlitScaled(sprite, NULL, frame, &place);
    }
}

int main(int count, char **arguments) {
    static Scene scene;
    scene = scene_from_arguments(count, arguments);
    frame = SDL_CreateRGBSurfaceWithFormatFrom(scene.frame, scene.width, scene.height, 32,
                                               scene.width * 4, SDL_PIXELFORMAT_XRGB8888);
    sprite = SDL_CreateRGBSurfaceWithFormatFrom(
        scene.sprite, scene.side, scene.side, 32, scene.side * 4,
        scene.keyed ? SDL_PIXELFORMAT_XRGB8888 : SDL_PIXELFORMAT_ARGB8888);
    if (!frame || !sprite) return 1;
    if (scene.keyed) SDL_SetColorKey(sprite, SDL_TRUE, 0);
    SDL_SetSurfaceRLE(sprite, scene.scale == 1);
    peer_measure(step, &scene);
    return 0;
}
