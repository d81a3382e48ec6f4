// For the Linux runtime. Its static libstdc++ calls arc4random, which came with glibc 2.36. Nothing
// else needs more than 2.35, so with this one a game also runs on Ubuntu 22.04.
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

uint32_t own_arc4random(void) __asm__("arc4random");

uint32_t own_arc4random(void) {
    uint32_t number;
    if (getentropy(&number, sizeof number) != 0) abort(); // as glibc's does
    return number;
}
