/* Expectimax for the boards that have no network. It leaves nothing out.
 *
 * The formula sees a board as a landscape, in which a tile's height is the cube of its exponent.
 * The slopes add up to least when there are few tiles, and they fall away in order from a corner.
 *
 * A spawn changes only its own line of the next slide, so the other lines are slid and weighed once
 * for all spawns. Every slide is made on a board that is turned for it, and stays turned, since
 * neither the rules nor the formula can tell. */
#include "search/lookahead.h"

#include "base/bytes.h"
#include "base/compiler.h"

enum {
    FLAT = 1 << 25,    /* more than all the slopes of any board */
    FRACTION_BITS = 6, /* keep what averaging would round away */
};

/* A tile in each byte, from the lowest. A line slides toward that one. */
typedef uint64_t Line;

typedef struct {
    Line lines[CORE_MAX_SIDE];
    int count, length;
} Grid;

/* Those above a line of 1 to 8 tiles. */
static unsigned unused_bits(int length) { return 8 * (unsigned)(CORE_MAX_SIDE - length) % 64; }

static Grid transposed(const Grid *grid) {
    Grid turned = {.count = grid->length, .length = grid->count};
    for (int at = 0; at < grid->length; at++)
        for (int i = 0; i < grid->count; i++)
            turned.lines[at] |= (grid->lines[i] >> 8 * at & 0xFF) << 8 * i;
    return turned;
}

static Grid mirrored(const Grid *grid) {
    Grid turned = *grid;
    for (int i = 0; i < grid->count; i++)
        turned.lines[i] = bytes_reverse(grid->lines[i]) >> unused_bits(grid->length);
    return turned;
}

static Line slide(Line line) {
    Line slid = 0, mergeable = 0;
    for (int end = 0; line != 0; line >>= 8) {
        Line tile = line & 0xFF;
        if (tile == 0) continue;
        bool merges = tile == mergeable;
        slid += merges ? (Line)1 << (end - 8) : tile << end;
        end += merges ? 0 : 8;
        mergeable = merges ? 0 : tile;
    }
    return slid;
}

/* ---- The formula ---- */

