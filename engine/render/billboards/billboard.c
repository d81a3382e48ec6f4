#include "render/billboards/billboard_command.h"

// Where the image is on the screen.
typedef struct {
    double distance;
    double corner[2];          // where u and v are 0, in pixels
    double across[2], down[2]; // from there to u = 1, and to v = 1
} Card;

static float depth_at(const View *view, double distance) {
    return (float)(view->orthographic ? -distance : 1 / distance);
}

// How far a pixel is along one of the card's sides, which are square to each other.
static Gradient along_side(const Card *card, const double side[2], const Facet *facet) {
    double scale = 1 / (side[0] * side[0] + side[1] * side[1]);
    double x = facet->x + 0.5 - card->corner[0], y = facet->y + 0.5 - card->corner[1];
    return (Gradient){(float)((x * side[0] + y * side[1]) * scale), (float)(side[0] * scale),
                      (float)(side[1] * scale)};
}

// The card faces the eye, so from above it lies back. It gets the depths that it would have if it
// stood upright, and so does not sink into the floor or the wall behind it.
static Gradient upright_depth(const BillboardCommand *command, double distance, Gradient v) {
    const View *view = command->spatial.view;
    const Billboard *billboard = &command->billboard;
    float ends[2];
    for (int i = 0; i < 2; i++) {
        double height =
            (billboard->anchor[1] - (double)i * command->texture->height) * billboard->scale[1];
        double leaning = distance + height * view->lean;
        ends[i] = depth_at(view, view->orthographic ? leaning : MAX(leaning, distance / 4));
    }
    float rise = ends[1] - ends[0];
    return (Gradient){ends[0] + rise * v.start, rise * v.per_x, rise * v.per_y};
}

static void describe(const BillboardCommand *command, const Card *card, const Card *upright,
                     Facet *facet) {
    const View *view = command->spatial.view;
    const Billboard *billboard = &command->billboard;
    const Mipmaps *texture = command->texture;
    Rect bounds = rect_intersect(command->spatial.bounds, command->spatial.clip);
    *facet = (Facet){
        .x = (float)bounds.left,
        .y = (float)bounds.top,
        .distance = {view->orthographic ? -command->depth : command->depth, 0, 0},
        .divisor = {1, 0, 0},
        .material = material_of(texture),
        .color = billboard->tint,
        .translucent = billboard_is_translucent(command),
        .changing = 1U << PLANE_U | 1U << PLANE_V,
    };
    Gradient u = along_side(card, card->across, facet), v = along_side(card, card->down, facet);
    facet->depth =
        upright_depth(command, card->distance, along_side(upright, upright->down, facet));
    facet->varyings[PLANE_U].weighted = u;
    facet->varyings[PLANE_V].weighted = v;
    facet->varyings[PLANE_LIGHT].base = billboard->light;
    facet->varyings[PLANE_VALUE].base = billboard->value;
    for (int axis = 0; axis < 3; axis++)
        facet->varyings[PLANE_NORMAL_X + axis].base = (float)-view->ahead[axis];
    float across = sqrtf(u.per_x * u.per_x + u.per_y * u.per_y) * (float)texture->width / 2;
    float down = sqrtf(v.per_x * v.per_x + v.per_y * v.per_y) * (float)texture->height;
    facet->texel_steps[0] = MAX(across, down);
    material_confine(&facet->material, 0, billboard->source.left, billboard->source.right);
    material_confine(&facet->material, 1, billboard->source.top, billboard->source.bottom);
}

// The card turned about a pixel.
static Card turn_card(Card card, const double pivot[2], float angle) {
    double cosine = cosf(angle), sine = sinf(angle);
    double *sides[] = {card.corner, card.across, card.down};
    for (int axis = 0; axis < 2; axis++)
        card.corner[axis] -= pivot[axis];
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        double x = sides[i][0], y = sides[i][1];
        sides[i][0] = x * cosine - y * sine;
        sides[i][1] = x * sine + y * cosine;
    }
    for (int axis = 0; axis < 2; axis++)
        card.corner[axis] += pivot[axis];
    return card;
}

