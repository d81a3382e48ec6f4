// SDL2_ttf renders and measures; this caches, since it is slow to ask.
#include "formats/font/font.h"

#include "base/memory.h"

#include <SDL_ttf.h>

enum { PAGE_SIZE = 256, PAGES = 0x110000 / PAGE_SIZE, ASCII = 128, SPACES_PER_TAB = 4 };
enum { REPLACEMENT = 0xFFFD, KERNING_UNKNOWN = INT16_MIN };
// A transparent rim lets a scaled or turned glyph fade out at its edges.
enum { RIM = 1 };
// What FreeType holds for a face, roughly.
enum { FACE_BYTES = 256 << 10 };
// A glyph or a line past this size comes from a damaged face, and SDL2_ttf would allocate it all.
enum { MOST_EMS = 8 };

typedef struct FontCache {
    TTF_Font *face;
    void *file;
    int size;
    Glyph *pages[PAGES];
    int16_t kerning[ASCII][ASCII];
} FontCache;

static void destroy_font(void *object) {
    Font *font = object;
    FontCache *cache = font->cache;
    for (int page = 0; page < PAGES; page++) {
        for (int i = 0; cache->pages[page] && i < PAGE_SIZE; i++)
            shared_release(cache->pages[page][i].image);
        memory_free(cache->pages[page]);
    }
    TTF_CloseFont(cache->face);
    TTF_Quit();
    memory_free(cache->file);
    memory_free(font);
}

// FreeType would also try its readers of bitmap, PostScript and compressed fonts.
static bool has_signature(const void *bytes, size_t length) {
    static const char signatures[][5] = {"\0\1\0\0", "true", "OTTO", "ttcf"};
    for (size_t i = 0; length >= 4 && i < COUNT_OF(signatures); i++)
        if (memcmp(bytes, signatures[i], 4) == 0) return true;
    return false;
}

static bool check_lines(const TTF_Font *face, int size) {
    int height = TTF_FontHeight(face), most = MOST_EMS * size;
    if (height >= 0 && height <= most && abs(TTF_FontAscent(face)) <= most) return true;
    SDL_SetError("its lines are out of proportion to its size");
    return false;
}

// On failure, SDL_GetError says why.
static TTF_Font *open_face(const void *bytes, size_t length, int size) {
    if (TTF_Init() != 0) return NULL;
    TTF_Font *face =
        TTF_OpenFontRW(SDL_RWFromConstMem(bytes, (int)MIN(length, INT32_MAX)), 1, size);
    if (face && check_lines(face, size)) {
        TTF_SetFontHinting(face, TTF_HINTING_LIGHT);
        return face;
    }
    TTF_CloseFont(face);
    TTF_Quit();
    return NULL;
}

static Font *open_font(const void *bytes, size_t length, int size, const char *name, Error *error) {
    if (!has_signature(bytes, length)) {
        error_set(error, "%s: not a TrueType or OpenType font", name);
        return NULL;
    }
    // The spare bytes are never touched: they put FreeType's share on the count.
    Font *font = memory_allocate(1, sizeof(Font) + sizeof(FontCache) + FACE_BYTES);
    if (!font) {
        error_set_out_of_memory(error);
        return NULL;
    }
    TTF_Font *face = open_face(bytes, length, size);
    if (!face) {
        error_set(error, "%s: damaged font (%s)", name, SDL_GetError());
        memory_free(font);
        return NULL;
    }
    FontCache *cache = memset(font + 1, 0, sizeof *cache);
    cache->face = face;
    cache->size = size;
    for (int first = 0; first < ASCII; first++)
        for (int second = 0; second < ASCII; second++)
            cache->kerning[first][second] = KERNING_UNKNOWN;
    *font = (Font){.shared = SHARED(destroy_font),
                   .height = TTF_FontHeight(face),
                   .ascent = TTF_FontAscent(face),
                   .descent = TTF_FontDescent(face),
                   .line_height = 1,
                   .cache = cache};
    return font;
}

Font *font_open_face(FontFace face, int size, Error *error) {
    size_t length;
    const void *bytes = font_face_bytes(face, &length);
    return open_font(bytes, length, size, "the built-in font", error);
}

Font *font_open_file(void *bytes, size_t length, int size, const char *name, Error *error) {
    Font *font = open_font(bytes, length, size, name, error);
    if (font)
        font->cache->file = bytes;
    else
        memory_free(bytes);
    return font;
}

