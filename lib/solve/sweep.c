/* Values the layers from the highest level down. Read halves.h first: it explains fillings, levels,
 * layers, rows and places. A row here is always a part of a layer, and never a row of the board.
 *
 * A value is the chance of making the goal under perfect play. A tile is given by its code, which
 * in a sweep is its exponent: 1 is a 2, 2 is a 4, and 0 is an empty cell. A level is half the sum
 * of the tiles. So a move keeps the level, a spawned 2 adds 1 to it, and a spawned 4 adds 2.
 *
 * Each board in a layer is valued twice:
 *
 * 1. As an afterstate, with a spawn to come. Its value is the mean, over the spawns, of positions
 *    in the two layers above.
 * 2. As a position, with a move to come. Its value is the highest, over the moves, of afterstates
 *    in the same layer.
 *
 *     positions of level + 2 --(a 4)--+
 *                                     +--> afterstates of level --(moves)--> positions of level
 *     positions of level + 1 --(a 2)--+
 *
 * Step 2 overwrites the positions of level + 2, which are then not needed any more. So three arrays
 * of values are enough. */
#include "solve/sweep.h"

#include "base/parallel.h"
#include "solve/halves.h"
#include "solve/table.h"

#include <stdlib.h>

/* The value of a board on which the goal has been made: a chance of 1, in fixed point. It is
 * 4,096,000,000, which just fits in 32 bits. */
#define CERTAIN ((uint32_t)SOLVER_CERTAIN * TABLE_PPM)

/* Each step is split into TASKS ranges of rows. A layer with fewer positions than LEAST_FOR_THREADS
 * is not worth starting threads for. */
enum { TASKS = 256, LEAST_FOR_THREADS = 20000 };

struct Sweep {
    Geometry geometry;
    Halves halves;
    uint32_t top_level; /* of the whole board; halves.top_level is that of the inner half */
    uint32_t *sizes;    /* by level: the number of positions in its layer */
    /* By the number of empty cells: the chance that a given one of them gets a 2, and that it gets
     * a 4. These are in fixed point, where 2^32 is certain. */
    uint64_t chances[SOLVER_SWEEP_CELLS + 1][2];

    uint32_t level;         /* the layer being worked on */
    bool has_afterstates;   /* whether step 1 is finished for that layer */
    uint32_t *afterstates;  /* the values from step 1 */
    uint32_t *positions[2]; /* the values from step 2, by level modulo 2 */
    uint32_t *rows[3];      /* by level modulo 3: where each outer filling's row starts */

    const Stop *stop;
};

/* ---- Rows ---- */

/* The inner fillings in one row of a layer. */
typedef struct {
    const Filling *first;
    uint32_t count;
} SweepRow;

/* Returns the inner fillings that bring this outer filling up to `level`. There may be none. */
static SweepRow row_of(const Halves *halves, const Filling *outer, uint32_t level) {
    uint32_t rest = level - outer->level; /* it wraps around if the outer half has too much */
    if (rest > halves->top_level) return (SweepRow){0};
    return (SweepRow){&halves->inners[halves->firsts[rest]],
                      halves->firsts[rest + 1] - halves->firsts[rest]};
}

/* Works out where each row of the current layer starts in its array. */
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

/* The values of an outer filling's row of positions, 1 or 2 levels above the current layer. */
static const uint32_t *row_above(const Sweep *sweep, uint32_t levels, uint32_t outer) {
    uint32_t level = sweep->level + levels;
    return sweep->positions[level % 2] + row_start(sweep, level, outer);
}

/* The number of empty cells that are targets. The goal tile wins on a target, and loses on any
 * other cell. */
static unsigned empty_targets(const Halves *halves, const Filling *outer, const Filling *inner) {
    return (unsigned)(__builtin_popcount(outer->empty & halves->outer.targets) +
                      __builtin_popcount(inner->empty & halves->inner.targets));
}

/* Step 1 for one row. A spawn changes one digit of one filling from 0 to 1 or 2. So the position
 * that it leads to is found by adding that digit's place value, from `steps`: once for a 2, and
 * twice for a 4.
 *
 * Near the top level, the layers above may not exist. They are never read then, because a board
 * with an empty cell is always far enough below the top for its spawns. */
