/* Plays every bot on a range of seeds, in several jobs at once.
 *
 * A job takes one seed at a time, and plays all bots on it in their order. So a match that stops
 * early has whole pairs, and its results file meets the bots in that order too. */
#ifndef ARENA_MATCH_H
#define ARENA_MATCH_H

#include "arena/journal.h"
#include "arena/player.h"

enum { MATCH_MAX_BOTS = 64, MATCH_MAX_JOBS = 256, MATCH_MAX_GAMES = 100000000 };

typedef struct {
    Bot bots[MATCH_MAX_BOTS]; /* numbered as in the tally */
    int bot_count;
    Terms terms;
    uint64_t seed, games, jobs;
    bool seed_is_random;
    Journal *journal; /* NULL for none */
    Tally tally;
} Match;

/* A command that is given again is named apart, as `COMMAND #2`. */
bool match_add_bot(Match *match, const char *command, Fault *fault);

/* Of the games that the tally has from a results file, keeps those that belong to this match.
 * A random seed gives way to the one that the file's games started from. */
bool match_resume(Match *match, Fault *fault);

/* Plays the games that the tally lacks, until they are done or a signal comes. */
bool match_play(Match *match, Fault *fault);

#endif
