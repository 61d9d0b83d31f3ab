/* The rules of core.c for many boards at once: finding the legal moves, sliding the tiles, and
 * spawning (adding the new tile after a move). Read bitslice.h first.
 *
 * A board is an array of cells, row by row. Each cell is a bit-sliced number, which holds the
 * exponent of that cell's tile in every game: 1 for a 2, 2 for a 4, and 0 for an empty cell. So
 * cells[5][0] is a plane: the lowest bit of cell 5, in all the games. The number of planes in a
 * cell is called its depth.
 *
 * Every game must run the same instructions, yet each has its own move. So there is only one way to
 * slide: forward, which is towards the first cell of each line (a row or a column). A game that
 * moves another way first has its board turned, by swaps of cells that are masked to that game:
 *
 *     left    slide
 *     right   mirror, slide, mirror
 *     up      transpose, slide, transpose
 *     down    transpose, mirror, slide, mirror, transpose
 *
 * This file has two users. steps.h makes the moves that it is given, and needs each exact board and
 * gain. playouts.h plays random games to their end (playouts), and needs only their final scores.
 *
 * A function whose name ends in 4x4 is for the usual board, where constant sizes let the compiler
 * unroll the loops. The function of the same name without that ending serves every size. */
#ifndef SIMD_BOARDS_H
#define SIMD_BOARDS_H

#include "core.h"
#include "simd/bitslice.h"

enum {
    BOARDS_MAX_DEPTH = 6,

    /* Five planes hold tiles up to 2^31. Playouts that could make a larger tile run on the
     * portable kernel (see kernel.h), whose planes are one word. Only that kernel has a sixth. */
    BOARDS_DEPTH = PLANE_WORDS > 1 ? 5 : BOARDS_MAX_DEPTH,
    BOARDS_INDEX_WIDTH = 6, /* planes enough for the index of any cell */

    /* Room for the list of merged tiles that boards_slide writes. It makes up to two passes, and
     * each line of a pass adds at most one cell for each pair of neighbours. */
    BOARDS_MAX_MERGES = 2 * CORE_MAX_SIDE * (CORE_MAX_SIDE - 1),
};

typedef Plane BoardsCell[BOARDS_MAX_DEPTH];

/* The sizes that a loop over a board needs. For 4x4, callers pass constants. */
typedef struct {
    int rows, columns;
    int depth;       /* planes in use in a cell */
    int index_width; /* planes enough to hold rows * columns - 1; an even number, 4 or more */
} BoardsShape;

PLANE_INLINE BoardsShape boards_shape(int rows, int columns) {
    return (BoardsShape){rows, columns, BOARDS_DEPTH, BOARDS_INDEX_WIDTH};
}

/* A move for each game, as three masks. A game that is not in `moving` does not slide. The others
 * go left, right (`backward`), up (`vertical`) or down (both). */
typedef struct {
    Plane moving, vertical, backward;
} BoardsMove;

/* The rows of a board, or its columns. There are `count` lines of `length` cells, and cell i of
 * line n has the index n * between + i * step. */
typedef struct {
    ptrdiff_t count, length, between, step;
} BoardsLines;

PLANE_INLINE BoardsLines boards_lines(int rows, int columns, bool vertical) {
    return vertical ? (BoardsLines){columns, rows, 1, columns}
                    : (BoardsLines){rows, columns, columns, 1};
}

/* ---- Legal moves ---- */

/* Sets empty[cell] to the games in which that cell is empty. */
PLANE_INLINE void boards_find_empty(BoardsCell *cells, BoardsShape shape, Plane *empty) {
    UNROLLED_4X4
    for (int cell = 0; cell < shape.rows * shape.columns; cell++)
        empty[cell] = ~number_nonzero(cells[cell], shape.depth);
}

