// A sky takes an arc tangent for each column, and MinGW's uses the x87 unit. Windows' own is
// several times as fast. The functions of doubles stay MinGW's, whose results are the same on every
// Windows.
#include <math.h>

extern float (*const system_atanf)(float) __asm__("__imp_atanf");

float atanf(float slope) {
    return system_atanf(slope);
}
