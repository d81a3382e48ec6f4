// The built-in faces. font.mk writes their files' bytes as lists of numbers.
#include "formats/font/font.h"

static const unsigned char sans_face[] = {
#include "DejaVuSans.inc"
};

static const unsigned char mono_face[] = {
#include "DejaVuSansMono.inc"
};

const void *font_face_bytes(FontFace face, size_t *size) {
    *size = face == FACE_MONO ? sizeof mono_face : sizeof sans_face;
    return face == FACE_MONO ? mono_face : sans_face;
}