/* Sets legal[0] to the games that can move forward along these lines, and legal[1] to the games
 * that can move backward. It is enough to look at each pair of neighbours:
 *
 *     a gap, then a tile    the tile can move forward
 *     a tile, then a gap    the tile can move backward
 *     two equal tiles       they can merge, in either direction
 *
 * `near` is the first cell of the pair, and cells[at] is the second. `stuck` holds the games in
 * which no merge has been found so far. */
PLANE_INLINE void boards_legal_along(BoardsCell *cells, BoardsLines lines, int depth,
                                     const Plane *empty, Plane *legal) {
    Plane forward = {0}, backward = {0}, stuck = plane_of(true);
    for (ptrdiff_t line = 0; line < lines.count; line++) {
        ptrdiff_t at = line * lines.between;
        BoardsCell near;
        number_assign(near, depth, cells[at]);
        Plane near_empty = empty[at];
        UNROLLED_4X4
        for (ptrdiff_t i = 1; i < lines.length; i++) {
            at += lines.step;
            forward = plane_or_and_not(forward, near_empty, empty[at]);
            backward = plane_or_and_not(backward, empty[at], near_empty);
            stuck = plane_and_or(stuck, near_empty, number_differs(near, cells[at], depth));
            number_assign(near, depth, cells[at]);
            near_empty = empty[at];
        }
    }
    legal[0] = forward | ~stuck;
    legal[1] = backward | ~stuck;
}

/* This function and the next set legal[direction] to the games in which that move is legal. `empty`
 * comes from boards_find_empty. The directions are numbered left, right, up, down, so each call of
 * boards_legal_along fills in two of them. */
PLANE_INLINE void boards_legal_4x4(BoardsCell *cells, int depth, const Plane *empty, Plane *legal) {
    boards_legal_along(cells, boards_lines(4, 4, false), depth, empty, &legal[CORE_LEFT]);
    boards_legal_along(cells, boards_lines(4, 4, true), depth, empty, &legal[CORE_UP]);
}

PLANE_SHARED void boards_legal(BoardsCell *cells, int rows, int columns, const Plane *empty,
                               Plane *legal) {
    for (int vertical = 0; vertical < 2; vertical++)
        boards_legal_along(cells, boards_lines(rows, columns, vertical), BOARDS_DEPTH, empty,
                           legal + 2 * vertical);
}

/* ---- Sliding a line ----
 *
 * A line's cells are `step` apart. They slide towards the first cell, in the games `where`.
 *
 * A move's gain is the sum of the tiles that its merges make. These functions do not add it up.
 * They copy those tiles to `merges`, a list of cells for the caller to add up. The list has the
 * same length in every game, so a game with fewer merges leaves some of its cells empty. */

/* Reverses four planes in the games *where. Does nothing if `where` is NULL. */
PLANE_INLINE void boards_mirror_four(Plane *line, const Plane *where) {
    if (!where) return;
    plane_swap(&line[0], &line[3], *where);
    plane_swap(&line[1], &line[2], *where);
}

/* Slides a line of four cells, with a circuit made for that length. `to` may be `from`.
 *
 * The plan is to pack the tiles together, as a b c d, and then to merge them. Each of the two
 * stages first works out masks that say what each game needs, and then moves the planes in a single
 * pass.
 *
 * `mirrored` may be NULL. Otherwise the games in it have their line reversed as it is read, so that
 * they slide backward.
 *
 * `merges` decides two things. If it is given, two cells are written to it, and the reversed lines
 * are turned back. If it is NULL, neither is done. That suits playouts, which need no gain and do
 * not mind a mirrored board. */
