// Packs a picture's filtered rows as a zlib stream, by runs of zeros and one Huffman code alone.
// That is most of what there is to gain on a model before a plain background, and it is several
// times faster than any search for matches.
#pragma once

#include <stddef.h>
#include <stdint.h>

size_t zero_runs_bound(size_t size);
// Returns the stream's size.
size_t zero_runs_pack(const uint8_t *bytes, size_t size, uint8_t *stream);
