/* The table of commands, which drives dispatch, `help` and recording, and their handlers.
 *
 * A handler parses, then validates, then changes state, and only then writes its reply. That order
 * is why a failure changes nothing. It returns false with the interpreter's fault set. */
#ifndef COMMANDS_COMMANDS_H
#define COMMANDS_COMMANDS_H

#include "commands/interpreter.h"
#include "protocol/options.h"

typedef bool Handler(Interpreter *engine, Text arguments);

typedef enum { NEEDS_NOTHING, NEEDS_GAME, NEEDS_BATCH } Needs;

/* How much of a reply a replay file can count on. */
typedef enum {
    REPLY_FROZEN,      /* the same bytes for ever */
    REPLY_VALUES_VARY, /* a later release may give other values, and more fields */
    REPLY_LINES_VARY,  /* and other data lines too */
    REPLY_ALL_VARIES,  /* it depends on the release or on the scores file */
} Stability;

typedef struct {
    const char *name;
    const char *arguments; /* for `help`; if it is empty, the interpreter refuses any */
    Handler *run;
    Needs needs;
    Stability stability;
    const char *example; /* a line that succeeds after `new 42 play=LDRU` and `batch 4 42` */
    const char *summary;
    const char *details; /* the lines that `help NAME` adds */
} Command;

/* In the order of `help`, and ended by one with no handler. */
extern const Command commands[];

/* NULL if there is no such command. */
const Command *commands_find(Text name);

/* Fails for a name that is no command, saying what was probably meant. */
bool commands_reject_name(Text name, FaultCode code, Fault *fault);

Handler command_new, command_move, command_undo, command_redo;                       /* play.c */
Handler command_board, command_status, command_peek, command_events, command_export; /* play.c */
Handler command_hint, command_review, command_playout;                               /* advice.c */
Handler command_batch, command_step, command_expand;                                 /* batch.c */
Handler command_submit, command_top; /* leaderboard.c */

#endif
