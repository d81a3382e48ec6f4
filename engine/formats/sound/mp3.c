// MP3, by libmpg123. libsndfile reads it too, but only guesses the length of some files.
#include "base/memory.h"
#include "formats/sound/decoder.h"

#include <mpg123.h>
#include <string.h>

typedef struct {
    mpg123_handle *handle;
    size_t frame_bytes;
} Mp3;

bool read_after_tag(FILE *file, uint8_t bytes[12]) {
    enum { TAG_HEADER = 10 };
    memset(bytes, 0, 12);
    if (fread(bytes, 1, 12, file) < TAG_HEADER || memcmp(bytes, "ID3", 3) != 0) return false;
    long size = bytes[6] << 21 | bytes[7] << 14 | bytes[8] << 7 | bytes[9];
    if (fseek(file, TAG_HEADER + size, SEEK_SET) != 0 || fread(bytes, 12, 1, file) != 1)
        memset(bytes, 0, 12);
    return true;
}

static bool recognize(FILE *file) {
    uint8_t bytes[12];
    return read_after_tag(file, bytes) || (bytes[0] == 0xFF && bytes[1] >= 0xE0);
}

static ssize_t read_file(void *file, void *bytes, size_t size) {
    return (ssize_t)fread(bytes, 1, size, file);
}

static off_t seek_file(void *file, off_t offset, int from) {
    return fseeko(file, offset, from) == 0 ? ftello(file) : -1;
}

static void close_mp3(void *state) {
    mpg123_delete(((Mp3 *)state)->handle);
    memory_free(state);
}

static bool start(Mp3 *mp3, FILE *file, SoundShape *shape, Error *error) {
    mpg123_handle *handle = mp3->handle;
    long rate, encoder_delay = -1;
    int encoding;
    mpg123_param(handle, MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_SKIP_ID3V2, 0);
    mpg123_param(handle, MPG123_INDEX_SIZE, 1000, 0); // or the index grows with the file
    mpg123_param(handle, MPG123_PREFRAMES, 16, 0);    // a frame borrows bits from those before it
    mpg123_replace_reader_handle(handle, read_file, seek_file, NULL);
    if (mpg123_open_handle(handle, file) != MPG123_OK ||
        mpg123_getformat(handle, &rate, &shape->channels, &encoding) != MPG123_OK)
        return fail(error, "no MP3 frame was found");
    // This holds the format, even where files of two kinds were joined.
    mpg123_format_none(handle);
    mpg123_format(handle, rate, shape->channels, MPG123_ENC_SIGNED_16);
    mpg123_getstate(handle, MPG123_ENC_DELAY, &encoder_delay, NULL);
    off_t stated = encoder_delay >= 0 ? mpg123_length(handle) : 0;
    if (mpg123_scan(handle) != MPG123_OK) return fail(error, "%s", mpg123_strerror(handle));
    shape->rate = (int)rate;
    shape->frames = mpg123_length(handle);
    mp3->frame_bytes = (size_t)shape->channels * sizeof(int16_t);
    return shape->frames >= stated - rate / 10 ||
           fail(error, "it should last %.2f s, but holds %.2f s", (double)stated / shape->rate,
                (double)shape->frames / shape->rate);
}

static void *open_mp3(FILE *file, SoundShape *shape, Error *error) {
    Mp3 *mp3 = memory_allocate_zeroed(1, sizeof *mp3);
    if (mp3) mp3->handle = mpg123_new(NULL, NULL);
    if (mp3 && mp3->handle ? start(mp3, file, shape, error) : fail_memory(error)) return mp3;
    if (mp3) close_mp3(mp3);
    return NULL;
}

static size_t read_mp3(void *state, int16_t *samples, size_t frames) {
    const Mp3 *mp3 = state;
    size_t size = 0;
    mpg123_read(mp3->handle, samples, frames * mp3->frame_bytes, &size);
    return size / mp3->frame_bytes;
}

static bool seek_mp3(void *state, int64_t frame) {
    return mpg123_seek(((Mp3 *)state)->handle, frame, SEEK_SET) >= 0;
}

const Decoder mp3_decoder = {recognize, open_mp3, read_mp3, seek_mp3, close_mp3, false};
