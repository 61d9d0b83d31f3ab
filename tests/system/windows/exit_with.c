/* Reads a line, shows its arguments, and exits with the code that the first one gives. */
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    char line[1024];
    if (count < 2 || !fgets(line, sizeof line, stdin)) return 0;
    fputs("arguments:", stderr);
    for (int i = 1; i < count; i++)
        fprintf(stderr, " [%s]", arguments[i]);
    fputs(".\n", stderr);
    return (int)strtoul(arguments[1], NULL, 0);
}
