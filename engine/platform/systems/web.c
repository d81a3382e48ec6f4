// In a browser the engine runs in a worker, over files in memory. It has no signals, and may have
// no second thread, so it gets no ticks: the page keeps the deadline.
#include "platform/system.h"

#include "platform/systems/web_page.h"

static const char *complaint;

int system_processor_count(void) {
    return page_thread_count();
}

bool system_process_is_gone(int id) {
    return id != system_process_id();
}

void system_watch(Watcher watcher) {
    complaint = watcher.complaint;
}

void system_start_ticks(void) {}

// The page is not told that a call has ended: the next call or the step's end tells it soon enough.
void system_note_call(CallEvent event, double deadline) {
    if (event != CALL_LEFT && deadline > 0)
        page_set_deadline(event == CALL_ENTERED, deadline, complaint);
}

void system_catch_crash(void (*handler)(void)) {
    (void)handler; // the worker catches every trap
}

void system_end_process(int status, const char *last_words) {
    page_end(status, last_words);
}

bool system_program_file(Path *file) {
    page_program_file(file->text, sizeof file->text);
    return true;
}

bool system_data_folder(Path *folder) {
    page_data_folder(folder->text, sizeof folder->text);
    return true;
}

void system_list_private_folders(FileVisitor *visit, void *context) {
    (void)visit, (void)context; // a page sees none of the user's folders
}
