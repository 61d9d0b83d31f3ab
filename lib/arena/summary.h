/* The figures of one bot under one set of rules, which the report then puts into words or JSON. */
#ifndef ARENA_SUMMARY_H
#define ARENA_SUMMARY_H

#include "arena/statistics.h"
#include "arena/tally.h"

enum { SUMMARY_TILES = 64 };

typedef enum {
    VERDICT_BETTER,
    VERDICT_WORSE,
    VERDICT_UNCLEAR, /* the interval includes 0 */
    VERDICT_SAME,    /* so is every score */
    VERDICT_TOO_FEW,
} Verdict;

/* A bot against the first under the same rules, on the seeds that both played. */
typedef struct {
    const TallyBot *first; /* NULL for the first bot itself */
    Estimate difference;
    size_t ahead, behind;
    Verdict verdict;
} Versus;

typedef struct {
    const TallyBot *bot;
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
    size_t failures, disputed;
    Versus versus;
} Summary;

/* Neighbouring games of a settled tally. */
typedef struct {
    const Result *games;
    size_t count;
} Series;

/* Zeroed but for `tally` and `scratch`, it is ready. */
typedef struct {
    const Tally *tally; /* settled */
    double *scratch;    /* room for a value for each game */
    size_t done;
    Series first;
} Summaries;

/* Sums up the next bot, if there is one. */
bool summary_next(Summaries *summaries, Summary *summary);

#endif
