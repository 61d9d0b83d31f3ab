#include "base/child.h"

#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* ---- Signals ---- */

static atomic_int interruption, cancelled;
static int lifeline[2] = {-1, -1}; /* never written to, so a read of it ends when we do */

void child_cancel_waits(void) { cancelled = true; }
bool child_waits_are_cancelled(void) { return cancelled; }

static void on_signal(int number) {
    interruption = number;
    cancelled = true;
}

bool child_catch_signals(void) {
    static const int caught[] = {SIGINT, SIGTERM, SIGHUP};
    if (!io_pipe(lifeline)) return false;
    for (size_t i = 0; i < COUNT_OF(caught); i++) {
        struct sigaction action = {.sa_handler = on_signal}, before;
        sigemptyset(&action.sa_mask);
        sigaction(caught[i], NULL, &before);
        bool under_nohup = caught[i] == SIGHUP && before.sa_handler == SIG_IGN;
        if (!under_nohup) sigaction(caught[i], &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, exit statuses would be lost */
    return true;
}

void child_pass_interruption_on(void) {
    if (!interruption) return;
    signal(interruption, SIG_DFL);
    raise(interruption);
}

/* ---- Starting ---- */

/* A `group` of 0 is a new one. Returns 0 or an error number. */
static int spawn_shell(pid_t *pid, pid_t group, const char *command, int input, int output) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    int error = posix_spawn_file_actions_init(&files);
    if (error) return error;
    error = posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    if (!error) error = posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    if (!error) error = posix_spawnattr_init(&attributes);
    if (!error) {
        sigset_t restored;
        sigemptyset(&restored);
        sigaddset(&restored, SIGPIPE);
        posix_spawnattr_setsigdefault(&attributes, &restored);
        posix_spawnattr_setpgroup(&attributes, group);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
        union { /* posix_spawn does not write to its arguments, but its type says that it may */
            const char *readable[5];
            char *writable[5];
        } words = {{"sh", "-c", "--", command, NULL}};
        error = posix_spawn(pid, "/bin/sh", &files, &attributes, words.writable, environ);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&files);
    return error;
}

bool child_start(Child *child, const char *command, size_t line_limit) {
    /* One at a time, or a child could inherit another's pipe before it is made private. */
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    int down[2] = {-1, -1}, up[2] = {-1, -1};
    pid_t pid = 0;
    pthread_mutex_lock(&starting);
    bool piped = io_pipe(down) && io_pipe(up);
    int error = piped ? spawn_shell(&pid, 0, command, down[0], up[1]) : errno;
    /* A second shell waits in the child's group, to kill it if we die without doing so. */
    if (piped && !error)
        spawn_shell(&(pid_t){0}, pid, "read -r _; kill -s KILL 0", lifeline[0], lifeline[0]);
    pthread_mutex_unlock(&starting);
    io_close(down[0]);
    io_close(up[1]);
    if (!piped || error) {
        io_close(down[1]);
        io_close(up[0]);
        errno = error;
        return false;
    }
    fcntl(down[1], F_SETFL, O_NONBLOCK);
    *child = (Child){.pid = pid, .to = down[1], .from = up[0], .lines = {.limit = line_limit}};
    return true;
}

/* ---- Talking ---- */

/* Leaves it unreaped, so that its number still names its group and no other. */
static bool has_exited(pid_t pid, siginfo_t *end) {
    *end = (siginfo_t){0};
    return waitid(P_PID, (id_t)pid, end, WEXITED | WNOHANG | WNOWAIT) == 0 && end->si_pid != 0;
}

/* We may be the late one, after Ctrl-Z, so there is one more look once the deadline has passed. */
static ChildEvent wait_until_ready(Child *child, short event, Nanoseconds deadline) {
    enum { LOOK_EVERY_MS = 50 }; /* for a cancellation, or the child's death */
    struct pollfd watched = {.fd = event == POLLIN ? child->from : child->to, .events = event};
    for (bool died = false; !cancelled;) {
        Nanoseconds left = deadline - clock_now();
        if (left <= 0 && child->overdue) return CHILD_TIMEOUT;
        child->overdue = left <= 0;
        int64_t milliseconds = died || child->overdue ? 0 : left / CLOCK_MILLISECOND + 1;
        if (milliseconds > LOOK_EVERY_MS) milliseconds = LOOK_EVERY_MS;
        if (poll(&watched, 1, (int)milliseconds) > 0) return CHILD_OK;
        if (died) return CHILD_CLOSED;
        /* What it started may hold its pipes open after it has failed. */
        siginfo_t end;
        died = has_exited(child->pid, &end) && end.si_status != 0;
    }
    return CHILD_INTERRUPTED;
}

ChildEvent child_send(Child *child, Text text, Nanoseconds deadline) {
    ChildEvent event = CHILD_OK;
    child->overdue = false;
    while (text.size > 0 && event == CHILD_OK) {
        ssize_t size = write(child->to, text.bytes, text.size);
        if (size >= 0)
            text = text_from(text, (size_t)size);
        else if (errno == EAGAIN)
            event = wait_until_ready(child, POLLOUT, deadline);
        else if (errno != EINTR)
            event = CHILD_CLOSED;
    }
    child->refused |= event == CHILD_CLOSED;
    return event;
}

bool child_has_unread_input(const Child *child) {
    int unread = 0;
#ifdef FIONREAD
    ioctl(child->to, FIONREAD, &unread);
#endif
    return child->refused || unread > 0;
}

ChildEvent child_read_line(Child *child, Text *line, Nanoseconds deadline) {
    for (;;) {
        LinesEvent found = lines_next(&child->lines, line);
        if (found == LINES_LINE) return CHILD_OK;
        if (found == LINES_END) return CHILD_CLOSED;
        if (found != LINES_HUNGRY || child->lines.too_long) return CHILD_TOO_LONG;
        ChildEvent event = wait_until_ready(child, POLLIN, deadline);
        if (event != CHILD_OK) return event;
        ssize_t size = io_read(child->from, child->piece, sizeof child->piece);
        lines_feed(&child->lines, (Text){child->piece, size > 0 ? (size_t)size : 0});
    }
}

/* ---- Stopping ---- */

void child_close_input(Child *child) {
    io_close(child->to);
    child->to = -1;
}

ChildEnd child_stop(Child *child, Nanoseconds deadline) {
    if (child->pid == 0) return (ChildEnd){0};
    child_close_input(child);
    siginfo_t info;
    while (!has_exited(child->pid, &info) && !cancelled && clock_now() < deadline)
        nanosleep(&(struct timespec){.tv_nsec = CLOCK_MILLISECOND / 4}, NULL);
    ChildEnd end = {.killed = !has_exited(child->pid, &info)};
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL); /* in case it left its group */
    while (waitpid(child->pid, &end.status, 0) < 0 && errno == EINTR)
        continue;
    while (waitpid(-child->pid, NULL, 0) > 0 || errno == EINTR)
        continue;
    io_close(child->from);
    lines_free(&child->lines);
    child->pid = 0;
    return end;
}
