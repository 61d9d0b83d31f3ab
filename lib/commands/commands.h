/* The table of commands, and the handlers that run them. Each command has one row, which dispatch,
 * `help` and every tool that reads a reply go by. docs/hacking.md says how to add one.
 *
 * A handler parses, then validates, then changes state, and only then writes its reply. That order
 * is why a failure changes nothing. To fail, a handler sets the interpreter's fault and returns
 * false. If chance or the clock had a say in its reply, it also sets the interpreter's `rewrite`.
 *
 * A *replay file* lists commands with their expected replies, and `verify` runs it as a test.
 * *Advice* is a reply, such as that of `hint`, which a later release may improve. `verify` cannot
 * demand the same bytes of advice, so it checks that the advice could be true. */
#ifndef COMMANDS_COMMANDS_H
#define COMMANDS_COMMANDS_H

#include "commands/interpreter.h"
#include "protocol/fields.h"
#include "protocol/options.h"

/* Runs one command. `arguments` is the rest of the line, after the command's name. */
typedef bool Handler(Interpreter *engine, Text arguments);

/* What must exist before a command can run. The interpreter checks this for the handler. */
typedef enum { NEEDS_NOTHING, NEEDS_GAME, NEEDS_BATCH } Needs;

/* What a command means to the lines after it in a replay file. */
typedef enum { EFFECT_NONE, EFFECT_NEW_GAME, EFFECT_QUIT } Effect;

/* How much of a reply a replay file can count on. */
typedef enum {
    REPLY_FROZEN, /* the same bytes for ever */
    REPLY_ADVICE, /* a later release may add fields, and change those marked VARIES */
    REPLY_LOCAL,  /* it depends on the scores file or the release */
    REPLY_PROSE,  /* its data lines are for people, and are never compared */
} Stability;

/* The context in which `verify` checks a line of advice. */
typedef struct {
    Interpreter *engine; /* with the game and the batch that the advice is about */
    const Command *command;
    Text arguments;
    Text reply; /* the whole fresh reply; its bytes are NULL if the line is from the file */
} Advice;

/* Checks what a schema cannot say about one line of advice. Any line has to fit the game: for
 * example, its move must be legal. A line of a fresh reply also has to agree with the rest of that
 * reply: for example, its move must have the best value. Returns the name of a field that cannot be
 * true, or NULL if the line is sound. */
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
    const char *details;     /* the lines that `help NAME` adds */
    const LineSchema *reply; /* the lines and fields of a successful reply */
};

/* The table, in the order that `help` lists it. It ends with a row that has no handler. */
extern const Command commands[];

/* Finds a command by its name, in upper or lower case. Returns NULL if there is none. */
const Command *commands_find(Text name);

/* The schema of a command's reply, or NULL if `command` is NULL. */
static inline const LineSchema *commands_schema(const Command *command) {
    return command ? command->reply : NULL;
}

/* The schema of the lines that start with the word `kind`, from the first command that has such
 * lines. Returns NULL if none does. */
const LineSchema *commands_find_line(Text kind);

/* Whether any line of any reply has such a field. */
bool commands_have_field(Text name);

/* Sets a fault for a name that is not a command, saying what was probably meant. Returns false. */
bool commands_reject_name(Text name, FaultCode code, Fault *fault);

/* ---- What the handlers share ---- */

/* The engine's analyst, with the threads, the stop and the meter of its settings. */
Analyst *commands_analyst(Interpreter *engine);

/* The row of `depth=N` in a table of options. */
static inline Option commands_depth_option(int *depth) {
    return (Option){"depth", .integer = depth, .min = 1, .max = HINT_MAX_DEPTH};
}

/* Writes the fields `left`, `right`, `up` and `down`. A move that is not legal has no value. */
void commands_reply_values(Reply *reply, const uint64_t values[CORE_DIRECTIONS],
                           CoreDirections legal);

/* The options `goal`, `hold` and `at`, which put a question to the solver. Each is zero if it was
 * not given. */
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

/* Turns those options into a question about this board. Fails if they do not fit the board or each
 * other. */
bool commands_read_question(const QuestionOptions *options, const CoreBoard *board, int four,
                            Question *question, Fault *fault);

/* Takes a fault from the solver. If it says that the question is too large, adds what to try
 * instead. Always returns false, so that a handler can return the result. */
bool commands_suggest_for_question(Question question, Fault *fault);

/* For a Check: whether the field names one of these moves. If `moves` is empty, the field must name
 * no move. A line that lacks the field passes. */
bool commands_is_among(Field move, CoreDirections moves);

/* ---- The handlers and checks, by file ---- */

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
