// The broad phase: which of many moving circles touch during one step.
#pragma once

#include "base/array.h"
#include "base/error.h"

enum { CONTACTS_MAX_BODIES = 1 << 20, CONTACTS_MAX_PAIRS = 1 << 22 };

// An upright cylinder that goes from `from` to `to` at an even speed. Only `top` may be infinite.
typedef struct {
    double from[2], to[2], radius;
    double bottom, top;
    bool wanted; // a pair is left out if neither body is
} Body;

typedef struct {
    double time; // when they first touch, from 0 to 1
    uint32_t first, second;
} Contact;

// Its arrays are kept from step to step, so a steady game allocates nothing. Zeroed, it is empty.
typedef struct {
    ARRAY(Body) bodies;
    ARRAY(Contact) pairs;

    ARRAY(struct BodyBox) boxes;
    ARRAY(struct BodyNode) nodes;
} Contacts;

// Fills `pairs` from `bodies`: the earliest first, and then in the order of the bodies.
bool contacts_find(Contacts *contacts, Error *error);
void contacts_free(Contacts *contacts);
