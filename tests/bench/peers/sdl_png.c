// libraries: sdl2 SDL2_image
// SDL2_image reading a PNG file ("load") or packing its pixels into memory ("save").
#include "peer.h"

#include <SDL_image.h>

static SDL_Surface *picture;

static void load(void *path) {
    SDL_FreeSurface(IMG_Load(path));
}

static void save(void *room) {
    IMG_SavePNG_RW(picture, SDL_RWFromMem(room, picture->w * picture->h * 5), 1);
}

int main(int count, char **arguments) {
    if (count != 3 || !(picture = IMG_Load(arguments[2]))) return 1;
    void *room = calloc((size_t)picture->w * picture->h, 5);
    if (strcmp(arguments[1], "load") == 0)
        peer_measure(load, arguments[2]);
    else
        peer_measure(save, room);
    free(room);
    return 0;
}
