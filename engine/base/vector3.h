// 3-vectors in doubles, which cglm lacks: a camera or a model may stand at survey coordinates.
#pragma once

static inline double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void cross(const double a[3], const double b[3], double result[3]) {
    for (int i = 0; i < 3; i++)
        result[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

static inline void difference(const double a[3], const double b[3], double result[3]) {
    for (int i = 0; i < 3; i++)
        result[i] = a[i] - b[i];
}
