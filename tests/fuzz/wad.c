// Opens the input as a WAD, and makes every level and picture in it.
#include "formats/doom/wad_picture.h"
#include "formats/doom/wad_world.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void load_level(const Wad *wad, const WadLump *marker) {
    Error error;
    WadLevel level = {0};
    WadWorldNotes notes = {0};
    World *world = world_create(&error);
    if (world && wad_read_level(wad, marker, &level, &error))
        wad_build_world(wad, &level, world, &notes, &error);
    wad_world_notes_free(&notes);
    wad_level_free(&level);
    shared_release(world);
}

static void load_lump(const Wad *wad, const WadLump *lump) {
    Error error;
    int anchor[2];
    WadTextureNotes notes = {0};
    WadSpriteView views[WAD_SPRITE_VIEWS];
    if (wad_is_level(wad, lump)) load_level(wad, lump);
    shared_release(wad_decode_patch(wad, lump, anchor, &error));
    shared_release(wad_decode_texture(wad, lump, &notes, &error));
    wad_find_sprite(wad, (uint32_t)lump->name, 'A', views);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Error error;
    memory_set_limit((size_t)16 << 20);
    Wad *wad = wad_create();
    WadFile file = {.name = "input.wad", .bytes = memory_duplicate(bytes, size, 1), .size = size};
    if (wad_add_file(wad, file, &error) && wad_read_directories(wad, &error))
        for (size_t i = 0; i < wad->lumps.count; i++)
            load_lump(wad, &wad->lumps.items[i]);
    shared_release(wad);
    return 0;
}
