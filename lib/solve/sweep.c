/* A move keeps the sum of the tiles, and a spawn adds 2 or 4. So the positions fall into layers by
 * their *level*, which is half their sum, and each layer is valued in two steps:
 *
 * 1. As afterstates: the mean, over the spawns, of positions in the two layers above.
 * 2. As positions: the best, over the moves, of afterstates in the same layer.
 *
 * A layer is a plain array with no keys: it has a row for each outer filling, and the row has a
 * value for each inner filling that makes up the level. halves.h explains those words. */
#include "solve/sweep.h"

#include "base/parallel.h"
#include "solve/halves.h"
#include "solve/table.h"

#include <stdlib.h>

#define CERTAIN ((uint32_t)SOLVER_CERTAIN * TABLE_PPM)

enum { TASKS = 256, WORTH_THREADS = 20000 /* positions in a layer */ };

struct Sweep {
    Geometry geometry;
    Halves halves;
    uint32_t top_level;
    uint32_t *sizes; /* the positions in each level's layer */
    /* The chance of a 2, and of a 4, on one of so many empty cells. 2^32 is certain. */
    uint64_t chances[SOLVER_SWEEP_CELLS + 1][2];

    uint32_t level;         /* the layer whose afterstates are being valued, or were last */
    bool has_afterstates;   /* whether that step is finished */
    uint32_t *afterstates;  /* of that level */
    uint32_t *positions[2]; /* of the latest even level, and the latest odd one */
    uint32_t *rows[3];      /* by level modulo 3: where each outer filling's row starts */

    const Stop *stop;
};

/* ---- Rows ---- */

/* The inner fillings in one row of a layer. */
typedef struct {
    const Filling *first;
    uint32_t count;
} Row;

static Row row_of(const Halves *halves, const Filling *outer, uint32_t level) {
    uint32_t rest = level - outer->level; /* it wraps around if the outer half has too much */
    if (rest > halves->top_level) return (Row){0};
    return (Row){&halves->inners[halves->firsts[rest]],
                 halves->firsts[rest + 1] - halves->firsts[rest]};
}

static void place_rows(Sweep *sweep) {
    const Halves *halves = &sweep->halves;
    uint32_t *rows = sweep->rows[sweep->level % 3], next = 0;
    for (uint32_t outer = 0; outer < halves->outer.count; outer++) {
        rows[outer] = next;
        next += FIRST_PLACE + row_of(halves, &halves->outers[outer], sweep->level).count;
    }
}

static uint32_t row_start(const Sweep *sweep, uint32_t level, uint32_t outer) {
    return sweep->rows[level % 3][outer];
}

/* ---- Step 1: afterstates ---- */

/* The row of positions that lies so many levels up. */
static const uint32_t *row_above(const Sweep *sweep, uint32_t levels, uint32_t outer) {
    uint32_t level = sweep->level + levels;
    return sweep->positions[level % 2] + row_start(sweep, level, outer);
}

static unsigned empty_targets(const Halves *halves, const Filling *outer, const Filling *inner) {
    return (unsigned)(__builtin_popcount(outer->empty & halves->outer.targets) +
                      __builtin_popcount(inner->empty & halves->inner.targets));
}

