// A header that passes is within the limits, and gives the size that the decoder then finds.
#include "formats/image/image_header.h"

#include "formats/image/image_file.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    enum { MOST_PIXELS_TO_DECODE = 1 << 14 };
    Error error;
    ImageHeader header;
    if (!image_header_read(bytes, size, "fuzz", false, &header, &error)) return 0;
    int64_t pixels = header.width * header.height;
    if (pixels < 1 || pixels > IMAGE_FILE_MAX_PIXELS) abort();
    if (pixels > MOST_PIXELS_TO_DECODE) return 0;
    Image *image = image_decode(bytes, size, "fuzz", &error);
    if (image && (image->width != header.width || image->height != header.height)) abort();
    shared_release(image);
    return 0;
}
