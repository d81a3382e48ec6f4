#include "scene/baking/light_file.h"

#include "scene/baking/digest.h"

enum { WORD = sizeof(uint64_t), CHANNELS = 3 };

static size_t count_luxels(const LightChart *chart, const uint8_t *styles) {
    size_t layers = 0;
    while (layers < CHART_STYLES && styles[layers] != NO_STYLE)
        layers++;
    return layers * chart->width * chart->height;
}

uint8_t *light_file_write(const LevelLight *light, size_t *size) {
    const LightChart *charts = light->charts.items;
    *size = 2 * (size_t)WORD;
    for (size_t i = 0; i < light->charts.count; i++)
        *size += CHART_STYLES + CHANNELS * count_luxels(&charts[i], charts[i].styles);
    uint8_t *bytes = memory_allocate(*size, 1);
    if (!bytes) return NULL;
    memcpy(bytes, &light->key, WORD);
    uint8_t *next = bytes + WORD;
    for (size_t i = 0; i < light->charts.count; i++) {
        memcpy(next, charts[i].styles, CHART_STYLES);
        next += CHART_STYLES;
        const Color *luxels = light->luxels.items + charts[i].first_luxel;
        for (size_t k = 0, count = count_luxels(&charts[i], charts[i].styles); k < count; k++)
            for (int shift = 16; shift >= 0; shift -= 8)
                *next++ = (uint8_t)(luxels[k] >> shift);
    }
    uint64_t checksum = digest_bytes(0, bytes, *size - WORD);
    memcpy(next, &checksum, WORD);
    return bytes;
}

static bool is_sound(const LevelLight *light, const uint8_t *bytes, size_t size) {
    if (size < 2 * (size_t)WORD || size > INT32_MAX || memcmp(bytes, &light->key, WORD) != 0)
        return false;
    size_t place = WORD, end = size - WORD;
    for (size_t i = 0; i < light->charts.count; i++) {
        if (place + CHART_STYLES > end || bytes[place] == NO_STYLE) return false;
        place += CHART_STYLES + CHANNELS * count_luxels(&light->charts.items[i], bytes + place);
    }
    uint64_t checksum = digest_bytes(0, bytes, end);
    return place == end && memcmp(bytes + end, &checksum, WORD) == 0;
}

bool light_file_read(LevelLight *light, const uint8_t *bytes, size_t size) {
    if (!is_sound(light, bytes, size) || !array_reserve(&light->luxels, size / CHANNELS))
        return false;
    light->luxels.count = 0;
    const uint8_t *next = bytes + WORD;
    for (size_t i = 0; i < light->charts.count; i++) {
        LightChart *chart = &light->charts.items[i];
        size_t count = count_luxels(chart, next);
        for (int layer = 0; layer < CHART_STYLES; layer++)
            chart->styles[layer] =
                layer && chart->styles[layer - 1] == NO_STYLE ? NO_STYLE : next[layer];
        chart->first_luxel = (uint32_t)light->luxels.count;
        for (next += CHART_STYLES; count--; next += CHANNELS)
            light->luxels.items[light->luxels.count++] =
                COLOR_BLACK | (Color)next[0] << 16 | (Color)next[1] << 8 | next[2];
    }
    light->version++;
    return true;
}
