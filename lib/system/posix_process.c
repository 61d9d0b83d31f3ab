/* POSIX: signals, and other programs.
 *
 * Each program runs in a process group of its own, so that one signal reaches all that it starts.
 * Beside it runs a guard: a shell that reads from a pipe that we hold open and never write to. If
 * we die, even by SIGKILL, that read ends and the guard kills the group. */
#include "system/posix.h"

#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

/* A shell's exit statuses for a command that never started. */
enum { CANNOT_RUN = 126, CANNOT_FIND = 127 };

static int guard_pipe[2] = {-1, -1};

/* The ends are to be closed even if this fails. */
static bool open_pipe(int ends[2]) {
    if (pipe(ends) != 0) return false;
    ends[0] = posix_make_private(ends[0]);
    ends[1] = posix_make_private(ends[1]);
    return ends[0] >= 0 && ends[1] >= 0;
}

/* ---- Signals ---- */

enum { STOP_SIGNALS = 3 };
static const int stop_signals[STOP_SIGNALS] = {SIGINT, SIGTERM, SIGHUP};
static atomic_int caught_signal;

static void note_signal(int number) { caught_signal = number; }

bool signals_catch(void) {
    if (!open_pipe(guard_pipe)) return false;
    for (int i = 0; i < STOP_SIGNALS; i++) {
        struct sigaction action = {.sa_handler = note_signal}, before;
        sigemptyset(&action.sa_mask);
        sigaction(stop_signals[i], NULL, &before);
        bool under_nohup = stop_signals[i] == SIGHUP && before.sa_handler == SIG_IGN;
        if (!under_nohup) sigaction(stop_signals[i], &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, exit statuses would be lost */
    return true;
}

bool signals_caught(void) { return caught_signal != 0; }

void signals_pass_on(void) {
    if (!caught_signal) return;
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
}

/* ---- Starting ---- */

/* After `stty tostop`, a terminal stops any process group but ours that writes to it. */
static bool terminal_stops_writers(void) {
    struct termios terminal;
    return tcgetattr(STDERR_FILENO, &terminal) == 0 && terminal.c_lflag & TOSTOP;
}

/* Returns the shell's process number, which is also its group's. */
static pid_t start_shell(char *script, int input, int output, int errors) {
    bool own_session = terminal_stops_writers(); /* a terminal controls only its own session */
    pid_t id = fork();
    if (id > 0 && !own_session) setpgid(id, id); /* in case we run before the child does */
    if (id != 0) return id;

    if (own_session)
        setsid();
    else
        setpgid(0, 0);
    signal(SIGPIPE, SIG_DFL);
    if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        (errors < 0 || dup2(errors, STDERR_FILENO) >= 0))
        execv("/bin/sh", (char *[]){(char[]){"sh"}, (char[]){"-c"}, script, NULL});
    _exit(CANNOT_FIND);
}

static pid_t start_guard(pid_t group) {
    char script[64];
    snprintf(script, sizeof script, "read -r _; kill -s KILL -- -%ld", (long)group);
    return start_shell(script, guard_pipe[0], guard_pipe[0], guard_pipe[0]);
}

bool process_start(Process *process, const char *command, bool pipe_errors) {
    /* A space keeps the shell from taking the command for an option. The usual `--` will not do,
     * since FreeBSD's shell takes that for the command. */
    size_t size = strlen(command) + 2;
    char *script = malloc(size);
    if (!script) return false;
    snprintf(script, size, " %s", command);

    /* One at a time, or a child could inherit another's pipe before it is made private. */
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    int input[2] = {-1, -1}, output[2] = {-1, -1}, errors[2] = {-1, -1};
    pthread_mutex_lock(&starting);
    bool piped = open_pipe(input) && open_pipe(output) && (!pipe_errors || open_pipe(errors));
    pid_t id = piped ? start_shell(script, input[0], output[1], errors[1]) : -1;
    int cause = errno;
    pid_t guard = id > 0 ? start_guard(id) : -1;
    *process = (Process){input[1], output[0], errors[0], input[0], id, guard, .in_shell = true};
    pthread_mutex_unlock(&starting);
    free(script);
    file_close(output[1]);
    file_close(errors[1]);
    if (id > 0) return fcntl(process->input, F_SETFL, O_NONBLOCK), true;

    process_close_input(process);
    file_close(process->output);
    file_close(process->errors);
    errno = cause;
    return false;
}

/* ---- Talking ---- */

ptrdiff_t process_write(Process *process, const char *bytes, size_t size) {
    ssize_t written = write(process->input, bytes, size);
    if (written >= 0 || errno == EINTR) return written < 0 ? 0 : written;
    if (errno != EAGAIN) return -1;
    /* The pipe is full. While we hold its other end, we cannot see whether the program does. */
    file_close(process->unread);
    process->unread = NO_FILE;
    return 0;
}

bool pipe_wait(File pipe, bool to_write, Nanoseconds time) {
    struct pollfd watched = {.fd = pipe, .events = to_write ? POLLOUT : POLLIN};
    return poll(&watched, 1, (int)((time + CLOCK_MILLISECOND - 1) / CLOCK_MILLISECOND)) > 0;
}

/* Only Linux answers FIONREAD at a pipe's write end, so this asks the read end. */
size_t process_unread_input(const Process *process, Nanoseconds time) {
    (void)time;
    int count = 0;
    return process->unread >= 0 && ioctl(process->unread, FIONREAD, &count) == 0 ? (size_t)count
                                                                                 : 0;
}

void process_close_input(Process *process) {
    file_close(process->input);
    file_close(process->unread);
    process->input = process->unread = NO_FILE;
}

/* ---- Stopping ---- */

/* Leaves it a zombie, so that its number cannot pass to another group before process_kill. */
bool process_has_ended(const Process *process, ProcessEnd *end) {
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)process->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || !info.si_pid)
        return false;
    bool exited = info.si_code == CLD_EXITED;
    /* macOS also reports a child that is only stopped, though we do not ask for that. */
    if (!exited && info.si_code != CLD_KILLED && info.si_code != CLD_DUMPED) return false;
    int status = info.si_status + (exited ? 0 : 128), cause = status - 128;
    const char *remark = status == CANNOT_RUN    ? " (not executable)"
                         : status == CANNOT_FIND ? " (command not found)"
                                                 : "";
    *end = (ProcessEnd){status, cause == SIGKILL, .unstarted = *remark != '\0'};
    if (exited)
        snprintf(end->how, sizeof end->how, "exited with status %d%s", status, remark);
    else
        snprintf(end->how, sizeof end->how, "was killed by signal %d (%s)", cause,
                 strsignal(cause));
    for (int i = 0; i < STOP_SIGNALS; i++)
        end->terminated |= cause == stop_signals[i];
    return true;
}

