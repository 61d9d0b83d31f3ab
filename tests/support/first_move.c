/* A bot for `match` that plays its first legal move, for systems that have no POSIX shell. */
#include <stdio.h>
#include <string.h>

int main(void) {
    for (char state[1024]; fgets(state, sizeof state, stdin);) {
        const char *legal = strstr(state, "legal=");
        if (!legal || strstr(state, "state=over")) continue;
        if (printf("%c\n", legal[strlen("legal=")]) < 0 || fflush(stdout) != 0) return 1;
    }
    return 0;
}
