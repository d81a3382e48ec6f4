#include "host/capture.h"

#include "base/memory.h"
#include "formats/image/image_file.h"
#include "platform/files/outputs.h"
#include "platform/saves/saves.h"

bool capture_open(Capture *capture, const Options *options, Error *error) {
    *capture = (Capture){0};
    return (!options->screenshot || outputs_check(options->screenshot, FORMAT_PNG, error)) &&
           (!options->gif || outputs_check(options->gif, FORMAT_GIF, error));
}

static void take_screenshot(Path *name, const Image *frame) {
    Error error;
    size_t size = 0;
    void *bytes = image_encode_png(frame, &size, &error);
    if (bytes && saves_write(name->text, bytes, size, &error))
        printf("saved %s/%s\n", saves_folder(), name->text);
    else
        fprintf(stderr, "engine: %s\n", error.message);
    fflush(stdout);
    memory_free(bytes);
    name->text[0] = '\0';
}

static void report_cut_clip(const Error *error) {
    fprintf(stderr, "engine: the clip ends here: %s\n", error->message);
}

void capture_end_clip(Capture *capture) {
    Error error;
    if (!capture->clip.file) return;
    if (!clip_close(&capture->clip, &error)) report_cut_clip(&error);
    if (capture->clip.size)
        printf("saved %s\n", capture->clip_path.text);
    else
        remove(capture->clip_path.text);
    fflush(stdout);
}

void capture_toggle_clip(Capture *capture, const char *name) {
    Error error;
    if (capture->clip.file) {
        capture_end_clip(capture);
        return;
    }
    FILE *file = saves_open_clip(name, &capture->clip_path, &error);
    if (file)
        clip_open(&capture->clip, file, saves_admit_clip);
    else
        fprintf(stderr, "engine: %s\n", error.message);
}

static bool add_to_whole_run(Clip *clip, const char *path, const Image *frame, double dt,
                             Error *error) {
    if (!clip->file) {
        FILE *file = outputs_open(path, FORMAT_GIF, error);
        if (!file) return false;
        clip_open(clip, file, NULL);
    }
    return clip_add_frame(clip, frame, dt, error) ||
           fail(error, "cannot write %s: %s", path, error->message);
}

bool capture_wants_frames(const Capture *capture, const Options *options) {
    return options->gif || options->screenshot || capture->clip.file ||
           *capture->screenshot_name.text;
}

bool capture_frame(Capture *capture, const Options *options, const Image *frame, double dt,
                   Error *error) {
    if (*capture->screenshot_name.text) take_screenshot(&capture->screenshot_name, frame);
    if (capture->clip.file && !clip_add_frame(&capture->clip, frame, dt, error)) {
        report_cut_clip(error);
        capture_end_clip(capture);
    }
    return !options->gif || add_to_whole_run(&capture->whole_run, options->gif, frame, dt, error);
}

static bool finish_whole_run(Clip *clip, const char *path, const Image *last_frame, Error *error) {
    bool added = clip->file || !last_frame || add_to_whole_run(clip, path, last_frame, 1, error);
    if (!clip->file) return added;
    bool closed =
        clip_close(clip, error) || fail(error, "cannot write %s: %s", path, error->message);
    if (!clip->size) outputs_withdraw(path);
    return added && closed;
}

bool capture_finish(Capture *capture, const Options *options, const Image *last_frame,
                    Error *error) {
    size_t size = 0;
    capture_end_clip(capture);
    bool written =
        !options->gif || finish_whole_run(&capture->whole_run, options->gif, last_frame, error);
    if (!options->screenshot || !last_frame) return written;
    void *bytes = image_encode_png(last_frame, &size, error);
    written = bytes && outputs_write(options->screenshot, bytes, size, error) && written;
    memory_free(bytes);
    return written;
}
