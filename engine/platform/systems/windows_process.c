// The process on Windows: its arguments and output, sleeping, ticks and Ctrl-C.
//
// The program is linked as a windowed one, so that a double click opens no console. Its output
// goes where it was redirected, or else to the console that started it. With neither, the last
// errors are kept for a message box.
#include "platform/systems/windows_paths.h"

#include "base/numbers.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT_BYTES = 2000 };

static struct {
    HANDLE main_thread, errors, keeper;
    UINT console_code_page; // to put back, or 0
    char kept[2 * KEPT_BYTES + 1];
    Watcher watcher;
    void (*crash_handler)(void);
} process;

static DWORD WINAPI keep_last_errors(void *pipe) {
    for (DWORD size = 0, count; ReadFile(pipe, process.kept + size, KEPT_BYTES, &count, NULL);) {
        DWORD dropped = size + count > KEPT_BYTES ? size + count - KEPT_BYTES : 0;
        size += count - dropped;
        memmove(process.kept, process.kept + dropped, size);
        process.kept[size] = '\0';
    }
    return 0;
}

static bool is_connected(FILE *stream) {
    return _fileno(stream) >= 0 &&
           GetFileType((HANDLE)_get_osfhandle(_fileno(stream))) != FILE_TYPE_UNKNOWN;
}

// A stream that was never open has no number, so freopen and dup2 cannot be relied on.
static void connect_to(FILE *stream, HANDLE handle) {
    stream->_file = _open_osfhandle((intptr_t)handle, 0);
}

static HANDLE open_device(const wchar_t *name) {
    return CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                       OPEN_EXISTING, 0, NULL);
}

static HANDLE start_keeper(void) {
    HANDLE reading, writing;
    if (CreatePipe(&reading, &writing, NULL, 0))
        process.keeper = CreateThread(NULL, 0, keep_last_errors, reading, 0, NULL);
    return process.keeper ? writing : open_device(L"NUL");
}

static void connect_output(void) {
    bool has_output = is_connected(stdout), has_errors = is_connected(stderr);
    AttachConsole(ATTACH_PARENT_PROCESS); // which Ctrl-C needs too
    process.console_code_page = GetConsoleOutputCP();
    bool has_console = process.console_code_page != 0;
    if (has_console) SetConsoleOutputCP(CP_UTF8);
    if (!has_output) connect_to(stdout, open_device(has_console ? L"CONOUT$" : L"NUL"));
    if (!has_errors) connect_to(stderr, has_console ? open_device(L"CONOUT$") : start_keeper());
    if (is_connected(stdin)) _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ); // or a console would get each byte of UTF-8 apart
    setvbuf(stderr, NULL, _IONBF, 0);
    process.errors = (HANDLE)_get_osfhandle(_fileno(stderr));
}

static void restore_console(void) {
    if (process.console_code_page) SetConsoleOutputCP(process.console_code_page);
}

static void show_in_box(const char *text) {
    wchar_t words[sizeof process.kept];
    WidePath program;
    if (!*text || !MultiByteToWideChar(CP_UTF8, 0, text, -1, words, COUNT_OF(words))) return;
    bool is_named = GetModuleFileNameW(NULL, program.text, COUNT_OF(program.text));
    MessageBoxW(NULL, words, is_named ? wcsrchr(program.text, L'\\') + 1 : NULL,
                MB_ICONERROR | MB_SETFOREGROUND | MB_TOPMOST);
}

void system_show_errors(void) {
    if (!process.keeper) return;
    fclose(stderr); // which ends the pipe
    WaitForSingleObject(process.keeper, 1000);
    show_in_box(process.kept);
}

