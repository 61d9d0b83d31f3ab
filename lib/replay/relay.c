#include "replay/relay.h"

#include "base/io.h"
#include "base/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum { PIECE = 2048, PIECES_IN_A_PIPE = 64, PATIENCE_MS = 50 };

static void pass_on(Text text) {
    char safe[4 * PIECE + QUOTE_PIECE];
    size_t size = 0;
    while (text.size > 0)
        if (text_take(&text, "\n") || text_take(&text, "\r\n"))
            safe[size++] = '\n';
        else if (text_take(&text, "\t"))
            safe[size++] = '\t';
        else
            size += quote_next(&text, QUOTE_TERMINAL, safe + size);
    io_write(STDERR_FILENO, (Text){safe, size});
}

/* It cannot wait for the pipe to close, since a process that outlived the child may hold it. */
static void *run(void *context) {
    Relay *relay = context;
    for (int left = PIECES_IN_A_PIPE; left > 0;) {
        bool ending = relay->ending;
        if (poll(&(struct pollfd){.fd = relay->from, .events = POLLIN}, 1, PATIENCE_MS) <= 0) {
            if (ending) break;
            continue;
        }
        char piece[PIECE];
        ssize_t size = io_read(relay->from, piece, sizeof piece);
        if (size <= 0) break;
        pass_on((Text){piece, (size_t)size});
        left -= ending;
    }
    return NULL;
}

static bool start_with_errors_to(int fd, Child *child, const char *command, size_t line_limit) {
    int own = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (own < 0 && errno != EBADF) return false;
    bool started = dup2(fd, STDERR_FILENO) >= 0 && child_start(child, command, line_limit);
    if (own >= 0)
        dup2(own, STDERR_FILENO);
    else
        io_close(STDERR_FILENO);
    io_close(own);
    return started;
}

bool relay_start_child(Relay *relay, Child *child, const char *command, size_t line_limit) {
    int ends[2] = {-1, -1};
    bool started = io_pipe(ends) && start_with_errors_to(ends[1], child, command, line_limit);
    io_close(ends[1]);
    relay->from = ends[0];
    relay->ending = false;
    int error = started ? thread_start(&relay->thread, run, relay) : errno;
    if (started && !error) return true;
    if (started) child_stop(child, 0);
    io_close(relay->from);
    errno = error;
    return false;
}

void relay_stop(Relay *relay) {
    relay->ending = true;
    pthread_join(relay->thread, NULL);
    io_close(relay->from);
}
