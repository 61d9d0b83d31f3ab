/* The table of commands, and their handlers. Dispatch, `help` and every tool that reads a reply go
 * by the table.
 *
 * A handler parses, then validates, then changes state, and only then writes its reply. That order
 * is why a failure changes nothing. It returns false with the interpreter's fault set. If chance
 * or the clock had a say in the reply, it also sets the interpreter's `rewrite`. */
#ifndef COMMANDS_COMMANDS_H
#define COMMANDS_COMMANDS_H

#include "commands/interpreter.h"
#include "protocol/fields.h"
#include "protocol/options.h"

typedef bool Handler(Interpreter *engine, Text arguments);

typedef enum { NEEDS_NOTHING, NEEDS_GAME, NEEDS_BATCH } Needs;

/* What a command means to the lines after it in a replay file. */
typedef enum { EFFECT_NONE, EFFECT_NEW_GAME, EFFECT_QUIT } Effect;

/* How much of a reply a replay file can count on. */
typedef enum {
    REPLY_FROZEN, /* the same bytes for ever */
    REPLY_ADVICE, /* a stronger player may change what VARIES, and add fields */
    REPLY_LOCAL,  /* it depends on the scores file or the release */
    REPLY_PROSE,  /* its data lines are for people, and are never compared */
} Stability;

/* Advice that is being checked, because it is not what a replay file expects. */
typedef struct {
    Interpreter *engine; /* ours, with the game and the batch as they were then */
    const Command *command;
    Text arguments;
    Text reply; /* the whole of it; its bytes are NULL for a line that was recorded */
} Advice;

/* Any player's advice has to fit the game: its move is legal, say. A fresh reply also has to agree
 * with itself: its move has the best value. A check knows such things, which a schema cannot say.
 * It returns the name of a field of this line that cannot be true, or NULL. */
typedef const char *Check(const Advice *advice, Fields line);

struct Command {
    const char *name;
    const char *arguments; /* for `help`; if it is empty, the interpreter refuses any */
    Handler *run;
    Needs needs;
    Effect effect;
    Stability stability;
    Check *check;        /* for REPLY_ADVICE; it may be NULL */
    const char *example; /* a line that succeeds after `new 42 play=LDRU` and `batch 4 42` */
    const char *summary;
    const char *details; /* the lines that `help NAME` adds */
    const LineSchema *reply;
};

/* In the order of `help`, and ended by one with no handler. */
extern const Command commands[];

/* NULL if there is no such command. */
const Command *commands_find(Text name);

/* The schema of a command's reply; NULL if the command is. */
static inline const LineSchema *commands_schema(const Command *command) {
    return command ? command->reply : NULL;
}

/* The data lines of this kind, whichever command has them; NULL if none does. */
const LineSchema *commands_find_line(Text kind);

/* Whether any line of any reply has such a field. */
bool commands_have_field(Text name);

/* Fails for a name that is no command, saying what was probably meant. */
bool commands_reject_name(Text name, FaultCode code, Fault *fault);

/* The engine's analyst, with the threads, the stop and the meter of its settings. */
Analyst *commands_analyst(Interpreter *engine);

/* The row of `depth=N` in a table of options. */
static inline Option commands_depth_option(int *depth) {
    return (Option){"depth", .integer = depth, .min = 1, .max = HINT_MAX_DEPTH};
}

/* Writes `left`, `right`, `up` and `down`. */
void commands_reply_values(Reply *reply, const uint64_t values[CORE_DIRECTIONS],
                           CoreDirections legal);

/* The options that put a question to the solver. Zeroed, none was given. */
typedef struct {
    CoreTile goal;
    uint64_t hold;
    Text at;
} QuestionOptions;

/* Their three rows in a table of options. */
#define QUESTION_OPTIONS(given, board)                                                             \
    {"goal", .goal = &(given)->goal},                                                              \
        {"hold", .number = &(given)->hold, .min = 1, .max = (uint64_t)core_cell_count(board) - 1}, \
    {                                                                                              \
        "at", .text = &(given)->at                                                                 \
    }

bool commands_read_question(const QuestionOptions *options, const CoreBoard *board, int four,
                            Question *question, Fault *fault);

/* If the solver's fault is that a question is too large, adds what to try instead. It is false. */
bool commands_suggest_for_question(Question question, Fault *fault);

/* For a Check: whether the field is one of these moves, or is none if there are none. A line that
 * lacks the field passes. */
bool commands_is_among(Field move, CoreDirections moves);

/* play.c */
Handler command_new, command_move, command_undo, command_redo;
Handler command_board, command_status, command_peek, command_events, command_export;

/* batch.c */
Handler command_batch, command_step, command_lanes, command_place, command_expand;

/* advice.c, solve.c, review.c and playout.c */
Handler command_hint, command_evaluate, command_solve, command_odds, command_review,
    command_playout;
Check check_hint, check_evaluate, check_odds, check_review, check_playout;

/* leaderboard.c */
Handler command_submit, command_top;

/* conversation.c */
Handler command_format, command_help, command_version, command_stop, command_quit;

#endif
