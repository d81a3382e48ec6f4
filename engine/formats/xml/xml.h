// XML, through Expat. A document that declares an entity is refused, and nothing outside it is
// read.
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"

enum { XML_MAX_DEPTH = 100 };

typedef struct {
    const char *name;
    const char **attributes; // each name and then its value, ended by NULL
    const char *text;        // what follows its last child, or all that it holds if it has none
    size_t line;
    int depth; // the root's is 0
} XmlElement;

// Texts are in UTF-8.
typedef struct {
    ARRAY(XmlElement) elements; // in the order that they open
    Arena texts;
} XmlDocument;

// `document` starts zeroed, and is to be freed after a failure too. An error is "name:line: cause".
bool xml_read(XmlDocument *document, const char *bytes, size_t size, const char *name,
              Error *error);
void xml_free(XmlDocument *document);
