/* The rules of core.c, bit-sliced: legal moves, sliding and spawning for many boards at once.
 * Each cell is a bit-sliced number, which holds the exponent of its tile in every game. */
#ifndef FAST_BOARDS_H
#define FAST_BOARDS_H

#include "core.h"
#include "fast/bitslice.h"

enum { BOARDS_MAX_DEPTH = 6, BOARDS_MAX_MERGES = 2 * CORE_MAX_SIDE * (CORE_MAX_SIDE - 1) };

typedef Plane BoardsCell[BOARDS_MAX_DEPTH];

/* Callers pass a constant shape for 4x4, so that the compiler makes unrolled code for it. */
typedef struct {
    int rows, columns;
    int depth;       /* planes in use in a cell */
    int index_width; /* planes that hold rows * columns - 1 */
} BoardsShape;

/* A direction for each game: left, unless `vertical` or `backward` (right or down). */
typedef struct {
    Plane moving, vertical, backward;
} BoardsMove;

/* The rows of a board, or its columns. */
typedef struct {
    int count, length, between, step;
} BoardsLines;

PLANE_INLINE BoardsLines boards_lines(BoardsShape shape, bool vertical) {
    return vertical ? (BoardsLines){shape.columns, shape.rows, 1, shape.columns}
                    : (BoardsLines){shape.rows, shape.columns, shape.columns, 1};
}

/* ---- Legal moves ---- */

PLANE_INLINE void boards_find_empty(BoardsCell *cells, BoardsShape shape, Plane *empty) {
    UNROLLED_4X4
    for (int cell = 0; cell < shape.rows * shape.columns; cell++)
        empty[cell] = ~number_nonzero(cells[cell], shape.depth);
}

/* What the pairs of neighbours along one axis allow. */
typedef struct {
    Plane forward, backward, merge;
} BoardsAxis;

PLANE_INLINE void boards_compare(BoardsAxis *axis, BoardsCell *cells, const Plane *empty, int depth,
                                 int near, int far) {
    axis->forward = plane_or_and_not(axis->forward, empty[near], empty[far]);
    axis->backward = plane_or_and_not(axis->backward, empty[far], empty[near]);
    axis->merge =
        plane_or_nor(axis->merge, empty[near], number_differs(cells[near], cells[far], depth));
}

/* Fills legal[direction], and returns the games that have a move. */
PLANE_INLINE Plane boards_legal(BoardsCell *cells, BoardsShape shape, const Plane *empty,
                                Plane *legal) {
    BoardsAxis across = {0}, down = {0};
    for (int row = 0; row < shape.rows; row++) {
        UNROLLED_4X4
        for (int column = 0; column < shape.columns; column++) {
            int cell = row * shape.columns + column;
            if (row > 0)
                boards_compare(&down, cells, empty, shape.depth, cell - shape.columns, cell);
            if (column > 0) boards_compare(&across, cells, empty, shape.depth, cell - 1, cell);
        }
    }
    legal[CORE_LEFT] = across.forward | across.merge;
    legal[CORE_RIGHT] = across.backward | across.merge;
    legal[CORE_UP] = down.forward | down.merge;
    legal[CORE_DOWN] = down.backward | down.merge;
    return number_nonzero(legal, CORE_DIRECTIONS);
}

/* ---- Sliding ---- */

/* Moves the cells after line[gap] one place forward. line[gap] must be empty in those games. */
PLANE_INLINE void boards_close_gap(BoardsCell *line, int length, int depth, int gap, Plane where) {
    UNROLLED
    for (int bit = 0; bit < depth; bit++)
        line[gap][bit] = plane_or_and(line[gap][bit], where, line[gap + 1][bit]);
    UNROLLED_4X4
    for (int i = gap + 2; i < length; i++)
        number_copy(line[i - 1], depth, where, line[i]);
    number_set(line[length - 1], depth, where, 0);
}

/* Merges a line with no gaps. `merges` is as for boards_slide_line. */
PLANE_INLINE int boards_merge(BoardsCell *line, int length, int depth, Plane where,
                              BoardsCell *merges) {
    for (int i = 0; i < length - 1; i++) {
        Plane merge =
            where & number_nonzero(line[i], depth) & ~number_differs(line[i], line[i + 1], depth);
        for (int next = i + 2; next < length; next++)
            number_copy(line[next - 1], depth, merge, line[next]);
        number_set(line[length - 1], depth, merge, 0);
        number_increment(line[i], depth, merge);
        if (!merges) continue;
        UNROLLED
        for (int bit = 0; bit < depth; bit++)
            merges[i][bit] = line[i][bit] & merge;
    }
    return length - 1;
}

