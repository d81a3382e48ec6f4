// JSON text as a tree, read by YAJL. Strings point into the text where they can, so a model's
// embedded buffers are never copied, and each value knows its place, for messages.
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>
#include <string.h>

enum { JSON_MAX_DEPTH = 100, JSON_MAX_SIZE = INT32_MAX };

typedef enum {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} JsonKind;

// No NUL follows a key or a string.
typedef struct Json {
    const char *key; // in an object
    uint32_t key_length;
    uint32_t count;      // of items, or of a string's bytes
    uint32_t start, end; // in the text
    JsonKind kind;
    bool is_integer; // it is written as one, and fits `integer`
    union {
        bool boolean;
        double number;
        int64_t integer;
        const char *string;
        const struct Json *items;
    };
} Json;

typedef struct {
    const char *text, *name;
    Json root;
    Arena arena;
} JsonDocument;

// The text, and the name that messages give it, are not copied. Call json_free after a failure too.
bool json_read(JsonDocument *document, const char *text, size_t size, const char *name,
               Error *error);
void json_free(JsonDocument *document);

// Sets an error that reads "name:line: nodes[3].mesh: cause".
void json_report(const JsonDocument *document, const Json *value, const char *cause, Error *error);

// NULL unless `object` is one, and has that key. Of two the last counts.
const Json *json_member(const Json *object, const char *key);

static inline double json_number(const Json *value) {
    return value->is_integer ? (double)value->integer : value->number;
}

static inline bool json_starts_with(const Json *value, const char *text) {
    return value && value->kind == JSON_STRING && value->count >= strlen(text) &&
           memcmp(value->string, text, strlen(text)) == 0;
}

static inline bool json_equals(const Json *value, const char *text) {
    return json_starts_with(value, text) && value->count == strlen(text);
}