/* A height fits 16 bits, so the compiler can make one vector of a line. */
static uint32_t slopes_between(Line first, Line second) {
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

static uint32_t slopes_along(Line line, int length) {
    return slopes_between(line & UINT64_MAX >> unused_bits(length - 1), line >> 8);
}

/* The slopes that touch a line, if it were put at `index`. */
static uint32_t slopes_around(const Grid *grid, int index, Line line) {
    uint32_t slopes = slopes_along(line, grid->length);
    if (index > 0) slopes += slopes_between(line, grid->lines[index - 1]);
    if (index < grid->count - 1) slopes += slopes_between(line, grid->lines[index + 1]);
    return slopes;
}

/* ---- The search ---- */

/* A grid after a slide, with no spawn. */
typedef struct {
    Grid grid;
    unsigned moved;                 /* a bit for each line */
    uint32_t flatness;              /* FLAT, less all the slopes */
    uint32_t around[CORE_MAX_SIDE]; /* slopes_around each line */
} Slid;

static void slide_grid(Slid *slid, const Grid *grid) {
    *slid = (Slid){.grid = *grid, .flatness = FLAT};
    Line *lines = slid->grid.lines;
    for (int i = 0; i < grid->count; i++) {
        lines[i] = slide(lines[i]);
        slid->moved |= (unsigned)(lines[i] != grid->lines[i]) << i;
        uint32_t before = i > 0 ? slopes_between(lines[i], lines[i - 1]) : 0;
        slid->around[i] = before + slopes_along(lines[i], grid->length);
        slid->flatness -= slid->around[i];
        if (i > 0) slid->around[i - 1] += before;
    }
}

static uint32_t mean_reply(Search *search, const Grid *grid, int depth);

/* The value of a slid grid in which one line is replaced. */
static uint32_t value_with(Search *search, const Slid *slid, int index, Line line, int depth) {
    if (depth == 0)
        return (slid->flatness + slid->around[index] - slopes_around(&slid->grid, index, line))
               << FRACTION_BITS;
    Grid after = slid->grid;
    after.lines[index] = line;
    return mean_reply(search, &after, depth);
}

/* The best reply so far to a 2 and to a 4 on each cell. A row has CORE_MAX_SIDE places. */
typedef uint32_t Replies[CORE_MAX_CELLS][2];

/* Where a turned grid's cells are among the replies. */
typedef struct {
    int first, between, step;
} Places;

/* Tries one slide as the reply to every spawn. */
static void try_slide(Search *search, const Grid *grid, int depth, Replies best, Places places) {
    Slid slid;
    slide_grid(&slid, grid);
    for (int index = 0; index < grid->count; index++) {
        Line line = grid->lines[index];
        bool others_move = (slid.moved & ~(1U << index)) != 0;
        /* The spawns in one gap all slide alike. Only on its first cell may they stay put. */
        bool known[2] = {false, false};
        uint32_t values[2] = {0, 0};
        for (int at = 0; at < grid->length; at++) {
            if (line >> 8 * at & 0xFF) {
                known[0] = known[1] = false;
                continue;
            }
            uint32_t *replies = best[places.first + index * places.between + at * places.step];
            for (int kind = 0; kind < 2; kind++) {
                if (!known[kind] && search->odds[kind] != 0) {
                    Line spawned = line | (Line)(kind + 1) << 8 * at, after = slide(spawned);
                    known[kind] = others_move || after != spawned;
                    values[kind] = known[kind] ? value_with(search, &slid, index, after, depth) : 0;
                }
                replies[kind] = values[kind] > replies[kind] ? values[kind] : replies[kind];
            }
        }
    }
}

/* Two grids of one search share a key about once in 2^64 comparisons. */
static uint64_t key_of(const Grid *grid) {
    uint64_t key = 0;
    for (int i = 0; i < grid->count; i++)
        key = core_draw(key ^ grid->lines[i], 1);
    return key;
}

static uint32_t mean_reply(Search *search, const Grid *grid, int depth) {
    uint64_t key = key_of(grid);
    SearchEntry *entry = search_entry(search, key, depth);
    if (search_knows(search, entry, key, depth)) return entry->value;
    if (search_must_stop(search)) return 0;

    enum { ROW = CORE_MAX_SIDE };
    Replies best = {{0}};
    Grid right = mirrored(grid), up = transposed(grid), down = mirrored(&up);
    try_slide(search, grid, depth - 1, best, (Places){0, ROW, 1});
    try_slide(search, &right, depth - 1, best, (Places){grid->length - 1, ROW, -1});
    try_slide(search, &up, depth - 1, best, (Places){0, 1, ROW});
    try_slide(search, &down, depth - 1, best, (Places){(grid->count - 1) * ROW, 1, -ROW});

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
    Outlook mean = {.value = (uint32_t)(sum / (100 * (uint64_t)empty))};
    search_keep(search, entry, key, depth, mean);
    return mean.value;
}

/* Means crowd together just under FLAT, so they are spread out, in the same order, before a user
 * sees them: a board whose slopes add up to 2^14 gets half of the most. */
uint32_t formula_value(Search *search, const CoreBoard *board, int depth) {
    const uint64_t most = (1 << 24) - 1, halfway = 1 << (14 + FRACTION_BITS);
    Grid grid = {.count = board->rows, .length = board->columns};
    for (int row = 0; row < grid.count; row++)
        for (int at = 0; at < grid.length; at++)
            grid.lines[row] |= (Line)board->cells[row * grid.length + at] << 8 * at;
    uint64_t mean = mean_reply(search, &grid, depth);
    uint64_t slopes = ((uint64_t)FLAT << FRACTION_BITS) - mean;
    return mean == 0 ? 0 : (uint32_t)(most * halfway / (halfway + slopes));
}
