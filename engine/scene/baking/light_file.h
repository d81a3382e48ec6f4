// Baked light as bytes, for a cache or a zip: the bake's key, each chart's styles and its layers as
// red, green and blue, and a checksum.
#pragma once

#include "scene/level/level.h"

// In counted memory. NULL when out of it.
uint8_t *light_file_write(const LevelLight *light, size_t *size);
// Fills in charts that have their sizes. False, with no change, if the bytes are damaged or of
// another bake, or when out of memory.
bool light_file_read(LevelLight *light, const uint8_t *bytes, size_t size);
