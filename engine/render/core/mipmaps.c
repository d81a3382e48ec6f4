#include "render/core/mipmaps.h"

#include "base/array.h"
#include "base/index_table.h"
#include "base/memory.h"
#include "base/pool.h"

// Fewer texels than this could not tell how much of a cut-out is covered.
enum { FEWEST_CUTOUT_TEXELS = 64 };

typedef struct {
    Color *texels;
    int width, height;
} Level;

static Level level_of(Mipmaps *mipmaps, int number) {
    return (Level){mipmaps->texels + mipmaps->starts[number], MAX(1, mipmaps->width >> number),
                   MAX(1, mipmaps->height >> number)};
}

static size_t texel_count(Level level) {
    return (size_t)level.width * level.height;
}

static TextureOpacity copy_first_level(const Image *image, Color *texels) {
    size_t count = (size_t)image->width * image->height;
    Pixel common = COLOR_BLACK;
    const Pixel *pixels = (image->is_set_aside ? image->previous : image)->pixels;
    for (size_t i = 0; i < count; i++)
        common &= texels[i] = pixels[i];
    if (common == COLOR_BLACK) return TEXTURE_OPAQUE;
    TextureOpacity opacity = TEXTURE_CUTOUT;
    for (size_t i = 0; i < count; i++) {
        if (texels[i] >> 24 == 0 || texels[i] >> 24 == 255) continue;
        texels[i] = color_unpremultiply(texels[i]);
        opacity = TEXTURE_TRANSLUCENT;
    }
    return opacity;
}

// Two channels at a time, which needs no weights where all four are alike in alpha.
static Color average_square(const Color *upper, const Color *lower) {
    Color mean = 0;
    for (int shift = 0; shift <= 8; shift += 8) {
        uint32_t sums = 0x00020002;
        for (int i = 0; i < 2; i++)
            sums += (upper[i] >> shift & 0x00FF00FF) + (lower[i] >> shift & 0x00FF00FF);
        mean |= (sums >> 2 & 0x00FF00FF) << shift;
    }
    return mean;
}

// Weighted by alpha, so that holes do not darken their rims.
static Color average(Level level, Rect area) {
    uint32_t alpha = 0, sums[3] = {0};
    for (int y = area.top; y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x++) {
            Color texel = level.texels[(size_t)y * level.width + x];
            alpha += texel >> 24;
            for (int i = 0; i < 3; i++)
                sums[i] += (texel >> 8 * i & 255) * (texel >> 24);
        }
    }
    if (!alpha) return 0;
    uint32_t count = rect_area(area);
    Color color = (alpha + count / 2) / count << 24;
    for (int i = 0; i < 3; i++)
        color |= (sums[i] + alpha / 2) / alpha << 8 * i;
    return color;
}

static void shrink(Level from, Level to) {
    Color *next = to.texels;
    for (int y = 0; y < to.height; y++) {
        for (int x = 0; x < to.width; x++) {
            Rect area = {2 * x, 2 * y, x + 1 < to.width ? 2 * x + 2 : from.width,
                         y + 1 < to.height ? 2 * y + 2 : from.height};
            const Color *upper = from.texels + (size_t)area.top * from.width + area.left,
                        *lower = upper + from.width;
            bool plain =
                rect_width(area) == 2 && rect_height(area) == 2 &&
                ((upper[0] ^ upper[1]) | (upper[0] ^ lower[0]) | (upper[0] ^ lower[1])) >> 24 == 0;
            *next++ = plain ? average_square(upper, lower) : average(from, area);
        }
    }
}

// Whether the texel is on the outline of something solid, judging by those not yet rounded.
static bool is_on_outline(Level level, int x, int y, bool follows_solid, bool follows_clear) {
    Rect area =
        rect_intersect((Rect){x - 1, y, x + 2, y + 2}, (Rect){0, 0, level.width, level.height});
    bool solid = follows_solid, clear = follows_clear;
    for (int row = y; row < area.bottom; row++) {
        for (int column = row == y ? x : area.left; column < area.right; column++) {
            uint32_t alpha = level.texels[(size_t)row * level.width + column] >> 24;
            solid |= alpha == 255;
            clear |= alpha == 0;
        }
    }
    return solid && clear;
}

