/* The leaderboard: where a new entry ranks, and which entries are best in a period of the local
 * calendar. Each size and odds has a table of its own, and a tie goes to the earlier line. */
#ifndef SCORES_RANKING_H
#define SCORES_RANKING_H

#include "scores/calendar.h"

enum { RANKING_MAX_SHOWN = 1000 };

typedef struct {
    uint64_t rank, entries;
    bool added; /* false if the same game stood there under the same name */
} Standing;

bool ranking_submit(ScoresPlace *place, const Entry *entry, Standing *standing, Fault *fault);

typedef struct {
    uint64_t count; /* 1 to RANKING_MAX_SHOWN */
    CoreRules rules;
    Span span;
    bool one_seed;
    uint64_t seed;
    bool unique; /* only each name's best entry */
    Text name;   /* only this player's entries, if it has a size */
    bool with_games;
    uint64_t longest_replay; /* a game with more moves than this is not played again */
} Query;

typedef struct {
    Entry entry; /* without its moves, unless the query needs them */
    uint64_t moves;
    uint64_t rank;    /* among all the names */
    size_t index;     /* how many of the table's entries come before it in the file */
    CoreTile largest; /* at the end of its game; 0 if that was not played again */
    char text[];      /* what the entry points into */
} Shown;

typedef struct {
    Shown *shown[RANKING_MAX_SHOWN]; /* best first, and then NULL */
    size_t count;
    uint64_t entries; /* that match the query, shown or not */
    uint64_t skipped; /* lines that were found damaged, or whose game did not come to their score */
} Ranking;

/* Free the ranking if this succeeds. */
bool ranking_top(ScoresPlace *place, const Query *query, Ranking *ranking, Fault *fault);

void ranking_free(Ranking *ranking);

#endif
