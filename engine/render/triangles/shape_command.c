#include "render/triangles/shape_command.h"

#include "base/vector3.h"

#include <float.h>

// Of the shape's size, which for a ground plane may be a million times the eye's height. Depths are
// floats, so a close near plane costs them no precision.
static const double AUTOMATIC_NEAR = 1e-9;

static void project_positions(const ShapeCommand *command, const Tile *tile,
                              Projection *projection) {
    const View *view = command->spatial.view;
    double shift[2] = {view->center[0] - tile->target_width / 2.0,
                       view->center[1] - tile->target_height / 2.0};
    double middle = 0, reach = 0, size = 0;
    for (int column = 0; column < 4; column++) {
        double axis[3], seen[3];
        for (int row = 0; row < 3; row++)
            axis[row] = command->transform[row][column];
        (column < 3 ? view_turn : view_transform)(view, axis, seen);
        double divisor = view->orthographic ? column == 3 : seen[2];
        for (int row = 0; row < 2; row++)
            projection->rows[row][column] = (float)(seen[row] * view->focal + shift[row] * divisor);
        projection->rows[2][column] = (float)seen[2];
        middle += seen[2] * (column < 3 ? command->center[column] : 1);
        if (column == 3) break;
        reach += fabs(seen[2]) * command->extent[column];
        size += (fabs(seen[0]) + fabs(seen[1]) + fabs(seen[2])) * command->extent[column];
    }
    projection->middle = (float)middle;
    projection->reach = (float)reach;
    projection->near = MAX((float)(view->near > 0 ? view->near : size * AUTOMATIC_NEAR), 1e-30F);
}

// Cofactors turn normals rightly under any scale, and keep them to the winding under a mirror.
static void project_normals(const ShapeCommand *command, Projection *projection) {
    const double(*m)[4] = command->transform;
    double cofactors[3][3], squares = 0;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            int i1 = (i + 1) % 3, i2 = (i + 2) % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
            cofactors[i][j] = m[i1][j1] * m[i2][j2] - m[i1][j2] * m[i2][j1];
            squares += cofactors[i][j] * cofactors[i][j];
        }
    }
    const float *given = command->style.light;
    double length = sqrt((double)given[0] * given[0] + (double)given[1] * given[1] +
                         (double)given[2] * given[2]);
    double scale = 1 / sqrt(squares / 3 + DBL_MIN), unevenness = 0;
    for (int i = 0; i < 3; i++) {
        double light = length > 0 ? given[i] / length : -command->spatial.view->ahead[i];
        double along = 0, across = 0;
        for (int j = 0; j < 3; j++) {
            projection->normals[i][j] = (float)(cofactors[i][j] * scale);
            projection->light[j] += (float)(cofactors[i][j] * scale * light);
            along += cofactors[i][j] * cofactors[i][j];
            across += cofactors[i][j] * cofactors[(i + 1) % 3][j];
        }
        unevenness += fabs(along * scale * scale - 1) + fabs(across * scale * scale);
    }
    projection->rigid = unevenness < 1e-3;
    projection->mirrored = dot(m[0], cofactors[0]) < 0;
}

Projection shape_projection(const ShapeCommand *command, const Tile *tile) {
    const View *view = command->spatial.view;
    Projection projection = {.orthographic = view->orthographic, .pixel = (float)(1 / view->focal)};
    project_positions(command, tile, &projection);
    project_normals(command, &projection);
    return projection;
}

// `plane` is in the view's axes, and above 0 on the side that is seen.
static bool is_beyond(const double seen[4][3], const double plane[4]) {
    double nearest = dot(seen[3], plane) + plane[3];
    for (int axis = 0; axis < 3; axis++)
        nearest += fabs(dot(seen[axis], plane));
    return nearest < 0;
}

bool shape_is_out_of_sight(const ShapeCommand *command, const View *view, Rect rect) {
    const double(*rows)[4] = command->transform;
    const double center[3] = {command->center[0], command->center[1], command->center[2]};
    double seen[4][3], middle[3]; // the box's three half edges, and its middle
    for (int i = 0; i < 3; i++) {
        double extent = command->extent[i];
        view_turn(view, (double[]){rows[0][i] * extent, rows[1][i] * extent, rows[2][i] * extent},
                  seen[i]);
        middle[i] = dot(rows[i], center) + rows[i][3];
    }
    view_transform(view, middle, seen[3]);
    double margin = 2 + MAX(command->style.line_width, command->style.point_size);
    const int edges[2][2] = {{rect.left, rect.right}, {rect.top, rect.bottom}};
    for (int side = 0; side < 4; side++) {
        int axis = side / 2;
        double inwards = side % 2 ? -1 : 1, plane[4] = {0};
        plane[axis] = inwards * view->focal;
        plane[view->orthographic ? 3 : 2] =
            inwards * (view->center[axis] - edges[axis][side % 2]) + margin;
        if (is_beyond(seen, plane)) return true;
    }
    return is_beyond(seen, (const double[]){0, 0, 1, 0});
}
