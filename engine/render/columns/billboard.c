#include "render/columns/billboard_command.h"

static void prepare(SpatialCommand *spatial, size_t part, Tile *scratch) {
    (void)part;
    (void)scratch;
    BillboardCommand *command = (BillboardCommand *)spatial;
    const Billboard *billboard = &command->billboard;
    spatial->anchor = billboard->position;
    const View *view = spatial->view;
    double seen[3];
    view_transform(view, billboard->position, seen);
    if (!(seen[2] >= (view->near > 0 ? view->near : COLUMNS_DEFAULT_NEAR))) {
        spatial->bounds = (Rect){0};
        return;
    }
    double pixels_per_unit = view->focal / (view->orthographic ? 1 : seen[2]), starts[2], sizes[2];
    for (int axis = 0; axis < 2; axis++) {
        seen[axis] -= (double)billboard->anchor[axis] * billboard->scale[axis];
        starts[axis] = view->center[axis] + seen[axis] * pixels_per_unit;
        sizes[axis] = (axis ? billboard->image->height : billboard->image->width) *
                      pixels_per_unit * billboard->scale[axis];
    }
    command->depth = (float)(view->orthographic ? -seen[2] : 1 / seen[2]);
    command->left = (float)starts[0];
    command->width = (float)sizes[0];
    command->top = (float)-seen[1];
    spatial->bounds = (Rect){
        pixel_edge(starts[0] + MIN(sizes[0], 0)),
        pixel_edge(starts[1] + MIN(sizes[1], 0)),
        pixel_edge(starts[0] + MAX(sizes[0], 0)),
        pixel_edge(starts[1] + MAX(sizes[1], 0)),
    };
}

bool billboard_draw(Renderer *renderer, const Billboard *billboard) {
    BillboardCommand *command = renderer_take(renderer, sizeof *command);
    if (!command || !renderer_hold_texture(renderer, billboard->image)) return false;
    command->spatial.base.draw = KERNEL_FOR_CPU(billboard_paint);
    command->spatial.prepare = prepare;
    command->spatial.parts = 1;
    command->billboard = *billboard;
    return renderer_submit_spatial(renderer, &command->spatial);
}
