/* Expectimax for the boards that have no network. It prunes nothing, and evaluates its leaves with
 * a formula for smoothness.
 *
 * The formula sees a board as a landscape, in which a tile's height is the cube of its exponent. A
 * slope is the difference in height between two neighbouring cells, and a board is better the less
 * its slopes add up to. That favours having few tiles, which fall away in order from a corner.
 *
 * Two things make the search fast:
 *
 * - Evaluation is incremental. A spawn changes only its own line of the next slide, so the other
 *   lines are slid and evaluated once for all spawns.
 * - There is only one direction to slide in. The board is mirrored or transposed to suit each move.
 *   It is never turned back, since the rules and the formula are the same in every orientation. */
#include "search/lookahead.h"

#include "base/bytes.h"
#include "base/compiler.h"

enum {
    FLAT = 1 << 25,    /* the value of a board with no slopes; no board's slopes add up to it */
    FRACTION_BITS = 6, /* values are in fixed point, so that averaging loses little */
};

/* A row or a column, with one tile's exponent in each byte. It slides toward the lowest byte. */
typedef uint64_t TileLine;

/* A board as `count` lines of `length` cells. */
typedef struct {
    TileLine lines[CORE_MAX_SIDE];
    int count, length;
} LineGrid;

/* Returns how many high bits a line of 1 to 8 cells leaves unused. */
static unsigned unused_bits(int length) { return 8 * (unsigned)(CORE_MAX_SIDE - length) % 64; }

static LineGrid transposed(const LineGrid *grid) {
    LineGrid turned = {.count = grid->length, .length = grid->count};
    for (int at = 0; at < grid->length; at++)
        for (int i = 0; i < grid->count; i++)
            turned.lines[at] |= (grid->lines[i] >> 8 * at & 0xFF) << 8 * i;
    return turned;
}

static LineGrid mirrored(const LineGrid *grid) {
    LineGrid turned = *grid;
    for (int i = 0; i < grid->count; i++)
        turned.lines[i] = bytes_reverse(grid->lines[i]) >> unused_bits(grid->length);
    return turned;
}

/* Slides and merges one line. `end` is the bit at which the next tile lands, and `mergeable` is the
 * tile before it, or 0 if that tile came from a merge. */
static TileLine slide(TileLine line) {
    TileLine slid = 0, mergeable = 0;
    for (int end = 0; line != 0; line >>= 8) {
        TileLine tile = line & 0xFF;
        if (tile == 0) continue;
        bool merges = tile == mergeable;
        slid += merges ? (TileLine)1 << (end - 8) : tile << end;
        end += merges ? 0 : 8;
        mergeable = merges ? 0 : tile;
    }
    return slid;
}

/* ---- The formula ---- */

/* Adds up the slopes between two lines that lie side by side. A height fits in 16 bits, so the
 * compiler can treat a whole line as one vector. */
static uint32_t slopes_between(TileLine first, TileLine second) {
    uint8_t a[CORE_MAX_SIDE], b[CORE_MAX_SIDE];
    memcpy(a, &first, sizeof a);
    memcpy(b, &second, sizeof b);
    uint32_t slopes = 0;
    for (int i = 0; i < CORE_MAX_SIDE; i++) {
        uint16_t high = a[i] > b[i] ? a[i] : b[i], low = a[i] > b[i] ? b[i] : a[i];
        slopes += (uint16_t)(high * high * high - low * low * low);
    }
    return slopes;
}

/* Adds up the slopes within a line, by comparing it with itself shifted by one cell. */
static uint32_t slopes_along(TileLine line, int length) {
    return slopes_between(line & UINT64_MAX >> unused_bits(length - 1), line >> 8);
}

/* Adds up the slopes within a line and on both sides of it, as if it were put at `index`. */
static uint32_t slopes_around(const LineGrid *grid, int index, TileLine line) {
    uint32_t slopes = slopes_along(line, grid->length);
    if (index > 0) slopes += slopes_between(line, grid->lines[index - 1]);
    if (index < grid->count - 1) slopes += slopes_between(line, grid->lines[index + 1]);
    return slopes;
}

/* ---- The search ---- */

/* A grid that was slid without any spawn, with what is needed to replace one of its lines. */
typedef struct {
    LineGrid grid;
    unsigned moved;                 /* a bit for each line that the slide changed */
    uint32_t flatness;              /* the formula's value: FLAT, less all the slopes */
    uint32_t around[CORE_MAX_SIDE]; /* the result of slopes_around for each line */
} SlidGrid;

static void slide_grid(SlidGrid *slid, const LineGrid *grid) {
    *slid = (SlidGrid){.grid = *grid, .flatness = FLAT};
    TileLine *lines = slid->grid.lines;
    for (int i = 0; i < grid->count; i++) {
        lines[i] = slide(lines[i]);
        slid->moved |= (unsigned)(lines[i] != grid->lines[i]) << i;
        uint32_t before = i > 0 ? slopes_between(lines[i], lines[i - 1]) : 0;
        slid->around[i] = before + slopes_along(lines[i], grid->length);
        slid->flatness -= slid->around[i];
        if (i > 0) slid->around[i - 1] += before;
    }
}

static uint32_t mean_reply(Search *search, const LineGrid *grid, int depth);

/* Returns the value of a slid grid whose line at `index` is replaced by `line`. At a leaf, only the
 * slopes around that line are computed anew. */
