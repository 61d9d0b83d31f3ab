/* The command line of `2048-engine audit`, which checks another implementation of 2048 by playing
 * whole games against it. This file parses the options, which say what rules the other program
 * should follow. The audit itself is in lib/audit/. */
#include "audit/audit.h"
#include "base/flags.h"
#include "cli/tools.h"
#include "protocol/options.h"
#include "system/process.h"

#include <inttypes.h>

static const char usage[] =
    "Usage: 2048-engine audit [OPTION...] COMMAND\n"
    "\n"
    "Plays whole games against a 2048 that spawns its own tiles, and reports which rules it "
    "breaks.\n"
    "COMMAND is a shell command, in quotes. It is sent 'new SEED' and 'move L', R, U or D, may\n"
    "ignore the seed, and answers each with one line, whose fields may come in any order:\n"
    "\n"
    "  ok board=0,0,2,0/0,0,0,0/0,0,0,2/0,0,0,0 score=0 state=playing\n"
    "\n"
    "A game that keeps no score or no state leaves that field out.\n"
    "\n"
    "Options:\n"
    "  --games N      games to play (150)\n"
    "  --four N       percent of spawns that should be 4s (10)\n"
    "  --goal N|none  the tile from which the state should be won (any one tile; usually 2048)\n"
    "  --size RxC     the program's board (4x4)\n"
    "  --timeout MS   how long it may take for each reply (5000)\n"
    "  --seed S       decides the audit's moves and the seeds that it sends (1), or 'random'\n"
    "\n"
    "Exit status: 0; 1 if a rule is broken or the program fails; 2 for wrong usage.\n";

enum { DEFAULT_GAMES = 150, MAX_GAMES = 1000000 };

/* The options that are first collected as strings, and then parsed by protocol/options.h. */
typedef struct {
    const char *four, *goal, *size, *seed;
} AuditArguments;

static bool read_goal(Text goal, AuditOptions *options, Fault *fault) {
    options->judging.goal_is_given = true;
    options->judging.rules.goal = 0;
    return text_is(goal, "none") ||
           options_set(&(Option){"--goal", .goal = &options->judging.rules.goal}, goal, fault) ||
           REJECT(fault, "--goal must be none, or a power of two from 4 to 2^%d, not %s",
                  NOTATION_MAX_TILE, quote(goal).string);
}

static bool read_arguments(const AuditArguments *given, AuditOptions *options, Fault *fault) {
    const Option size = {"--size", .size = &options->judging.rules};
    const Option four = {"--four", .four = &options->judging.rules};
    const Option seed = {"--seed", .seed = &options->seed, .or_random = true};
    if (!options_set(&size, text_of(given->size), fault) ||
        !options_set(&four, text_of(given->four), fault) ||
        (given->goal && !read_goal(text_of(given->goal), options, fault)) ||
        !options_set(&seed, text_of(given->seed), fault))
        return false;
    if (options_is_random(text_of(given->seed))) io_complain("the seed is %" PRIu64, options->seed);
    return true;
}

ExitStatus audit_main(char **arguments, Settings settings) {
    (void)settings;
    AuditOptions options = {{core_classic_rules(), .colour = explain_in_colour()},
                            .games = DEFAULT_GAMES};
    AuditArguments given = {.four = "10", .size = "4x4", .seed = "1"};
    uint64_t timeout = OTHER_TIMEOUT_MS;
    const Flag known[] = {
        {"--games", .number = &options.games, .min = 1, .max = MAX_GAMES},
        {"--four", .string = &given.four},
        {"--goal", .string = &given.goal},
        {"--size", .string = &given.size},
        {"--timeout", .number = &timeout, .min = 1, .max = OTHER_MAX_TIMEOUT_MS},
        {"--seed", .string = &given.seed},
        {0},
    };
    Flags flags = flags_parse(arguments, known, usage);
    if (flags.done) return flags.status;
    if (flags.count != 1)
        return io_complain("audit needs one command, in quotes, as in: " ENGINE_NAME
                           " audit 'python3 adapter.py'");
    Fault fault;
    if (!read_arguments(&given, &options, &fault)) return io_complain("%s", fault.message);
    if (!signals_catch()) return io_complain("cannot start the audit: %s", strerror(errno));
    options.command = flags.operands[0];
    options.timeout = (Nanoseconds)timeout * CLOCK_MILLISECOND;
    return audit_run(&options);
}