static void kill_group(pid_t leader) {
    if (leader <= 0) return;
    kill(leader, SIGKILL); /* in case it is not in its group */
    kill(-leader, SIGKILL);
    while (waitpid(leader, NULL, 0) < 0 && errno == EINTR)
        continue;
    while (waitpid(-leader, NULL, 0) > 0 || errno == EINTR)
        continue;
}

void process_kill(Process *process) {
    kill_group((pid_t)process->id);
    kill_group((pid_t)process->guard);
    process_close_input(process);
    file_close(process->output);
}

/* ---- Orphans, which only Linux hands over ---- */

enum { LIST_SIZE = 1 << 14, MAX_GENERATIONS = 1000 };

static bool adopting;

/* As many of the main thread's children as fit, each number followed by a space. */
static bool list_children(char list[LIST_SIZE]) {
    snprintf(list, LIST_SIZE, "/proc/self/task/%ld/children", (long)getpid());
    File file = file_open(list, OPEN_READ);
    ptrdiff_t size = file < 0 ? -1 : file_read(file, list, LIST_SIZE - 1);
    file_close(file);
    list[size > 0 ? size : 0] = '\0';
    return size >= 0;
}

/* Returns whether there were any. */
static bool collect_orphans(bool by_force) {
    char list[LIST_SIZE], *next = list;
    if (!adopting || !list_children(list)) return false;
    for (pid_t id; (id = (pid_t)strtol(next, &next, 10)) > 0 && *next == ' ';)
        waitpid(id, NULL, by_force && kill(id, SIGKILL) == 0 ? 0 : WNOHANG);
    return list[0] != '\0';
}

void process_adopt_orphans(void) {
#ifdef __linux__
    /* Children that came with the process, from a shell's `exec`, are not ours to stop. */
    char list[LIST_SIZE];
    adopting = list_children(list) && !list[0] && prctl(PR_SET_CHILD_SUBREAPER, 1L) == 0;
#endif
}

void process_reap_orphans(void) { collect_orphans(false); }

void process_kill_orphans(void) {
    for (int generation = 0; generation < MAX_GENERATIONS && collect_orphans(true); generation++)
        continue;
}
