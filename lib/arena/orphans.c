#include "arena/orphans.h"

#ifdef __linux__

#include "base/io.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LIST_SIZE = 1 << 14, MAX_GENERATIONS = 1000 };

/* As many of the main thread's children as fit, each followed by a space. */
static bool list_children(char bytes[LIST_SIZE], Text *list) {
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%ld/children", (long)getpid());
    int fd = io_open(path, O_RDONLY);
    ssize_t size = fd < 0 ? -1 : io_read(fd, bytes, LIST_SIZE);
    io_close(fd);
    *list = (Text){bytes, size > 0 ? (size_t)size : 0};
    return size >= 0;
}

/* Returns whether there were any. */
static bool collect(bool by_force) {
    char bytes[LIST_SIZE];
    Text list;
    bool any = list_children(bytes, &list) && list.size > 0;
    for (uint64_t pid; text_take_number(&list, &pid) && text_take(&list, " ");)
        waitpid((pid_t)pid, NULL, by_force && kill((pid_t)pid, SIGKILL) == 0 ? 0 : WNOHANG);
    return any;
}

/* Children that came with the process, from a shell's `exec`, are not ours to stop. */
bool orphans_adopt(void) {
    char bytes[LIST_SIZE];
    Text list;
    return list_children(bytes, &list) && list.size == 0 && prctl(PR_SET_CHILD_SUBREAPER, 1L) == 0;
}

void orphans_reap(void) { collect(false); }

void orphans_kill(void) {
    for (int generation = 0; generation < MAX_GENERATIONS && collect(true); generation++)
        continue;
}

#else

bool orphans_adopt(void) { return false; }
void orphans_reap(void) {}
void orphans_kill(void) {}

#endif
