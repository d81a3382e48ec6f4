// YAJL reports each value in turn. Those of open containers wait on a stack, and move to the arena
// side by side when theirs closes.
#include "formats/json/json.h"

#include "base/array.h"
#include "base/numbers.h"
#include "formats/text/decimal.h"
#include "formats/text/tokenizer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

typedef struct {
    JsonDocument *document;
    size_t size;
    yajl_handle parser;
    bool is_ending; // the text has run out
    size_t last_end;
    ARRAY(Json) stack;
    size_t open[JSON_MAX_DEPTH], depth;
    const char *key;
    size_t key_length;
    const char *cause; // why a callback gave up, unless for want of memory
} Reader;

static bool refuse(Reader *reader, const char *cause) {
    reader->cause = cause;
    return false;
}

static size_t token_end(const Reader *reader) {
    return reader->is_ending ? reader->size : yajl_get_bytes_consumed(reader->parser);
}

static int add(Reader *reader, Json value) {
    size_t start = reader->last_end;
    const char *text = reader->document->text;
    while (text[start] <= ' ' || text[start] == ',' || text[start] == ':')
        start++;
    value.start = (uint32_t)start;
    value.end = (uint32_t)(reader->last_end = token_end(reader));
    value.key = reader->key;
    value.key_length = (uint32_t)reader->key_length;
    reader->key = NULL;
    reader->key_length = 0;
    return array_push(&reader->stack, value);
}

// A string with escapes comes in a buffer that is used again.
static const char *keep(Reader *reader, const unsigned char *string, size_t length) {
    if ((uintptr_t)string - (uintptr_t)reader->document->text < reader->size)
        return (const char *)string;
    char *copy = arena_take(&reader->document->arena, length);
    return copy ? memcpy(copy, string, length) : NULL;
}

static int on_null(void *reader) {
    return add(reader, (Json){.kind = JSON_NULL});
}

static int on_boolean(void *reader, int value) {
    return add(reader, (Json){.kind = JSON_BOOLEAN, .boolean = value});
}

// decimal_read is quick, but exact only for up to 15 digits.
static bool read_fraction(const char *text, size_t length, double *number) {
    char copy[512];
    if (length <= 16) return decimal_read(text, text + length, number);
    if (length >= sizeof copy) return false;
    memcpy(copy, text, length);
    copy[length] = '\0';
    return isfinite(*number = strtod(copy, NULL));
}

static int on_number(void *reader, const char *text, size_t length) {
    Json value = {.kind = JSON_NUMBER, .is_integer = true, .integer = 0};
    int sign = *text == '-' ? -1 : 1;
    for (size_t i = sign < 0; i < length && value.is_integer; i++)
        value.is_integer =
            text[i] >= '0' && text[i] <= '9' &&
            !__builtin_mul_overflow(value.integer, 10, &value.integer) &&
            !__builtin_add_overflow(value.integer, sign * (text[i] - '0'), &value.integer);
    if (!value.is_integer && !read_fraction(text, length, &value.number))
        return refuse(reader, "this number is too large or too long");
    return add(reader, value);
}

static int on_string(void *reader, const unsigned char *string, size_t length) {
    const char *kept = keep(reader, string, length);
    return kept &&
           add(reader, (Json){.kind = JSON_STRING, .string = kept, .count = (uint32_t)length});
}

static int on_key(void *context, const unsigned char *key, size_t length) {
    Reader *reader = context;
    reader->last_end = token_end(reader);
    reader->key_length = length;
    return (reader->key = keep(reader, key, length)) != NULL;
}

static int open_container(Reader *reader, JsonKind kind) {
    if (reader->depth == JSON_MAX_DEPTH)
        return refuse(reader, "arrays and objects are nested more than 100 deep");
    reader->open[reader->depth++] = reader->stack.count;
    return add(reader, (Json){.kind = kind});
}

static int on_array(void *reader) {
    return open_container(reader, JSON_ARRAY);
}

