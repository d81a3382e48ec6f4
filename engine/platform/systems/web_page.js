// Links the functions of web_page.h to the worker's `page` object, turning pointers into values.
mergeInto(LibraryManager.library, {
    page_thread_count: function() { return Module.page.threadCount; },
    page_program_file: function(path, size) { stringToUTF8(Module.page.program, path, size); },
    page_data_folder: function(path, size) { stringToUTF8(Module.page.dataFolder, path, size); },
    page_set_deadline: function(
        isNewCall, seconds,
        complaint) { Module.page.setDeadline(isNewCall, seconds, () => UTF8ToString(complaint)); },
    page_end: function(status, lastWords) { Module.page.end(status, UTF8ToString(lastWords)); },

    page_apply: function(title, fullscreen, relativeMouse, cursorHidden) {
        Module.page.reply.settings = {
            title: UTF8ToString(title),
            fullscreen: !!fullscreen,
            relativeMouse: !!relativeMouse,
            cursorHidden: !!cursorHidden,
        };
    },
    page_request_size: function(
        width, height,
        resizable) { Module.page.requestSize({width, height, resizable: !!resizable}); },
    page_desktop_size: function(width, height) {
        HEAP32[width >> 2] = Module.page.request.desktop.width;
        HEAP32[height >> 2] = Module.page.request.desktop.height;
    },
    page_is_hidden: function() { return Module.page.request.hidden; },
    page_is_closing: function() { return !!Module.page.request.closing; },
    page_refresh_rate: function() { return Module.page.request.refreshRate; },
    page_begin_frame: function(width, height) { Module.page.beginFrame(width, height); },
    page_put_pixels: function(first, pixels, count) {
        Module.page.reply.frame.bytes.set(HEAPU8.subarray(pixels, pixels + 4 * count), 4 * first);
    },
    page_next_event: function(name, numbers, text, secondText, size) {
        const event = Module.page.request.events.shift();
        if (!event) return false;
        const texts = [name, text, secondText];
        let number = numbers >> 3;
        for (const value of event) {
            if (typeof value === "string")
                stringToUTF8(value, texts.shift(), size);
            else
                HEAPF64[number++] = value;
        }
        return true;
    },
});
