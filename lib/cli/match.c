/* The command line of `2048-engine match`, which plays bots on the same seeds and reports which is
 * better. The match itself is in lib/arena/. */
#include "arena/match.h"
#include "arena/report.h"
#include "base/flags.h"
#include "cli/tools.h"
#include "protocol/options.h"
#include "system/process.h"

#include <inttypes.h>

static const char usage[] =
    "Usage: 2048-engine match [OPTION...] BOT...\n"
    "\n"
    "Plays every bot on the same seeds, and compares each with the first. A BOT is "
    "builtin:random,\n"
    "builtin:greedy, builtin:hint, builtin:hint:DEPTH, or a shell command in quotes. A program\n"
    "reads one state a line, and answers L, R, U or D unless the state is over:\n"
    "\n"
    "  while read -r board score moves state legal; do\n"
    "      [ \"$state\" = state=over ] || printf '%.1s\\n' \"${legal#legal=}\"\n"
    "  done\n"
    "\n"
    "Options:\n"
    "  --games N      games for each bot (100)\n"
    "  --seed S       game i, from 0, has seed S+i (1); 'random' takes one from the system\n"
    "  --jobs N       games at once (1)\n"
    "  --timeout MS   time for each move of a program (5000); its start gets 5 seconds more\n"
    "  --max-moves N  end each game after N moves\n"
    "  --size RxC     the board (4x4)\n"
    "  --four N       percent of spawns that are 4s (10)\n"
    "  --json         send states as JSON, and print the report as JSON\n"
    "  --out FILE     add a row of CSV to FILE for each game, and skip the games that it has\n"
    "  --same-bots    skip them without checking that the bots still play the same moves\n"
    "\n"
    "Exit status: 0; 1 if any game failed or was left out; 2 for wrong usage, a bot that cannot\n"
    "start or has changed, or a file that cannot be read or written.\n";

enum { DEFAULT_GAMES = 100, DEFAULT_TIMEOUT = 5000, MAX_TIMEOUT = 1000000000 };

/* The options that set_up has to parse or convert before they go into the Match. */
typedef struct {
    const char *seed, *size, *four, *out;
    uint64_t timeout;
} MatchArguments;

/* Picks the first seed for `--seed random`. Every seed of the match must have at most 15 digits,
 * because a spreadsheet would round a longer number in the results file. The first seed is at least
 * 2^32, which is how a resumed match recognises it as a random one. */
static uint64_t random_first_seed(void) {
    const uint64_t lowest = UINT64_C(1) << 32;
    return lowest + system_entropy() % (CSV_LONG_NUMBER - MATCH_MAX_GAMES - lowest);
}

static bool set_up(Match *match, const MatchArguments *given, char **commands, Fault *fault) {
    CoreRules *rules = &match->conditions.rules;
    Text seed = text_of(given->seed);
    match->conditions.timeout = (Nanoseconds)given->timeout * CLOCK_MILLISECOND;
    match->conditions.keeps_moves = given->out != NULL;
    match->seed_is_random = options_is_random(seed);
    if (match->seed_is_random)
        match->seed = random_first_seed();
    else if (!options_set(&(Option){"--seed", .seed = &match->seed}, seed, fault))
        return false;
    if (!options_set(&(Option){"--size", .size = rules}, text_of(given->size), fault) ||
        !options_set(&(Option){"--four", .four = rules}, text_of(given->four), fault))
        return false;
    if (given->out && strcmp(given->out, "-") == 0)
        return REJECT(fault, "--out needs a file, since standard output takes the report");
    if (!*commands)
        return REJECT(fault, "match needs a bot, as in: " ENGINE_NAME " match builtin:greedy");
    for (; *commands; commands++)
        if (!match_add_bot(match, *commands, fault)) return false;
    return true;
}

/* Plays the match. If `out` names a results file, the games that it already has are skipped. */
static bool play(Match *match, const char *out, Fault *fault) {
    const Results *results = &match->results;
    uint64_t total = match->games * (uint64_t)match->bot_count;
    if (!signals_catch())
        return FAIL(fault, FAULT_IO, "cannot start the match: %s", strerror(errno));
    if (out && !match_resume(match, fault)) return false;
    if (results->count > 0)
        io_complain("resuming: %s has %zu of the %" PRIu64 " games", quote_path(out).string,
                    results->count, total);
    if (match->seed_is_random) io_complain("the seed is %" PRIu64, match->seed);
    if (!match_play(match, fault) || (out && !results_file_sync(match->file, fault))) return false;
    if (results->count < total)
        io_complain("stopped after %zu of %" PRIu64 " games%s", results->count, total,
                    out ? "; the same command resumes" : "");
    return true;
}

ExitStatus match_main(char **arguments, Settings settings) {
    Match match = {
        .conditions = {core_classic_rules(), .max_moves = GAME_MAX_LIST_SIZE,
                       .json = settings.json},
        .games = DEFAULT_GAMES,
        .jobs = 1,
    };
    MatchArguments given = {.seed = "1", .size = "4x4", .four = "10", .timeout = DEFAULT_TIMEOUT};
    const Flag known[] = {
        {"--games", .number = &match.games, .min = 1, .max = MATCH_MAX_GAMES},
        {"--seed", .string = &given.seed},
        {"--jobs", .number = &match.jobs, .min = 1, .max = MATCH_MAX_JOBS},
        {"--timeout", .number = &given.timeout, .min = 1, .max = MAX_TIMEOUT},
        {"--max-moves", .number = &match.conditions.max_moves, .min = 1, .max = GAME_MAX_LIST_SIZE},
        {"--size", .string = &given.size},
        {"--four", .string = &given.four},
        {"--json", .present = &match.conditions.json},
        {"--out", .string = &given.out},
        {"--same-bots", .present = &match.same_bots},
        {0},
    };
    Flags flags = flags_parse(arguments, known, usage);
    if (flags.done) return flags.status;

    ResultsFile file = {.name = given.out, .output = NO_FILE};
    match.file = given.out ? &file : NULL;
    Fault fault;
    process_adopt_orphans();
    bool played = set_up(&match, &given, flags.operands, &fault) && play(&match, given.out, &fault);
    process_kill_orphans();
    results_file_close(&file);
    ExitStatus status = played ? report_print(&match.results, match.conditions.json, NULL)
                               : io_complain("%s", fault.message);
    results_free(&match.results);
    signals_pass_on();
    return status;
}
