/* The report on a match, which docs/arena.md explains. report.c works out a summary for each bot,
 * accuracy.c adds its review, and report_text.c and report_json.c write them. */
#ifndef ARENA_REPORT_H
#define ARENA_REPORT_H

#include "analysis/review.h"
#include "arena/results.h"
#include "arena/statistics.h"
#include "base/io.h"

/* Sorts the results, and adds its report to `out`. With an analyst, it reviews the kept moves. */
bool report_write(Results *results, bool json, Analyst *analyst, Buffer *out, Fault *fault);

/* Prints that report, or an error. Returns EXIT_FAILED if any game failed or was left out. */
ExitStatus report_print(Results *results, bool json, Analyst *analyst);

enum { SUMMARY_TILES = 64 };

typedef enum {
    STANDING_BETTER,
    STANDING_WORSE,
    STANDING_UNCLEAR, /* the interval includes 0 */
    STANDING_SAME,    /* the scores are equal on every seed */
    STANDING_TOO_FEW,
} Standing;

/* A bot compared with the first bot under the same rules, on the seeds that both played. */
typedef struct {
    const Entrant *first; /* NULL for the first bot itself */
    Estimate difference;
    size_t ahead, behind;
    size_t unchecked; /* seeds on which either game is */
    Standing verdict;
} Versus;

enum { WORST_MOVES = 3 };

typedef struct {
    uint64_t seed;
    size_t move; /* how many came before it */
    Turn turn;
} WorstMove;

/* What `review` makes of the games that have their moves. */
typedef struct {
    bool wanted, has_luck;
    const char *unit; /* of luck and losses; NULL if no game has a move */
    size_t games;
    Estimate accuracy, luck;      /* luck is a game's mean */
    WorstMove worst[WORST_MOVES]; /* those that lost the most, the worst first */
    size_t worst_count;
} Reviewed;

/* One bot's games under one set of rules. */
typedef struct {
    const Entrant *bot;
    const Result *games; /* in the order of their seeds */
    size_t count;
    CoreRules rules;
    uint64_t first_seed, last_seed;
    Estimate score;
    double median;
    const Result *best;
    uint64_t moves;
    double rate;        /* moves a second, or 0 if none were timed */
    uint64_t max_moves; /* where games were cut, if any were */
    size_t reached[SUMMARY_TILES];
    size_t endings[ENDINGS];
    size_t failures, unchecked, resumed, resumed_unchecked;
    Versus versus;
    Reviewed reviewed;
} Summary;

/* Fills in `reviewed`. */
void report_review(Summary *summary, const Results *results, Analyst *analyst);

void report_text(const Summary *summaries, size_t count, const Results *results, Buffer *out);
void report_json(const Summary *summaries, size_t count, const Results *results, Buffer *out);

#endif
