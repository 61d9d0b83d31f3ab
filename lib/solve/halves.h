/* The look-up tables with which a sweep numbers and moves every position of a layout.
 *
 * A *filling* of some cells says which tile is on each. It is a number with a digit for each cell.
 * The free cells are cut into an outer and an inner half, so a position is a pair of fillings.
 *
 * The cut runs between the lines of the board, so the two moves *along* those lines slide each half
 * by itself, and can be looked up for each half. For the two moves *across* the lines, the cells
 * are cut in a second way. With a block of six held tiles (#), the two cuts are:
 *
 *     # # # o        # # # b
 *     # # # i        # # # b
 *     o o o o        a b b b      (o and i for left and right,
 *     i i i i        a b b b       a and b for up and down)
 *
 * The sweep keeps a *row* of values for each outer filling. A row has a *place* for each inner
 * filling with a certain sum, after two places that stand for a lost and a won question. */
#ifndef SOLVE_HALVES_H
#define SOLVE_HALVES_H

#include "solve/layout.h"

enum { HALF_MAX_CELLS = 6 };

enum { LOST_PLACE, WON_PLACE, FIRST_PLACE };

/* What a move makes of one half: its part of the new outer filling in the low bits, then its part
 * of the new inner filling, and then flags. Adding those of two halves gives the whole move. */
typedef uint64_t Slid;

enum { SLID_INNER = 32, SLID_FLAGS = 56, SLID_FILLING = (1 << 24) - 1 };

/* A higher flag overrules a lower one. Each has two bits, so that a sum of two does not carry. */
enum {
    SLID_MOVED = 1 << 0,
    SLID_MISSED = 1 << 2, /* the goal was made, but not on a target */
    SLID_WON = 1 << 4,
    SLID_SHIFTS = 1 << 6, /* a held tile would move */
    SLID_KINDS = 5,       /* one for each flag, and one for none */
};

typedef struct {
    int size;
    uint8_t cells[HALF_MAX_CELLS];
    uint32_t steps[HALF_MAX_CELLS]; /* what a digit of 1 on each cell adds to a filling */
    uint32_t count;                 /* of its fillings */
    unsigned targets;               /* a bit for each of its cells on which the goal counts */
} Half;

/* What is known of a filling of the outer or the inner half. */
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
    uint32_t top_level; /* of the inner half */
    uint32_t *firsts;   /* for each level up to top_level + 1, where it starts in `inners` */
    uint16_t *places;   /* for each number of an inner filling */

    Slid (*along)[2];     /* for each outer filling, its two moves */
    uint16_t *landings;   /* the inner half's side of those moves; see halves_landings */
    Slid (*across[2])[2]; /* for each half of the second cut and each filling, its two moves */
} Halves;

/* Whether the layout's cells can be cut both ways into halves of up to HALF_MAX_CELLS. */
bool halves_fit(const Geometry *geometry);

/* Fails when it is stopped or out of memory. Even then, halves_free has to follow. */
bool halves_build(Halves *halves, const Geometry *geometry, const Stop *stop, Fault *fault);

void halves_free(Halves *halves);

/* `codes` has the tile on each free cell. */
uint32_t half_filling(const Half *half, const uint8_t *codes);

/* The place, in its row, of the value of a whole move. It has no branch, since the processor could
 * not foresee one. A move that moves nothing counts as lost, so it is never the best. */
static inline uint32_t halves_place(const uint16_t *places, Slid slid) {
    uint32_t flags = (uint32_t)(slid >> SLID_FLAGS);
    uint32_t goes_on = flags - SLID_MOVED < SLID_MISSED - SLID_MOVED;
    uint32_t wins = flags - SLID_WON < SLID_SHIFTS - SLID_WON;
    return (places[slid >> SLID_INNER & SLID_FILLING] & -goes_on) | wins * WON_PLACE;
}

/* For one of the moves along the lines and what it makes of the outer half: the halves_place of the
 * whole move with each of `inners`. Only the outer half's highest flag matters to that. */
static inline const uint16_t *halves_landings(const Halves *halves, int way, Slid outer) {
    unsigned flags = (unsigned)(outer >> SLID_FLAGS);
    int kind = (flags >= SLID_MOVED) + (flags >= SLID_MISSED) + (flags >= SLID_WON) +
               (flags >= SLID_SHIFTS);
    return halves->landings + (size_t)(way * SLID_KINDS + kind) * halves->inner.count;
}

#endif
