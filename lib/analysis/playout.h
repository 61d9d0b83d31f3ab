/* The work behind `playout`. A *playout* is a game that starts with a given move, and goes on with
 * uniformly random legal moves. This module plays many of them after each legal move of a position,
 * and adds up their points and their lengths. A vector kernel (simd/kernel.h) plays the games
 * themselves. */
#ifndef ANALYSIS_PLAYOUT_H
#define ANALYSIS_PLAYOUT_H

#include "base/parallel.h"
#include "core.h"
#include "simd/kernel.h"

/* These limits keep every total below 2^63, because no game gains as much as 2^39, even from 64
 * tiles of 2^30. */
enum { PLAYOUT_MAX_GAMES = 10000000, PLAYOUT_MAX_LENGTH = 1000000 };

typedef struct {
    CoreBoard board;
    int four;        /* percent of spawns that are 4s */
    uint64_t games;  /* for each first move: 1 to PLAYOUT_MAX_GAMES */
    uint64_t length; /* most moves in a game, the first included: 1 to PLAYOUT_MAX_LENGTH */
    uint64_t seed;
} PlayoutRequest;

typedef struct {
    uint64_t gain, moves;
} PlayoutTotal;

typedef struct {
    PlayoutTotal after[CORE_DIRECTIONS]; /* by first move; 0 moves if it is not legal */
    bool stopped;                        /* if true, the totals mean nothing */
} PlayoutResult;

/* Plays the games. The totals depend only on the request, and not on the kernel or the threads.
 * `threads` is at most PARALLEL_MAX_THREADS. */
PlayoutResult playout_run(const Kernel *kernel, const PlayoutRequest *request, int threads,
                          const Stop *stop);

#endif