static uint32_t value_with(Search *search, const SlidGrid *slid, int index, TileLine line,
                           int depth) {
    if (depth == 0)
        return (slid->flatness + slid->around[index] - slopes_around(&slid->grid, index, line))
               << FRACTION_BITS;
    LineGrid after = slid->grid;
    after.lines[index] = line;
    return mean_reply(search, &after, depth);
}

/* The value of the best reply found so far to a 2 and to a 4 on each cell. A cell's index is row *
 * CORE_MAX_SIDE + column, whatever the board's width. */
typedef uint32_t BestReplies[CORE_MAX_CELLS][2];

/* Maps the cells of a turned grid back to BestReplies. Cell `at` of line `index` is at first +
 * index * between + at * step. */
typedef struct {
    int first, between, step;
} CellMapping;

/* Tries one direction as the reply to every spawn, and raises `best` where it is an improvement.
 * The grid has been turned so that the direction is toward the start of each line. */
static void try_slide(Search *search, const LineGrid *grid, int depth, BestReplies best,
                      CellMapping mapping) {
    SlidGrid slid;
    slide_grid(&slid, grid);
    for (int index = 0; index < grid->count; index++) {
        TileLine line = grid->lines[index];
        bool others_move = (slid.moved & ~(1U << index)) != 0;
        /* Within one run of empty cells, a spawn slides to the same result wherever it lands, so
         * its value is computed once. The exception is a spawn on the run's first cell that leaves
         * nothing to move. The reply is then not legal, and the next cell is tried afresh. */
        bool known[2] = {false, false};
        uint32_t values[2] = {0, 0};
        for (int at = 0; at < grid->length; at++) {
            if (line >> 8 * at & 0xFF) {
                known[0] = known[1] = false;
                continue;
            }
            uint32_t *replies = best[mapping.first + index * mapping.between + at * mapping.step];
            for (int kind = 0; kind < 2; kind++) {
                if (!known[kind] && search->odds[kind] != 0) {
                    TileLine spawned = line | (TileLine)(kind + 1) << 8 * at,
                             after = slide(spawned);
                    known[kind] = others_move || after != spawned;
                    values[kind] = known[kind] ? value_with(search, &slid, index, after, depth) : 0;
                }
                replies[kind] = values[kind] > replies[kind] ? values[kind] : replies[kind];
            }
        }
    }
}

/* Hashes a grid for the transposition table. Two different grids have the same key about once in
 * 2^64 comparisons. */
static uint64_t key_of(const LineGrid *grid) {
    uint64_t key = 0;
    for (int i = 0; i < grid->count; i++)
        key = core_draw(key ^ grid->lines[i], 1);
    return key;
}

/* A chance node: returns the mean, over an afterstate's spawns, of the value of the best reply. A
 * spawn that leaves no legal reply counts as 0. */
static uint32_t mean_reply(Search *search, const LineGrid *grid, int depth) {
    /* Step 1. Probe the transposition table. */
    uint64_t key = key_of(grid);
    TranspositionEntry *entry = transposition_entry(search, key, depth);
    if (transposition_hit(search, entry, key, depth)) return entry->value;
    if (search_must_stop(search)) return 0;

    /* Step 2. Find the best reply to every spawn, one direction at a time. */
    enum { ROW = CORE_MAX_SIDE };
    BestReplies best = {{0}};
    LineGrid right = mirrored(grid), up = transposed(grid), down = mirrored(&up);
    try_slide(search, grid, depth - 1, best, (CellMapping){0, ROW, 1});
    try_slide(search, &right, depth - 1, best, (CellMapping){grid->length - 1, ROW, -1});
    try_slide(search, &up, depth - 1, best, (CellMapping){0, 1, ROW});
    try_slide(search, &down, depth - 1, best, (CellMapping){(grid->count - 1) * ROW, 1, -ROW});

    /* Step 3. Average over the spawns, count the work, and store the result. */
    uint64_t sum = 0, twos = search->odds[0], fours = search->odds[1];
    uint32_t empty = 0;
    for (int row = 0; row < grid->count; row++)
        for (int at = 0; at < grid->length; at++) {
            sum += twos * best[row * ROW + at][0] + fours * best[row * ROW + at][1];
            empty += (grid->lines[row] >> 8 * at & 0xFF) == 0;
        }
    uint32_t spawns = twos && fours ? 2 * empty : empty;
    search->work += spawns * (uint32_t)(4 + grid->count * grid->length / 2);
    /* A legal move leaves a cell empty. NOLINTNEXTLINE(clang-analyzer-core.DivideZero) */
    SearchValue mean = {.value = (uint32_t)(sum / (100 * (uint64_t)empty))};
    transposition_store(search, entry, key, depth, mean);
    return mean.value;
}

/* The search's values crowd together just under FLAT. They are spread over 24 bits, in the same
 * order, before a user sees them. A board whose slopes add up to 2^14 lands halfway. */
uint32_t formula_value(Search *search, const CoreBoard *board, int depth) {
    const uint64_t most = (1 << 24) - 1, halfway = 1 << (14 + FRACTION_BITS);
    LineGrid grid = {.count = board->rows, .length = board->columns};
    for (int row = 0; row < grid.count; row++)
        for (int at = 0; at < grid.length; at++)
            grid.lines[row] |= (TileLine)board->cells[row * grid.length + at] << 8 * at;
    uint64_t mean = mean_reply(search, &grid, depth);
    uint64_t slopes = ((uint64_t)FLAT << FRACTION_BITS) - mean;
    return mean == 0 ? 0 : (uint32_t)(most * halfway / (halfway + slopes));
}
