// Records commands and runs them on the workers. Nothing reaches the target until a flush.
// Every function that returns bool or a pointer fails only for want of memory, and then returns
// false or NULL. Main thread only.
#pragma once

#include "render/core/command.h"
#include "render/core/image.h"

typedef struct Renderer Renderer;

Renderer *renderer_create(void);
void renderer_destroy(Renderer *renderer);

// Flushes, and retains the new target. One must be set before anything is recorded.
bool renderer_set_target(Renderer *renderer, Image *target);
Image *renderer_target(const Renderer *renderer);

// NULL turns the scissor off.
void renderer_set_scissor(Renderer *renderer, const Rect *scissor);
// The pixels that may be drawn: the target, cut to the scissor.
Rect renderer_clip(const Renderer *renderer);
// The same for 3D commands, which also keep to the camera's viewport.
Rect renderer_spatial_clip(const Renderer *renderer);

void renderer_set_camera(Renderer *renderer, const Camera *camera);
const Camera *renderer_camera(const Renderer *renderer);
// The camera as it applies to the target.
View renderer_view(const Renderer *renderer);
// Retains the formula for the 3D commands that follow. NULL is the default lighting.
void renderer_set_formula(Renderer *renderer, Formula *formula);
// For the 3D commands that follow.
void renderer_set_blend(Renderer *renderer, Blend blend);
// As command_blends will say of them.
bool renderer_blends(const Renderer *renderer);

// Fills the clip rectangle, and empties the depth buffer there.
bool renderer_clear(Renderer *renderer, Pixel color);
bool renderer_clear_depth(Renderer *renderer);

// To record a command: take memory for it and for what it points to, hold what it reads, fill it
// in, and submit it. Until it is submitted nothing happens, so a failure needs no undoing.
// The memory is uninitialised, aligned to 16 bytes, and lasts until the next flush; submitting
// may flush a long queue, so take and hold afresh for each command.
void *renderer_take(Renderer *renderer, size_t size);
bool renderer_hold(Renderer *renderer, void *shared);
// Holds an image, and makes its mipmaps. Being a copy, they let the target be its own texture, as
// it stood at the last flush. NULL is accepted.
bool renderer_hold_texture(Renderer *renderer, Image *image);
// `bounds` is cut to the clip rectangle. Until the next flush, the command may be submitted again.
bool renderer_submit(Renderer *renderer, Command *command, Rect bounds);
// The caller has set `base.draw`, `prepare` and `parts`.
bool renderer_submit_spatial(Renderer *renderer, SpatialCommand *command);
// Prepares a queued world now, so that what it hides can be asked.
bool renderer_prepare(Renderer *renderer, SpatialCommand *command);

// Runs the commands, so that the target's pixels can be read.
bool renderer_flush(Renderer *renderer);
// Whether no command waits.
bool renderer_is_idle(const Renderer *renderer);
// As a flush, at a frame's end: the target's depth buffer is not kept.
bool renderer_finish(Renderer *renderer);
// Call before changing a shared object: flushes if a command still has to read it.
bool renderer_settle(Renderer *renderer, const void *shared);

// Flushes, and frees the working memory that is kept from one flush to the next.
bool renderer_trim(Renderer *renderer);

// Seconds spent in flushes since the last call.
typedef struct {
    double visibility, shading;
} RenderTimes;
RenderTimes renderer_take_times(Renderer *renderer);
