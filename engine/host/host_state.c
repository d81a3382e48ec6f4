// What the host's parts share, apart from host.c, which calls them.
#include "host/host.h"

enum { STATUS_ERROR = 1 };

Host host;

void host_abort(const Error *error) {
    fprintf(stderr, "engine: %s\n", error->message);
    host.status = STATUS_ERROR;
    host.aborted = true;
    host.next = NEXT_EXIT;
}
