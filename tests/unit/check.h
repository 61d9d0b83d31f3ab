/* What the C tests share: an assertion that names its line, and seeded random inputs. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include "core.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))

static inline _Noreturn void check_failed(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    abort();
}

/* The same numbers on every run, from a generator that is not the game's. */
static inline uint64_t random_bits(void) {
    static uint64_t state = 2048;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

static inline int random_below(int bound) { return (int)((random_bits() >> 11) % (unsigned)bound); }

/* Half are 4x4, the size with fast paths of its own. */
static inline CoreRules random_rules(void) {
    CoreRules rules = core_classic_rules();
    if (random_below(2)) {
        rules.rows = (uint8_t)(CORE_MIN_SIDE + random_below(7));
        rules.columns = (uint8_t)(CORE_MIN_SIDE + random_below(7));
    }
    rules.four = (uint8_t)random_below(101);
    rules.goal = (CoreTile)(2 + random_below(10));
    return rules;
}

/* Tiles come from a narrow range, anywhere up to 2^30, so that many of them merge. */
static inline CoreBoard random_board(CoreRules rules) {
    CoreBoard board = {.rows = rules.rows, .columns = rules.columns};
    int lowest = 1 + random_below(2) * random_below(25);
    int range = 1 + random_below(6);
    int percent_empty = random_below(2) * random_below(90);
    for (int cell = 0; cell < core_cell_count(&board); cell++)
        if (cell == 0 || random_below(100) >= percent_empty)
            board.cells[cell] = (CoreTile)(lowest + random_below(range));
    int other = random_below(core_cell_count(&board));
    CoreTile first = board.cells[0];
    board.cells[0] = board.cells[other];
    board.cells[other] = first;
    return board;
}

/* A symmetry is three bits: mirror the columns, mirror the rows, then transpose. */
static inline CoreBoard turn_board(const CoreBoard *board, int symmetry) {
    CoreBoard turned = {.rows = symmetry & 4 ? board->columns : board->rows,
                        .columns = symmetry & 4 ? board->rows : board->columns};
    for (int cell = 0; cell < core_cell_count(board); cell++) {
        int row = cell / board->columns, column = cell % board->columns;
        if (symmetry & 1) column = board->columns - 1 - column;
        if (symmetry & 2) row = board->rows - 1 - row;
        int to = symmetry & 4 ? column * turned.columns + row : row * turned.columns + column;
        turned.cells[to] = board->cells[cell];
    }
    return turned;
}

static inline uint64_t tile_sum(const CoreBoard *board) {
    uint64_t sum = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        sum += core_value(board->cells[cell]);
    return sum;
}

static inline bool same_board(const CoreBoard *a, const CoreBoard *b) {
    return a->rows == b->rows && a->columns == b->columns &&
           memcmp(a->cells, b->cells, sizeof a->cells) == 0;
}

static inline bool same_game(const CoreGame *a, const CoreGame *b) {
    return same_board(&a->board, &b->board) && a->score == b->score && a->moves == b->moves &&
           a->seed == b->seed && a->draws == b->draws && a->spawn.cell == b->spawn.cell &&
           a->spawn.tile == b->spawn.tile;
}

#endif
