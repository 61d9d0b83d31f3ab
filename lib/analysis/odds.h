/* How often the built-in player makes a tile, found by playing games. */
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
    uint64_t games, reached;
    uint64_t chance, low, high; /* in ppm, with a 95% interval */
} Odds;

/* The depth for a request that names none: the nearer the goal, the deeper. */
int odds_depth(const OddsRequest *request);

/* When stopped, it answers as if asked for only the games that it has finished. Fails if there
 * are none, for too much work, or when out of memory. */
bool odds_play(Analyst *analyst, const OddsRequest *request, Odds *odds, Fault *fault);

/* Wilson's interval, which stays true near 0 and 1. There is at least one game. */
Odds odds_of(uint64_t games, uint64_t reached);

#endif
