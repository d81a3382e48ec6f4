// The fields of a glTF's JSON, checked as they are read.
#include "formats/gltf/gltf_parts.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { WORK_A_BYTE = 256 };

bool gltf_fail(Gltf *gltf, const Json *place, const char *format, ...) {
    if (gltf->failed) return false;
    Error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    json_report(&gltf->document, place, cause.message, gltf->error);
    gltf->failed = true;
    return false;
}

bool gltf_out_of_memory(Gltf *gltf) {
    if (!gltf->failed) error_set_out_of_memory(gltf->error);
    gltf->failed = true;
    return false;
}

bool gltf_spend(Gltf *gltf, const Json *place, size_t amount) {
    if (amount > gltf->allowance)
        return gltf_fail(gltf, place, "the file unfolds to over %d times its size", WORK_A_BYTE);
    gltf->allowance -= amount;
    return !gltf->failed;
}

void gltf_allow(Gltf *gltf, size_t bytes) {
    gltf->allowance += MIN(bytes, (SIZE_MAX - gltf->allowance) / WORK_A_BYTE) * WORK_A_BYTE;
}

void *gltf_take(Gltf *gltf, size_t count, size_t size) {
    void *block = gltf->failed ? NULL : model_data_take(gltf->data, count, size);
    if (!block) gltf_out_of_memory(gltf);
    return block;
}

void *gltf_keep(Gltf *gltf, void *block) {
    if (block && array_push(&gltf->blocks, block)) return block;
    memory_free(block);
    gltf_out_of_memory(gltf);
    return NULL;
}

static bool check_kind(Gltf *gltf, const Json *value, JsonKind kind) {
    static const char *const names[] = {"null",     "true or false", "a number",
                                        "a string", "an array",      "an object"};
    // Languages with one kind of table write an empty object as [].
    if (kind == JSON_OBJECT && value->kind == JSON_ARRAY && !value->count) return true;
    return value->kind == kind || gltf_fail(gltf, value, "must be %s", names[kind]);
}

static const Json *member(Gltf *gltf, const Json *object, const char *key) {
    if (!object || !check_kind(gltf, object, JSON_OBJECT) ||
        !gltf_spend(gltf, object, object->count))
        return NULL;
    const Json *value = json_member(object, key);
    return value && value->kind != JSON_NULL ? value : NULL;
}

const Json *gltf_field(Gltf *gltf, const Json *object, const char *key, JsonKind kind) {
    const Json *value = member(gltf, object, key);
    return value && check_kind(gltf, value, kind) ? value : NULL;
}

const Json *gltf_required(Gltf *gltf, const Json *object, const char *key, JsonKind kind) {
    const Json *value = gltf_field(gltf, object, key, kind);
    if (object && !value) gltf_fail(gltf, object, "has no %s", key);
    return value;
}

const Json *gltf_extension(Gltf *gltf, const Json *object, const char *name) {
    return gltf_field(gltf, gltf_field(gltf, object, "extensions", JSON_OBJECT), name, JSON_OBJECT);
}

const Json *gltf_list(Gltf *gltf, const Json *object, const char *key) {
    static const Json empty = {.kind = JSON_ARRAY};
    const Json *list = gltf_field(gltf, object, key, JSON_ARRAY);
    return list ? list : &empty;
}

bool gltf_flag(Gltf *gltf, const Json *object, const char *key, bool fallback) {
    const Json *value = gltf_field(gltf, object, key, JSON_BOOLEAN);
    return value ? value->boolean : fallback;
}

static double number_of(Gltf *gltf, const Json *value) {
    if (!check_kind(gltf, value, JSON_NUMBER)) return 0;
    if (fabs(json_number(value)) < 1e38) return json_number(value);
    gltf_fail(gltf, value, "must be below 1e38");
    return 0;
}

double gltf_number(Gltf *gltf, const Json *object, const char *key, double fallback) {
    const Json *value = member(gltf, object, key);
    return value ? number_of(gltf, value) : fallback;
}

static size_t size_of(Gltf *gltf, const Json *value) {
    double number = number_of(gltf, value);
    if (number >= 0 && number <= UINT32_MAX && number == floor(number)) return (size_t)number;
    gltf_fail(gltf, value, "must be a whole number from 0 to %u", UINT32_MAX);
    return 0;
}

size_t gltf_size(Gltf *gltf, const Json *object, const char *key, size_t fallback) {
    const Json *value = member(gltf, object, key);
    return value ? size_of(gltf, value) : fallback;
}

bool gltf_numbers(Gltf *gltf, const Json *object, const char *key, size_t count, double *numbers) {
    const Json *list = gltf_field(gltf, object, key, JSON_ARRAY);
    if (!list) return false;
    if (list->count != count) return gltf_fail(gltf, list, "must have %zu numbers", count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = number_of(gltf, &list->items[i]);
    return !gltf->failed;
}

int gltf_choice(Gltf *gltf, const Json *object, const char *key, const char *const names[]) {
    const Json *value = gltf_field(gltf, object, key, JSON_STRING);
    if (!value) return 0;
    for (int i = 0; names[i]; i++)
        if (json_equals(value, names[i])) return i;
    gltf_fail(gltf, value, "glTF has no %s '%.*s'", key, (int)MIN(value->count, 60), value->string);
    return 0;
}

const Json *gltf_item(Gltf *gltf, const Json *number, const Json *list, uint32_t *index) {
    if (!number) return NULL;
    size_t place = size_of(gltf, number);
    if (place >= list->count)
        gltf_fail(gltf, number, "refers to number %zu, but the list has %u", place, list->count);
    if (gltf->failed || !check_kind(gltf, &list->items[place], JSON_OBJECT)) return NULL;
    if (index) *index = (uint32_t)place;
    return &list->items[place];
}

const Json *gltf_follow(Gltf *gltf, const Json *object, const char *key, const char *list,
                        uint32_t *index) {
    const Json *number = member(gltf, object, key);
    return number ? gltf_item(gltf, number, gltf_list(gltf, gltf->root, list), index) : NULL;
}

static const char *copy_text(Gltf *gltf, const char *text, size_t length) {
    char *copy = gltf_take(gltf, length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

const char *gltf_copy_string(Gltf *gltf, const Json *string) {
    return string && string->kind == JSON_STRING ? copy_text(gltf, string->string, string->count)
                                                 : NULL;
}

const char *gltf_copy_extras(Gltf *gltf, const Json *object) {
    const Json *extras = member(gltf, object, "extras");
    return extras
               ? copy_text(gltf, gltf->document.text + extras->start, extras->end - extras->start)
               : NULL;
}
