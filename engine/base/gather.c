#include "base/gather.h"

#define PLACE(bits, n)                                                                             \
    ((uint64_t)((bits) >> (n)&1) * (n) << 8 * __builtin_popcount((bits) & ((1 << (n)) - 1)))
#define PLACES(bits)                                                                               \
    (PLACE(bits, 1) | PLACE(bits, 2) | PLACE(bits, 3) | PLACE(bits, 4) | PLACE(bits, 5) |          \
     PLACE(bits, 6) | PLACE(bits, 7))
#define FOUR(first) PLACES(first), PLACES((first) + 1), PLACES((first) + 2), PLACES((first) + 3)
#define SIXTEEN(first) FOUR(first), FOUR((first) + 4), FOUR((first) + 8), FOUR((first) + 12)
#define SIXTY_FOUR(first)                                                                          \
    SIXTEEN(first), SIXTEEN((first) + 16), SIXTEEN((first) + 32), SIXTEEN((first) + 48)

const uint64_t places_of_set_bits[256] = {SIXTY_FOUR(0), SIXTY_FOUR(64), SIXTY_FOUR(128),
                                          SIXTY_FOUR(192)};
