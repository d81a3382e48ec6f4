#include "host/host.h"

#include "api/graphics/graphics.h"
#include "base/clock.h"
#include "base/isa.h"
#include "base/memory.h"
#include "base/pool.h"
#include "host/watchdog.h"
#include "platform/audio/audio.h"
#include "platform/files/files.h"
#include "platform/files/outputs.h"
#include "platform/files/watch.h"
#include "platform/input/input.h"
#include "platform/saves/saves.h"
#include "platform/window.h"

enum { STATUS_USAGE = 2, STATUS_SIGNAL = 128, MOST_IDLE_SWITCHES = 100 };

static const double LONGEST_WAIT = 0.25;

static bool is_open; // or has tried to open, and so has things to close

static bool open_host(const Options *options, Error *error) {
    uint64_t save_limit = options->save_mib ? (uint64_t)options->save_mib << 20 : UINT64_MAX;
    saves_configure(
        (SaveSettings){options->out, save_limit, options->trusted, options->replay != NULL});
    // In a window, the user expects to see what a script says it wrote while it is still running.
    if (options->screenshot || options->gif || options->record || options->out)
        outputs_expect(!options->headless);
    watchdog_start(options->time_limit, !options->headless);
    files_report_granted_reads(watchdog_allow_for_file);
    if (options->headless) audio_silence();
    if (options->record || options->replay) audio_follow_game_clock();
    if (!files_open(options->trusted, error) || !capture_open(&host.capture, options, error) ||
        !source_open(&host.source, options, error) ||
        !pool_start(options->threads ? (int)options->threads : system_processor_count(), error))
        return false;
    if (!options->headless && !options->replay && !options->no_reload) watch_enable();
    display = host.source.header.display;
    return options->headless || window_open(display.window.width, display.window.height, error);
}

// A status that the script chose is no failure.
static bool has_succeeded(void) {
    return !host.failed && !host.aborted;
}

static void close_host(void) {
    Error error;
    if (!source_close(&host.source, has_succeeded(), &error)) host_abort(&error);
    if (!outputs_finish(has_succeeded(), &error)) host_abort(&error);
    saves_close();
    memory_free(host.handover.bytes);
    window_close();
    pool_stop();
    files_close();
}

// Undoes whatever the last script set, and gives the next one a renderer and a screen.
static bool begin_script(Error *error) {
    Api *api = &host.script.api;
    host.next = NEXT_FRAME;
    host.failed = host.sealed = input.hidden = input.key_repeat = false;
    display.resolution = host.source.header.display.resolution;
    window_apply(&(WindowSettings){.title = "engine", .fullscreen = window_settings()->fullscreen});
    files_unmount();
    *api = (Api){.renderer = renderer_create()};
    return api->renderer ? display_fit_screen(api->renderer, &api->screen, error)
                         : fail_memory(error);
}

static void end_script(void) {
    Api *api = &host.script.api;
    Error error;
    if (host.failed && host.next == NEXT_EXIT) host.status = 1;
    // A script may draw and quit before its first frame.
    bool drawn = api->screen && renderer_flush(api->renderer);
    Image *last_frame = drawn && (host.source.frames || !host.status) ? api->screen : NULL;
    capture_end_clip(&host.capture);
    memory_set_limit(SIZE_MAX);
    if (host.next == NEXT_EXIT && !capture_finish(&host.capture, &host.options, last_frame, &error))
        host_abort(&error);
    script_close(&host.script);
    graphics_free(api);
    renderer_destroy(api->renderer);
    shared_release(api->screen);
    watch_forget_all();
}

// Without frames --frames would never end the run.
static bool check_progress(Error *error) {
    static long last_frame, idle_switches;
    idle_switches = host.source.frames == last_frame ? idle_switches + 1 : 0;
    last_frame = host.source.frames;
    return idle_switches <= MOST_IDLE_SWITCHES ||
           fail(error, "scripts switched %d times without a frame", MOST_IDLE_SWITCHES);
}

static void start_script(void) {
    Error error;
    if (begin_script(&error) && check_progress(&error))
        host_load_script();
    else
        host_abort(&error);
}

void host_open(int count, char **arguments) {
    Options *options = &host.options;
    Error error;
    host.next = NEXT_EXIT;
    if (!options_parse(count, arguments, options, &error) || !isa_select(options->isa, &error)) {
        fprintf(stderr, "engine: %s\nengine --help lists the options.\n", error.message);
        host.status = STATUS_USAGE;
    } else if (options->help) {
        options_print_help(stdout);
    } else if (options->version) {
        puts("engine " ENGINE_VERSION);
    } else {
        is_open = true;
        host.next = NEXT_SCRIPT;
        if (!open_host(options, &error)) host_abort(&error);
    }
}

bool host_step(void) {
    if (host.next == NEXT_EXIT) return false;
    if (host.next == NEXT_SCRIPT) start_script();
    if (host.next == NEXT_FRAME) host_run_frame();
    if (host.next != NEXT_FRAME) end_script();
    return host.next != NEXT_EXIT;
}

double host_step_period(void) {
    if (!window_is_open()) return 0;
    if (host.options.replay) return MIN(host.source.dt, LONGEST_WAIT);
    return window_settings()->unpaced && !window_is_hidden() ? 0 : window_frame_period();
}

int host_close(void) {
    if (is_open) close_host();
    if (fflush(stdout) != 0 || ferror(stdout)) host_abort(&(Error){"cannot write to stdout"});
    return watchdog_signal() ? STATUS_SIGNAL + watchdog_signal() : host.status;
}

// Deadlines follow each other, so the rate holds even though a sleep overshoots.
int host_main(int count, char **arguments) {
    host_open(count, arguments);
    for (double deadline = 0; host_step();) {
        double now = clock_seconds();
        deadline = MAX(deadline + host_step_period(), now);
        system_sleep(deadline - now);
    }
    return host_close();
}
