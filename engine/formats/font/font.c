// SDL2_ttf renders and measures; this caches, since it is slow to ask.
#include "formats/font/font.h"

#include "base/memory.h"
#include "formats/font/utf8.h"

#include <SDL_ttf.h>
#include <string.h>

enum { PAGE_SIZE = 256, PAGES = 0x110000 / PAGE_SIZE, ASCII = 128, SPACES_PER_TAB = 4 };
enum { KERNING_UNKNOWN = INT16_MIN };
// A transparent rim lets a scaled or turned glyph fade out at its edges.
enum { RIM = 1 };
// What FreeType holds for a face, roughly.
enum { FACE_BYTES = 256 << 10 };
// A glyph or a line past this size comes from a damaged face, and SDL2_ttf would allocate it all.
enum { MOST_EMS = 8 };
// For scaled text. Past this size, glyphs would take megabytes each.
enum { OTHER_SIZES = 32, LARGEST_OTHER_SIZE = 512 };

typedef struct FontCache {
    TTF_Font *face; // NULL in an image font
    void *file;     // `bytes`, if they are this font's to free
    const void *bytes;
    size_t length;
    Font *other_sizes[OTHER_SIZES]; // the latest used first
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
    for (int i = 0; i < OTHER_SIZES; i++)
        shared_release(cache->other_sizes[i]);
    if (cache->face) {
        TTF_CloseFont(cache->face);
        TTF_Quit();
    }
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
    cache->bytes = bytes;
    cache->length = length;
    for (int first = 0; first < ASCII; first++)
        for (int second = 0; second < ASCII; second++)
            cache->kerning[first][second] = KERNING_UNKNOWN;
    *font = (Font){.shared = SHARED(destroy_font),
                   .height = TTF_FontHeight(face),
                   .ascent = TTF_FontAscent(face),
                   .descent = TTF_FontDescent(face),
                   .line_height = 1,
                   .size = size,
                   .filter = FILTER_LINEAR,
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
    int left = 0, right = 0, bottom = 0, top = 0, advance = 0, most = MOST_EMS * font->size;
    TTF_GlyphMetrics32(face, code == '\t' ? ' ' : code, &left, &right, &bottom, &top, &advance);
    // The library's surface grows left and up to take in a glyph that overhangs.
    *glyph = (Glyph){.x = MIN(left, 0), .y = MIN(font->ascent - top, 0), .code = code};
    glyph->advance = CLAMP(advance, 0, most) * (code == '\t' ? SPACES_PER_TAB : code >= ' ');
    bool inked = code > ' ' && MAX(MAX(-left, right), MAX(-bottom, top)) <= most && advance <= most;
    SDL_Surface *surface =
        inked ? TTF_RenderGlyph32_Blended(face, code, (SDL_Color){255, 255, 255, 255}) : NULL;
    glyph->loaded = !surface || cut_out_ink(surface, glyph);
    if (glyph->image) glyph->image->sampler.filter = font->filter;
    SDL_FreeSurface(surface);
    return glyph->loaded;
}

static const Glyph INVISIBLE = {.loaded = true};

// A soft hyphen, a byte order mark, joiners and marks of direction.
static bool is_invisible(uint32_t code) {
    return code == 0xAD || code == 0xFEFF || code == 0x2060 || (code >= 0x200B && code <= 0x200F);
}

// NULL when out of memory.
static Glyph *place_of(FontCache *cache, uint32_t code) {
    Glyph **page = &cache->pages[code / PAGE_SIZE];
    if (!*page) *page = memory_allocate_zeroed(PAGE_SIZE, sizeof(Glyph));
    return *page ? &(*page)[code % PAGE_SIZE] : NULL;
}

static const Glyph *loaded_glyph(const FontCache *cache, uint32_t code) {
    const Glyph *page = cache->pages[code / PAGE_SIZE];
    return page && page[code % PAGE_SIZE].loaded ? &page[code % PAGE_SIZE] : NULL;
}

bool font_has_glyph(const Font *font, uint32_t code) {
    if (font->cache->face) return TTF_GlyphIsProvided32(font->cache->face, code);
    const Glyph *glyph = loaded_glyph(font->cache, code);
    return glyph && glyph->image;
}

const Glyph *font_glyph(Font *font, uint32_t code) {
    FontCache *cache = font->cache;
    const Glyph *loaded = loaded_glyph(cache, code);
    if (loaded) return loaded;
    if (!cache->face || is_invisible(code)) return &INVISIBLE;
    if (code > ' ' && !font_has_glyph(font, code)) code = REPLACEMENT;
    Glyph *glyph = place_of(cache, code);
    return glyph && (glyph->loaded || load_glyph(font, code, glyph)) ? glyph : NULL;
}

int font_kerning(Font *font, const Glyph *first, const Glyph *second) {
    FontCache *cache = font->cache;
    if (!cache->face) return 0;
    bool cached = first->code < ASCII && second->code < ASCII;
    if (cached && cache->kerning[first->code][second->code] != KERNING_UNKNOWN)
        return cache->kerning[first->code][second->code];
    int kerning = TTF_GetFontKerningSizeGlyphs32(cache->face, first->code, second->code);
    kerning = CLAMP(kerning, -font->size, font->size);
    if (cached) cache->kerning[first->code][second->code] = (int16_t)kerning;
    return kerning;
}

void font_set_filter(Font *font, Filter filter) {
    font->filter = filter;
    for (int page = 0; page < PAGES; page++)
        for (int i = 0; font->cache->pages[page] && i < PAGE_SIZE; i++) {
            Image *image = font->cache->pages[page][i].image;
            if (image) image->sampler.filter = filter;
        }
}

// A whole size is met exactly. Any other goes up to one of eight in each doubling, so that a
// steady zoom needs few.
static int size_to_render(double wanted) {
    wanted = CLAMP(wanted, 1, LARGEST_OTHER_SIZE);
    if (fabs(wanted - round(wanted)) < 1e-6) return (int)round(wanted);
    int step = MAX((1 << ilogb(wanted)) / 8, 1);
    return (int)ceil(wanted / step) * step;
}

Font *font_for_scale(Font *font, double scale) {
    FontCache *cache = font->cache;
    if (!cache->face || font->filter == FILTER_NEAREST) return font;
    int size = size_to_render(font->size * scale), at = 0;
    if (size == font->size || (scale >= 1 && size < font->size)) return font;
    Font **others = cache->other_sizes;
    while (at < OTHER_SIZES - 1 && others[at] && others[at]->size != size)
        at++;
    Font *found = others[at];
    if (!found || found->size != size) {
        Error error;
        found = open_font(cache->bytes, cache->length, size, "a font", &error);
        if (!found) return NULL;
        shared_release(others[at]);
    }
    memmove((void *)(others + 1), (void *)others, at * sizeof(Font *));
    return others[0] = found;
}

// The columns from `left` up to `right`, with the colour that parts glyphs made transparent.
static bool cut_glyph(Font *font, const Image *picture, int left, int right, Glyph glyph) {
    Error error;
    Glyph *place = place_of(font->cache, glyph.code);
    glyph.image = place ? image_create(right - left, picture->height, &error) : NULL;
    if (!glyph.image) return false;
    for (int y = 0; y < picture->height; y++)
        for (int x = left; x < right; x++) {
            Pixel pixel = image_row(picture, y)[x];
            image_row(glyph.image, y)[x - left] = pixel == picture->pixels[0] ? 0 : pixel;
        }
    shared_release(place->image); // a character may be named twice
    *place = glyph;
    return true;
}

// Laying out lines needs these, whatever the picture has.
static bool add_white_space(FontCache *cache) {
    Glyph *page = place_of(cache, 0);
    for (const char *code = " \t\n"; page && *code; code++) {
        Glyph *glyph = &page[(int)*code];
        if (glyph->loaded) continue;
        *glyph = (Glyph){.code = (uint32_t)*code, .loaded = true};
        if (*code == '\t') glyph->advance = page[' '].advance * SPACES_PER_TAB;
    }
    return page;
}

static bool cut_glyphs(Font *font, const Image *picture, const char *next, const char *end,
                       int spacing, const char *name, Error *error) {
    const Pixel *top = picture->pixels;
    for (int count = 0, right = 0; next < end; count++) {
        int left = right;
        while (left < picture->width && top[left] == top[0])
            left++;
        for (right = left; right < picture->width && top[right] != top[0];)
            right++;
        if (left == right) {
            error_set(error,
                      "%s: it has %d glyphs, too few for the characters given (columns of "
                      "its top left pixel's colour part them)",
                      name, count);
            return false;
        }
        Glyph glyph = {.advance = MAX(right - left + spacing, 0),
                       .code = read_character(&next, end),
                       .loaded = true};
        if (!cut_glyph(font, picture, left, right, glyph)) return fail_memory(error);
    }
    return add_white_space(font->cache) || fail_memory(error);
}

Font *font_open_image(const Image *picture, const char *characters, size_t length, int spacing,
                      const char *name, Error *error) {
    Font *font = memory_allocate_zeroed(1, sizeof(Font) + sizeof(FontCache));
    if (!font) {
        error_set_out_of_memory(error);
        return NULL;
    }
    *font = (Font){.shared = SHARED(destroy_font),
                   .height = picture->height,
                   .ascent = picture->height,
                   .line_height = 1,
                   .cache = (FontCache *)(font + 1)};
    if (cut_glyphs(font, picture, characters, characters + length, spacing, name, error)) {
        font_set_filter(font, picture->sampler.filter);
        return font;
    }
    destroy_font(font);
    return NULL;
}
