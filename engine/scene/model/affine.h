// The top three rows of a matrix, in doubles: a node may stand at survey coordinates.
#pragma once

#include "base/vector3.h"

#include <stdbool.h>
#include <string.h>

typedef double Affine[3][4];

#define AFFINE_IDENTITY                                                                            \
    {                                                                                              \
        {1, 0, 0, 0}, {0, 1, 0, 0}, {                                                              \
            0, 0, 1, 0                                                                             \
        }                                                                                          \
    }

// `second` applies first. The result is neither of them.
static inline void affine_multiply(const Affine first, const Affine second,
                                   double (*restrict result)[4]) {
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
#pragma GCC unroll 4
        for (int column = 0; column < 4; column++)
            result[row][column] = first[row][0] * second[0][column] +
                                  first[row][1] * second[1][column] +
                                  first[row][2] * second[2][column];
        result[row][3] += first[row][3];
    }
}

static inline double affine_apply(const double row[4], const float point[3]) {
    return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
}

static inline bool affine_mirrors(const Affine matrix) {
    double normal[3];
    cross(matrix[0], matrix[1], normal);
    return dot(normal, matrix[2]) < 0;
}
