/* process.h for Windows: Ctrl-C and child processes.
 *
 * Each child runs in a job object, which is Windows' way to group processes. Everything that the
 * child starts stays in the job. Windows kills the whole job when its handle is closed, which also
 * happens if we die. So the job serves as the watchdog: a Process's `id` is the child's handle, and
 * its `watchdog` is the job's handle. */
#include "system/windows.h"

#include <stdatomic.h>

/* ---- Stop signals ---- */

static atomic_bool caught;

static BOOL WINAPI note_request(DWORD event) {
    caught = true;
    /* When the console is closed, Windows ends the program as soon as this handler returns. Block
     * here, to give the other threads time to clean up. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return TRUE;
}

bool signals_catch(void) {
    /* Children inherit this mode, so one that crashes or lacks a DLL exits without a dialog box. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    return windows_check(SetConsoleCtrlHandler(note_request, TRUE));
}

bool signals_caught(void) { return caught; }

void signals_pass_on(void) {
    if (caught) ExitProcess(STATUS_CONTROL_C_EXIT);
}

/* ---- Starting ---- */

enum { PIPE_SIZE = 1 << 16, WRITE_SIZE = 4096, COMMAND_SIZE = 8192 };

/* Opens a pipe to or from a child. Returns our end, and puts the child's end in `theirs`. It is a
 * named pipe, because an anonymous one cannot be read with a time limit. */
static File open_pipe(bool we_write, File *theirs) {
    char name[64];
    snprintf(name, sizeof name, "\\\\.\\pipe\\2048-engine-%llx", system_entropy());
    DWORD access = we_write ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED;
    DWORD mode = PIPE_REJECT_REMOTE_CLIENTS | (we_write ? PIPE_NOWAIT : PIPE_WAIT);
    File ours = file_of(CreateNamedPipeA(name, access | FILE_FLAG_FIRST_PIPE_INSTANCE, mode, 1,
                                         PIPE_SIZE, PIPE_SIZE, 0, NULL));
    if (ours == NO_FILE) return NO_FILE;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    access = we_write ? GENERIC_READ | FILE_WRITE_ATTRIBUTES : GENERIC_WRITE | FILE_READ_ATTRIBUTES;
    *theirs = file_of(CreateFileA(name, access, 0, &inherited, OPEN_EXISTING, 0, NULL));
    return ours;
}

static File share_standard_error(void) {
    HANDLE self = GetCurrentProcess(), copy;
    return DuplicateHandle(self, handle_of(STANDARD_ERROR), self, &copy, 0, TRUE,
                           DUPLICATE_SAME_ACCESS)
               ? file_of(copy)
               : NO_FILE;
}

/* Rewrites a command in place, so that one written for /bin/sh also works in cmd.exe. It drops a
 * trailing `# comment`, and turns the slashes in each program's path into backslashes. Returns
 * whether the command uses variables, pipes or other syntax that needs a shell. */
static bool translate(wchar_t *command) {
    bool quoted = false, in_path = true, in_word = false, needs_shell = false;
    for (wchar_t *at = command; *at; at++) {
        quoted ^= *at == L'"';
        bool blank = !quoted && wcschr(L" \t", *at), joint = !quoted && wcschr(L"|&(", *at);
        if (*at == L'#' && !quoted && !in_word) {
            *at = L'\0';
            break;
        }
        if (*at == L'/' && in_path) *at = L'\\';
        needs_shell |= *at == L'%' || (!quoted && wcschr(L"|&<>^", *at));
        in_path = joint || (in_path && !(blank && in_word));
        in_word = !blank && !joint;
    }
    return needs_shell;
}

/* Creates the child in a process group of its own, so that it does not get our Ctrl-C. It is
 * created suspended, so that it cannot start other processes before it has joined the job. */
static bool create(wchar_t *line, STARTUPINFOW *streams, PROCESS_INFORMATION *started) {
    return CreateProcessW(NULL, line, NULL, NULL, TRUE, CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED,
                          NULL, NULL, streams, started);
}

static bool create_shell(const wchar_t *command, STARTUPINFOW *streams,
                         PROCESS_INFORMATION *started) {
    wchar_t path[COMMAND_SIZE] = L"", line[2 * COMMAND_SIZE + 32];
    GetCurrentDirectoryW(COMMAND_SIZE, path);
    if (wcsncmp(path, L"\\\\", 2) == 0) { /* cmd.exe would switch to another folder */
        static const char advice[] =
            "In a network folder with no drive letter, a command must be "
            "an .exe and its arguments, since cmd.exe cannot work there.\n";
        file_write(STANDARD_ERROR, advice, sizeof advice - 1);
        SetLastError(ERROR_FILE_NOT_FOUND);
        return false;
    }
    if (!GetEnvironmentVariableW(L"ComSpec", path, COMMAND_SIZE)) wcscpy(path, L"cmd.exe");
    /* /d skips the user's start-up commands, and /s takes all between the outer quotes as it is. */
    swprintf(line, sizeof line / sizeof *line, L"\"%ls\" /d /s /c \"%ls\"", path, command);
    return create(line, streams, started);
}

static bool start_in_job(Process *process, const char *command, File output, File errors) {
    wchar_t line[COMMAND_SIZE];
    if (!MultiByteToWideChar(CP_UTF8, 0, command + strspn(command, " \t"), -1, line, COMMAND_SIZE))
        return false;
    HANDLE job = CreateJobObjectW(NULL, NULL);
    process->watchdog = job ? file_of(job) : NO_FILE;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    STARTUPINFOW streams = {.cb = sizeof streams,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = handle_of(process->unread),
                            .hStdOutput = handle_of(output),
                            .hStdError = handle_of(errors)};
    PROCESS_INFORMATION started;
    if (!job ||
        !SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
        return false;
    /* Try to start a plain command directly. If that fails, use the shell, which also finds scripts
     * and built-in commands. */
    process->in_shell = translate(line) || !create(line, &streams, &started);
    if (process->in_shell && !create_shell(line, &streams, &started)) return false;
    process->id = file_of(started.hProcess);
    AssignProcessToJobObject(job, started.hProcess);
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    return true;
}

bool process_start(Process *process, const char *command, bool pipe_errors) {
    /* Start one child at a time, or a child could inherit the pipes that are meant for another. */
    static SRWLOCK starting = SRWLOCK_INIT;
    File output = NO_FILE, errors = NO_FILE;
    *process = (Process){NO_FILE, NO_FILE, NO_FILE, NO_FILE, NO_FILE, NO_FILE, false};
    AcquireSRWLockExclusive(&starting);
    process->input = open_pipe(true, &process->unread);
    process->output = open_pipe(false, &output);
    if (pipe_errors)
        process->errors = open_pipe(false, &errors);
    else
        errors = share_standard_error();
    bool piped =
        process->unread != NO_FILE && output != NO_FILE && (errors != NO_FILE || !pipe_errors);
    bool started = windows_check(piped && start_in_job(process, command, output, errors));
    SetHandleInformation(handle_of(process->unread), HANDLE_FLAG_INHERIT, 0);
    file_close(output);
    file_close(errors);
    ReleaseSRWLockExclusive(&starting);
    if (started) return true;
    process_kill(process);
    file_close(process->errors);
    return false;
}

/* ---- Talking ---- */

/* A non-blocking pipe accepts none of a write that does not fit whole, so we write small pieces. */
ptrdiff_t process_write(Process *process, const char *bytes, size_t size) {
    DWORD written = size < WRITE_SIZE ? (DWORD)size : WRITE_SIZE;
    if (!windows_check(WriteFile(handle_of(process->input), bytes, written, &written, NULL)))
        return -1;
    if (written > 0) return (ptrdiff_t)written;
    /* The pipe is full, perhaps because the child has closed its end. Our copy of that end would
     * hide this, so close the copy. The next write then fails if no reader is left. */
    file_close(process->unread);
    process->unread = NO_FILE;
    return 0;
}

/* To wait for data, we read zero bytes, which completes as soon as any have arrived. Windows has no
 * such way to wait for room in a pipe, so a writer just pauses and tries again. */
bool pipe_wait(File pipe, bool to_write, Nanoseconds time) {
    if (!to_write)
        return windows_read_pipe(handle_of(pipe), &(char){0}, &(DWORD){0}, milliseconds_of(time)) !=
               ERROR_OPERATION_ABORTED;
    Sleep(time > 0);
    return true;
}

static JOBOBJECT_BASIC_ACCOUNTING_INFORMATION count_processes(const Process *process) {
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION job = {.ActiveProcesses = 1};
    QueryInformationJobObject(handle_of((File)process->watchdog),
                              JobObjectBasicAccountingInformation, &job, sizeof job, NULL);
    return job;
}

/* Peeking into the pipe would block while the child is reading it. So we peek only after every
 * process in the job has ended. */
size_t process_unread_input(const Process *process, Nanoseconds time) {
    for (; count_processes(process).ActiveProcesses > 0; time -= 10 * CLOCK_MILLISECOND) {
        if (time <= 0) return 0;
        Sleep(10);
    }
    DWORD count = 0;
    return PeekNamedPipe(handle_of(process->unread), NULL, 0, NULL, &count, NULL) ? count : 0;
}

void process_close_input(Process *process) {
    file_close(process->input);
    file_close(process->unread);
    process->input = process->unread = NO_FILE;
}

/* ---- Stopping ---- */

/* If the exit code shows that the program never ran, returns the reason. Otherwise returns "". */
static const char *why_unstarted(const Process *process, DWORD code) {
    switch (code) {
    case 0xC0000135: return " (a DLL is missing)";
    case 0xC0000138:
    case 0xC0000139: return " (a DLL lacks a function)";
    case 0xC0000142: return " (a DLL failed to start)";
    case 0xC000007B: return " (it or a DLL is for another system)";
    case 9009: return " (command not found)";
    default: break;
    }
    /* cmd.exe exits with a plain 1 when it cannot find a command. We recognise that case because
     * the shell is then the only process that ever ran in the job. */
    bool alone = process->in_shell && code == 1 && count_processes(process).TotalProcesses == 1;
    return alone ? " (command not found)" : "";
}

bool process_has_ended(const Process *process, ProcessEnd *end) {
    HANDLE handle = handle_of((File)process->id);
    DWORD code;
    if (WaitForSingleObject(handle, 0) != WAIT_OBJECT_0 || !GetExitCodeProcess(handle, &code))
        return false;
    const char *remark = why_unstarted(process, code);
    *end = (ProcessEnd){(int)code, code == STATUS_CONTROL_C_EXIT, .unstarted = *remark != '\0'};
    if (code >> 31)
        snprintf(end->how, sizeof end->how, "ended with Windows code 0x%08lX%s", code, remark);
    else
        snprintf(end->how, sizeof end->how, "exited with status %lu%s", code, remark);
    return true;
}

void process_kill(Process *process) {
    if (process->id != NO_FILE) {
        TerminateJobObject(handle_of((File)process->watchdog), 1);
        TerminateProcess(handle_of((File)process->id), 1);
        WaitForSingleObject(handle_of((File)process->id), INFINITE);
    }
    file_close((File)process->id);
    file_close((File)process->watchdog);
    process_close_input(process);
    file_close(process->output);
}

/* Nothing escapes from a job, so there are no orphans. */
void process_adopt_orphans(void) {}
void process_reap_orphans(void) {}
void process_kill_orphans(void) {}