PLANE_INLINE void boards_slide_four(BoardsCell *to, BoardsCell *from, ptrdiff_t step, int depth,
                                    Plane where, const Plane *mirrored, BoardsCell *merges) {
    /* Step 1: find the gaps. A game that does not move is treated as having no gaps, and below as
     * having no merges, so its line comes through unchanged. */
    Plane gap[4];
    UNROLLED
    for (int i = 0; i < 4; i++)
        gap[i] = where & ~number_nonzero(from[i * step], depth);
    boards_mirror_four(gap, mirrored);

    /* Step 2: pack the tiles. Each half of the line closes up by itself, which gives `first` to
     * `fourth`. The second half then moves forward by the number of gaps in the first half. The by_
     * masks hold the games in which it moves by two cells, by one, or by either.
     *
     *     . 2 . 4   ->   2 . 4 .   ->   2 4 . .    (by_one)
     *
     * A gap has no bit set, so an OR is enough to move a tile into it. */
    Plane by_two = gap[0] & gap[1], by_one = gap[0] ^ gap[1], by_some = gap[0] | gap[1];
    BoardsCell a, b, c, d;
    UNROLLED
    for (int bit = 0; bit < depth; bit++) {
        Plane line[] = {from[0][bit], from[step][bit], from[2 * step][bit], from[3 * step][bit]};
        boards_mirror_four(line, mirrored);
        Plane first = plane_or_and(line[0], gap[0], line[1]), second = line[1] & ~gap[0];
        Plane third = plane_or_and(line[2], gap[2], line[3]), fourth = line[3] & ~gap[2];
        a[bit] = plane_or_and(first, by_two, third);
        b[bit] = plane_or_and(plane_or_and(second, by_one, third), by_two, fourth);
        c[bit] = plane_or_and(third & ~by_some, by_one, fourth);
        d[bit] = fourth & ~by_some;
    }

    /* Step 3: decide which neighbours merge. `ab` holds the games in which a merges with b, and
     * likewise `bc` and `cd`. Two cells merge unless they differ, or they are empty, or the first
     * has merged with the cell before it. Each mask is the complement of those reasons.
     *
     * Testing a packed cell for emptiness would mean reading all its planes. It is cheaper to count
     * the gaps of step 1, since packing has put them all at the end. Two equal cells are either
     * both tiles or both empty, and the line has at least two more gaps if they are empty. So the
     * two cases can be told apart even without gap[3]:
     *
     *               gaps in the line, if both are
     *               tiles     empty                 test for empty: of gap[0], gap[1] and gap[2],
     *     a == b    0 to 2    4                     all three are set
     *     b == c    0 or 1    3 or 4                at least two are set
     *     c == d    0         2 to 4                at least one is set */
    Plane ab = where & ~plane_or_and(number_differs(a, b, depth), by_two, gap[2]);
    Plane bc =
        where & ~plane_or3(number_differs(b, c, depth), plane_or_and(by_two, by_one, gap[2]), ab);
    Plane cd = where & ~plane_or3(number_differs(c, d, depth), by_some | gap[2], bc);

    /* Step 4: merge. There are four cases, in which + marks a tile whose exponent grows by 1:
     *
     *     ab alone    a+ c  d  .
     *     bc          a  b+ d  .
     *     cd alone    a  b  c+ .
     *     both        a+ c+ .  .
     *
     * `early` holds the games in which c leaves its place, and `d_to_c` those in which d takes that
     * place. grown[i] holds the games in which cell i of the result has a +. The increment ripples
     * up through the planes in `carry`, which goes on wherever it has turned a 1 into a 0. */
    Plane both = ab & cd, early = ab | bc, d_to_c = early ^ both, any = early | cd;
    Plane grown[] = {ab, bc | both, cd ^ both}, carry[] = {grown[0], grown[1], grown[2]};
    UNROLLED
    for (int bit = 0; bit < depth; bit++) {
        Plane line[] = {a[bit], plane_select(ab, c[bit], b[bit]),
                        plane_or_and(c[bit] & ~early, d_to_c, d[bit]), d[bit] & ~any};
        UNROLLED
        for (int i = 0; i < 3; i++) {
            line[i] ^= carry[i];
            carry[i] &= ~line[i];
        }
        if (merges) {
            /* Cells 0 and 2 never both grow, so they can share one cell of `merges`. */
            merges[0][bit] = plane_or_and(line[0] & grown[0], line[2], grown[2]);
            merges[1][bit] = line[1] & grown[1];
            boards_mirror_four(line, mirrored);
        }
        UNROLLED
        for (int i = 0; i < 4; i++)
            to[i * step][bit] = line[i];
    }
}

