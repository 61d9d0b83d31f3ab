/* The work behind `odds`: a Monte Carlo estimate of the chance of making a tile. The built-in
 * player plays many games from one position, and the games that make the tile are counted. */
#ifndef ANALYSIS_ODDS_H
#define ANALYSIS_ODDS_H

#include "analysis/analyst.h"

enum { ODDS_MAX_GAMES = 1000000 };

typedef struct {
    CoreBoard board;
    int four, depth;
    CoreTile goal;
    uint64_t games; /* 0 for as many as a fixed amount of work allows */
    uint64_t seed;
} OddsRequest;

typedef struct {
    uint64_t games, reached;    /* how many games were played, and how many made the goal */
    uint64_t chance, low, high; /* in parts per million; low and high bound a 95% interval */
} Odds;

/* Chooses the search depth for a request that names none. The nearer the goal, the shorter the
 * games, and so the deeper the search can be. */
int odds_depth(const OddsRequest *request);

/* Plays the games. When stopped, it answers as if it had been asked for only the games that it has
 * finished. Fails if it has finished none, if the request would take too long, or when out of
 * memory. */
bool odds_play(Analyst *analyst, const OddsRequest *request, Odds *odds, Fault *fault);

/* The chance and its Wilson score interval, which stays accurate near 0 and 1. `games` must be at
 * least 1. */
Odds odds_of(uint64_t games, uint64_t reached);

#endif
