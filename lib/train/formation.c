#include "train/formation.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = PACKED_SIDE, HELD_OUT_ONE_IN = 6 };

/* A stream of random numbers. */
typedef struct {
    uint64_t seed, draws;
} Dice;

static int roll(Dice *dice, int sides) {
    return (int)(core_draw(dice->seed, ++dice->draws) % (unsigned)sides);
}

/* Draws a shape of `count` cells, as the lengths of its rows. No row is longer than the one above.
 * Lengths are drawn until they fit, so every such shape is equally likely. */
static void draw_shape(Dice *dice, int count, int lengths[SIDE + 1]) {
    for (int total = 0; total != count;) {
        total = lengths[SIDE] = 0;
        for (int row = 0; row < SIDE; row++)
            total += lengths[row] = roll(dice, SIDE + 1);
        for (int row = 1; row < SIDE; row++)
            if (lengths[row] > lengths[row - 1]) total = 0;
    }
}

/* Draws a formation whose tiles get smaller along every row and every column. It works from the
 * smallest tile up, each time taking a cell with nothing left to its right or below it. */
static void draw_slope(Dice *dice, Formation *formation) {
    int lengths[SIDE + 1];
    draw_shape(dice, formation->count, lengths);
    for (int left = formation->count; left > 0;) {
        int row = roll(dice, SIDE);
        if (lengths[row] > lengths[row + 1])
            formation->cells[--left] = (CoreCell)(SIDE * row + --lengths[row]);
    }
}

/* Draws a formation in which each tile is next to the one before, by a random walk from the corner.
 * Returns false if the walk got stuck before it filled its shape. */
static bool draw_snake(Dice *dice, Formation *formation) {
    int lengths[SIDE + 1], row = 0, column = 0;
    unsigned visited = 1;
    draw_shape(dice, formation->count, lengths);
    formation->cells[0] = 0;
    for (int placed = 1, tries = 0; placed < formation->count; tries++) {
        if (tries > 100) return false;
        int step = roll(dice, 4), to_row = row + (step == 0) - (step == 1);
        int to_column = column + (step == 2) - (step == 3), cell = SIDE * to_row + to_column;
        if (to_row < 0 || to_column < 0 || to_column >= lengths[to_row] || visited >> cell & 1)
            continue;
        row = to_row, column = to_column, visited |= 1U << cell;
        formation->cells[placed++] = (CoreCell)cell;
    }
    return true;
}

/* The formations that most people play: rows of two, three or four tiles, which either all run the
 * same way (even kinds) or turn back at each end like a snake (odd kinds). */
enum { USUAL_KINDS = 6 };

static Formation usual(int kind, int count) {
    Formation formation = {.count = count};
    int width = kind / 2 + 2 + (kind < 2 && count > 2 * SIDE);
    for (int i = 0; i < count; i++) {
        int row = i / width, column = kind % 2 && row % 2 ? width - 1 - i % width : i % width;
        formation.cells[i] = (CoreCell)(SIDE * row + column);
    }
    return formation;
}

/* Returns a number that identifies a formation, and is the same for its transpose. */
static uint64_t key_of(const Formation *formation) {
    Packed ranks = 0;
    for (int i = 0; i < formation->count; i++)
        ranks |= (Packed)(i + 1) << 4 * formation->cells[i];
    return ranks < packed_transpose(ranks) ? ranks : packed_transpose(ranks);
}

Formation formation_draw(uint64_t seed, int count) {
    Dice dice = {.seed = seed};
    Formation formation = {.count = count};

    /* A quarter of the draws are usual formations, a quarter are snakes, and half are slopes. */
    int kind = roll(&dice, 4);
    if (kind == 0) return usual(roll(&dice, USUAL_KINDS), count);
    if (kind > 1) draw_slope(&dice, &formation);
    while (kind == 1 && !draw_snake(&dice, &formation))
        continue;

    /* A hash decides which are held out, so every draw agrees. A usual one never is. */
    formation.held_out = core_draw(key_of(&formation), 1) % HELD_OUT_ONE_IN == 0;
    for (kind = 0; kind < USUAL_KINDS; kind++) {
        Formation other = usual(kind, count);
        formation.held_out &= key_of(&other) != key_of(&formation);
    }
    return formation;
}

Formation formation_block(int order) {
    /* The block's cells are 0, 1 and 2 above 4, 5 and 6. The first seven orders start in the
     * corner. */
    static const CoreCell orders[BLOCK_ORDERS][BLOCK_TILES] = {
        {0, 1, 2, 6, 5, 4}, {0, 4, 5, 1, 2, 6}, {0, 1, 2, 4, 5, 6}, {0, 1, 4, 2, 5, 6},
        {0, 1, 4, 5, 2, 6}, {0, 4, 1, 2, 5, 6}, {0, 4, 1, 5, 2, 6}, {1, 0, 4, 5, 6, 2},
        {2, 1, 0, 4, 5, 6}, {2, 6, 5, 1, 0, 4}, {4, 0, 1, 2, 6, 5}, {4, 0, 1, 5, 6, 2},
        {5, 4, 0, 1, 2, 6}, {5, 6, 2, 1, 0, 4}, {6, 2, 1, 0, 4, 5}, {6, 5, 4, 0, 1, 2},
    };
    Formation formation = {.count = BLOCK_TILES};
    memcpy(formation.cells, orders[order], BLOCK_TILES);
    return formation;
}

void formation_extend(Formation *formation, uint64_t seed, int more) {
    Dice dice = {.seed = seed};
    for (; more > 0; more--) {
        int last = formation->cells[formation->count - 1], found = 0;
        CoreCell neighbours[CORE_DIRECTIONS];
        for (int cell = 0; cell < SIDE * SIDE; cell++)
            if (abs(cell / SIDE - last / SIDE) + abs(cell % SIDE - last % SIDE) == 1 &&
                !memchr(formation->cells, cell, (size_t)formation->count))
                neighbours[found++] = (CoreCell)cell;
        if (found == 0) return;
        formation->cells[formation->count++] = neighbours[roll(&dice, found)];
    }
}
