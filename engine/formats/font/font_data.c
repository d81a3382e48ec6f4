// The built-in faces. font.mk tells the assembler where their files are.
#include "formats/font/font.h"

#define EMBED(name, file)                                                                          \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" file "\"\n" #name "_end:\n.popsection"); \
    extern const char(name)[] __attribute__((visibility("hidden")));                               \
    extern const char name##_end[] __attribute__((visibility("hidden")))

EMBED(sans_face, "DejaVuSans.ttf");
EMBED(mono_face, "DejaVuSansMono.ttf");

const void *font_face_bytes(FontFace face, size_t *size) {
    const char *start = face == FACE_MONO ? mono_face : sans_face;
    *size = (uintptr_t)(face == FACE_MONO ? mono_face_end : sans_face_end) - (uintptr_t)start;
    return start;
}