static Rect bounds_of(const BillboardCommand *command, const Card *card) {
    const float *u = command->shown[0], *v = command->shown[1];
    int edges[2][2];
    for (int axis = 0; axis < 2; axis++) {
        double corner = card->corner[axis] + card->across[axis] * u[0] + card->down[axis] * v[0];
        double across = card->across[axis] * (u[1] - u[0]), down = card->down[axis] * (v[1] - v[0]);
        edges[0][axis] = pixel_edge(corner + MIN(across, 0) + MIN(down, 0));
        edges[1][axis] = pixel_edge(corner + MAX(across, 0) + MAX(down, 0));
    }
    return (Rect){edges[0][0], edges[0][1], edges[1][0], edges[1][1]};
}

static void prepare(SpatialCommand *spatial, size_t part, Tile *scratch) {
    (void)part;
    BillboardCommand *command = (BillboardCommand *)spatial;
    const Billboard *billboard = &command->billboard;
    spatial->anchor = billboard->position;
    const View *view = spatial->view;
    double seen[3];
    view_transform(view, billboard->position, seen);
    spatial->bounds = (Rect){0};
    if (!(seen[2] >= view_near(view))) return;
    double pixels_per_unit = view->focal / (view->orthographic ? 1 : seen[2]);
    // It does not roll with the camera.
    const double right[] = {view->roll[0], -view->roll[1]},
                 below[] = {view->roll[1], view->roll[0]};
    double left = (double)billboard->anchor[0] * billboard->scale[0];
    double above = (double)billboard->anchor[1] * billboard->scale[1];
    Card card = {.distance = seen[2]};
    double pivot[2];
    for (int axis = 0; axis < 2; axis++) {
        pivot[axis] = view->center[axis] + seen[axis] * pixels_per_unit;
        seen[axis] -= left * right[axis] + above * below[axis];
        card.corner[axis] = view->center[axis] + seen[axis] * pixels_per_unit;
        card.across[axis] =
            command->texture->width * pixels_per_unit * billboard->scale[0] * right[axis];
        card.down[axis] =
            command->texture->height * pixels_per_unit * billboard->scale[1] * below[axis];
    }
    command->depth = depth_at(view, seen[2]);
    command->left = (float)card.corner[0];
    command->width = (float)card.across[0];
    command->top = (float)-seen[1];
    command->facet = NULL;
    Rect source = billboard->source,
         whole = {0, 0, command->texture->width, command->texture->height};
    command->shown[0][0] = (float)source.left / (float)whole.right;
    command->shown[0][1] = (float)source.right / (float)whole.right;
    command->shown[1][0] = (float)source.top / (float)whole.bottom;
    command->shown[1][1] = (float)source.bottom / (float)whole.bottom;
    Card turned = billboard->angle == 0 ? card : turn_card(card, pivot, billboard->angle);
    spatial->bounds = bounds_of(command, &turned);
    if ((billboard->angle == 0 && rect_equals(source, whole) && view->roll[0] == 1 &&
         view->lean == 0 && sampler_picks_texels(command->texture->sampler)) ||
        rect_is_empty(rect_intersect(spatial->bounds, spatial->clip)))
        return;
    command->facet = tile_take_for_flush(scratch, sizeof *command->facet);
    if (command->facet) describe(command, &turned, &card, command->facet);
}

bool billboard_draw(Renderer *renderer, const Billboard *billboard) {
    BillboardCommand *command = renderer_take(renderer, sizeof *command);
    if (!command || !renderer_hold_texture(renderer, billboard->image)) return false;
    command->spatial.base.draw = KERNEL_FOR_CPU(billboard_paint);
    command->spatial.prepare = prepare;
    command->spatial.parts = 1;
    command->spatial.slow_to_prepare = false;
    command->billboard = *billboard;
    command->texture = billboard->image->mipmaps;
    return renderer_submit_spatial(renderer, &command->spatial);
}
