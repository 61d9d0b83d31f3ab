/* The leaderboard's two operations. ranking_submit adds an entry and finds its rank, and
 * ranking_top lists the best entries.
 *
 * Entries are ranked within their table, which holds the games with the same board size and the
 * same chance of a 4. Of two equal scores, the one that is earlier in the file ranks higher. */
#ifndef SCORES_RANKING_H
#define SCORES_RANKING_H

#include "scores/calendar.h"

enum { RANKING_MAX_SHOWN = 1000 };

typedef struct {
    uint64_t rank, entries; /* the entry's rank, from 1, and the size of its table */
    bool added;             /* false if the table already had this game under this name */
} Standing;

/* Adds the entry to the scores file, unless it is there already, and says where it ranks. */
bool ranking_submit(ScoresPlace *place, const Entry *entry, Standing *standing, Fault *fault);

typedef struct {
    uint64_t count;  /* how many entries to list, from 1 to RANKING_MAX_SHOWN */
    CoreRules rules; /* chooses the table */
    Span span;       /* only entries that were submitted in this time */
    bool one_seed;   /* only games with this `seed` */
    uint64_t seed;
    bool unique;             /* only each name's best entry */
    Text name;               /* only this player's entries; empty for everyone's */
    bool with_games;         /* keep each entry's moves */
    uint64_t longest_replay; /* a game with more moves is listed without being replayed */
} Query;

typedef struct {
    Entry entry; /* `play` is empty unless the query needs the moves */
    uint64_t moves;
    uint64_t rank;    /* among all players, even if the query is for one name */
    size_t index;     /* how many of the table's entries come before it in the file */
    CoreTile largest; /* the largest tile at the end; 0 if the game was not replayed */
    char text[];      /* storage for the entry's moves and name */
} RankedEntry;

typedef struct {
    RankedEntry *shown[RANKING_MAX_SHOWN]; /* best first, and then NULL */
    size_t count;
    uint64_t entries; /* how many entries match the query, whether listed or not */
    uint64_t skipped; /* how many lines were damaged, or had a game that failed its replay */
} Ranking;

/* Lists the best entries that match the query. The listed games are replayed, and any that does not
 * give its stated score is dropped. If this succeeds, call ranking_free afterwards. */
bool ranking_top(ScoresPlace *place, const Query *query, Ranking *ranking, Fault *fault);

void ranking_free(Ranking *ranking);

#endif