// Makes each texel opaque or clear. An outline is rounded, to stay clean. In finer detail, such as
// a far fence, what rounding loses is carried along the row, so the level covers as much as before.
static void round_alpha(Level level) {
    for (int y = 0; y < level.height; y++) {
        Color *row = level.texels + (size_t)y * level.width;
        uint32_t carried = (y * 158 + 64) % 255, before = 128; // the golden ratio staggers the rows
        for (int x = 0; x < level.width; x++) {
            uint32_t alpha = row[x] >> 24;
            bool opaque = alpha >= 128;
            if (alpha % 255 && !is_on_outline(level, x, y, before == 255, before == 0)) {
                carried += alpha;
                opaque = carried >= 255;
                carried %= 255;
            }
            before = alpha;
            row[x] = opaque ? row[x] | COLOR_BLACK : 0;
        }
    }
}

// Filtering mixes in the colour of clear texels, so each takes that of its most opaque neighbour,
// which may be across the edge.
static void spread_colors(Level level) {
    Color *texel = level.texels;
    for (int y = 0; y < level.height; y++) {
        const Color *rows[] = {
            level.texels + (size_t)(y ? y - 1 : level.height - 1) * level.width, texel,
            level.texels + (size_t)(y + 1 < level.height ? y + 1 : 0) * level.width};
        for (int x = 0; x < level.width; x++, texel++) {
            const int columns[] = {x ? x - 1 : level.width - 1, x, x + 1 < level.width ? x + 1 : 0};
            Color best = 0;
            for (int i = 0; i < 9 && *texel >> 24 == 0; i++)
                best = MAX(best, rows[i / 3][columns[i % 3]]);
            if (best >> 24) *texel = best & ~COLOR_BLACK;
        }
    }
}

static void fill_levels(Mipmaps *mipmaps, const Image *image) {
    mipmaps->opacity = copy_first_level(image, mipmaps->texels);
    bool cutout = mipmaps->opacity == TEXTURE_CUTOUT;
    while (cutout && mipmaps->last_level &&
           texel_count(level_of(mipmaps, mipmaps->last_level)) < FEWEST_CUTOUT_TEXELS)
        mipmaps->last_level--;
    for (int number = 0; number <= mipmaps->last_level; number++) {
        Level level = level_of(mipmaps, number);
        if (number < mipmaps->last_level) shrink(level, level_of(mipmaps, number + 1));
        if (cutout && number > 0) round_alpha(level);
        if (mipmaps->opacity != TEXTURE_OPAQUE && !sampler_picks_texels(image->sampler))
            spread_colors(level);
    }
}

const Mipmaps *image_mipmaps(Image *image) {
    if (image->mipmaps) return image->mipmaps;
    Mipmaps layout = {.shared = SHARED(memory_free),
                      .sampler = image->sampler,
                      .width = image->width,
                      .height = image->height};
    int longest = image->sampler.mipmaps == MIPMAPS_OFF ? 1 : MAX(image->width, image->height);
    size_t total = 0;
    for (int number = 0; longest >> number; number++) {
        layout.last_level = number;
        layout.starts[number] = (uint32_t)total;
        total += (size_t)MAX(1, image->width >> number) * MAX(1, image->height >> number);
    }
    total += (size_t)PATCH_HEIGHT * image->width + MIPMAP_SLACK;
    Mipmaps *mipmaps = memory_allocate(1, sizeof layout + total * sizeof(Color));
    if (!mipmaps) return NULL;
    *mipmaps = layout;
    fill_levels(mipmaps, image);
    image->mipmaps = mipmaps;
    return mipmaps;
}

static void make_mipmaps(void *images, size_t index, int worker) {
    (void)worker;
    image_mipmaps(((Image **)images)[index]);
}

void images_make_mipmaps(Image *const *images, size_t count) {
    ARRAY(Image *) distinct = {0};
    IndexTable listed = {0};
    for (size_t i = 0; i < count; i++) {
        uintptr_t key = (uintptr_t)images[i];
        if (!key || images[i]->mipmaps || index_table_get(&listed, key) != NO_INDEX) continue;
        if (!index_table_set(&listed, key, 0) || !array_push(&distinct, images[i])) break;
    }
    pool_run(distinct.count, make_mipmaps, distinct.items);
    array_free(&distinct);
    index_table_free(&listed);
}
