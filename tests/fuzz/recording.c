// Reads a recording as a replay does, and feeds its events to the input state.
#include "host/input/recording.h"
#include "platform/input/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    RecordingReader reader = {"fuzz", (const char *)bytes, (const char *)bytes + size, 0};
    RecordingHeader header;
    Entry entry;
    Error error;
    input = (Input){0};
    if (!recording_read_header(&reader, &header, &error)) return 0;
    while (recording_read_entry(&reader, &entry, &error) && entry.kind != ENTRY_END)
        if (entry.kind == ENTRY_EVENT) input_apply(&entry.event);
    return 0;
}
