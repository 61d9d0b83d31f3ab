/* The rules of core.c, bit-sliced: legal moves, sliding and spawning for many boards at once.
 * Each cell is a bit-sliced number, which holds the exponent of its tile in every game. */
#ifndef SIMD_BOARDS_H
#define SIMD_BOARDS_H

#include "core.h"
#include "simd/bitslice.h"

enum {
    BOARDS_MAX_DEPTH = 6,
    /* Only the portable kernel pays for the plane that tiles of 2^32 and more need. */
    BOARDS_DEPTH = PLANE_WORDS > 1 ? 5 : BOARDS_MAX_DEPTH,
    BOARDS_INDEX_WIDTH = 6,
    BOARDS_MAX_MERGES = 2 * CORE_MAX_SIDE * (CORE_MAX_SIDE - 1),
};

typedef Plane BoardsCell[BOARDS_MAX_DEPTH];

/* The inline functions here are compiled with constants for playouts and steps on 4x4, and once
 * more, within the shared ones, for all else. */
typedef struct {
    int rows, columns;
    int depth;       /* planes in use in a cell */
    int index_width; /* planes that hold rows * columns - 1 */
} BoardsShape;

PLANE_INLINE BoardsShape boards_shape(int rows, int columns) {
    return (BoardsShape){rows, columns, BOARDS_DEPTH, BOARDS_INDEX_WIDTH};
}

/* A direction for each game: left, unless `vertical` or `backward` (right or down). */
typedef struct {
    Plane moving, vertical, backward;
} BoardsMove;

/* The rows of a board, or its columns. */
typedef struct {
    ptrdiff_t count, length, between, step;
} BoardsLines;

PLANE_INLINE BoardsLines boards_lines(int rows, int columns, bool vertical) {
    return vertical ? (BoardsLines){columns, rows, 1, columns}
                    : (BoardsLines){rows, columns, columns, 1};
}

/* ---- Legal moves ---- */

PLANE_INLINE void boards_find_empty(BoardsCell *cells, BoardsShape shape, Plane *empty) {
    UNROLLED_4X4
    for (int cell = 0; cell < shape.rows * shape.columns; cell++)
        empty[cell] = ~number_nonzero(cells[cell], shape.depth);
}

/* Finds the games that can move forward along these lines, and those that can move backward. */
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

/* These two fill legal[direction]. */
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
 * A line's cells are `step` apart, and slide toward the first in the games `where`. The tiles that
 * merging made go to `merges`, with empty cells for the games that made fewer. */

PLANE_INLINE void boards_mirror_four(Plane *line, const Plane *where) {
    if (!where) return;
    plane_swap(&line[0], &line[3], *where);
    plane_swap(&line[1], &line[2], *where);
}

/* A line of four, a b c d, which moves each cell twice at most. It writes two cells of `merges`.
 * The games `mirrored`, if that is given, slide the other way. Playouts give no `merges`, and their
 * lines stay mirrored. */
PLANE_INLINE void boards_slide_four(BoardsCell *to, BoardsCell *from, ptrdiff_t step, int depth,
                                    Plane where, const Plane *mirrored, BoardsCell *merges) {
    /* A game that does not move is taken to have no gaps, and then no merges. */
    Plane gap[4];
    UNROLLED
    for (int i = 0; i < 4; i++)
        gap[i] = where & ~number_nonzero(from[i * step], depth);
    boards_mirror_four(gap, mirrored);

    /* Each half closes up, and then the second moves over the gaps of the first. */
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

    /* Equal cells must not merge if they are empty. If a equals b, the line has either two tiles or
     * more, or none; for b and c it is three or more, or at most one; for c and d it is four, or at
     * most two. So it is enough to count the gaps in any three cells. */
    Plane ab = where & ~plane_or_and(number_differs(a, b, depth), by_two, gap[2]);
    Plane bc =
        where & ~plane_or3(number_differs(b, c, depth), plane_or_and(by_two, by_one, gap[2]), ab);
    Plane cd = where & ~plane_or3(number_differs(c, d, depth), by_some | gap[2], bc);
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
            merges[0][bit] = plane_or_and(line[0] & grown[0], line[2], grown[2]);
            merges[1][bit] = line[1] & grown[1];
            boards_mirror_four(line, mirrored);
        }
        UNROLLED
        for (int i = 0; i < 4; i++)
            to[i * step][bit] = line[i];
    }
}

/* Moves the `count` cells after *gap one place forward, and empties the last. */
PLANE_INLINE void boards_close(BoardsCell *gap, ptrdiff_t step, ptrdiff_t count, Plane where) {
    for (; count > 0; count--, gap += step)
        number_copy(*gap, BOARDS_DEPTH, where, gap[step]);
    number_set(*gap, BOARDS_DEPTH, where, 0);
}

/* A line of any length. It writes length - 1 cells of `merges`. */
PLANE_INLINE void boards_slide_line(BoardsCell *line, ptrdiff_t step, ptrdiff_t length, Plane where,
                                    BoardsCell *merges) {
    for (ptrdiff_t i = length - 2; i >= 0; i--)
        boards_close(line + i * step, step, length - 1 - i,
                     where & ~number_nonzero(line[i * step], BOARDS_DEPTH));
    for (ptrdiff_t rest = length - 2; rest >= 0; rest--, line += step, merges++) {
        Plane merge = where & number_nonzero(*line, BOARDS_DEPTH) &
                      ~number_differs(*line, line[step], BOARDS_DEPTH);
        number_increment(*line, BOARDS_DEPTH, merge);
        UNROLLED
        for (int bit = 0; bit < BOARDS_DEPTH; bit++)
            (*merges)[bit] = (*line)[bit] & merge;
        boards_close(line + step, step, rest, merge);
    }
}

