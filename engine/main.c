#include "host/host.h"
#include "platform/system.h"

// The error screen has already shown a script's failure.
static int run(int count, char **arguments) {
    int status = host_main(count, arguments);
    if (status != 0 && (host.aborted || !host.showed_error)) system_show_errors();
    return status;
}

int main(int count, char **arguments) {
    return system_run(count, arguments, run);
}
