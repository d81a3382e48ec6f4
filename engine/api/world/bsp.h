// What the bindings of trees and of worlds share.
#pragma once

#include "api/core/object.h"
#include "scene/bsp/bsp.h"

extern const ObjectType bsp_type;
// In the order of BspSplitter and BspOrder; each ends with NULL.
extern const char *const SPLITTER_NAMES[], *const ORDER_NAMES[];

// Reads x1, y1, x2, y2 from the list at `index`. `number` names the wall in an error.
Segment read_segment(lua_State *L, int index, lua_Integer number);
// Pushes x1, y1, x2, y2 and returns 4.
int push_segment(lua_State *L, const Segment *segment);
// Pushes {x1, y1, x2, y2}.
void push_segment_list(lua_State *L, const Segment *segment);
// Reads a direction of `count` numbers from `index` on, and scales it to length 1 unless it is 0.
// Returns whether it has a length.
bool check_direction(lua_State *L, int index, int count, double *direction);
// A ray's optional range: not negative, and infinite by default.
double check_reach(lua_State *L, int index);
