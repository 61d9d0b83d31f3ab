/* measure RUNS INPUT COMMAND...: runs the command on that standard input, reads its output through
 * a pipe, and prints the shortest time in microseconds and the peak resident size in KiB. */
#include "base/io.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static bool run(const char *input, char **command) {
    static char discarded[1 << 20];
    int output[2], status = 0;
    if (pipe(output) != 0) return false;
    pid_t pid = fork();
    if (pid == 0) {
        dup2(open(input, O_RDONLY), STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        execvp(command[0], command);
        _exit(127);
    }
    close(output[1]);
    while (file_read(output[0], discarded, sizeof discarded) > 0)
        continue;
    close(output[0]);
    return waitpid(pid, &status, 0) == pid && WIFEXITED(status) && WEXITSTATUS(status) <= 1;
}

int main(int argc, char **argv) {
    if (argc < 4) return (int)io_complain("usage: measure RUNS INPUT COMMAND...");
    Nanoseconds best = INT64_MAX;
    for (long runs = strtol(argv[1], NULL, 10); runs > 0; runs--) {
        Nanoseconds start = clock_now();
        if (!run(argv[2], argv + 3)) return (int)io_complain("%s failed", argv[3]);
        Nanoseconds spent = clock_now() - start;
        if (spent < best) best = spent;
    }
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("%lld %ld\n", (long long)best / 1000, usage.ru_maxrss);
    return 0;
}
