// Ticks, interrupts and the end of the process, on Linux and macOS.
#include "platform/system.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static void (*tick)(void);
static pthread_t main_thread;
static void (*crash_handler)(void);

static void on_alarm(int signal_number) {
    if (pthread_equal(pthread_self(), main_thread))
        tick();
    else
        pthread_kill(main_thread, signal_number);
}

void system_watch(Watcher watcher) {
    tick = watcher.tick;
    main_thread = pthread_self();
    struct sigaction once = {.sa_handler = watcher.interrupt,
                             .sa_flags = SA_RESTART | SA_RESETHAND};
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    signal(SIGXFSZ, SIG_IGN); // so that the write fails instead
}

void system_start_ticks(void) {
    struct timeval period = {0, 1000000 / TICKS_A_SECOND};
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
}

void system_note_call(CallEvent event, double deadline) {
    (void)event, (void)deadline;
}

static void on_crash(int signal_number) {
    (void)signal_number;
    crash_handler();
}

void system_catch_crash(void (*handler)(void)) {
    crash_handler = handler;
    signal(SIGSEGV, on_crash);
}

void system_end_process(int status, const char *last_words) {
    _exit(write(STDERR_FILENO, last_words, strlen(last_words)) < 0 && *last_words ? 1 : status);
}

bool system_process_is_gone(int id) {
    return kill(id, 0) != 0 && errno == ESRCH;
}
