// Each value must know its place: the text there is that value, read by itself.
#include "formats/json/json.h"

#include "base/memory.h"

#include <stdlib.h>

static void check(const JsonDocument *document, const Json *value) {
    JsonDocument own;
    Error error;
    if (!json_read(&own, document->text + value->start, value->end - value->start, "own", &error) ||
        own.root.kind != value->kind || own.root.count != value->count)
        abort();
    json_free(&own);
    json_report(document, value, "cause", &error);
    if (value->kind >= JSON_ARRAY && value->count)
        check(document, &value->items[value->end % value->count]);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    size_t used = memory_used();
    JsonDocument document;
    Error error = {{0}};
    if (json_read(&document, (const char *)bytes, size, "fuzz", &error))
        check(&document, &document.root);
    else if (strncmp(error.message, "fuzz:", 5) != 0)
        abort();
    json_free(&document);
    if (memory_used() != used) abort();
    return 0;
}
