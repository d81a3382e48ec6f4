// Reads the input as a level's UDMF text, and makes a world of it.
#include "formats/doom/wad_world.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Error error;
    Wad *wad = wad_create();
    World *world = world_create(&error);
    WadLevel level = {0};
    WadWorldNotes notes = {0};
    WadFile file = {.name = "input.udmf",
                    .bytes = memory_duplicate(bytes, size, 1),
                    .size = size,
                    .is_text = true};
    if (wad_add_file(wad, file, &error) && wad_read_directories(wad, &error) &&
        wad_read_level(wad, wad->lumps.items, &level, &error))
        wad_build_world(wad, &level, world, &notes, &error);
    wad_world_notes_free(&notes);
    wad_level_free(&level);
    shared_release(world);
    shared_release(wad);
    return 0;
}
