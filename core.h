/* The rules of 2048: state and action in, new state out.
 *
 * A move has two parts. First the tiles slide and merge, and the sum of the merged tiles is the
 * move's gain. Then a new tile appears on an empty cell, which is called a spawn. Each spawn uses
 * one draw, which is the next number of the seed's random stream.
 *
 * Nothing here reads, writes, allocates or keeps a global, so core.h and core.c can be copied into
 * any C or C++ program. Arguments are trusted to be in their stated ranges. */
#ifndef CORE_H
#define CORE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { CORE_MIN_SIDE = 2, CORE_MAX_SIDE = 8, CORE_MAX_CELLS = 64, CORE_DIRECTIONS = 4 };

/* A tile is its exponent: 1 is a 2, 11 is 2048, and 0 is an empty cell. */
typedef uint8_t CoreTile;

/* A cell's index: row * columns + column, from the top left. */
typedef uint8_t CoreCell;

typedef enum { CORE_LEFT, CORE_RIGHT, CORE_UP, CORE_DOWN } CoreDirection;

/* A set of directions: direction d is bit (1 << d). */
typedef unsigned CoreDirections;

typedef enum { CORE_PLAYING, CORE_WON, CORE_OVER } CoreState;

typedef struct {
    CoreTile cells[CORE_MAX_CELLS]; /* those past rows * columns stay 0 */
    uint8_t rows, columns;
} CoreBoard;

typedef struct {
    uint8_t rows, columns; /* each from CORE_MIN_SIDE to CORE_MAX_SIDE */
    uint8_t four;          /* percent of spawns that are 4s, 0 to 100 */
    CoreTile goal;
} CoreRules;

typedef struct {
    CoreCell cell;
    CoreTile tile; /* 1 or 2; 0 for no spawn */
} CoreSpawn;

typedef struct {
    CoreBoard board;
    CoreRules rules;
    CoreSpawn spawn; /* the latest one */
    uint64_t seed;
    uint64_t draws; /* spawns so far: the random stream has no other state */
    uint64_t score;
    uint64_t moves;
} CoreGame;

/* A move before its spawn. */
typedef struct {
    CoreBoard board;
    CoreCell to[CORE_MAX_CELLS]; /* where each cell's tile went; an empty cell maps to itself */
    bool moved;
    uint64_t gain;
} CoreSlide;

/* 4x4, 10% fours, goal 2048. */
CoreRules core_classic_rules(void);

/* A game with its two opening spawns. */
CoreGame core_new(CoreRules rules, uint64_t seed);

/* A game from rows * columns given cells, with no opening spawn. */
CoreGame core_new_from(CoreRules rules, uint64_t seed, const CoreTile *cells, uint64_t score);

/* The game after a move and its spawn. A move that changes no cell returns the game as it was;
 * compare `moves` to tell. */
CoreGame core_move(const CoreGame *game, CoreDirection direction);

/* The same with a chosen spawn, which uses up a draw like any other. The game also comes back as
 * it was if the spawn is not a 2 or a 4 on a cell that the move leaves empty. */
CoreGame core_move_forced(const CoreGame *game, CoreDirection direction, CoreSpawn spawn);

/* CORE_OVER if no move is legal, even with the goal on the board. Otherwise CORE_WON if some tile
 * has reached the goal, or else CORE_PLAYING. */
CoreState core_state(const CoreGame *game);

/* Slides and merges `length` tiles toward index 0, in place, and returns the gain.
 * to[i] becomes the new index of the tile that was at i, or i if there was none. */
uint64_t core_slide_line(CoreTile *line, int length, uint8_t *to);

CoreSlide core_slide(const CoreBoard *board, CoreDirection direction);

/* The directions that change the board. */
CoreDirections core_legal(const CoreBoard *board);

/* Draw number `index` (from 1) of the seed's random stream, which is SplitMix64. */
uint64_t core_draw(uint64_t seed, uint64_t index);

/* What a draw spawns on a board; no spawn if the board is full. */
CoreSpawn core_spawn(const CoreBoard *board, int four, uint64_t draw);

int core_cell_count(const CoreBoard *board);
int core_empty_count(const CoreBoard *board);
CoreTile core_max_tile(const CoreBoard *board);

/* The number on a tile, or 0 for an empty cell. */
uint64_t core_value(CoreTile tile);

#ifdef __cplusplus
}
#endif

#endif
