// The grid map that people type: settings and a legend, a line that says `map`, and then the rows.
#pragma once

#include "formats/map/grid_plan.h"

// Whether some line says `map` and nothing else, which no line of a wall map does.
bool grid_text_has_map(const void *bytes, size_t size);

// Gives a new reference to the image that the map at `name` calls `path`, or NULL.
typedef Image *GridImageLoader(const char *name, const char *path, Error *error);

// Fills a new plan, which then points into the bytes.
bool grid_text_read(const char *name, const void *bytes, size_t size, GridImageLoader *load,
                    GridPlan *plan, Error *error);