/* In the games `where`, overwrites *gap by moving the `count` cells after it one place forward. The
 * last cell is left empty. */
PLANE_INLINE void boards_close_gap(BoardsCell *gap, ptrdiff_t step, ptrdiff_t count, Plane where) {
    for (; count > 0; count--, gap += step)
        number_copy(*gap, BOARDS_DEPTH, where, gap[step]);
    number_set(*gap, BOARDS_DEPTH, where, 0);
}

/* Slides a line of any length, in place. Writes length - 1 cells of `merges`. */
PLANE_INLINE void boards_slide_line(BoardsCell *line, ptrdiff_t step, ptrdiff_t length, Plane where,
                                    BoardsCell *merges) {
    /* Step 1: close the gaps. Starting from the far end means that the cells beyond each gap are
     * packed already. */
    for (ptrdiff_t i = length - 2; i >= 0; i--)
        boards_close_gap(line + i * step, step, length - 1 - i,
                         where & ~number_nonzero(line[i * step], BOARDS_DEPTH));

    /* Step 2: from the near end, merge each tile with an equal neighbour, and close the gap that
     * the neighbour leaves. */
    for (ptrdiff_t rest = length - 2; rest >= 0; rest--, line += step, merges++) {
        Plane merge = where & number_nonzero(*line, BOARDS_DEPTH) &
                      ~number_differs(*line, line[step], BOARDS_DEPTH);
        number_increment(*line, BOARDS_DEPTH, merge);
        UNROLLED
        for (int bit = 0; bit < BOARDS_DEPTH; bit++)
            (*merges)[bit] = (*line)[bit] & merge;
        boards_close_gap(line + step, step, rest, merge);
    }
}

/* ---- Sliding a board ---- */

/* Slides all the rows, or all the columns, forward. `to` may be `from`. Returns the end of what it
 * wrote to `merges`. */
PLANE_SHARED BoardsCell *boards_slide_lines(BoardsCell *to, BoardsCell *from, BoardsLines lines,
                                            Plane where, BoardsCell *merges) {
    for (ptrdiff_t line = 0; line < lines.count; line++) {
        BoardsCell *after = to + line * lines.between, *before = from + line * lines.between;
        if (lines.length == 4) {
            boards_slide_four(after, before, lines.step, BOARDS_DEPTH, where, NULL, merges);
            merges += 2;
            continue;
        }
        for (ptrdiff_t i = 0; to != from && i < lines.length; i++)
            number_assign(after[i * lines.step], BOARDS_DEPTH, before[i * lines.step]);
        boards_slide_line(after, lines.step, lines.length, where, merges);
        merges += lines.length - 1;
    }
    return merges;
}

/* Reverses each line, in the games `where`. */
PLANE_SHARED void boards_mirror(BoardsCell *cells, BoardsLines lines, Plane where) {
    for (ptrdiff_t near = 0, far = lines.length - 1; near < far; near++, far--) {
        BoardsCell *a = cells + near * lines.step, *b = cells + far * lines.step;
        for (ptrdiff_t line = 0; line < lines.count; line++)
            number_swap(a[line * lines.between], b[line * lines.between], BOARDS_DEPTH, where);
    }
}

/* Exchanges the rows and columns of a square board, in the games `where`. */
PLANE_SHARED void boards_transpose(BoardsCell *cells, ptrdiff_t side, Plane where) {
    for (ptrdiff_t row = 1; row < side; row++)
        for (ptrdiff_t column = 0; column < row; column++)
            number_swap(cells[row * side + column], cells[column * side + row], BOARDS_DEPTH,
                        where);
}

