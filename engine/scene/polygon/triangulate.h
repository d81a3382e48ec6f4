// Cuts polygons, concave ones too, into triangles.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The polygon's `count` corners (3 or more) are positions[corners[i]]. Writes count - 2 triangles
// of numbers below `count`, wound as the polygon is. False when out of memory. Thread-safe.
bool triangulate(const float (*positions)[3], const uint32_t *corners, uint32_t count,
                 uint32_t (*triangles)[3]);

// Points to the polygon's front. Its length is twice the polygon's area.
void polygon_normal(const float (*positions)[3], const uint32_t *corners, uint32_t count,
                    double normal[3]);
