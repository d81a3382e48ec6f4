// One frame: events, update, draw, show. In a window an error raises the error screen, which
// stays until a reload; with no window it ends the run.
#include "host/host.h"

#include "api/baking/baking.h"
#include "api/graphics/graphics.h"
#include "base/clock.h"
#include "base/memory.h"
#include "host/watchdog.h"
#include "platform/audio/audio.h"
#include "platform/files/watch.h"
#include "platform/input/input.h"
#include "platform/window.h"

// Room above the limit in which to report that it was reached.
static const size_t ERROR_SCREEN_BYTES = (size_t)128 << 20;
static const double WATCH_PERIOD = 0.03;
// Baking takes what a frame leaves of this share of its period, but never less than the second.
static const double BUSY_SHARE = 0.75, LEAST_BAKING_SHARE = 0.15;

static void limit_memory(size_t extra) {
    uint64_t bytes = (uint64_t)host.options.memory_mib << 20;
    memory_set_limit(bytes ? (size_t)MIN(bytes + extra, SIZE_MAX) : SIZE_MAX);
}

static void handle_failure(bool can_show) {
    if (watchdog_user_stopped()) {
        host.next = NEXT_EXIT;
        return;
    }
    Error out_of_memory; // names the limit, so it is worded before that is raised
    limit_memory(0);
    error_set_out_of_memory(&out_of_memory);
    limit_memory(ERROR_SCREEN_BYTES);
    host.failed = true;
    audio_begin_reload(true);
    if (script_report(&host.script, &out_of_memory, can_show && window_is_open())) {
        host.showed_error = true;
        return;
    }
    host.status = 1;
    host.next = NEXT_EXIT;
}

// False if the call failed, or was not made because the script has ended.
static bool call(Call made) {
    if (host.next != NEXT_FRAME) return false;
    if (script_call(&host.script, made)) return true;
    handle_failure(!host.failed);
    return false;
}

static bool call_handler(const char *handler) {
    return call((Call){.handler = handler});
}

// Only for the first script: later ones find the gamepads that events have told of.
static void find_gamepads(void) {
    static bool searched;
    for (Event event; !searched && source_next_gamepad(&host.source, &event);)
        input_apply(&event);
    searched = true;
}

static void announce_gamepads(void) {
    for (const Gamepad *pad = input.gamepads; pad < input.gamepads + MOST_GAMEPADS; pad++) {
        Event added = {.type = EVENT_GAMEPAD_ADDED, .numbers = {pad->id}};
        if (pad->id) call((Call){.handler = "event", .event = &added});
    }
}

// Each step is a call of its own, and so has the whole time limit.
static void load_game(void) {
    audio_begin_reload(false);
    if (!call_handler("restart")) return;
    host.failed = false;
    limit_memory(0);
    while (call_handler("loadStep") && host.script.answer) {
    }
    if (!host.failed) audio_end_reload();
    announce_gamepads();
    source_skip_time(&host.source);
}

static void reload_if_changed(void) {
    static double next_poll;
    if (clock_seconds() < next_poll) return;
    next_poll = clock_seconds() + WATCH_PERIOD;
    if (watch_poll()) load_game();
}

static void resize(const Event *event) {
    Api *api = &host.script.api;
    Error error;
    display.window.width = (int)MIN(event->numbers[0], IMAGE_MAX_SIDE);
    display.window.height = (int)MIN(event->numbers[1], IMAGE_MAX_SIDE);
    if (!display_fit_screen(api->renderer, &api->screen, &error)) host_abort(&error);
}

static void deliver_events(void) {
    for (Event event; host.next == NEXT_FRAME && source_next_event(&host.source, &event);) {
        input_apply(&event);
        if (event.type == EVENT_RESIZE) resize(&event);
        call((Call){.handler = "event", .event = &event});
    }
}

static void check_memory(bool succeeded) {
    Error error;
    if (succeeded) return;
    error_set_out_of_memory(&error);
    host_abort(&error);
}

// A script can queue any amount of work, so running it is watched too.
static void finish_drawing(void) {
    watchdog_enter(NULL);
    bool finished = renderer_finish(host.script.api.renderer);
    watchdog_leave();
    if (!finished) call_handler("outOfMemory");
}

// The error screen, console and overlay come after the checksum: they show the real clock.
static void draw_frame(void) {
    Api *api = &host.script.api;
    Error error;
    api->frame++;
    check_memory(graphics_begin_frame(api));
    if (!call_handler("draw") && host.next == NEXT_FRAME) check_memory(graphics_begin_frame(api));
    finish_drawing();
    if (host.next != NEXT_FRAME) return;
    if (!source_end_frame(&host.source, api->screen, &error)) host_abort(&error);
    if (call_handler("drawInterface") && host.script.answer) finish_drawing();
}

// A recording holds every frame's checksum, and a draw may change the game, so a run that is
// recorded or replayed draws them all.
static bool is_frame_wanted(void) {
    const Options *options = &host.options;
    return !window_is_hidden() || options->record || options->replay ||
           capture_wants_frames(&host.capture, options);
}

// What `update` drew on canvases is still drawn.
static void skip_frame(void) {
    Api *api = &host.script.api;
    api->frame++;
    check_memory(graphics_skip_frame(api));
    finish_drawing();
    source_skip_frame(&host.source);
}

static void refine_light(double seconds_used) {
    double period = window_frame_period();
    double seconds = MAX(BUSY_SHARE * period - seconds_used, LEAST_BAKING_SHARE * period);
    if (!api_refine_light(seconds)) call_handler("outOfMemory");
}

static void run_frame(void) {
    const Api *api = &host.script.api;
    Error error;
    double dt = source_step(&host.source), started = clock_seconds();
    if (!audio_advance(dt, &error)) fprintf(stderr, "engine: %s\n", error.message);
    call((Call){.handler = "update", .number = &dt});
    if (host.next != NEXT_FRAME) return;
    if (!is_frame_wanted()) {
        skip_frame();
        return;
    }
    draw_frame();
    if (host.next != NEXT_FRAME) return;
    double drawn = clock_seconds();
    window_show(api->screen);
    RenderTimes render = renderer_take_times(api->renderer);
    host.times = (FrameTimes){drawn - started - render.visibility - render.shading,
                              render.visibility, render.shading, clock_seconds() - drawn};
    if (!capture_frame(&host.capture, &host.options, api->screen, dt, &error)) host_abort(&error);
    if (api->refines_light) refine_light(drawn - started);
}

static bool must_leave(void) {
    return source_is_over(&host.source) || watchdog_signal() || window_close_requested();
}

void host_load_script(void) {
    limit_memory(0);
    find_gamepads();
    // What a recording shows may not depend on how fast the machine bakes.
    host.script.api.refines_light =
        window_is_open() && !host.options.record && !host.options.replay;
    host.script.api.excuse_time = watchdog_excuse;
    bool booted = script_open(&host.script, host.options.trusted, host_push_privileges);
    host.sealed = true;
    if (booted)
        load_game();
    else
        handle_failure(false);
}

void host_run_frame(void) {
    if (must_leave()) {
        call_handler("leave");
        host.next = NEXT_EXIT;
        return;
    }
    if (window_is_open()) reload_if_changed();
    deliver_events();
    if (call_handler("settle") && host.script.answer) load_game();
    if (host.next == NEXT_FRAME) run_frame();
}
