#include "platform/files/file_names.h"

#include "base/numbers.h"
#include "formats/font/utf8.h"

#include <string.h>
#include <strings.h>

// A device's name stays one with spaces or any extension after it.
static bool is_device(const char *name) {
    static const char *const plain[] = {"con", "prn", "aux", "nul", "conin$", "conout$"};
    static const char *const raised[] = {"\u00B9", "\u00B2", "\u00B3"};
    size_t length = strcspn(name, ".");
    while (length && name[length - 1] == ' ')
        length--;
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (strlen(plain[i]) == length && strncasecmp(name, plain[i], length) == 0) return true;
    if (strncasecmp(name, "com", 3) != 0 && strncasecmp(name, "lpt", 3) != 0) return false;
    for (size_t i = 0; length == 5 && i < COUNT_OF(raised); i++)
        if (strncmp(name + 3, raised[i], 2) == 0) return true;
    return length == 4 && name[3] >= '1' && name[3] <= '9';
}

const char *file_name_fault(const char *name) {
    const char *end = name + strlen(name);
    if (strpbrk(name, ":\\")) return "cannot hold ':' or '\\'";
    if (strpbrk(name, "*?\"<>|")) return "cannot hold any of * ? \" < > |";
    for (const char *at = name; at < end;) {
        const char *start = at;
        uint32_t code = read_character(&at, end);
        if (code < ' ') return "cannot hold a control character";
        if ((code == REPLACEMENT && strncmp(start, "\uFFFD", 3) != 0) || code >> 11 == 0xD800 >> 11)
            return "must be UTF-8";
    }
    if (end > name && strchr(". ", end[-1])) return "cannot end with a dot or a space";
    return is_device(name) ? "cannot be that of a device, such as con, aux, nul or com1" : NULL;
}

static uint32_t lower_case(uint32_t code) {
    // With a distance of 1, capitals and small letters take turns.
    static const struct {
        uint32_t first, last, distance;
    } capitals[] = {
        {'A', 'Z', 32},     {0xC0, 0xD6, 32},   {0xD8, 0xDE, 32},   {0x100, 0x12E, 1},
        {0x132, 0x136, 1},  {0x139, 0x147, 1},  {0x14A, 0x176, 1},  {0x179, 0x17D, 1},
        {0x391, 0x3AB, 32}, {0x400, 0x40F, 80}, {0x410, 0x42F, 32},
    };
    for (size_t i = 0; i < COUNT_OF(capitals) && code >= capitals[i].first; i++)
        if (code <= capitals[i].last &&
            (capitals[i].distance > 1 || (code - capitals[i].first) % 2 == 0))
            return code + capitals[i].distance;
    return code;
}

bool file_names_match(const char *a, const char *b) {
    const char *a_end = a + strlen(a), *b_end = b + strlen(b);
    while (a < a_end && b < b_end)
        if (lower_case(read_character(&a, a_end)) != lower_case(read_character(&b, b_end)))
            return false;
    return a == a_end && b == b_end;
}
