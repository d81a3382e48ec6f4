#include "host/host.h"

int main(int count, char **arguments) {
    return host_main(count, arguments);
}
