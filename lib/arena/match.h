/* A match plays every bot on a range of seeds, in several jobs at once.
 *
 * A job is a thread. It takes one seed at a time, and plays all bots on it in their order. So a
 * match that stops early can still compare its bots, and its results file names them in order. */
#ifndef ARENA_MATCH_H
#define ARENA_MATCH_H

#include "arena/bots.h"
#include "arena/results_file.h"

enum { MATCH_MAX_BOTS = 64, MATCH_MAX_JOBS = 256, MATCH_MAX_GAMES = 100000000 };

typedef struct {
    Bot bots[MATCH_MAX_BOTS]; /* numbered as in the results */
    int bot_count;
    Conditions conditions;
    uint64_t seed, games, jobs;
    bool seed_is_random;
    bool same_bots;    /* the user vouches that the file's games are those of these bots */
    ResultsFile *file; /* NULL for none */
    Results results;
} Match;

/* A command that is given a second time gets the name `COMMAND #2`. */
bool match_add_bot(Match *match, const char *command, Fault *fault);

/* Opens the results file, and loads its games that belong to this match. A random seed is replaced
 * by the one that those games started from. Fails if a bot has changed since it played them. */
bool match_resume(Match *match, Fault *fault);

/* Plays the games that the results lack, until they are done or a signal comes. */
bool match_play(Match *match, Fault *fault);

#endif
