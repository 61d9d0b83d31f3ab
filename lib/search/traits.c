/* A trait is first a key, which is sparse. Keys get their indexes in the order that they come up,
 * so any change here needs the weights tuned again. */
#include "search/traits.h"

#include "fast/unroll.h"

/* Where the keys of each kind of trait start. */
enum {
    END_PAIR = 0,
    MIDDLE_PAIR = END_PAIR + 16 * 16,
    LINE_STEPS = MIDDLE_PAIR + 16 * 16,
    SQUARE_STEPS = 0,
    SQUARE_ORDER = SQUARE_STEPS + 6 * 6 * 6 * 6,
    KEYS = LINE_STEPS + 5 * 5 * 5 * 16,
};

typedef struct {
    uint16_t number[SHAPES][KEYS]; /* the index plus one, or 0 until the key comes up */
    uint16_t count;
} Numbering;

/* a b c d as a line, and a b over c d as a square. */
typedef struct {
    int a, b, c, d;
} Tiles;

static Tiles tiles_of(Quad quad) {
    return (Tiles){quad & 15, quad >> 4 & 15, quad >> 8 & 15, quad >> 12};
}

static int lesser(int x, int y) { return x < y ? x : y; }
static int greater(int x, int y) { return x > y ? x : y; }

/* How far one tile is above another, up to `reach` either way: 0 to 2 * reach. */
static int step(int from, int to, int reach) {
    return reach + greater(-reach, lesser(to - from, reach));
}

static uint16_t index_of(Numbering *numbering, Shape shape, int key) {
    uint16_t *number = &numbering->number[shape][key];
    if (*number == 0) *number = ++numbering->count;
    return (uint16_t)(*number - 1);
}

/* ---- Lines ---- */

/* Which cells are empty, and the step from each tile to the next. */
static inline int line_steps(int a, int b, int c, int d) {
    const int line[] = {a, b, c, d};
    int steps = 0, filled = 0, previous = 0;
    UNROLLED for (int i = 0; i < 4; i++) {
        if (line[i] == 0) continue;
        if (previous != 0) steps = 5 * steps + step(previous, line[i], 2);
        previous = line[i];
        filled |= 1 << i;
    }
    return 16 * steps + filled;
}

static void list_lines(Numbering *numbering, Quad quad, TraitList by_shape[SHAPES]) {
    Tiles t = tiles_of(quad);
    const int keys[TRAITS_OF_LINE] = {
        END_PAIR + 16 * t.a + t.b,
        END_PAIR + 16 * t.d + t.c,
        MIDDLE_PAIR + 16 * lesser(t.b, t.c) + greater(t.b, t.c),
        LINE_STEPS + lesser(line_steps(t.a, t.b, t.c, t.d), line_steps(t.d, t.c, t.b, t.a)),
    };
    for (Shape shape = SHAPE_OUTER_LINE; shape <= SHAPE_INNER_LINE; shape++) {
        by_shape[shape].count = TRAITS_OF_LINE;
        UNROLLED for (int i = 0; i < TRAITS_OF_LINE; i++) by_shape[shape].index[i] =
            index_of(numbering, shape, keys[i]);
    }
}

/* ---- Squares ---- */

/* The steps along the four sides; and their directions alone, with the largest tile's size. */
static inline void square_keys(Tiles t, int keys[TRAITS_OF_SQUARE]) {
    const int from[] = {t.a, t.a, t.b, t.c}, to[] = {t.b, t.c, t.d, t.d};
    int steps = 0, order = 0;
    UNROLLED for (int side = 0; side < 4; side++) {
        steps = 6 * steps + (from[side] && to[side] ? step(from[side], to[side], 2) : 5);
        order = 3 * order + step(from[side], to[side], 1);
    }
    keys[0] = SQUARE_STEPS + steps;
    keys[1] = SQUARE_ORDER + 8 * order + greater(greater(t.a, t.b), greater(t.c, t.d)) / 2;
}

/* Gives one index to a trait of a square and to the same trait of its images. */
static void number_images(Numbering *numbering, Shape shape, Quad quad, int trait) {
    numbering->count++;
    for (int image = 0; image < 8; image++) {
        int keys[TRAITS_OF_SQUARE];
        square_keys(tiles_of(quad), keys);
        numbering->number[shape][keys[trait]] = numbering->count;
        quad = shape_next_image(shape, quad, image);
    }
}

static void list_squares(Numbering *numbering, Quad quad, TraitList by_shape[SHAPES]) {
    int keys[TRAITS_OF_SQUARE];
    square_keys(tiles_of(quad), keys);
    for (Shape shape = SHAPE_CORNER_SQUARE; shape <= SHAPE_CENTRE_SQUARE; shape++) {
        by_shape[shape].count = TRAITS_OF_SQUARE;
        UNROLLED for (int i = 0; i < TRAITS_OF_SQUARE; i++) {
            if (numbering->number[shape][keys[i]] == 0) number_images(numbering, shape, quad, i);
            by_shape[shape].index[i] = index_of(numbering, shape, keys[i]);
        }
    }
}

void traits_visit_all(TraitVisitor *visit, void *context) {
    Numbering numbering = {0};
    TraitList by_shape[SHAPES] = {0};
    for (int quad = 0; quad < PACKED_QUADS; quad++) {
        list_lines(&numbering, (Quad)quad, by_shape);
        list_squares(&numbering, (Quad)quad, by_shape);
        visit(context, (Quad)quad, by_shape);
    }
}
