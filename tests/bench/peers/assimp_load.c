// libraries: assimp
// Loads the model that its argument names, with no post-processing.
#include "peer.h"

#include <assimp/cimport.h>
#include <stdio.h>
#include <stdlib.h>

static void load(void *path) {
    const struct aiScene *scene = aiImportFile(path, 0);
    if (!scene) {
        fprintf(stderr, "%s\n", aiGetErrorString());
        exit(1);
    }
    aiReleaseImport(scene);
}

int main(int count, char **arguments) {
    if (count != 2) return 2;
    peer_measure(load, arguments[1]);
    return 0;
}