/* Slides each game's board in its own direction. Returns the number of cells written to `merges`.
 *
 * A square board is transposed for a vertical move, so one pass over the rows serves every game.
 * Any other board would change its shape if it were transposed. It takes two passes: the rows for
 * the horizontal moves, and then the columns for the vertical ones.
 *
 * With `restore`, the boards are turned back afterwards. Playouts save that work, because random
 * play has the same odds on a mirrored or transposed board. */
PLANE_SHARED int boards_slide(BoardsCell *cells, int rows, int columns, const BoardsMove *move,
                              bool restore, BoardsCell *merges) {
    bool square = rows == columns;
    BoardsCell *end = merges;
    if (square) boards_transpose(cells, rows, move->vertical);
    for (int vertical = 0; vertical < (square ? 1 : 2); vertical++) {
        BoardsLines lines = boards_lines(rows, columns, vertical);

        /* The games that slide in this pass. The XOR inverts move->vertical for the rows. */
        Plane where = square ? move->moving : move->moving & (move->vertical ^ plane_of(!vertical));
        boards_mirror(cells, lines, move->backward & where);
        end = boards_slide_lines(cells, cells, lines, where, end);
        if (restore) boards_mirror(cells, lines, move->backward & where);
    }
    if (square && restore) boards_transpose(cells, rows, move->vertical);
    return (int)(end - merges);
}

PLANE_INLINE void boards_transpose_4x4(BoardsCell *cells, int depth, Plane where) {
    UNROLLED
    for (int row = 1; row < 4; row++) {
        UNROLLED
        for (int column = 0; column < row; column++)
            number_swap(cells[4 * row + column], cells[4 * column + row], depth, where);
    }
}

/* boards_slide for a 4x4 board. It writes two cells of `merges` for each row, and returns that
 * count. If `merges` is NULL, the boards are not turned back. */
PLANE_INLINE int boards_slide_4x4(BoardsCell *cells, int depth, const BoardsMove *move,
                                  BoardsCell *merges) {
    Plane mirrored = move->backward & move->moving;
    boards_transpose_4x4(cells, depth, move->vertical);
    for (ptrdiff_t row = 0; row < 4; row++)
        boards_slide_four(cells + 4 * row, cells + 4 * row, 1, depth, move->moving, &mirrored,
                          merges ? merges + 2 * row : NULL);
    if (merges) boards_transpose_4x4(cells, depth, move->vertical);
    return 8;
}

/* ---- Spawning ---- */

/* Counts each game's empty cells. The count has only index_width planes, which may be too few for a
 * board with no tile at all: in four planes, 16 wraps round to 0. */
PLANE_INLINE void boards_count_empty(Plane *count, BoardsShape shape, const Plane *empty) {
    int area = shape.rows * shape.columns, cell = 0;
    number_clear(count, shape.index_width);
    for (; cell + 8 <= area; cell += 8)
        number_add_eight(count, shape.index_width, empty + cell);
    for (; cell < area; cell++)
        number_increment(count, shape.index_width, empty[cell]);
}

/* Adds a new tile: a 2 in the games `twos`, and a 4 in the games `fours`. Other games get no tile.
 * The tile goes on the empty cell that has `to_skip` empty cells before it. `empty` is kept up to
 * date, and the bit-sliced number `to_skip` is overwritten.
 *
 * `to_skip` counts down at each empty cell, and the cell at which it wraps round below 0 is the
 * chosen one. To wrap again it would need 2^index_width more cells, which the board does not
 * have. */
PLANE_INLINE void boards_spawn(BoardsCell *cells, BoardsShape shape, Plane *empty, Plane *to_skip,
                               Plane twos, Plane fours) {
    UNROLLED_4X4
    for (int cell = 0; cell < shape.rows * shape.columns; cell++) {
        Plane chosen = number_decrement(to_skip, shape.index_width, empty[cell]);
        cells[cell][0] = plane_or_and(cells[cell][0], chosen, twos);
        cells[cell][1] = plane_or_and(cells[cell][1], chosen, fours);
        empty[cell] = plane_xor_and(empty[cell], chosen, twos | fours);
    }
}

