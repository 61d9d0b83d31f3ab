/* process.h for POSIX: signals and child processes.
 *
 * Each child runs in a process group of its own, so that one signal reaches the processes that it
 * starts too.
 *
 * Each child also has a watchdog, which kills that group if we die first. The watchdog is a shell
 * that reads from a pipe, which we hold open and never write to. When we die, even by SIGKILL, the
 * kernel closes the pipe, the read returns, and the shell goes on to its `kill` command. */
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

static int watchdog_pipe[2] = {-1, -1};

/* Opens a pipe whose ends children do not inherit. The caller must close both ends even if this
 * fails. */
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
    if (!open_pipe(watchdog_pipe)) return false;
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

/* Returns whether `stty tostop` is in effect. The terminal would then suspend a child as soon as it
 * wrote to standard error, because the child's process group is in the background. */
static bool terminal_stops_writers(void) {
    struct termios terminal;
    return tcgetattr(STDERR_FILENO, &terminal) == 0 && terminal.c_lflag & TOSTOP;
}

/* Runs `script` in /bin/sh with the given standard streams. An `errors` of -1 shares ours. Returns
 * the shell's process ID, which is also the ID of its new process group, or -1 on failure. */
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

static pid_t start_watchdog(pid_t group) {
    char script[64];
    snprintf(script, sizeof script, "read -r _; kill -s KILL -- -%ld", (long)group);
    return start_shell(script, watchdog_pipe[0], watchdog_pipe[0], watchdog_pipe[0]);
}

bool process_start(Process *process, const char *command, bool pipe_errors) {
    /* A leading space keeps the shell from taking a command that starts with a dash for an option.
     * The usual `--` will not do, since FreeBSD's shell takes that for the command. */
    size_t size = strlen(command) + 2;
    char *script = malloc(size);
    if (!script) return false;
    snprintf(script, size, " %s", command);

    /* Start one child at a time. Otherwise a child could inherit the pipes that another thread has
     * just opened, before they are marked close-on-exec. */
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    int input[2] = {-1, -1}, output[2] = {-1, -1}, errors[2] = {-1, -1};
    pthread_mutex_lock(&starting);
    bool piped = open_pipe(input) && open_pipe(output) && (!pipe_errors || open_pipe(errors));
    pid_t id = piped ? start_shell(script, input[0], output[1], errors[1]) : -1;
    int cause = errno;
    pid_t watchdog = id > 0 ? start_watchdog(id) : -1;
    *process = (Process){input[1], output[0], errors[0], input[0], id, watchdog, .in_shell = true};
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
    /* The pipe is full, perhaps because the child has closed its end. Our copy of that end would
     * hide this, so close the copy. The next write then fails if no reader is left. */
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

/* WNOWAIT leaves the child a zombie. That keeps its ID reserved, so that process_kill cannot hit an
 * unrelated group that was given the same ID. */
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
    kill(leader, SIGKILL); /* in case the leader is outside its own group */
    kill(-leader, SIGKILL);
    while (waitpid(leader, NULL, 0) < 0 && errno == EINTR)
        continue;
    while (waitpid(-leader, NULL, 0) > 0 || errno == EINTR)
        continue;
}

void process_kill(Process *process) {
    kill_group((pid_t)process->id);
    kill_group((pid_t)process->watchdog);
    process_close_input(process);
    file_close(process->output);
}

/* ---- Orphans, which only Linux lets us adopt ---- */

enum { LIST_SIZE = 1 << 14, MAX_GENERATIONS = 1000 };

static bool adopting;

/* Fills `list` with the process IDs of the main thread's children, as many as fit. Each ID is
 * followed by a space, so one that was cut short can be recognised. Returns false on failure. */
static bool list_children(char list[LIST_SIZE]) {
    snprintf(list, LIST_SIZE, "/proc/self/task/%ld/children", (long)getpid());
    File file = file_open(list, OPEN_READ);
    ptrdiff_t size = file < 0 ? -1 : file_read(file, list, LIST_SIZE - 1);
    file_close(file);
    list[size > 0 ? size : 0] = '\0';
    return size >= 0;
}

/* Reaps the orphans that have ended. With `by_force`, it kills them all first. Returns whether
 * there were any orphans. */
static bool collect_orphans(bool by_force) {
    char list[LIST_SIZE], *next = list;
    if (!adopting || !list_children(list)) return false;
    for (pid_t id; (id = (pid_t)strtol(next, &next, 10)) > 0 && *next == ' ';)
        waitpid(id, NULL, by_force && kill(id, SIGKILL) == 0 ? 0 : WNOHANG);
    return list[0] != '\0';
}

void process_adopt_orphans(void) {
#ifdef __linux__
    /* If a shell started us with `exec`, we may have inherited its children. We must not kill
     * those, so in that case we adopt nothing. */
    char list[LIST_SIZE];
    adopting = list_children(list) && !list[0] && prctl(PR_SET_CHILD_SUBREAPER, 1L) == 0;
#endif
}

void process_reap_orphans(void) { collect_orphans(false); }

void process_kill_orphans(void) {
    /* Killing an orphan makes orphans of its children, so repeat until none is left. */
    for (int generation = 0; generation < MAX_GENERATIONS && collect_orphans(true); generation++)
        continue;
}