static void value_afterstates(const Sweep *sweep, const Filling *outer, Row row) {
    const Halves *halves = &sweep->halves;
    /* Where a 4 is the goal, no filling has one. The loops then look at the 2 twice, and what they
     * find for the 4 is replaced. */
    const bool four_is_goal = sweep->geometry.layout.goal == 2;
    const uint32_t four = four_is_goal ? 1 : 2;

    /* A spawn in the outer half leads to the same place in another row. */
    const uint32_t *rows_with_two[HALF_MAX_CELLS], *rows_with_four[HALF_MAX_CELLS];
    unsigned outer_cells = 0;
    for (unsigned empty = outer->empty; empty; empty &= empty - 1, outer_cells++) {
        uint32_t step = halves->outer.steps[__builtin_ctz(empty)];
        rows_with_two[outer_cells] = row_above(sweep, 1, outer->number + step);
        rows_with_four[outer_cells] = row_above(sweep, four, outer->number + four * step);
    }
    /* A spawn in the inner half leads to another place in the same row. */
    const uint32_t *with_two = row_above(sweep, 1, outer->number);
    const uint32_t *with_four = row_above(sweep, four, outer->number);

    uint32_t *restrict values = sweep->afterstates + row_start(sweep, sweep->level, outer->number);
    values[LOST_PLACE] = 0;
    values[WON_PLACE] = CERTAIN;
    const Filling *inner = row.first;
    for (size_t place = FIRST_PLACE; place < FIRST_PLACE + row.count; place++, inner++) {
        unsigned cells = outer_cells + inner->empty_count;
        if (cells == 0)
            break; /* the rest of the row is full too, and no move leaves a full board */
        uint64_t twos = 0, fours = 0;
        for (unsigned i = 0; i < outer_cells; i++) {
            twos += rows_with_two[i][place];
            fours += rows_with_four[i][place];
        }
        for (unsigned empty = inner->empty; empty; empty &= empty - 1) {
            uint32_t step = halves->inner.steps[__builtin_ctz(empty)];
            twos += with_two[halves->places[inner->number + step]];
            fours += with_four[halves->places[inner->number + four * step]];
        }
        if (four_is_goal) fours = (uint64_t)CERTAIN * empty_targets(halves, outer, inner);
        const uint64_t *chances = sweep->chances[cells];
        values[place] = (uint32_t)((twos * chances[0] + fours * chances[1] + (1U << 31)) >> 32);
    }
}

/* ---- Step 2: positions ---- */

static inline uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }

static void value_positions(const Sweep *sweep, const Filling *outer, Row row) {
    enum { BATCH = 256 };
    const Halves *halves = &sweep->halves;
    const uint32_t *rows = sweep->rows[sweep->level % 3], *afterstates = sweep->afterstates;
    const uint16_t *places = halves->places;
    uint32_t *restrict values =
        sweep->positions[sweep->level % 2] + rows[outer->number] + FIRST_PLACE;

    /* A move along the lines takes this whole row into one row. */
    const uint32_t *along[2];
    const uint16_t *landings[2];
    for (int way = 0; way < 2; way++) {
        Slid slid = halves->along[outer->number][way];
        along[way] = afterstates + rows[(uint32_t)slid];
        landings[way] = halves_landings(halves, way, slid) + (row.first - halves->inners);
    }

    /* A move across them scatters it. So the afterstates of a batch of positions are first found
     * and fetched from memory, and only then read. */
    Slid(*firsts)[2] = halves->across[0] + outer->across[0];
    Slid(*seconds)[2] = halves->across[1] + outer->across[1];
    for (size_t start = 0; start < row.count; start += BATCH) {
        size_t end = start + BATCH < row.count ? start + BATCH : row.count;
        uint32_t across[BATCH][2];
        for (size_t i = start; i < end; i++) {
            const Slid *first = firsts[row.first[i].across[0]];
            const Slid *second = seconds[row.first[i].across[1]];
            UNROLLED
            for (int way = 0; way < 2; way++) {
                Slid slid = first[way] + second[way];
                across[i - start][way] = rows[(uint32_t)slid] + halves_place(places, slid);
                __builtin_prefetch(&afterstates[across[i - start][way]]);
            }
        }
        for (size_t i = start; i < end; i++)
            values[i] = larger(
                larger(along[0][landings[0][i]], along[1][landings[1][i]]),
                larger(afterstates[across[i - start][0]], afterstates[across[i - start][1]]));
    }
}

/* ---- Going down ---- */

static bool value_rows(void *context, int worker, size_t task) {
    (void)worker;
    const Sweep *sweep = context;
    const Halves *halves = &sweep->halves;
    const Filling *end = halves->outers + (task + 1) * halves->outer.count / TASKS;
    for (const Filling *outer = halves->outers + task * halves->outer.count / TASKS; outer < end;
         outer++) {
        Row row = row_of(halves, outer, sweep->level);
        if (row.count == 0) continue;
        (sweep->has_afterstates ? value_positions : value_afterstates)(sweep, outer, row);
    }
    return !stop_requested(sweep->stop);
}

/* Neither step reads what it writes, so one that was stopped can simply be taken again. */
static bool take_step(Sweep *sweep, int threads) {
    if (!sweep->has_afterstates) place_rows(sweep);
    if (sweep->sizes[sweep->level] < WORTH_THREADS) threads = 1;
    if (!parallel_for(threads, TASKS, value_rows, sweep)) return false;
    sweep->level -= sweep->has_afterstates;
    sweep->has_afterstates = !sweep->has_afterstates;
    return true;
}

