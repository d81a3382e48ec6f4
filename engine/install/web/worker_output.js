// Passes on stdout (1) and stderr (2). A line goes at once, in case the script then never returns;
// but a flood goes in batches, so that the page can keep up.
"use strict";

function captureOutput(FS, tell) {
    const PROMPT_LINES = 100, BATCH_MS = 100;
    const waiting = {1: "", 2: ""};
    let lines = 0, batchStart = 0;

    function flush() {
        for (const stream of [1, 2]) {
            if (waiting[stream]) tell(stream, waiting[stream]);
            waiting[stream] = "";
        }
    }

    function add(stream, text) {
        waiting[stream] += text;
        if (performance.now() - batchStart > BATCH_MS) [lines, batchStart] = [0, performance.now()];
        if (text.endsWith("\n") && lines++ < PROMPT_LINES) flush();
    }

    for (const stream of [1, 2]) {
        const decoder = new TextDecoder(), file = FS.getStream(stream);
        file.stream_ops = {
            ...file.stream_ops,
            write(_, heap, start, length) {
                add(stream, decoder.decode(heap.slice(start, start + length), {stream: true}));
                return length;
            },
        };
    }
    return {flush};
}
