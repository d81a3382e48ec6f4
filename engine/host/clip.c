#include "host/clip.h"

#include "platform/system.h"

#include <errno.h>
#include <string.h>

void clip_open(Clip *clip, FILE *file, bool (*admit)(uint64_t size, Error *error)) {
    setvbuf(file, NULL, _IONBF, 0);
    *clip = (Clip){.file = file, .admit = admit, .can_seek = system_truncate(file, 0)};
}

// The next piece goes over the trailer. A pipe gets its trailer at the end.
static bool end_for_now(const Clip *clip) {
    return !clip->can_seek ||
           (fputc(GIF_TRAILER, clip->file) != EOF && fseek(clip->file, -1, SEEK_CUR) == 0);
}

static bool write_piece(void *context, const uint8_t *bytes, size_t size, Error *error) {
    Clip *clip = context;
    if (clip->admit && !clip->admit(size, error)) return false;
    if (fwrite(bytes, 1, size, clip->file) == size && end_for_now(clip)) {
        clip->size += size;
        return true;
    }
    error_set(error, "%s", strerror(errno));
    if (clip->can_seek && system_truncate(clip->file, clip->size)) end_for_now(clip);
    return false;
}

bool clip_add_frame(Clip *clip, const Image *frame, double seconds, Error *error) {
    if (!clip->gif) clip->gif = gif_create(frame->width, frame->height, write_piece, clip, error);
    return clip->gif && gif_add_frame(clip->gif, frame, seconds, error);
}

bool clip_close(Clip *clip, Error *error) {
    bool finished = !clip->gif || gif_finish(clip->gif, error);
    bool ended = clip->can_seek || !clip->size || fputc(GIF_TRAILER, clip->file) != EOF;
    bool closed = fclose(clip->file) == 0;
    clip->file = NULL;
    clip->gif = NULL;
    return finished && ((ended && closed) || fail(error, "%s", strerror(errno)));
}
