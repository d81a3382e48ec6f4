// The tiles of a Tiled layer, from the text that holds them.
#pragma once

#include "formats/text/tokenizer.h"

#include <stdint.h>

enum { TILED_MAX_TILES = 2048 * 2048 };

// Base64 holds four bytes a tile, as they are or compressed.
typedef enum { TILED_CSV, TILED_BASE64, TILED_ZLIB, TILED_GZIP, TILED_ZSTD } TiledPacking;

// Fails unless the text holds exactly `count` tiles, and never unpacks more. The error has no file.
bool tiled_unpack(Token text, TiledPacking packing, uint32_t *tiles, size_t count, Error *error);