static uint32_t coverage_at(const SDL_Surface *surface, int x, int y) {
    return ((const Color *)surface->pixels)[(size_t)y * surface->pitch / sizeof(Color) + x] >> 24;
}

static Rect find_ink(const SDL_Surface *surface) {
    Rect ink = {surface->w, surface->h, 0, 0};
    for (int y = 0; y < surface->h; y++)
        for (int x = 0; x < surface->w; x++)
            if (coverage_at(surface, x, y)) ink = rect_union(ink, (Rect){x, y, x + 1, y + 1});
    return ink;
}

static bool cut_out_ink(const SDL_Surface *surface, Glyph *glyph) {
    Rect ink = find_ink(surface);
    if (rect_is_empty(ink)) return true;
    Error error;
    glyph->image =
        image_create(ink.right - ink.left + 2 * RIM, ink.bottom - ink.top + 2 * RIM, &error);
    if (!glyph->image) return false;
    glyph->image->sampler.filter = FILTER_LINEAR;
    glyph->x += ink.left - RIM;
    glyph->y += ink.top - RIM;
    for (int y = ink.top; y < ink.bottom; y++)
        for (int x = ink.left; x < ink.right; x++)
            image_row(glyph->image, y - ink.top + RIM)[x - ink.left + RIM] =
                coverage_at(surface, x, y) * 0x01010101;
    return true;
}

static bool load_glyph(const Font *font, uint32_t code, Glyph *glyph) {
    TTF_Font *face = font->cache->face;
    int left = 0, right = 0, bottom = 0, top = 0, advance = 0, most = MOST_EMS * font->cache->size;
    TTF_GlyphMetrics32(face, code == '\t' ? ' ' : code, &left, &right, &bottom, &top, &advance);
    // The library's surface grows left and up to take in a glyph that overhangs.
    *glyph = (Glyph){.x = MIN(left, 0), .y = MIN(font->ascent - top, 0), .code = code};
    glyph->advance = CLAMP(advance, 0, most) * (code == '\t' ? SPACES_PER_TAB : code >= ' ');
    bool inked = code > ' ' && MAX(MAX(-left, right), MAX(-bottom, top)) <= most && advance <= most;
    SDL_Surface *surface =
        inked ? TTF_RenderGlyph32_Blended(face, code, (SDL_Color){255, 255, 255, 255}) : NULL;
    glyph->loaded = !surface || cut_out_ink(surface, glyph);
    SDL_FreeSurface(surface);
    return glyph->loaded;
}

static const Glyph INVISIBLE = {.loaded = true};

// A soft hyphen, a byte order mark, joiners and marks of direction.
static bool is_invisible(uint32_t code) {
    return code == 0xAD || code == 0xFEFF || code == 0x2060 || (code >= 0x200B && code <= 0x200F);
}

const Glyph *font_glyph(Font *font, uint32_t code) {
    FontCache *cache = font->cache;
    Glyph **page = &cache->pages[code / PAGE_SIZE];
    if (*page && (*page)[code % PAGE_SIZE].loaded) return &(*page)[code % PAGE_SIZE];
    if (is_invisible(code)) return &INVISIBLE;
    if (code > ' ' && !TTF_GlyphIsProvided32(cache->face, code)) {
        code = REPLACEMENT;
        page = &cache->pages[code / PAGE_SIZE];
    }
    if (!*page) *page = memory_allocate_zeroed(PAGE_SIZE, sizeof(Glyph));
    Glyph *glyph = *page ? &(*page)[code % PAGE_SIZE] : NULL;
    return glyph && (glyph->loaded || load_glyph(font, code, glyph)) ? glyph : NULL;
}

int font_kerning(Font *font, const Glyph *first, const Glyph *second) {
    FontCache *cache = font->cache;
    bool cached = first->code < ASCII && second->code < ASCII;
    if (cached && cache->kerning[first->code][second->code] != KERNING_UNKNOWN)
        return cache->kerning[first->code][second->code];
    int kerning = TTF_GetFontKerningSizeGlyphs32(cache->face, first->code, second->code);
    kerning = CLAMP(kerning, -cache->size, cache->size);
    if (cached) cache->kerning[first->code][second->code] = (int16_t)kerning;
    return kerning;
}