static uint64_t positions_from(const Sweep *sweep, uint32_t level) {
    uint64_t count = 0;
    for (; level <= sweep->top_level; level++)
        count += sweep->sizes[level];
    return count;
}

bool sweep_reach(Sweep *sweep, uint32_t sum, uint32_t last_sum, Effort effort) {
    if (sweep->level < sum / 2) {
        sweep->level = sweep->top_level;
        sweep->has_afterstates = false;
    }
    sweep->stop = effort.stop;
    while (sweep->level > sum / 2 || !sweep->has_afterstates) {
        if (!take_step(sweep, effort.threads)) return false;
        if (sweep->has_afterstates)
            meter_show(effort.meter, positions_from(sweep, sweep->level),
                       positions_from(sweep, last_sum / 2), METER_POSITIONS);
    }
    return true;
}

uint32_t sweep_value(const Sweep *sweep, const uint8_t *codes) {
    const Halves *halves = &sweep->halves;
    uint32_t start = row_start(sweep, sweep->level, half_filling(&halves->outer, codes));
    return sweep->afterstates[start + halves->places[half_filling(&halves->inner, codes)]];
}

/* ---- A sweep's memory ---- */

/* Counts the fillings of each level, one cell at a time, and returns the largest count. */
static uint32_t count_layers(Sweep *sweep) {
    uint32_t *sizes = sweep->sizes, largest = 0;
    uint32_t goal_level = 1U << (sweep->geometry.layout.goal - 1);
    sizes[0] = 1;
    for (int cell = 0; cell < sweep->geometry.cell_count; cell++)
        for (uint32_t level = sweep->top_level; level > 0; level--) {
            for (uint32_t added = 1; added <= level && added < goal_level; added *= 2)
                sizes[level] += sizes[level - added];
            largest = larger(largest, sizes[level]);
        }
    return largest;
}

static bool allocate_layers(Sweep *sweep) {
    sweep->sizes = calloc(sweep->top_level + 1, sizeof *sweep->sizes);
    if (!sweep->sizes) return false;
    size_t bytes =
        (FIRST_PLACE * sweep->halves.outer.count + (size_t)count_layers(sweep)) * sizeof(uint32_t);
    if (!(sweep->afterstates = malloc(bytes))) return false;
    for (int i = 0; i < 2; i++)
        if (!(sweep->positions[i] = malloc(bytes))) return false;
    for (int i = 0; i < 3; i++)
        if (!(sweep->rows[i] = calloc(sweep->halves.outer.count, sizeof(uint32_t)))) return false;
    return true;
}

static void find_chances(Sweep *sweep) {
    uint64_t percents[2] = {100U - sweep->geometry.layout.four, sweep->geometry.layout.four};
    for (uint64_t cells = 1; cells <= SOLVER_SWEEP_CELLS; cells++)
        for (int kind = 0; kind < 2; kind++)
            sweep->chances[cells][kind] = ((percents[kind] << 32) + 50 * cells) / (100 * cells);
}

Sweep *sweep_create(const Geometry *geometry, const Stop *stop, Fault *fault) {
    Sweep *sweep = calloc(1, sizeof *sweep);
    if (!sweep) {
        (void)OUT_OF_MEMORY(fault);
        return NULL;
    }
    sweep->geometry = *geometry;
    find_chances(sweep);
    sweep->level = sweep->top_level = (uint32_t)geometry->cell_count << (geometry->layout.goal - 2);
    if (halves_build(&sweep->halves, geometry, stop, fault) &&
        (allocate_layers(sweep) || OUT_OF_MEMORY(fault)))
        return sweep;
    sweep_destroy(sweep);
    return NULL;
}

void sweep_destroy(Sweep *sweep) {
    if (!sweep) return;
    halves_free(&sweep->halves);
    free(sweep->sizes);
    free(sweep->afterstates);
    for (int i = 0; i < 2; i++)
        free(sweep->positions[i]);
    for (int i = 0; i < 3; i++)
        free(sweep->rows[i]);
    free(sweep);
}

const Layout *sweep_layout(const Sweep *sweep) { return &sweep->geometry.layout; }
