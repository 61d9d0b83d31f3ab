/* The look-up tables with which a sweep numbers and moves every position of a layout. Ten cells
 * have up to 9^10 positions, far too many for a table of moves. So the free cells are cut into an
 * *outer* and an *inner* half, and the tables describe the halves.
 *
 * This file uses the words of solver.h and layout.h. A *question* asks for the chance of making a
 * goal tile, perhaps only on certain *target* cells, while some *held* tiles stay in place. The
 * other cells are *free*. A tile's *code* is here its exponent: 0 for an empty cell, 1 for a 2, 2
 * for a 4.
 *
 * A *filling* of a half says which tile is on each of its cells. It is a number with a digit for
 * each cell, which is that cell's code. Only tiles below the goal occur, so the base is the goal's
 * code. A position is a pair of fillings.
 *
 * The cut never divides a run (see layout.h) of the two moves *along* it. Those moves slide each
 * half by itself, so they can be looked up for each half. For the two moves *across* it, the cells
 * are cut in a second way. With a block of six held tiles (#), the two cuts could be:
 *
 *     # # # i        # # # a
 *     # # # o        # # # a      o and i: outer and inner, for left and right
 *     i i i i        b b b a      a and b: the second cut, for up and down
 *     o o o o        b b b a
 *
 * The *level* of a filling or a position is half the sum of its tiles, and a *layer* holds the
 * values of all positions of one level. A layer has a *row* for each outer filling. The row has a
 * *place* for each inner filling that brings the total to the layer's level:
 *
 *     | lost | won | first inner filling | second | ...
 *
 * The first two places hold the values of a lost and of a won question. So a move that ends the
 * question is looked up like any other, with no branch. */
#ifndef SOLVE_HALVES_H
#define SOLVE_HALVES_H

#include "solve/layout.h"

enum { HALF_MAX_CELLS = 6 };

enum { LOST_PLACE, WON_PLACE, FIRST_PLACE };

/* The result of sliding one half, of either cut:
 *
 *     bits 0 to 31     its part of the new outer filling
 *     bits 32 to 55    its part of the new inner filling
 *     bits 56 to 63    flags
 *
 * The halves have no cell in common, so adding their two results gives that of the whole move. */
typedef uint64_t Slid;

enum { SLID_INNER = 32, SLID_FLAGS = 56, SLID_FILLING = (1 << 24) - 1 };

/* The flags of a Slid. A higher flag overrules a lower one. Each has two bits, so that adding two
 * results does not carry into the next flag. */
enum {
    SLID_MOVED = 1 << 0,
    SLID_MISSED = 1 << 2, /* the goal was made, but not on a target */
    SLID_WON = 1 << 4,
    SLID_SHIFTS = 1 << 6, /* a held tile would move */
    SLID_KINDS = 5,       /* the cases of a highest flag: one for each flag, and one for none */
};

/* The free cells of one half, from the lowest digit of a filling to the highest. */
typedef struct {
    int size;
    uint8_t cells[HALF_MAX_CELLS];
    uint32_t steps[HALF_MAX_CELLS]; /* what a digit of 1 on each cell adds to a filling */
    uint32_t count;                 /* of its fillings */
    unsigned targets;               /* a bit for each of its cells on which the goal counts */
} Half;

/* One filling of the outer or the inner half, with what the sweep needs to know of it. */
typedef struct {
    uint32_t number;
    uint32_t across[2]; /* its part of the two fillings of the second cut */
    uint16_t level;     /* half the sum of its tiles */
    uint8_t empty;      /* a bit for each of its cells that is empty */
    uint8_t empty_count;
} Filling;

typedef struct {
    Half outer, inner, second_cut[2];

    Filling *outers;    /* by number */
    Filling *inners;    /* by level, and then by place */
    uint32_t top_level; /* the highest level of an inner filling */
    uint32_t *firsts;   /* for each level up to top_level + 1, where it starts in `inners` */
    uint16_t *places;   /* by an inner filling's number: its place in a row */

    Slid (*along)[2];     /* by outer filling: its two moves along the cut */
    uint16_t *landings;   /* the inner half's side of those moves; see halves_landings */
    Slid (*across[2])[2]; /* by half of the second cut and filling: its two moves */
} Halves;

/* Whether the layout's cells can be cut both ways into halves of up to HALF_MAX_CELLS. */
bool halves_fit(const Geometry *geometry);

/* Builds the tables. Fails when stopped or out of memory. The caller must call halves_free even
 * after a failure. */
bool halves_build(Halves *halves, const Geometry *geometry, const Stop *stop, Fault *fault);

void halves_free(Halves *halves);

/* The number of this half's filling in a position. `codes` has the tile on each free cell. */
uint32_t half_filling(const Half *half, const uint8_t *codes);

/* The place in its row at which the value of a whole move is found. That is WON_PLACE for a move
 * that wins, and LOST_PLACE for one that loses. A move that moves nothing counts as lost, so it
 * never beats a legal one. There is no branch, since the processor could not predict it. */
static inline uint32_t halves_place(const uint16_t *places, Slid slid) {
    uint32_t flags = (uint32_t)(slid >> SLID_FLAGS);

    /* Each comparison tests a range, by unsigned wrap-around: is this flag the highest one set? */
    uint32_t goes_on = flags - SLID_MOVED < SLID_MISSED - SLID_MOVED;
    uint32_t wins = flags - SLID_WON < SLID_SHIFTS - SLID_WON;
    return (places[slid >> SLID_INNER & SLID_FILLING] & -goes_on) | wins * WON_PLACE;
}

/* Where a move along the cut takes each inner filling. `way` is 0 or 1 for the two such moves, and
 * `outer` is the move's result for the outer half. Returns an array, in the order of `inners`, with
 * the halves_place of the whole move. Those places depend on the outer half only through its
 * highest flag, so a few arrays serve every row. */
static inline const uint16_t *halves_landings(const Halves *halves, int way, Slid outer) {
    unsigned flags = (unsigned)(outer >> SLID_FLAGS);
    int kind = (flags >= SLID_MOVED) + (flags >= SLID_MISSED) + (flags >= SLID_WON) +
               (flags >= SLID_SHIFTS);
    return halves->landings + (size_t)(way * SLID_KINDS + kind) * halves->inner.count;
}

#endif
