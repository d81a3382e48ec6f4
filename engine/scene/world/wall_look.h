// How a wall, and the sector before it, look to the column renderer: heights, pegging and sky.
#pragma once

#include "render/columns/columns.h"
#include "scene/world/world.h"

Look sky_look(const World *world);
Look surface_look(const World *world, const Surface *surface, float light);

// These set all but the columns and the line. The world's textures must have their mipmaps.
// `color`, if given, replaces that of the wall's own parts.
void describe_wall(const World *world, const Wall *wall, const Color *color, ColumnWall *look);
// A wall at infinity, where a sector's floor and ceiling meet. The sector may be NO_SECTOR.
void describe_horizon(const World *world, int32_t sector, ColumnWall *look);
