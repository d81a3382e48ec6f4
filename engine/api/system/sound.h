// SoundData, whose objects are Sounds with all their samples in memory.
#pragma once

#include "api/core/object.h"

extern const ObjectType sound_data_type;
