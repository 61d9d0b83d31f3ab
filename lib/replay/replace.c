#include "replay/replace.h"

#include "base/io.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool take_on_access(int fd, const struct stat *old) {
    /* Only root may give a file away, and a group may be closed to us too. */
    bool owned =
        fchown(fd, old->st_uid, old->st_gid) == 0 || fchown(fd, (uid_t)-1, old->st_gid) == 0;
    (void)owned;
    return fchmod(fd, old->st_mode & 07777) == 0;
}

static bool write_and_rename(char *temporary, const char *target, const struct stat *old,
                             Text bytes) {
    int fd = mkstemp(temporary);
    if (fd < 0) return false;
    bool done = io_write(fd, bytes) && take_on_access(fd, old) && io_sync(fd) &&
                rename(temporary, target) == 0;
    int cause = errno;
    io_close(fd);
    if (done)
        io_sync_folder_of(target);
    else
        unlink(temporary);
    errno = cause;
    return done;
}

const char *replace_file(const char *path, Text bytes) {
    struct stat old;
    if (stat(path, &old) != 0) return strerror(errno);
    if (!S_ISREG(old.st_mode)) return "not an ordinary file";
    char *target = realpath(path, NULL);
    if (!target) return strerror(errno);
    Buffer temporary = {0};
    buffer_printf(&temporary, "%.*s/.update-XXXXXX", (int)(strrchr(target, '/') - target), target);

    /* A signal waits, or it would leave the temporary file behind. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const char *problem = temporary.failed ? "out of memory"
                          : write_and_rename(temporary.bytes, target, &old, bytes)
                              ? NULL
                              : strerror(errno);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    buffer_free(&temporary);
    free(target);
    return problem;
}
