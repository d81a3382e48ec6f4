// Opens the input as the WAD2 or WAD3 of a map, and as the pak that holds its palette.
#include "formats/quake/miptex.h"
#include "quake_check.h"

static const char MAP[] = "{ \"classname\" \"worldspawn\" \"wad\" \"pak0.pak.wad\" {\n"
                          "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) wall 0 0 0 1 1\n"
                          "( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) sky 0 0 0 1 1\n"
                          "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) +0lamp 0 0 0 1 1\n"
                          "( 9 0 0 ) ( 0 0 9 ) ( 0 9 0 ) {fence 0 0 0 1 1 } }";

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    asset_ending = "pak0.pak";
    asset_bytes = (const char *)bytes;
    asset_size = size;
    check_reader(quake_read_map, MAP, sizeof MAP - 1);
    if (size < 4 || *bytes != 'P') return 0;
    QuakePalette palette = {0};
    palette_require(&(MeshAssets){NULL, find_asset, read_asset, read_no_image, ignore_warning},
                    "input", &palette);
    return 0;
}
