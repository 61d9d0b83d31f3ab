/* Playouts: each legal first move, then uniformly random legal moves, over many games. */
#ifndef SEARCH_PLAYOUT_H
#define SEARCH_PLAYOUT_H

#include "base/parallel.h"
#include "core.h"
#include "simd/kernel.h"

/* No game gains 2^39, even from 64 tiles of 2^30, so every total stays below 2^63. */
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
    bool stopped;                        /* then the totals mean nothing */
} PlayoutResult;

/* The totals depend on the request alone. `threads` is at most PARALLEL_MAX_THREADS. */
PlayoutResult playout_run(const Kernel *kernel, const PlayoutRequest *request, int threads,
                          const Stop *stop);

#endif