static void value_afterstates(const Sweep *sweep, const Filling *outer, SweepRow row) {
    const Halves *halves = &sweep->halves;
    /* `four` is what a spawned 4 adds to a digit, and also to the level. If the goal is the tile 4
     * (code 2), such a spawn wins or loses at once, and there is no filling to look up. `four` is
     * then 1, which keeps the loops within the arrays, and their total for the 4s is replaced. */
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
    /* A spawn in the inner half leads to another place, in the row of the same outer filling. */
    const uint32_t *with_two = row_above(sweep, 1, outer->number);
    const uint32_t *with_four = row_above(sweep, four, outer->number);

    /* For each place, add up the positions after a 2 and after a 4, and weight the two totals. */
    uint32_t *restrict values = sweep->afterstates + row_start(sweep, sweep->level, outer->number);
    values[LOST_PLACE] = 0;
    values[WON_PLACE] = CERTAIN;
    const Filling *inner = row.first;
    for (size_t place = FIRST_PLACE; place < FIRST_PLACE + row.count; place++, inner++) {
        unsigned cells = outer_cells + inner->empty_count;

        /* A move always leaves a cell empty, so a full board is not an afterstate, and its value is
         * never read. Full boards are sorted last, so the rest of the row can be skipped. */
        if (cells == 0) break;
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

        /* The chances are in units of 2^-32, and adding 2^31 rounds to the nearest. */
        const uint64_t *chances = sweep->chances[cells];
        values[place] = (uint32_t)((twos * chances[0] + fours * chances[1] + (1U << 31)) >> 32);
    }
}

/* ---- Step 2: positions ---- */

static inline uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }

/* Step 2 for one row: look up the afterstates of the four moves, and keep the highest value. A move
 * that wins, loses or is not legal needs no special case, since it leads to WON_PLACE or
 * LOST_PLACE. The low 32 bits of a Slid are the new outer filling, so `(uint32_t)slid` picks the
 * row. */
static void value_positions(const Sweep *sweep, const Filling *outer, SweepRow row) {
    enum { BATCH = 256 };
    const Halves *halves = &sweep->halves;
    const uint32_t *rows = sweep->rows[sweep->level % 3], *afterstates = sweep->afterstates;
    const uint16_t *places = halves->places;
    uint32_t *restrict values =
        sweep->positions[sweep->level % 2] + rows[outer->number] + FIRST_PLACE;

    /* A move along the cut slides the outer half in the same way for this whole row, so all its
     * afterstates lie in one row, along[way]. The afterstate of this row's position i is at the
     * place landings[way][i] there. */
    const uint32_t *along[2];
    const uint16_t *landings[2];
    for (int way = 0; way < 2; way++) {
        Slid slid = halves->along[outer->number][way];
        along[way] = afterstates + rows[(uint32_t)slid];
        landings[way] = halves_landings(halves, way, slid) + (row.first - halves->inners);
    }

    /* A move across the cut is looked up for each half of the second cut, and the two results are
     * added. The index for such a half is the outer filling's part, which is the same for the whole
     * row and is added here, plus the inner filling's part.
     *
     * These moves scatter their afterstates over the layer, and reading them would often miss the
     * cache. So the positions are taken in batches. The first loop finds and prefetches a batch's
     * afterstates, and the second reads them. */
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

/* ---- From layer to layer ---- */

/* One task of the current step, which covers a range of rows. Returns false if a stop was
 * requested. The tasks can run in parallel, because each writes only its own rows. */
static bool value_rows(void *context, int worker, size_t task) {
    (void)worker;
    const Sweep *sweep = context;
    const Halves *halves = &sweep->halves;
    const Filling *end = halves->outers + (task + 1) * halves->outer.count / TASKS;
    for (const Filling *outer = halves->outers + task * halves->outer.count / TASKS; outer < end;
         outer++) {
        SweepRow row = row_of(halves, outer, sweep->level);
        if (row.count == 0) continue;
        (sweep->has_afterstates ? value_positions : value_afterstates)(sweep, outer, row);
    }
    return !stop_requested(sweep->stop);
}

/* Takes the layer's next step, and after step 2 moves down a level. Returns false if it was
 * stopped. Neither step reads what it writes, so a stopped step can simply be taken again. */
static bool take_step(Sweep *sweep, int threads) {
    if (!sweep->has_afterstates) place_rows(sweep);
    if (sweep->sizes[sweep->level] < LEAST_FOR_THREADS) threads = 1;
    if (!parallel_for(threads, TASKS, value_rows, sweep)) return false;
    sweep->level -= sweep->has_afterstates;
    sweep->has_afterstates = !sweep->has_afterstates;
    return true;
}

/* The number of positions at this level and above. */
static uint64_t positions_from(const Sweep *sweep, uint32_t level) {
    uint64_t count = 0;
    for (; level <= sweep->top_level; level++)
        count += sweep->sizes[level];
    return count;
}

bool sweep_reach(Sweep *sweep, uint32_t sum, uint32_t last_sum, Effort effort) {
    if (sweep->level < sum / 2) { /* that layer is forgotten, so start again from the top */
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

/* Fills in `sizes`, and returns the largest. This is dynamic programming over the cells:
 * sizes[level] counts the ways to reach that level with the cells so far. Each further cell is
 * empty, or adds the level of one tile below the goal. Going down the levels lets the counts be
 * updated in place. */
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

/* Each array of values has room for the largest layer, and for the lost and won places of every
 * row. */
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

/* Fills in `chances`. Adding half of the divisor rounds to the nearest. */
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

    /* The top level has half the goal tile on every cell, and each of those adds 2^(goal - 2). */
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
