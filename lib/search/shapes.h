/* The 17 groups of four cells by which a 4x4 board is judged: its lines and its 2x2 squares. */
#ifndef SEARCH_SHAPES_H
#define SEARCH_SHAPES_H

#include "search/packed.h"

/* A square is read row by row, from its corner or its side of the board. */
typedef enum {
    SHAPE_OUTER_LINE,
    SHAPE_INNER_LINE,
    SHAPE_CORNER_SQUARE,
    SHAPE_SIDE_SQUARE,
    SHAPE_CENTRE_SQUARE,
} Shape;

enum { SHAPES = 5, SHAPE_PLACES = 17 };

/* The board has one centre, and four places of each other shape. */
static inline Shape shape_at(int place) { return (Shape)(place / 4); }

/* Steps 0 to 7 lead from a quad through all of its images under the shape's symmetries. A corner
 * can be transposed and a side mirrored, and the centre takes the two in turn. */
static inline Quad shape_next_image(Shape shape, Quad quad, int step) {
    if (shape <= SHAPE_INNER_LINE) return (Quad)packed_mirror(quad);
    bool transpose = shape == SHAPE_CENTRE_SQUARE ? step % 2 : shape == SHAPE_CORNER_SQUARE;
    return (Quad)packed_swap(quad, transpose ? 0x00F0 : 0x0F0F, 4);
}

static inline Quad shape_square(Packed board, int row, int next_row, int column) {
    return (Quad)((board >> (16 * row + 4 * column) & 0xFF) |
                  (board >> (16 * next_row + 4 * column) & 0xFF) << 8);
}

typedef struct {
    Quad at[SHAPE_PLACES];
} ShapeQuads;

/* The plain statement of the places, which the tuner uses. The search has a faster one. */
static inline ShapeQuads shape_quads(Packed rows) {
    Packed columns = packed_transpose(rows);
    Packed mirrored = packed_mirror(rows);
    /* clang-format off */
    return (ShapeQuads){{
        packed_row(rows, 0), packed_row(rows, 3), packed_row(columns, 0), packed_row(columns, 3),
        packed_row(rows, 1), packed_row(rows, 2), packed_row(columns, 1), packed_row(columns, 2),
        shape_square(rows, 0, 1, 0),     shape_square(rows, 3, 2, 0),
        shape_square(mirrored, 0, 1, 0), shape_square(mirrored, 3, 2, 0),
        shape_square(rows, 0, 1, 1),     shape_square(rows, 3, 2, 1),
        shape_square(columns, 0, 1, 1),  shape_square(columns, 3, 2, 1),
        shape_square(rows, 1, 2, 1),
    }};
    /* clang-format on */
}

#endif
