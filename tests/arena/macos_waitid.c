/* Preloaded, this makes Linux's waitid act as that of macOS, which reports a stopped child to a
 * caller that asked only for WEXITED. It makes the file `reported` when it has done so. */
#define _GNU_SOURCE /* NOLINT: for syscall */
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* NOLINTNEXTLINE: the library's names for the parameters are reserved */
int waitid(idtype_t type, id_t id, siginfo_t *info, int options) {
    long result = syscall(SYS_waitid, type, id, info, options | WSTOPPED, NULL);
    if (result == 0 && info->si_code == CLD_STOPPED) close(creat("reported", 0600));
    return (int)result;
}
