#include "host/capture.h"

#include "base/memory.h"
#include "formats/image/image_file.h"
#include "platform/files/saves.h"

static bool add_frame(Gif **gif, const Image *frame, double dt, Error *error) {
    if (!*gif) *gif = gif_create(frame->width, frame->height, error);
    return *gif && gif_add_frame(*gif, frame, dt, error);
}

// Frees the bytes, which are NULL if `error` already says what went wrong.
static void save_for_player(Path *name, void *bytes, size_t size, Error *error) {
    if (bytes && saves_write(name->text, bytes, size, error))
        printf("saved %s/%s\n", saves_folder(), name->text);
    else
        fprintf(stderr, "engine: %s\n", error->message);
    fflush(stdout);
    memory_free(bytes);
    name->text[0] = '\0';
}

void capture_end_clip(Capture *capture) {
    Error error;
    size_t size = 0;
    if (capture->clip) {
        void *bytes = gif_finish(capture->clip, &size, &error);
        save_for_player(&capture->clip_name, bytes, size, &error);
    }
    capture->clip = NULL;
    capture->clip_name.text[0] = '\0';
}

bool capture_frame(Capture *capture, const Options *options, const Image *frame, double dt,
                   Error *error) {
    if (*capture->screenshot_name.text) {
        size_t size = 0;
        void *bytes = image_encode_png(frame, &size, error);
        save_for_player(&capture->screenshot_name, bytes, size, error);
    }
    if (*capture->clip_name.text && !add_frame(&capture->clip, frame, dt, error)) {
        fprintf(stderr, "engine: %s\n", error->message);
        capture_end_clip(capture);
    }
    return !options->gif || add_frame(&capture->whole_run, frame, dt, error);
}

static bool write_output(const char *path, void *bytes, size_t size, Error *error) {
    bool written = bytes && system_write_file(path, bytes, size, false, error);
    memory_free(bytes);
    return written;
}

bool capture_finish(Capture *capture, const Options *options, const Image *last_frame,
                    Error *error) {
    size_t size = 0;
    bool written = true;
    capture_end_clip(capture);
    if (options->gif && last_frame && !capture->whole_run)
        written = add_frame(&capture->whole_run, last_frame, 1, error);
    if (capture->whole_run) {
        void *bytes = gif_finish(capture->whole_run, &size, error);
        written = write_output(options->gif, bytes, size, error) && written;
    }
    if (!options->screenshot || !last_frame) return written;
    void *bytes = image_encode_png(last_frame, &size, error);
    return write_output(options->screenshot, bytes, size, error) && written;
}
