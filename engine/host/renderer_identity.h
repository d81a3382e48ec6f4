// A number that changes by itself whenever the engine's pixels can, so that a recording's checksums
// count only against the renderer that made them.
#pragma once

#include <stdint.h>

// It covers the C sources, the built-in fonts, the libraries that run scripts and make glyphs and
// images, and every stock file. Call it while the stock layer is the only one.
uint32_t renderer_identity(void);
