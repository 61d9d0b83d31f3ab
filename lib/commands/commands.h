/* The table of commands, and what every command is written with.
 *
 * A command parses, then validates, then changes state, and only then writes its reply. That order
 * is what makes a failure change nothing. It returns false with the interpreter's fault set. */
#ifndef COMMANDS_COMMANDS_H
#define COMMANDS_COMMANDS_H

#include "commands/interpreter.h"
#include "protocol/fields.h"
#include "protocol/values.h"

typedef bool Handler(Interpreter *engine, Text arguments);

typedef enum { NEEDS_NOTHING, NEEDS_GAME, NEEDS_BATCH } Needs;

struct Command {
    char name[8];          /* compared as one word */
    const char *arguments; /* empty if it takes none, which is then checked for it */
    Handler *run;
    Needs needs;
    bool
        varies; /* the reply depends on the release or the scores file, not on the commands alone */
    const char *summary;
    const char *details; /* lines for `help NAME` */
};

/* In the order of `help`, and ended by one with no handler. */
extern const Command commands[];

const Command *commands_find(Text name);

/* Fails for a name that is no command, saying what was probably meant. */
bool commands_reject_name(Text name, FaultCode code, Fault *fault);

/* A seed that must be given, where `random` takes one from the system. */
bool commands_read_seed(Interpreter *engine, const Option *option, uint64_t *seed);

Handler command_new;                                                 /* new.c */
Handler command_move, command_undo, command_redo, command_export;    /* play.c */
Handler command_board, command_status, command_peek, command_events; /* look.c */
Handler command_hint, command_playout;                               /* advice.c */
Handler command_batch, command_step;                                 /* batch.c */
Handler command_submit, command_top;                                 /* leaderboard.c */
Handler command_format, command_help, command_version, command_quit; /* meta.c */

#endif
