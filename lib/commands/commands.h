/* The table of commands, which drives dispatch, `help` and recording, and their handlers.
 *
 * A handler parses, then validates, then changes state, and only then writes its reply. That order
 * is why a failure changes nothing. It returns false with the interpreter's fault set. If chance
 * or the clock had a say in the reply, it also calls interpreter_pin. */
#ifndef COMMANDS_COMMANDS_H
#define COMMANDS_COMMANDS_H

#include "commands/interpreter.h"
#include "protocol/options.h"

typedef bool Handler(Interpreter *engine, Text arguments);

typedef enum { NEEDS_NOTHING, NEEDS_GAME, NEEDS_BATCH } Needs;

/* What a command means to the lines after it in a replay file. */
typedef enum { EFFECT_NONE, EFFECT_NEW_GAME, EFFECT_QUIT } Effect;

/* How much of a reply a replay file can count on. */
typedef enum {
    REPLY_FROZEN, /* the same bytes for ever */
    REPLY_ADVICE, /* a stronger player may change what `varies` names, and add fields */
    REPLY_LOCAL,  /* it depends on the scores file or the release, and `varies` on the day */
    REPLY_PROSE,  /* its data lines are for people, and are never compared */
} Stability;

struct Command {
    const char *name;
    const char *arguments; /* for `help`; if it is empty, the interpreter refuses any */
    Handler *run;
    Needs needs;
    Effect effect;
    Stability stability;
    /* The fields whose values may change, and the kinds of data line that may come and go, with
     * spaces between. replay/advice.c says which values are still sound. */
    const char *varies;
    const char *example; /* a line that succeeds after `new 42 play=LDRU` and `batch 4 42` */
    const char *summary;
    const char *details; /* the lines that `help NAME` adds */
};

/* In the order of `help`, and ended by one with no handler. */
extern const Command commands[];

/* NULL if there is no such command. */
const Command *commands_find(Text name);

/* Whether the command's `varies` has this name. */
bool commands_let_vary(const Command *command, Text name);

/* Fails for a name that is no command, saying what was probably meant. */
bool commands_reject_name(Text name, FaultCode code, Fault *fault);

/* The engine's analyst, with the threads, the stop and the meter of its settings. */
Analyst *commands_analyst(Interpreter *engine);

/* A hint's depth. It stays as it is if the option was not given. */
bool commands_read_depth(const Option *option, int *depth, Fault *fault);

Handler command_new, command_move, command_undo, command_redo;                       /* play.c */
Handler command_board, command_status, command_peek, command_events, command_export; /* play.c */
Handler command_batch, command_step, command_lanes, command_place, command_expand;   /* batch.c */
Handler command_hint, command_evaluate, command_solve, command_odds;                 /* advice.c */
Handler command_review;                                                              /* review.c */
Handler command_playout;                                                             /* playout.c */
Handler command_submit, command_top; /* leaderboard.c */

#endif
