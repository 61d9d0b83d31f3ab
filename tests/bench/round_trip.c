/* The two ends of a conversation that does nothing else, for tests/bench/arena.
 *
 *   round_trip       is a bot that plays the last legal move
 *   round_trip N     sends that bot one state N times, with one write and one read for each */
#include <stdlib.h>
#include <unistd.h>

/* A read may also hold the last state of the game before. */
static int answer(void) {
    char lines[4096];
    for (ssize_t size; (size = read(STDIN_FILENO, lines, sizeof lines)) > 1;)
        if (lines[size - 2] != '-' && write(STDOUT_FILENO, lines + size - 2, 2) != 2) return 1;
    return 0;
}

static int ask(long count) {
    static const char state[] =
        "board=2,0,0,0/8,4,0,0/16,8,2,0/64,32,4,2 score=512 moves=64 state=playing legal=RU\n";
    int down[2], up[2];
    if (pipe(down) != 0 || pipe(up) != 0) return 1;
    if (fork() == 0) {
        close(down[1]);
        return dup2(down[0], STDIN_FILENO) < 0 || dup2(up[1], STDOUT_FILENO) < 0 || answer();
    }
    close(up[1]);
    for (char move[16]; count > 0; count--)
        if (write(down[1], state, sizeof state - 1) < 0 || read(up[0], move, sizeof move) != 2)
            return 1;
    return 0;
}

int main(int argc, char **argv) { return argc > 1 ? ask(strtol(argv[1], NULL, 10)) : answer(); }
