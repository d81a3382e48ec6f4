// Lua jumps at every yield and error. Given a frame, Windows first unwinds the stack to it, to run
// destructors that C does not have.
#include <setjmp.h>

typedef void Jump(jmp_buf place, int value);
extern Jump *const system_longjmp __asm__("__real___imp_longjmp");

static void jump_without_unwinding(jmp_buf place, int value) {
    ((_JUMP_BUFFER *)place)->Frame = 0;
    system_longjmp(place, value);
}

Jump *const plain_longjmp __asm__("__wrap___imp_longjmp") = jump_without_unwinding;
