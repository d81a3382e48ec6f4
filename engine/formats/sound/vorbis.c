// Ogg Vorbis, by libvorbisfile. libsndfile reads it too, but seeks to the wrong place in a file's
// last page.
#include "base/memory.h"
#include "base/numbers.h"
#include "formats/sound/decoder.h"

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <string.h>
#include <vorbis/vorbisfile.h>

static bool recognize(FILE *file) {
    char bytes[35];
    return fread(bytes, sizeof bytes, 1, file) == 1 && !memcmp(bytes, "OggS", 4) &&
           !memcmp(bytes + 28, "\1vorbis", 7);
}

static size_t read_file(void *bytes, size_t size, size_t count, void *file) {
    return fread(bytes, size, count, file);
}

static int seek_file(void *file, ogg_int64_t offset, int from) {
    return fseeko(file, offset, from);
}

static long tell_file(void *file) {
    return ftell(file);
}

static void close_vorbis(void *vorbis) {
    ov_clear(vorbis);
    memory_free(vorbis);
}

static bool start(OggVorbis_File *vorbis, FILE *file, SoundShape *shape, Error *error) {
    ov_callbacks access = {read_file, seek_file, NULL, tell_file};
    if (ov_open_callbacks(file, vorbis, NULL, 0, access) != 0)
        return fail(error, "its Vorbis headers cannot be read");
    const vorbis_info *first = ov_info(vorbis, 0);
    for (int part = 1; part < ov_streams(vorbis); part++) {
        const vorbis_info *info = ov_info(vorbis, part);
        if (info->rate != first->rate || info->channels != first->channels)
            return fail(error, "its parts differ in rate or channels");
    }
    *shape = (SoundShape){(int)first->rate, first->channels, ov_pcm_total(vorbis, -1)};
    return true;
}

static void *open_vorbis(FILE *file, SoundShape *shape, Error *error) {
    OggVorbis_File *vorbis = memory_allocate_zeroed(1, sizeof *vorbis);
    if (vorbis ? start(vorbis, file, shape, error) : fail_memory(error)) return vorbis;
    if (vorbis) close_vorbis(vorbis);
    return NULL;
}

// A hole is skipped, and shows as an early end.
static size_t read_vorbis(void *vorbis, int16_t *samples, size_t frames) {
    enum { BLOCK_BYTES = 1 << 16 };
    size_t frame_bytes = (size_t)ov_info(vorbis, 0)->channels * sizeof *samples;
    size_t done = 0, size = frames * frame_bytes;
    while (done < size) {
        long count = ov_read(vorbis, (char *)samples + done, (int)MIN(size - done, BLOCK_BYTES), 0,
                             sizeof *samples, 1, NULL);
        if (count == OV_HOLE) continue;
        if (count <= 0) break;
        done += (size_t)count;
    }
    return done / frame_bytes;
}

static bool seek_vorbis(void *vorbis, int64_t frame) {
    return ov_pcm_seek(vorbis, frame) == 0;
}

const Decoder vorbis_decoder = {recognize,   open_vorbis,  read_vorbis,
                                seek_vorbis, close_vorbis, false};
