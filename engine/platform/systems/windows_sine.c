// MinGW leaves whole turns to the x87 unit, which knows pi to 66 bits, so its sin(pi) has only five
// right digits. With the angle reduced first, results match glibc's but for a rare last bit.
#include <math.h>

double reduced_sin(double angle) __asm__("__wrap_sin");
double reduced_cos(double angle) __asm__("__wrap_cos");
void reduced_sincos(double angle, double *sine, double *cosine) __asm__("__wrap_sincos");

// A quarter turn in three parts. The first two have 33 bits, so that their products are exact.
static const long double QUARTER[] = {0x1921FB544p-32L, 0x85A308D3p-65L, 0x98CC51701B839A2p-128L};
static const double LARGEST_ANGLE = 0x1p31;

// The sine of the angle and `ahead` quarter turns.
static double sine_ahead(double angle, int ahead) {
    if (!(fabs(angle) < LARGEST_ANGLE)) return (double)(ahead ? cosl(angle) : sinl(angle));
    long long turns = (long long)(angle * M_2_PI + copysign(0.5, angle));
    long double rest = angle - turns * QUARTER[0] - turns * QUARTER[1] - turns * QUARTER[2], value;
    if ((turns + ahead) & 1)
        __asm__("fcos" : "=t"(value) : "0"(rest));
    else
        __asm__("fsin" : "=t"(value) : "0"(rest));
    return (double)((turns + ahead) & 2 ? -value : value);
}

double reduced_sin(double angle) {
    return sine_ahead(angle, 0);
}

double reduced_cos(double angle) {
    return sine_ahead(angle, 1);
}

void reduced_sincos(double angle, double *sine, double *cosine) {
    *sine = sine_ahead(angle, 0);
    *cosine = sine_ahead(angle, 1);
}
