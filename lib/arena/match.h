/* A match plays several bots on the same range of seeds, to find out which is better. docs/arena.md
 * is the manual.
 *
 * The work is shared among jobs, and each job is a thread. A job takes one seed at a time, and
 * plays every bot on it in order. So a match that stops early still has seeds on which to compare
 * its bots, and its results file names the bots in order.
 *
 *   bots.h          the bots, and how one plays a game
 *   results.h       the results of the games, in memory
 *   results_file.h  the same results in a CSV file
 *   resume.c        continues a match from that file
 *   report.h        the statistics and the report */
#ifndef ARENA_MATCH_H
#define ARENA_MATCH_H

#include "arena/bots.h"
#include "arena/results_file.h"

enum { MATCH_MAX_BOTS = 64, MATCH_MAX_JOBS = 256, MATCH_MAX_GAMES = 100000000 };

typedef struct {
    Bot bots[MATCH_MAX_BOTS]; /* indexed by the same numbers as the bots in `results` */
    int bot_count;
    Conditions conditions;
    uint64_t seed, games, jobs; /* each bot plays `games` seeds, starting at `seed` */
    bool seed_is_random;
    bool same_bots;    /* the user vouches that no bot has changed since the file was written */
    ResultsFile *file; /* NULL if the games are not saved */
    Results results;
} Match;

/* Adds a bot, whose name is its command. A command that is given a second time gets the name
 * `COMMAND #2`. */
bool match_add_bot(Match *match, const char *command, Fault *fault);

/* Opens the results file, and loads the saved games that belong to this match. If the seed is
 * random, it is replaced by the seed that those games started from. Fails if a bot has changed
 * since it played them. */
bool match_resume(Match *match, Fault *fault);

/* Plays the games that the results lack, until all are done or a signal stops the match. Returns
 * false if the match itself fails, as when a bot cannot start. A bot's failure in a game is only a
 * result. */
bool match_play(Match *match, Fault *fault);

#endif
