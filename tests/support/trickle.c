/* Copies standard input to standard output a byte at a time, with a pause after each line, so
 * that the reader sees many small pieces. */
#include <stdio.h>
#include <time.h>

int main(void) {
    for (int byte; (byte = getchar()) != EOF;) {
        if (putchar(byte) == EOF || fflush(stdout) != 0) return 1;
        if (byte == '\n') nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
    return 0;
}
