/* The report on a match, which docs/arena.md explains. report.c works out a Summary for each bot
 * and set of rules. accuracy.c adds a review of the bot's moves, if one was asked for.
 * report_text.c or report_json.c then writes the summaries.
 *
 * The first two functions are for callers. The rest of this header is shared among those four
 * files. */
#ifndef ARENA_REPORT_H
#define ARENA_REPORT_H

#include "analysis/review.h"
#include "arena/results.h"
#include "arena/statistics.h"
#include "base/io.h"

/* Sorts the results, removes the disputed games, and adds the report to `out`. If `analyst` is not
 * NULL, the games whose moves were kept are reviewed too. Fails if results_sort does. */
bool report_write(Results *results, bool json, Analyst *analyst, Buffer *out, Fault *fault);

/* Prints that report, or an error. Returns EXIT_FAILED if any game failed or was left out. */
ExitStatus report_print(Results *results, bool json, Analyst *analyst);

enum { SUMMARY_TILES = 64 };

/* The conclusion of a two-sided paired t-test at the 5% level. */
typedef enum {
    PAIRED_BETTER,
    PAIRED_WORSE,
    PAIRED_UNCLEAR, /* the interval of the difference includes 0 */
    PAIRED_SAME,    /* the scores are equal on every seed */
    PAIRED_TOO_FEW, /* fewer than two seeds were played by both bots */
} PairedVerdict;

/* A bot compared with the first bot under the same rules, on the seeds that both played. */
typedef struct {
    const BotResults *first; /* NULL for the first bot itself */
    Estimate difference;     /* this bot's score minus the first bot's */
    size_t ahead, behind;    /* seeds on which this bot scored more, and less */
    size_t unchecked;        /* seeds on which either bot's game is unchecked */
    PairedVerdict verdict;
} PairedComparison;

enum { WORST_MOVES = 3 };

typedef struct {
    uint64_t seed;
    size_t move; /* how many moves came before it */
    Turn turn;
} WorstMove;

/* The review of those of a bot's games whose moves were kept. */
typedef struct {
    bool wanted; /* false if no review was asked for */
    bool has_luck;
    const char *unit; /* of luck and losses; NULL if no game has a move */
    size_t games;
    Estimate accuracy, luck;      /* luck is the mean for one game */
    WorstMove worst[WORST_MOVES]; /* those that lost the most, the worst first */
    size_t worst_count;
} BotReview;

/* One bot's games under one set of rules. */
typedef struct {
    const BotResults *bot;
    const Result *games; /* in the order of their seeds */
    size_t count;
    CoreRules rules;
    uint64_t first_seed, last_seed;
    Estimate score;
    double median;
    const Result *best;
    uint64_t moves;
    double rate;                   /* moves a second, or 0 if none were timed */
    uint64_t max_moves;            /* the number of moves at which games were cut, if any were */
    size_t reached[SUMMARY_TILES]; /* by exponent, how many games made that tile or a larger one */
    size_t endings[ENDINGS];
    size_t failures, unchecked;
    size_t resumed;           /* games that a match took from its file */
    size_t resumed_unchecked; /* those of them that the bot was not seen to play again */
    PairedComparison versus;
    BotReview reviewed;
} Summary;

/* Reviews the summary's games, and fills in `summary->reviewed`. */
void report_review(Summary *summary, const Results *results, Analyst *analyst);

/* These add the whole report to `out`, as text or as one line of JSON. */
void report_text(const Summary *summaries, size_t count, const Results *results, Buffer *out);
void report_json(const Summary *summaries, size_t count, const Results *results, Buffer *out);

#endif
