// Lumps' names. They are found by binary search, which no choice of names can slow down.
#include "base/numbers.h"
#include "formats/doom/wad.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

WadName wad_name(const void *characters, size_t length) {
    const uint8_t *bytes = characters;
    WadName name = 0;
    for (size_t i = 0; i < MIN(length, 8) && bytes[i]; i++)
        name |= (WadName)(bytes[i] >= 'a' && bytes[i] <= 'z' ? bytes[i] - 32 : bytes[i]) << 8 * i;
    return name;
}

WadName wad_name_from_text(const char *text, size_t length) {
    if (length <= 8) return wad_name(text, length);
    WadName hash = 0xCBF29CE484222325; // FNV-1a
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ wad_name(text + i, 1)) * 0x100000001B3;
    return hash << 8 | 1 << 8;
}

WadNameText wad_name_text(WadName name, Token spelling) {
    WadNameText result = {0};
    if (name && !(name & 255) && spelling.text) {
        memcpy(result.text, spelling.text, MIN(spelling.length, sizeof result.text - 1));
        for (char *at = result.text; *at; at++)
            if ((uint8_t)*at < ' ') *at = '?';
        return result;
    }
    for (int i = 0; name; i++, name >>= 8) {
        uint8_t byte = name & 255;
        result.text[i] = (char)(byte >= ' ' && byte <= '~' ? byte : '?');
    }
    return result;
}

WadNameText wad_lump_name(const WadLump *lump) {
    return wad_name_text(lump->name, lump->spelling);
}

bool wad_fail(Error *error, const WadLump *lump, const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return fail(error, "%s: %s %s: %s", lump->file,
                lump->group == WAD_COMPOSED || lump->group == WAD_DEFINED ? "texture" : "lump",
                wad_lump_name(lump).text, cause);
}

static int compare_keys(const WadLump *lump, WadGroup group, WadName name) {
    if (lump->group != group) return lump->group < group ? -1 : 1;
    return (lump->name > name) - (lump->name < name);
}

static int compare_lumps(const void *first, const void *second) {
    const WadLump *a = *(const WadLump *const *)first, *b = *(const WadLump *const *)second;
    int order = compare_keys(a, b->group, b->name);
    return order ? order : (a > b) - (a < b);
}

bool wad_sort_names(Wad *wad, Error *error) {
    wad->by_name = memory_allocate(wad->lumps.count, sizeof(const WadLump *));
    if (!wad->by_name) return fail_memory(error);
    for (size_t i = 0; i < wad->lumps.count; i++)
        wad->by_name[i] = &wad->lumps.items[i];
    qsort(wad->by_name, wad->lumps.count, sizeof(const WadLump *), compare_lumps);
    return true;
}

static const WadLump *find_at_an_end(const Wad *wad, WadGroup group, WadName name, bool last) {
    const WadLump *found = NULL;
    for (size_t low = 0, high = wad->lumps.count; low < high;) {
        size_t middle = (low + high) / 2;
        int order = compare_keys(wad->by_name[middle], group, name);
        if (order == 0) found = wad->by_name[middle];
        if (order < 0 || (order == 0 && last))
            low = middle + 1;
        else
            high = middle;
    }
    return found;
}

const WadLump *wad_find(const Wad *wad, WadGroup group, WadName name) {
    // Within the texture tables, Doom takes the first record of a name.
    return find_at_an_end(wad, group, name, group != WAD_COMPOSED);
}

bool wad_is_first_of_name(const Wad *wad, const WadLump *lump) {
    return find_at_an_end(wad, lump->group, lump->name, false) == lump;
}
