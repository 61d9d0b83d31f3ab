/* Prints each command's example line, for tests that must cover the whole table of commands. */
#include "commands/commands.h"

#include <stdio.h>

int main(void) {
    for (const Command *command = commands; command->run; command++) {
        if (!command->example) {
            fprintf(stderr, "'%s' has no example\n", command->name);
            return 1;
        }
        puts(command->example);
    }
    return 0;
}