/* ---- Counting tiles, for scores ----
 *
 * A move's gain is worked out from the tiles in `merges`, and a playout's score from those on its
 * final board. Both need to know how many cells hold a 4, how many an 8, and so on. Comparing every
 * cell with every exponent would be slow, so an exponent is decoded in two parts:
 *
 *     exponent = 4 * family + member
 *
 * The member is the two low bits, and is decoded once for each cell. The family is the other bits,
 * and is decoded once for four exponents. A single AND then tells whether a cell holds a given
 * tile.
 *
 * Call boards_begin_counting once. Then, for each family, call boards_select_family, and
 * boards_count for each member. */

/* member[cell][m] holds the counted games in which that cell's two low bits are m. in_family[cell]
 * holds the games in which the cell belongs to the selected family.
 *
 * `last_family` is the OR of the families of all cells in the counted games, so none of those cells
 * belongs to a higher family. The arrays have room for any list of merges, and for any board. */
typedef struct {
    BoardsCell *cells;
    int count, last_family;
    Plane member[BOARDS_MAX_MERGES][4], in_family[BOARDS_MAX_MERGES];
} TileCounter;

/* Prepares to count the tiles of `count` cells, in the games `where` only. */
PLANE_SHARED void boards_begin_counting(TileCounter *counter, BoardsCell *cells, int count,
                                        Plane where) {
    BoardsCell seen;
    number_clear(seen, BOARDS_DEPTH);
    for (int cell = 0; cell < count; cell++) {
        Plane odd = where & cells[cell][0], even = where ^ odd, *member = counter->member[cell];
        member[0] = even ^ (member[2] = even & cells[cell][1]);
        member[1] = odd ^ (member[3] = odd & cells[cell][1]);
        UNROLLED
        for (int bit = 2; bit < BOARDS_DEPTH; bit++)
            seen[bit] |= cells[cell][bit];
    }

    /* boards_count takes eight cells at a time, so pad with cells that match nothing. */
    for (int cell = count; cell % 8 != 0; cell++) {
        number_clear(counter->member[cell], 4);
        counter->in_family[cell] = plane_of(false);
    }
    counter->cells = cells;
    counter->count = count;
    counter->last_family = 0;
    UNROLLED
    for (int bit = 2; bit < BOARDS_DEPTH; bit++)
        counter->last_family |= plane_any(seen[bit] & where) << (bit - 2);
}

/* Selects the four exponents from 4 * family on. Returns false only if no counted game has one of
 * them. The caller must then skip the family. */
PLANE_INLINE bool boards_select_family(TileCounter *counter, int family) {
    if (family > counter->last_family) return false;
    Plane wanted[BOARDS_DEPTH - 2], found = {0};
    UNROLLED
    for (int bit = 0; bit < BOARDS_DEPTH - 2; bit++)
        wanted[bit] = plane_of(family >> bit & 1);
    for (int cell = 0, count = counter->count; cell < count; cell++)
        found |= counter->in_family[cell] =
            ~number_differs(counter->cells[cell] + 2, wanted, BOARDS_DEPTH - 2);
    return plane_any(found);
}

/* Counts the cells that hold this member of the selected family, and adds each game's count to
 * `number`, which has `width` planes. */
PLANE_INLINE void boards_count(Plane *number, int width, const TileCounter *counter, int member) {
    for (ptrdiff_t first = 0; first < counter->count; first += 8) {
        Plane same[8];
        UNROLLED
        for (int i = 0; i < 8; i++)
            same[i] = counter->in_family[first + i] & counter->member[first + i][member];
        number_add_eight(number, width, same);
    }
}

#endif
