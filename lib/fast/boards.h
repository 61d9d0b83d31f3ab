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

/* Fills legal[direction], and returns the games that have a move. */
PLANE_INLINE Plane boards_legal(BoardsCell *cells, BoardsShape shape, Plane *legal) {
    UNROLLED
    for (int vertical = 0; vertical < 2; vertical++) {
        BoardsLines lines = boards_lines(shape, vertical);
        Plane forward = {0}, backward = {0}, merge = {0};
        for (int line = 0; line < lines.count; line++) {
            BoardsCell *near = cells + line * lines.between;
            Plane near_full = number_nonzero(*near, shape.depth);
            UNROLLED_4X4
            for (int i = 1; i < lines.length; i++) {
                BoardsCell *far = near + lines.step;
                Plane far_full = number_nonzero(*far, shape.depth);
                forward |= far_full & ~near_full;
                backward |= near_full & ~far_full;
                merge |= near_full & ~number_differs(*near, *far, shape.depth);
                near = far, near_full = far_full;
            }
        }
        legal[vertical ? CORE_UP : CORE_LEFT] = forward | merge;
        legal[vertical ? CORE_DOWN : CORE_RIGHT] = backward | merge;
    }
    return number_nonzero(legal, CORE_DIRECTIONS);
}

/* ---- Sliding ---- */

/* Drops line[gap], and closes up the cells behind it. */
PLANE_INLINE void boards_close_gap(BoardsCell *line, int length, int depth, int gap, Plane where) {
    UNROLLED_4X4
    for (int i = gap + 1; i < length; i++)
        number_copy(line[i - 1], depth, where, line[i]);
    number_set(line[length - 1], depth, where, 0);
}

/* Slides toward index 0. Unless `merges` is NULL, its length - 1 cells receive the tiles that
 * merging made, and are empty elsewhere. */
PLANE_INLINE void boards_slide_line(BoardsCell *line, int length, int depth, Plane where,
                                    BoardsCell *merges) {
    UNROLLED_4X4
    for (int i = length - 2; i >= 0; i--)
        boards_close_gap(line, length, depth, i, where & ~number_nonzero(line[i], depth));
    UNROLLED_4X4
    for (int i = 0; i < length - 1; i++) {
        Plane merge =
            where & number_nonzero(line[i], depth) & ~number_differs(line[i], line[i + 1], depth);
        boards_close_gap(line, length, depth, i + 1, merge);
        number_increment(line[i], depth, merge);
        if (!merges) continue;
        UNROLLED
        for (int bit = 0; bit < depth; bit++)
            merges[i][bit] = line[i][bit] & merge;
    }
}

PLANE_INLINE void boards_reverse(BoardsCell *line, int length, int depth, Plane where) {
    UNROLLED_4X4
    for (int i = 0; i < length / 2; i++)
        number_swap(line[i], line[length - 1 - i], depth, where);
}

PLANE_INLINE void boards_transpose(BoardsCell *cells, int side, int depth, Plane where) {
    UNROLLED_4X4
    for (int row = 1; row < side; row++)
        UNROLLED_4X4
    for (int column = 0; column < row; column++)
        number_swap(cells[row * side + column], cells[column * side + row], depth, where);
}

/* Plays each game's move, and returns the number of cells written to `merges`.
 *
 * On a square board, up and down are left and right transposed, so one pass serves every game.
 * Playouts pass NULL for `merges`. Their boards are not turned back after the slide, since random
 * play scores the same from a mirrored or transposed board. */
PLANE_INLINE int boards_slide(BoardsCell *cells, BoardsShape shape, BoardsMove move,
                              BoardsCell *merges) {
    bool square = shape.rows == shape.columns;
    int depth = shape.depth, written = 0;
    if (square) boards_transpose(cells, shape.rows, depth, move.vertical);
    for (int vertical = 0; vertical < (square ? 1 : 2); vertical++) {
        BoardsLines lines = boards_lines(shape, vertical);
        Plane where = square ? move.moving : move.moving & (move.vertical ^ plane_of(!vertical));
        for (int index = 0; index < lines.count; index++, written += lines.length - 1) {
            BoardsCell line[CORE_MAX_SIDE], *first = cells + index * lines.between;
            UNROLLED_4X4
            for (int i = 0; i < lines.length; i++)
                number_assign(line[i], depth, first[i * lines.step]);
            boards_reverse(line, lines.length, depth, move.backward & where);
            boards_slide_line(line, lines.length, depth, where, merges ? merges + written : NULL);
            if (merges) boards_reverse(line, lines.length, depth, move.backward & where);
            UNROLLED_4X4
            for (int i = 0; i < lines.length; i++)
                number_assign(first[i * lines.step], depth, line[i]);
        }
    }
    if (square && merges) boards_transpose(cells, shape.rows, depth, move.vertical);
    return written;
}

/* ---- Spawning ---- */

/* As core_spawn: a fraction of `precision` bits picks among the empty cells. A board must have a
 * tile already, so that their count fits the width of an index. */
PLANE_INLINE void boards_spawn(BoardsCell *cells, BoardsShape shape, Plane where, Plane four,
                               const Plane *fraction, int precision) {
    int area = shape.rows * shape.columns, width = shape.index_width;
    Plane empty[CORE_MAX_CELLS + 1], count[NUMBER_MAX_COUNT_WIDTH] = {0};
    Plane to_skip[NUMBER_MAX_COUNT_WIDTH] = {0};
    for (int cell = 0; cell < area; cell++)
        empty[cell] = where & ~number_nonzero(cells[cell], shape.depth);
    empty[area] = plane_of(false);
    for (int cell = 0; cell < area; cell += 2)
        number_add_two(count, width, empty[cell], empty[cell + 1]);
    number_scale(to_skip, count, width, fraction, precision);
    for (int cell = 0; cell < area; cell++) {
        Plane chosen = number_decrement(to_skip, width, empty[cell]);
        cells[cell][0] |= chosen & ~four;
        cells[cell][1] |= chosen & four;
    }
}

/* ---- Counting tiles, for scores ---- */

/* The largest tile that any game in `where` has. */
PLANE_INLINE int boards_max_tile(BoardsCell *cells, int count, int depth, Plane where) {
    Plane leading[BOARDS_MAX_MERGES];
    int max = 0;
    for (int cell = 0; cell < count; cell++)
        leading[cell] = where;
    for (int bit = depth - 1; bit >= 0; bit--) {
        Plane found = {0};
        UNROLLED_4X4
        for (int cell = 0; cell < count; cell++)
            found |= leading[cell] & cells[cell][bit];
        if (!plane_any(found)) continue;
        UNROLLED_4X4
        for (int cell = 0; cell < count; cell++)
            leading[cell] &= cells[cell][bit];
        max |= 1 << bit;
    }
    return max;
}

/* Adds to `number` how many of the cells hold `tile`. */
PLANE_INLINE void boards_tally(Plane *number, int width, BoardsCell *cells, int count, int depth,
                               int tile) {
    BoardsCell wanted = {0};
    number_set(wanted, depth, plane_of(true), (uint32_t)tile);
    for (int cell = 0; cell < count; cell += 2) {
        Plane next =
            cell + 1 < count ? ~number_differs(cells[cell + 1], wanted, depth) : plane_of(false);
        number_add_two(number, width, ~number_differs(cells[cell], wanted, depth), next);
    }
}

#endif
