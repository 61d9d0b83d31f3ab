/* nonblocking COMMAND...: runs the command with its standard streams set not to block. */
#include <fcntl.h>
#include <unistd.h>

int main(int argc, char **argv) {
    for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++)
        fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
    if (argc > 1) execvp(argv[1], argv + 1);
    return 127;
}
