// Elements must form one tree within the limit of depth, and a failure must name the file.
#include "formats/xml/xml.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    size_t used = memory_used();
    XmlDocument document = {0};
    Error error;
    bool read = xml_read(&document, (const char *)bytes, size, "fuzz", &error);
    if (read ? !document.elements.count : strncmp(error.message, "fuzz:", 5) != 0) abort();
    for (size_t i = 1; read && i < document.elements.count; i++) {
        const XmlElement *element = &document.elements.items[i];
        if (element->depth < 1 || element->depth > element[-1].depth + 1 ||
            element->depth >= XML_MAX_DEPTH || !strlen(element->name))
            abort();
    }
    xml_free(&document);
    if (memory_used() != used) abort();
    return 0;
}