/* The same for a line of four, a b c d, in fewer operations: it decides on all merges first, and
 * moves each cell once. Equal cells must not merge if they are empty. If a equals b, the line has
 * either two tiles or more, or none; for b and c it is three or more, or at most one; for c and d
 * it is four, or at most two. So it is enough to count the tiles in any three cells, and `full`
 * marks those of the first three before the gaps were closed. */
PLANE_INLINE int boards_merge_four(BoardsCell *line, int depth, const Plane *full, Plane where,
                                   BoardsCell *merges) {
    Plane *a = line[0], *b = line[1], *c = line[2], *d = line[3];
    Plane ab = where & plane_or3(full[0], full[1], full[2]) & ~number_differs(a, b, depth);
    Plane bc =
        where & plane_majority(full[0], full[1], full[2]) & ~(number_differs(b, c, depth) | ab);
    Plane cd = where & plane_and3(full[0], full[1], full[2]) & ~(number_differs(c, d, depth) | bc);
    Plane both = ab & cd, second = bc | both, third = cd ^ both;
    number_copy(b, depth, ab, c);
    number_copy(c, depth, ab | bc, d);
    number_set(c, depth, both, 0);
    number_set(d, depth, plane_or3(ab, bc, cd), 0);
    number_increment(a, depth, ab);
    number_increment(b, depth, second);
    number_increment(c, depth, third);
    if (!merges) return 0;
    UNROLLED
    for (int bit = 0; bit < depth; bit++) {
        merges[0][bit] = plane_or_and(a[bit] & ab, c[bit], third);
        merges[1][bit] = b[bit] & second;
    }
    return 2;
}

/* Slides toward index 0. Unless `merges` is NULL, it receives the tiles that merging made, with
 * empty cells for the games that made fewer. Returns the number of cells written there. */
PLANE_INLINE int boards_slide_line(BoardsCell *line, int length, int depth, Plane where,
                                   BoardsCell *merges) {
    Plane full[CORE_MAX_SIDE];
    UNROLLED_4X4
    for (int i = length - 2; i >= 0; i--) {
        full[i] = number_nonzero(line[i], depth);
        boards_close_gap(line, length, depth, i, where & ~full[i]);
    }
    return length == 4 ? boards_merge_four(line, depth, full, where, merges)
                       : boards_merge(line, length, depth, where, merges);
}

PLANE_INLINE void boards_reverse(BoardsCell *line, int length, int depth, Plane where) {
    UNROLLED_4X4
    for (int i = 0; i < length / 2; i++)
        number_swap(line[i], line[length - 1 - i], depth, where);
}

/* Copies one line out of a square board: its row, or its column in the games `vertical`. */
PLANE_INLINE void boards_get_line(BoardsCell *line, BoardsCell *cells, BoardsShape shape, int index,
                                  Plane vertical) {
    UNROLLED_4X4
    for (int i = 0; i < shape.rows; i++) {
        const Plane *in_row = cells[index * shape.rows + i];
        const Plane *in_column = cells[i * shape.rows + index];
        UNROLLED
        for (int bit = 0; bit < shape.depth; bit++)
            line[i][bit] = plane_select(vertical, in_column[bit], in_row[bit]);
    }
}

/* Plays each game's move from `cells` into `after`, and returns the number of cells written to
 * `merges`. On a square board, up and down are left and right transposed, so one pass serves every
 * game. It leaves the boards of vertical moves transposed.
 *
 * Playouts pass NULL for `merges`. Their lines are also left reversed after a backward move, since
 * random play scores the same from a mirrored or transposed board. */
PLANE_INLINE int boards_slide(BoardsCell *after, BoardsCell *cells, BoardsShape shape,
                              BoardsMove move, BoardsCell *merges) {
    bool square = shape.rows == shape.columns;
    int depth = shape.depth, written = 0;
    for (int vertical = 0; vertical < (square ? 1 : 2); vertical++, cells = after) {
        BoardsLines lines = boards_lines(shape, vertical);
        Plane where = square ? move.moving : move.moving & (move.vertical ^ plane_of(!vertical));
        for (int index = 0; index < lines.count; index++) {
            BoardsCell line[CORE_MAX_SIDE];
            int first = index * lines.between;
            if (square) boards_get_line(line, cells, shape, index, move.vertical);
            for (int i = 0; !square && i < lines.length; i++)
                number_assign(line[i], depth, cells[first + i * lines.step]);
            boards_reverse(line, lines.length, depth, move.backward & where);
            written += boards_slide_line(line, lines.length, depth, where,
                                         merges ? merges + written : NULL);
            if (merges) boards_reverse(line, lines.length, depth, move.backward & where);
            UNROLLED_4X4
            for (int i = 0; i < lines.length; i++)
                number_assign(after[first + i * lines.step], depth, line[i]);
        }
    }
    return written;
}

