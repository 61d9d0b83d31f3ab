/* Implements `--fields`, which prints only the values of some fields. With `--fields score,moves`,
 * a reply line that has `score=4` and `moves=1` becomes `4 1`. A line that lacks any of the fields
 * is left out. */
#ifndef CLI_PICKER_H
#define CLI_PICKER_H

#include "commands/commands.h"

/* To start, set `names` and zero the rest. */
typedef struct {
    const char *names; /* the names of the fields, separated by commas */
    bool was_asked;    /* some command has run whose reply can have all the fields on one line */
} Picker;

/* Checks the names before any command runs. Prints an error and returns false unless some command's
 * reply can have all the fields on one line. */
bool picker_check(const Picker *picker);

/* For each line of a command's text reply that has all the fields, appends a line of their values
 * to `out`. */
void picker_pick(Picker *picker, const Command *command, Text reply, Buffer *out);

/* Call this after the last command. Prints an error and returns false if none of the commands that
 * ran can reply with all the fields on one line. */
bool picker_end(const Picker *picker);

#endif