/* ---- Sliding a board ---- */

/* `to` may be `from`. Returns the end of what it wrote to `merges`. */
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

PLANE_SHARED void boards_mirror(BoardsCell *cells, BoardsLines lines, Plane where) {
    for (ptrdiff_t near = 0, far = lines.length - 1; near < far; near++, far--) {
        BoardsCell *a = cells + near * lines.step, *b = cells + far * lines.step;
        for (ptrdiff_t line = 0; line < lines.count; line++)
            number_swap(a[line * lines.between], b[line * lines.between], BOARDS_DEPTH, where);
    }
}

PLANE_SHARED void boards_transpose(BoardsCell *cells, ptrdiff_t side, Plane where) {
    for (ptrdiff_t row = 1; row < side; row++)
        for (ptrdiff_t column = 0; column < row; column++)
            number_swap(cells[row * side + column], cells[column * side + row], BOARDS_DEPTH,
                        where);
}

/* Plays each game's move, and returns the number of cells written to `merges`. Every move is made
 * forward, on a board that is mirrored for it. On a square board, up and down are left and right
 * transposed, so one pass serves every game.
 *
 * Playouts do not `restore` the boards, since random play scores the same however they lie. */
PLANE_SHARED int boards_slide(BoardsCell *cells, int rows, int columns, const BoardsMove *move,
                              bool restore, BoardsCell *merges) {
    bool square = rows == columns;
    BoardsCell *end = merges;
    if (square) boards_transpose(cells, rows, move->vertical);
    for (int vertical = 0; vertical < (square ? 1 : 2); vertical++) {
        BoardsLines lines = boards_lines(rows, columns, vertical);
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

/* The same, for the usual size. It restores the boards if it is given `merges`. */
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

/* The number of empty cells. A board must have a tile, so that it fits the width of an index. */
PLANE_INLINE void boards_count_empty(Plane *count, BoardsShape shape, const Plane *empty) {
    int area = shape.rows * shape.columns, cell = 0;
    number_clear(count, shape.index_width);
    for (; cell + 8 <= area; cell += 8)
        number_add_eight(count, shape.index_width, empty + cell);
    for (; cell < area; cell++)
        number_increment(count, shape.index_width, empty[cell]);
}

/* Puts a 2 in the games `twos`, or a 4 in the games `fours`, on the empty cell that follows
 * `to_skip` others. It uses up `to_skip`, and keeps `empty` up to date. */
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

/* ---- Counting tiles, for scores ---- */

/* Some cells, decoded so that one operation tells whether one of them holds a given tile. Tiles are
 * counted in families of four, whose exponents differ in the two low bits alone. */
typedef struct {
    BoardsCell *cells;
    int count, last_family;
    Plane member[BOARDS_MAX_MERGES][4], in_family[BOARDS_MAX_MERGES];
} BoardsCensus;

/* Only the games `where` are counted. */
PLANE_SHARED void boards_begin_census(BoardsCensus *census, BoardsCell *cells, int count,
                                      Plane where) {
    BoardsCell seen;
    number_clear(seen, BOARDS_DEPTH);
    for (int cell = 0; cell < count; cell++) {
        Plane odd = where & cells[cell][0], even = where ^ odd, *member = census->member[cell];
        member[0] = even ^ (member[2] = even & cells[cell][1]);
        member[1] = odd ^ (member[3] = odd & cells[cell][1]);
        UNROLLED
        for (int bit = 2; bit < BOARDS_DEPTH; bit++)
            seen[bit] |= cells[cell][bit];
    }
    for (int cell = count; cell % 8 != 0; cell++) {
        number_clear(census->member[cell], 4);
        census->in_family[cell] = plane_of(false);
    }
    census->cells = cells;
    census->count = count;
    census->last_family = 0;
    UNROLLED
    for (int bit = 2; bit < BOARDS_DEPTH; bit++)
        census->last_family |= plane_any(seen[bit] & where) << (bit - 2);
}

/* Turns to the exponents from 4 * family on. False if no cell has one. */
PLANE_INLINE bool boards_find_family(BoardsCensus *census, int family) {
    if (family > census->last_family) return false;
    Plane wanted[BOARDS_DEPTH - 2], found = {0};
    UNROLLED
    for (int bit = 0; bit < BOARDS_DEPTH - 2; bit++)
        wanted[bit] = plane_of(family >> bit & 1);
    for (int cell = 0, count = census->count; cell < count; cell++)
        found |= census->in_family[cell] =
            ~number_differs(census->cells[cell] + 2, wanted, BOARDS_DEPTH - 2);
    return plane_any(found);
}

/* Adds to `number` how many of the cells hold that member of the family. */
PLANE_INLINE void boards_count(Plane *number, int width, const BoardsCensus *census, int member) {
    for (ptrdiff_t first = 0; first < census->count; first += 8) {
        Plane same[8];
        UNROLLED
        for (int i = 0; i < 8; i++)
            same[i] = census->in_family[first + i] & census->member[first + i][member];
        number_add_eight(number, width, same);
    }
}

#endif