/* Copies the result of boards_slide to `cells`, and undoes its transposition. */
PLANE_INLINE void boards_restore(BoardsCell *cells, BoardsCell *after, BoardsShape shape,
                                 BoardsMove move) {
    if (shape.rows != shape.columns)
        memcpy(cells, after, (size_t)(shape.rows * shape.columns) * sizeof *cells);
    else
        for (int row = 0; row < shape.rows; row++) {
            BoardsCell line[CORE_MAX_SIDE];
            boards_get_line(line, after, shape, row, move.vertical);
            UNROLLED_4X4
            for (int i = 0; i < shape.rows; i++)
                number_assign(cells[row * shape.rows + i], shape.depth, line[i]);
        }
}

/* Slides every board the same way. The result and `merges` are as for boards_slide. */
PLANE_INLINE int boards_slide_all(BoardsCell *after, BoardsCell *cells, BoardsShape shape,
                                  int direction, BoardsCell *merges) {
    BoardsLines lines = boards_lines(shape, direction >= CORE_UP);
    int edge = direction & 1 ? (lines.length - 1) * lines.step : 0, written = 0;
    int step = direction & 1 ? -lines.step : lines.step;
    for (int index = 0; index < lines.count; index++) {
        BoardsCell line[CORE_MAX_SIDE];
        int first = edge + index * lines.between;
        UNROLLED_4X4
        for (int i = 0; i < lines.length; i++)
            number_assign(line[i], shape.depth, cells[first + i * step]);
        written +=
            boards_slide_line(line, lines.length, shape.depth, plane_of(true), merges + written);
        UNROLLED_4X4
        for (int i = 0; i < lines.length; i++)
            number_assign(after[first + i * step], shape.depth, line[i]);
    }
    return written;
}

/* ---- Spawning ---- */

/* The number of empty cells. A board must have a tile, so that it fits the width of an index. */
PLANE_INLINE void boards_count_empty(Plane *count, BoardsShape shape, const Plane *empty) {
    int area = shape.rows * shape.columns;
    for (int cell = 0; cell + 4 <= area; cell += 4)
        number_add_four(count, shape.index_width, empty + cell);
    for (int cell = area / 4 * 4; cell < area; cell++)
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

/* Adds to `number` how many of the cells hold `tile`. */
PLANE_INLINE void boards_count(Plane *number, int width, BoardsCell *cells, int count, int depth,
                               int tile) {
    BoardsCell wanted;
    UNROLLED
    for (int bit = 0; bit < depth; bit++)
        wanted[bit] = plane_of(tile >> bit & 1);
    for (int first = 0; first + 4 <= count; first += 4) {
        Plane same[4];
        UNROLLED
        for (int i = 0; i < 4; i++)
            same[i] = ~number_differs(cells[first + i], wanted, depth);
        number_add_four(number, width, same);
    }
    for (int cell = count / 4 * 4; cell < count; cell++)
        number_increment(number, width, ~number_differs(cells[cell], wanted, depth));
}

/* The largest tile that any game in `where` has. It is found a bit at a time, from the highest. */
PLANE_INLINE int boards_max_tile(BoardsCell *cells, int count, int depth, Plane where) {
    Plane leading[BOARDS_MAX_MERGES];
    int max = 0;
    for (int cell = 0; cell < count; cell++)
        leading[cell] = where;
    for (int bit = depth - 1; bit >= 0; bit--) {
        Plane found = {0};
        UNROLLED_4X4
        for (int cell = 0; cell < count; cell++)
            found = plane_or_and(found, leading[cell], cells[cell][bit]);
        if (!plane_any(found)) continue;
        UNROLLED_4X4
        for (int cell = 0; cell < count; cell++)
            leading[cell] &= cells[cell][bit];
        max |= 1 << bit;
    }
    return max;
}

#endif
