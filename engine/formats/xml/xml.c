#include "formats/xml/xml.h"

#include <expat.h>
#include <limits.h>
#include <string.h>

typedef struct {
    XML_Parser parser;
    XmlDocument *document;
    size_t open[XML_MAX_DEPTH];
    int depth;
    ARRAY(char) text;  // since the last tag
    const char *cause; // once this is set, handlers that Expat still calls do nothing
    bool out_of_memory;
} Reader;

static void stop(Reader *reader, const char *cause) {
    if (!reader->cause) XML_StopParser(reader->parser, XML_FALSE);
    reader->cause = cause;
}

static bool check_memory(Reader *reader, bool succeeded) {
    reader->out_of_memory |= !succeeded;
    if (!succeeded) stop(reader, "");
    return succeeded;
}

static const char *keep(Reader *reader, const char *text, size_t length) {
    if (!length) return "";
    char *copy = arena_take(&reader->document->texts, length + 1);
    if (!check_memory(reader, copy)) return "";
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

static void open_element(void *context, const char *name, const char **attributes) {
    Reader *reader = context;
    XmlDocument *document = reader->document;
    if (reader->depth == XML_MAX_DEPTH) stop(reader, "elements are nested more than 100 deep");
    if (reader->cause) return;
    size_t count = 0;
    while (attributes[count])
        count++;
    const char **kept = arena_take(&document->texts, (count + 1) * sizeof *kept);
    if (!check_memory(reader, kept && array_reserve(&document->elements, 1))) return;
    for (size_t i = 0; i < count; i++)
        kept[i] = keep(reader, attributes[i], strlen(attributes[i]));
    kept[count] = NULL;
    reader->open[reader->depth] = document->elements.count;
    document->elements.items[document->elements.count++] =
        (XmlElement){keep(reader, name, strlen(name)), kept, "",
                     XML_GetCurrentLineNumber(reader->parser), reader->depth++};
    reader->text.count = 0;
}

static void close_element(void *context, const char *name) {
    (void)name;
    Reader *reader = context;
    if (reader->cause) return;
    XmlElement *element = &reader->document->elements.items[reader->open[--reader->depth]];
    element->text = keep(reader, reader->text.items, reader->text.count);
    reader->text.count = 0;
}

static void add_text(void *context, const char *text, int length) {
    Reader *reader = context;
    if (reader->cause || !check_memory(reader, array_reserve(&reader->text, length + 1))) return;
    memcpy(reader->text.items + reader->text.count, text, length);
    reader->text.count += length;
}

// Old versions of Tiled name a DTD, which is never fetched. Entities need an internal subset.
static void check_doctype(void *context, const char *name, const char *system, const char *public,
                          int has_internal_subset) {
    (void)name, (void)system, (void)public;
    if (has_internal_subset) stop(context, "a DOCTYPE may not declare entities or anything else");
}

bool xml_read(XmlDocument *document, const char *bytes, size_t size, const char *name,
              Error *error) {
    if (size > INT_MAX / 2) return fail(error, "%s: larger than the limit of 1 GiB", name);
    Reader reader = {.parser = XML_ParserCreate(NULL), .document = document};
    if (!reader.parser) return fail_memory(error);
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, open_element, close_element);
    XML_SetCharacterDataHandler(reader.parser, add_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, check_doctype);
    bool read = XML_Parse(reader.parser, bytes, (int)size, XML_TRUE) == XML_STATUS_OK;
    if (reader.out_of_memory)
        error_set_out_of_memory(error);
    else if (!read)
        error_set(error, "%s:%zu: %s", name, (size_t)XML_GetCurrentLineNumber(reader.parser),
                  reader.cause ? reader.cause : XML_ErrorString(XML_GetErrorCode(reader.parser)));
    XML_ParserFree(reader.parser);
    array_free(&reader.text);
    return read;
}

void xml_free(XmlDocument *document) {
    array_free(&document->elements);
    arena_free(&document->texts);
}
