#include "host/host.h"
#include "platform/system.h"

int main(int count, char **arguments) {
    return system_run(count, arguments, host_main);
}
