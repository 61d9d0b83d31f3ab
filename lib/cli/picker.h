/* `--fields`: picks some values out of each line of the replies. */
#ifndef CLI_PICKER_H
#define CLI_PICKER_H

#include "commands/commands.h"

/* Set `names`, and zero the rest. */
typedef struct {
    const char *names; /* with commas between them */
    bool was_asked;    /* a command has run whose reply can have a line with them all */
} Picker;

/* Complains, and is false, unless some command's reply can have a line with all the names. */
bool picker_check(const Picker *picker);

/* Adds the values of each line of this text reply that has them all. */
void picker_pick(Picker *picker, const Command *command, Text reply, Buffer *out);

/* Complains, and is false, if none of the commands that ran could have had such a line. */
bool picker_end(const Picker *picker);

#endif
