// Does to the engine what other Windows programs do, for windows_test.lua.
//
//   short FILE            prints the file's short name
//   hold FILE SHARE RUN   keeps the file open, with these FILE_SHARE bits, while RUN runs
//   lock FILE MS RUN      lets nobody open the file for the first MS milliseconds of RUN's output
//   console RUN           gives RUN a console, and prints what that shows in the end
//   interrupt RUN         gives RUN a console, and presses Ctrl-C at its first output
//   click RUN             starts RUN as a double click does, and prints its message box, if any
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static void print_wide(const wchar_t *text, int length) {
    static char bytes[1 << 16];
    int size = WideCharToMultiByte(CP_UTF8, 0, text, length, bytes, sizeof bytes, NULL, NULL);
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), bytes, (DWORD)size, &(DWORD){0}, NULL);
}

// With `output` NULL, it gets no standard handles.
static HANDLE start(wchar_t *command, HANDLE output) {
    STARTUPINFOW startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION child;
    startup.hStdOutput = startup.hStdError = output;
    if (!CreateProcessW(NULL, command, NULL, NULL, output != NULL, 0, NULL, NULL, &startup, &child))
        exit(100);
    return child.hProcess;
}

static int finish(HANDLE child) {
    DWORD status;
    WaitForSingleObject(child, INFINITE);
    GetExitCodeProcess(child, &status);
    return (int)status;
}

static HANDLE open_sharing(const wchar_t *path, int share) {
    HANDLE file = CreateFileW(path, GENERIC_READ, (DWORD)share, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) exit(101);
    return file;
}

static HANDLE start_until_output(wchar_t *command) {
    HANDLE reading, writing;
    char first;
    CreatePipe(&reading, &writing, &(SECURITY_ATTRIBUTES){.bInheritHandle = TRUE}, 1 << 16);
    HANDLE child = start(command, writing);
    CloseHandle(writing);
    ReadFile(reading, &first, 1, &(DWORD){0}, NULL);
    return child;
}

static int lock(const wchar_t *path, int milliseconds, wchar_t *command) {
    HANDLE file = open_sharing(path, 0), child = start_until_output(command);
    Sleep((DWORD)milliseconds);
    CloseHandle(file);
    return finish(child);
}

// Runs this program again, in a console of its own with no window, unless it is that run.
static void enter_console(void) {
    STARTUPINFOW startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION again;
    if (getenv("HAS_OWN_CONSOLE")) return;
    SetEnvironmentVariableW(L"HAS_OWN_CONSOLE", L"1");
    startup.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
    if (!CreateProcessW(NULL, GetCommandLineW(), NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL, NULL,
                        &startup, &again))
        exit(102);
    exit(finish(again.hProcess));
}

static int interrupt(wchar_t *command) {
    enter_console();
    HANDLE child = start_until_output(command);
    SetConsoleCtrlHandler(NULL, TRUE);
    GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
    return finish(child);
}

static int read_console(wchar_t *command) {
    wchar_t text[400];
    DWORD count = 0;
    enter_console();
    int status = finish(start(command, NULL));
    HANDLE screen = CreateFileW(L"CONOUT$", GENERIC_READ | GENERIC_WRITE,
                                FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    ReadConsoleOutputCharacterW(screen, text, ARRAYSIZE(text), (COORD){0, 0}, &count);
    print_wide(text, (int)count);
    return status;
}

static int click(wchar_t *command) {
    enum { BOX_TEXT = 0xFFFF };
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    FreeConsole();
    SetStdHandle(STD_OUTPUT_HANDLE, output);
    HANDLE child = start(command, NULL);
    while (WaitForSingleObject(child, 20) == WAIT_TIMEOUT) {
        wchar_t text[4096];
        HWND box = FindWindowW(L"#32770", NULL);
        if (!box || !IsWindowVisible(box)) continue;
        print_wide(text, (int)GetDlgItemTextW(box, BOX_TEXT, text, ARRAYSIZE(text)));
        PostMessageW(box, WM_CLOSE, 0, 0);
        break;
    }
    return finish(child);
}

int wmain(int count, wchar_t **words) {
    wchar_t name[MAX_PATH];
    if (count == 3 && wcscmp(words[1], L"console") == 0) return read_console(words[2]);
    if (count == 3 && wcscmp(words[1], L"interrupt") == 0) return interrupt(words[2]);
    if (count == 3 && wcscmp(words[1], L"click") == 0) return click(words[2]);
    if (count == 5 && wcscmp(words[1], L"lock") == 0)
        return lock(words[2], _wtoi(words[3]), words[4]);
    if (count == 5 && wcscmp(words[1], L"hold") == 0) {
        open_sharing(words[2], _wtoi(words[3]));
        return finish(start(words[4], GetStdHandle(STD_OUTPUT_HANDLE)));
    }
    if (count != 3 || wcscmp(words[1], L"short") != 0) return 2;
    print_wide(name, (int)GetShortPathNameW(words[2], name, MAX_PATH));
    return 0;
}
