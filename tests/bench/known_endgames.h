/* 4x4 endgames with eight large tiles, which more than one benchmark plays. */
#ifndef BENCH_KNOWN_ENDGAMES_H
#define BENCH_KNOWN_ENDGAMES_H

#include "core.h"

typedef struct {
    CoreBoard board;
    int target;       /* the cell on which its table makes the smallest held tile again */
    double best_play; /* how often best play doubles the largest tile, in percent; 0 if not known */
} KnownEndgame;

static const KnownEndgame known_endgames[] = {
    {{{10, 11, 12, 13, 9, 8, 7, 6, 1, 1, 1, 2, 0, 0, 1, 1}, 4, 4}, 11, 97.7},
    {{{14, 12, 10, 8, 13, 11, 9, 7, 1, 1, 1, 2, 0, 0, 1, 1}, 4, 4}, 11, 78.2},
    {{{15, 13, 11, 9, 14, 12, 10, 8, 1, 1, 1, 2, 0, 0, 1, 1}, 4, 4}, 11, 12.5},
    {{{13, 11, 9, 0, 12, 10, 8, 0, 7, 6, 2, 1, 1, 1, 1, 1}, 4, 4}, 10, 99.1},
    {{{14, 13, 10, 0, 12, 11, 9, 0, 8, 7, 2, 1, 1, 1, 1, 1}, 4, 4}, 10, 81.2},
    {{{15, 14, 13, 0, 12, 11, 10, 0, 9, 8, 2, 1, 1, 1, 1, 1}, 4, 4}, 10, 17.3},
    {{{14, 13, 12, 11, 7, 8, 9, 10, 1, 1, 1, 2, 0, 0, 1, 1}, 4, 4}, 8, 0},
    {{{14, 13, 12, 11, 8, 9, 10, 7, 1, 1, 1, 2, 0, 0, 1, 1}, 4, 4}, 11, 0},
};

#endif
