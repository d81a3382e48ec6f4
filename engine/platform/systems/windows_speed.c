// Faster stand-ins for two functions of the C library.
#include <math.h>
#include <setjmp.h>

extern float (*const system_atanf)(float) __asm__("__imp_atanf");

// A sky takes an arc tangent for each column, and MinGW's uses the x87 unit. The functions of
// doubles stay MinGW's, whose results are the same on every Windows.
float atanf(float slope) {
    return system_atanf(slope);
}

typedef void Jump(jmp_buf place, int value);
extern Jump *const system_longjmp __asm__("__real___imp_longjmp");

// Lua jumps at every yield and error. Given a frame, Windows first unwinds the stack to it, to run
// destructors that C does not have.
static void jump_without_unwinding(jmp_buf place, int value) {
    ((_JUMP_BUFFER *)place)->Frame = 0;
    system_longjmp(place, value);
}

Jump *const plain_longjmp __asm__("__wrap___imp_longjmp") = jump_without_unwinding;