// After "--" an argument may be any text, so there only the name of a file gets forward slashes.
static char **take_arguments(int *count) {
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    char **arguments = wide ? calloc((size_t)*count + 1, sizeof *arguments) : NULL;
    bool is_text = false;
    for (int i = 0; arguments && i < *count; i++) {
        int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        char *argument = arguments[i] = malloc((size_t)size);
        if (!argument) abort();
        WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, argument, size, NULL, NULL);
        if (!is_text || system_file_info(argument).kind != FILE_ABSENT)
            system_use_slashes(argument);
        is_text = is_text || strcmp(argument, "--") == 0;
    }
    LocalFree(wide);
    return arguments;
}

int system_run(int count, char **arguments, MainFunction *program) {
    SetErrorMode(SEM_FAILCRITICALERRORS); // no dialog for a drive with no disk in it
    connect_output();
    atexit(restore_console);
    arguments = take_arguments(&count);
    return arguments ? program(count, arguments) : EXIT_FAILURE;
}

int system_processor_count(void) {
    DWORD_PTR allowed, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return MAX(__builtin_popcountll(allowed), 1);
}

int system_process_id(void) {
    return (int)GetCurrentProcessId();
}

bool system_process_is_gone(int id) {
    HANDLE other = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)id);
    if (!other) return GetLastError() == ERROR_INVALID_PARAMETER;
    bool has_ended = WaitForSingleObject(other, 0) == WAIT_OBJECT_0;
    CloseHandle(other);
    return has_ended;
}

// Sleep wakes on the scheduler's tick, which may be most of a frame late.
void system_sleep(double seconds) {
    enum { HIGH_RESOLUTION = 2, UNITS_A_SECOND = 10000000 };
    if (!(seconds > 0)) return;
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    LARGE_INTEGER from_now = {.QuadPart = -(LONGLONG)(seconds * UNITS_A_SECOND)};
    if (SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    CloseHandle(timer);
}

static BOOL WINAPI on_console_event(DWORD event) {
    static atomic_bool was_asked;
    if (atomic_exchange(&was_asked, true)) {
        restore_console();
        return FALSE;
    }
    bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    process.watcher.interrupt(is_key ? SIGINT : SIGTERM);
    if (!is_key) Sleep(INFINITE); // a return would end the process before the game has saved
    return TRUE;
}

void system_watch(Watcher watcher) {
    process.watcher = watcher;
    process.main_thread =
        OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT, FALSE, GetCurrentThreadId());
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

static void stop_main_thread(void) {
    SuspendThread(process.main_thread);
    // That only asks. This waits until it has stopped.
    GetThreadContext(process.main_thread, &(CONTEXT){.ContextFlags = CONTEXT_CONTROL});
}

static DWORD WINAPI give_ticks(void *unused) {
    (void)unused;
    for (;;) {
        system_sleep(1.0 / TICKS_A_SECOND);
        stop_main_thread();
        process.watcher.tick();
        ResumeThread(process.main_thread);
    }
    return 0;
}

void system_start_ticks(void) {
    static atomic_bool started;
    if (!atomic_exchange(&started, true))
        CloseHandle(CreateThread(NULL, 0, give_ticks, NULL, 0, NULL));
}

void system_note_call(CallEvent event, double deadline) {
    (void)event, (void)deadline;
}

static LONG WINAPI on_crash(EXCEPTION_POINTERS *crash) {
    (void)crash;
    process.crash_handler();
    return EXCEPTION_CONTINUE_SEARCH;
}

void system_catch_crash(void (*handler)(void)) {
    process.crash_handler = handler;
    SetUnhandledExceptionFilter(on_crash);
}

void system_end_process(int status, const char *last_words) {
    if (process.keeper && *last_words) {
        // A box needs the heap, which the main thread may have been stopped in.
        ResumeThread(process.main_thread);
        HeapLock(GetProcessHeap());
        stop_main_thread();
        HeapUnlock(GetProcessHeap());
        show_in_box(last_words);
    } else {
        WriteFile(process.errors, last_words, (DWORD)strlen(last_words), &(DWORD){0}, NULL);
    }
    restore_console();
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    abort();
}
