#include "render/2d/sprite.h"

#include "base/memory.h"

// A larger image is most often a canvas that changes every frame, and would not repay the search.
enum { MOST_PIXELS_WITH_RUNS = 1024 * 1024 };

static bool find_runs(Image *image) {
    if (image->width * image->height > MOST_PIXELS_WITH_RUNS) return true;
    size_t words = (divide_up(image->width, KEYED_BITS) + 2) * image->height + MAX_LANES;
    size_t head = sizeof(SpriteRuns) + image->height * sizeof *image->runs->rows;
    image->runs = memory_allocate_zeroed(1, head + words * sizeof(uint32_t));
    if (!image->runs) return false;
    image->runs->bits = (uint32_t *)(image->runs->rows + image->height);
    KERNEL_FOR_CPU(sprite_find_runs)(image, image->runs);
    return true;
}

static __attribute__((noinline)) bool record_blit(Renderer *renderer, Image *image, Blit blit,
                                                  Rect bounds) {
    if (!image->runs && !find_runs(image)) return false;
    Blit *command = renderer_take(renderer, sizeof *command);
    if (!command || !renderer_hold(renderer, image)) return false;
    *command = blit;
    bool cutout =
        image->runs && image->runs->opacity != OPACITY_MIXED && paint_is_plain(blit.paint);
    command->base =
        (Command){KERNEL_FOR_CPU(blit_draw), cutout ? COMMAND_KEYED_SPRITE : COMMAND_2D};
    command->image = image;
    image->shared.latest_command = command;
    return renderer_submit(renderer, &command->base, bounds);
}

// Sprites of one image mostly differ in their bounds alone, and then share a command.
static inline bool blit(Renderer *renderer, Image *image, int x, int y, Rect bounds, Paint paint) {
    Rect clip = renderer_clip(renderer);
    int left = MAX(bounds.left, clip.left) - x, top = MAX(bounds.top, clip.top) - y;
    Blit *latest = image->shared.latest_command;
    if (latest && latest->left == left && latest->top == top &&
        latest->paint.color == paint.color && latest->paint.blend == paint.blend)
        return renderer_submit(renderer, &latest->base, bounds);
    return rect_is_empty(rect_intersect(bounds, clip)) ||
           record_blit(renderer, image, (Blit){.left = left, .top = top, .paint = paint}, bounds);
}

bool sprite_blit(Renderer *renderer, Image *image, int x, int y, Paint paint) {
    return blit(renderer, image, x, y, (Rect){x, y, x + image->width, y + image->height}, paint);
}

// Empty if a corner is not finite.
static Rect find_bounds(const Transform *transform, double width, double height) {
    Point across = {transform->across.x * width, transform->across.y * width};
    Point down = {transform->down.x * height, transform->down.y * height}, at = transform->origin;
    if (!isfinite(across.x + across.y + down.x + down.y + at.x + at.y)) return (Rect){0};
    return (Rect){pixel_edge(at.x + MIN(across.x, 0) + MIN(down.x, 0)),
                  pixel_edge(at.y + MIN(across.y, 0) + MIN(down.y, 0)),
                  pixel_edge(at.x + MAX(across.x, 0) + MAX(down.x, 0)),
                  pixel_edge(at.y + MAX(across.y, 0) + MAX(down.y, 0))};
}

static bool warp(Renderer *renderer, Image *image, Rect source, const Transform *transform,
                 Paint paint) {
    Rect bounds = find_bounds(transform, source.right - source.left, source.bottom - source.top);
    if (rect_is_empty(bounds) || !isnormal(transform_determinant(transform))) return true;
    if (!image->runs && !find_runs(image)) return false;
    Warp *command = renderer_take(renderer, sizeof *command);
    if (!command || !renderer_hold(renderer, image)) return false;
    *command = (Warp){.base.draw = KERNEL_FOR_CPU(warp_draw),
                      .image = image,
                      .source = source,
                      .inverse = transform_inverse(transform),
                      .paint = paint,
                      .smooth = image->sampler.filter == FILTER_LINEAR};
    return renderer_submit(renderer, &command->base, bounds);
}

bool sprite_draw(Renderer *renderer, Image *image, Rect source, const Transform *transform,
                 Paint paint) {
    Rect part = rect_intersect(source, image_rect(image));
    if (rect_is_empty(part)) return true;
    Transform placed = *transform;
    if (part.left != source.left || part.top != source.top)
        placed.origin =
            transform_point(transform, (Point){part.left - source.left, part.top - source.top});
    if (!transform_only_moves(&placed)) return warp(renderer, image, part, &placed, paint);
    int x = pixel_edge(placed.origin.x), y = pixel_edge(placed.origin.y);
    if (image->sampler.filter == FILTER_LINEAR && (x != placed.origin.x || y != placed.origin.y))
        return warp(renderer, image, part, &placed, paint);
    Rect bounds = {x, y, x + part.right - part.left, y + part.bottom - part.top};
    return blit(renderer, image, x - part.left, y - part.top, bounds, paint);
}