static int on_object(void *reader) {
    return open_container(reader, JSON_OBJECT);
}

static int on_close(void *context) {
    Reader *reader = context;
    size_t at = reader->open[--reader->depth], count = reader->stack.count - at - 1;
    Json *container = &reader->stack.items[at];
    Json *items = arena_take(&reader->document->arena, count * sizeof *items);
    if (!items) return false;
    container->items = memcpy(items, container + 1, count * sizeof *items);
    container->count = (uint32_t)count;
    container->end = (uint32_t)(reader->last_end = token_end(reader));
    reader->stack.count = at + 1;
    return true;
}

static size_t line_at(const char *text, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r'));
    return line;
}

// YAJL's own messages read "parse error: cause.\n".
static void report_failure(const Reader *reader, yajl_status status, Error *error) {
    const JsonDocument *document = reader->document;
    unsigned char *message = yajl_get_error(reader->parser, false, NULL, 0);
    const char *cause = reader->cause, *own = message ? strstr((char *)message, ": ") : NULL;
    if (status == yajl_status_error && own)
        cause = strstr(own, "premature EOF") ? "the JSON ends too soon" : own + 2;
    size_t end = token_end(reader), length = cause ? strcspn(cause, "\n") : 0;
    if (length && cause[length - 1] == '.') length--;
    if (cause)
        error_set(error, "%s:%zu: %.*s", document->name, line_at(document->text, end - (end > 0)),
                  (int)length, cause);
    else
        error_set_out_of_memory(error);
    if (message) yajl_free_error(reader->parser, message);
}

bool json_read(JsonDocument *document, const char *text, size_t size, const char *name,
               Error *error) {
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,      NULL,
                                             on_number, on_string,  on_object, on_key,
                                             on_close,  on_array,   on_close};
    *document = (JsonDocument){.name = name};
    Tokenizer start;
    if (size > JSON_MAX_SIZE) return fail(error, "%s: JSON is limited to 2 GB", name);
    if (!tokenizer_open(&start, name, text, size, (Syntax){0, ""}, error)) return false;
    document->text = start.at;
    Reader reader = {.document = document, .size = (size_t)(start.end - start.at)};
    // YAJL cannot take a failed allocation, so its buffer for one string is not counted.
    reader.parser = yajl_alloc(&callbacks, NULL, &reader);
    yajl_status status = yajl_parse(reader.parser, (const unsigned char *)start.at, reader.size);
    reader.is_ending = status == yajl_status_ok;
    if (reader.is_ending) status = yajl_complete_parse(reader.parser);
    if (status == yajl_status_ok)
        document->root = reader.stack.items[0];
    else
        report_failure(&reader, status, error);
    yajl_free(reader.parser);
    array_free(&reader.stack);
    return status == yajl_status_ok;
}

void json_free(JsonDocument *document) {
    arena_free(&document->arena);
}

void json_report(const JsonDocument *document, const Json *value, const char *cause, Error *error) {
    char path[256] = "";
    for (const Json *at = &document->root; at->start != value->start;) {
        const Json *item = at->items;
        while (item->end <= value->start)
            item++;
        size_t length = strlen(path);
        if (at->kind == JSON_ARRAY)
            snprintf(path + length, sizeof path - length, "[%td]", item - at->items);
        else
            snprintf(path + length, sizeof path - length, "%s%.*s", length ? "." : "",
                     (int)MIN(item->key_length, 64), item->key);
        at = item;
    }
    error_set(error, "%s:%zu: %s%s%s", document->name, line_at(document->text, value->start), path,
              *path ? ": " : "", cause);
}

const Json *json_member(const Json *object, const char *key) {
    if (!object || object->kind != JSON_OBJECT) return NULL;
    size_t length = strlen(key);
    for (uint32_t i = object->count; i-- > 0;)
        if (object->items[i].key_length == length && memcmp(object->items[i].key, key, length) == 0)
            return &object->items[i];
    return NULL;
}
