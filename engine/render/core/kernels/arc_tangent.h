// The angle of a vector of points, with the same bits on every processor.
#pragma once

#include "base/simd.h"

#include <math.h>

INLINE vfloat one_where(vint mask) {
    return (vfloat)(mask & (vint)splat_float(1));
}

// As C's atan2. The polynomial covers an eighth of a turn, around 0.
INLINE vfloat arc_tangent(vfloat y, vfloat x) {
    vfloat across = abs_float(x), up = abs_float(y);
    vfloat least = min_float(across, up), most = max_float(across, up);
    vfloat slope = select_float(least == most, one_where(most > 0), least / most);
    vint steep = slope > (float)(M_SQRT2 - 1);
    vfloat t = select_float(steep, (slope - 1) / (slope + 1), slope), square = t * t;
    vfloat series = ((square * (1.0F / 13) - 1.0F / 11) * square + 1.0F / 9) * square - 1.0F / 7;
    vfloat angle = ((series * square + 1.0F / 5) * square - 1.0F / 3) * square * t + t;
    angle += one_where(steep) * (float)M_PI_4;
    angle = select_float(up > across, (float)M_PI_2 - angle, angle);
    angle = select_float((vint)x < 0, (float)M_PI - angle, angle);
    angle = (vfloat)((vint)angle | ((vint)y & INT32_MIN));
    return select_float(across + up >= 0, angle, splat_float(NAN));
}
