#include "solve/halves.h"

#include <stdlib.h>
#include <string.h>

/* ---- Cutting the cells in two ---- */

/* A set of free cells, with a bit for each. */
typedef unsigned CellSet;

/* Cuts the free cells in two, as evenly as can be done without dividing a run of this direction. It
 * tries every subset of the runs. Returns the larger half, or 0 if that would have more than
 * HALF_MAX_CELLS. */
static CellSet cut(const Geometry *geometry, CoreDirection direction) {
    const CellRun *runs = geometry->moves[direction].runs;
    int count = geometry->moves[direction].count, best_size = HALF_MAX_CELLS + 1;
    CellSet best = 0;
    for (unsigned chosen = 0; chosen < 1U << count; chosen++) {
        CellSet cells = 0;
        for (int i = 0; i < count; i++)
            for (int j = 0; chosen >> i & 1 && j < runs[i].length; j++)
                cells |= 1U << runs[i].cells[j];
        int size = __builtin_popcount(cells);
        if (2 * size >= geometry->cell_count && size < best_size) best = cells, best_size = size;
    }
    return best;
}

bool halves_fit(const Geometry *geometry) {
    return cut(geometry, CORE_LEFT) && cut(geometry, CORE_UP);
}

/* Makes a half of these cells. Those that are also in `low` get the low digits of its fillings. */
static Half half_of(const Geometry *geometry, CellSet cells, CellSet low) {
    Half half = {.count = 1};
    for (int pass = 0; pass < 2; pass++, low = ~low)
        for (uint8_t cell = 0; cell < geometry->cell_count; cell++) {
            if (!((cells & low) >> cell & 1)) continue;
            half.targets |= (geometry->targets >> cell & 1) << half.size;
            half.steps[half.size] = half.count;
            half.cells[half.size++] = cell;
            half.count *= geometry->layout.goal;
        }
    return half;
}

uint32_t half_filling(const Half *half, const uint8_t *codes) {
    uint32_t number = 0;
    for (int i = 0; i < half->size; i++)
        number += half->steps[i] * codes[half->cells[i]];
    return number;
}

/* ---- Moving one half ---- */

/* The tile on each free cell. Those outside the half at hand are empty. */
typedef struct {
    uint8_t codes[SOLVER_SWEEP_CELLS];
} FreeTiles;

/* Steps `tiles` to the half's next filling, like an odometer. */
static void advance(const Half *half, uint8_t base, FreeTiles *tiles) {
    for (int i = 0; i < half->size && ++tiles->codes[half->cells[i]] == base; i++)
        tiles->codes[half->cells[i]] = 0;
}

/* Slides a run of `from` into the empty cells of `to`, and returns how many tiles it then has. */
static int slide_run(const CellRun *run, const FreeTiles *from, FreeTiles *to) {
    int placed = 0;
    uint8_t mergeable = 0;
    for (int i = 0; i < run->length; i++) {
        uint8_t code = from->codes[run->cells[i]];
        if (code == 0) continue;
        bool merges = code == mergeable;
        placed += !merges;
        to->codes[run->cells[placed - 1]] = (uint8_t)(code + merges);
        mergeable = merges ? 0 : code;
    }
    return placed;
}

/* Makes a move on the tiles of one half, none of whose runs may reach into the other half. */
static Slid slide_half(const Halves *halves, const Geometry *geometry, const Half *half,
                       CoreDirection direction, const FreeTiles *before) {
    FreeTiles after = {0};
    Slid flags = geometry->layout.barred >> direction & 1 ? SLID_SHIFTS : 0;
    for (int i = 0; i < geometry->moves[direction].count; i++) {
        const CellRun *run = &geometry->moves[direction].runs[i];
        if (!memchr(half->cells, run->cells[0], (size_t)half->size)) continue;
        if (slide_run(run, before, &after) < run->length && run->pinned) flags |= SLID_SHIFTS;
    }
    if (memcmp(before, &after, sizeof after) != 0) flags |= SLID_MOVED;
    for (int i = 0; i < half->size; i++) {
        if (after.codes[half->cells[i]] != geometry->layout.goal) continue;
        flags |= half->targets >> i & 1 ? SLID_WON : SLID_MISSED;
    }
    /* A move that ends the question has no afterstate, and reads its value from the first two
     * places of a row. Leaving this half unchanged makes sure that the row is one that the layer
     * has filled in. */
    if (flags > SLID_MOVED) after = *before;
    return half_filling(&halves->outer, after.codes) |
           (Slid)half_filling(&halves->inner, after.codes) << SLID_INNER | flags << SLID_FLAGS;
}

/* ---- The tables ---- */

/* The largest tables take long enough to build that their loops must check for a stop. */
static bool is_stopped(uint32_t number, const Stop *stop) {
    return number % 4096 == 0 && stop_requested(stop);
}

static bool list_fillings(const Halves *halves, const Geometry *geometry, const Half *half,
                          Filling *fillings, const Stop *stop) {
    FreeTiles tiles = {0};
    for (uint32_t number = 0; number < half->count; number++) {
        Filling *filling = &fillings[number];
        *filling = (Filling){.number = number};
        for (unsigned i = 0; i < 2; i++)
            filling->across[i] = half_filling(&halves->second_cut[i], tiles.codes);
        for (int i = 0; i < half->size; i++) {
            uint8_t code = tiles.codes[half->cells[i]];
            filling->level = (uint16_t)(filling->level + core_value(code) / 2);
            filling->empty |= (uint8_t)((code == 0) << i);
            if (code == 0) filling->empty_count++;
        }
        advance(half, geometry->layout.goal, &tiles);
        if (is_stopped(number, stop)) return false;
    }
    return true;
}

/* Lists the results of two opposite moves for each filling of a half. `direction` is CORE_LEFT for
 * left and right, or CORE_UP for up and down. */
static bool list_moves(const Halves *halves, const Geometry *geometry, const Half *half,
                       CoreDirection direction, Slid (*moves)[2], const Stop *stop) {
    FreeTiles tiles = {0};
    for (uint32_t number = 0; number < half->count; number++) {
        for (unsigned way = 0; way < 2; way++)
            moves[number][way] = slide_half(halves, geometry, half, direction + way, &tiles);
        advance(half, geometry->layout.goal, &tiles);
        if (is_stopped(number, stop)) return false;
    }
    return true;
}

enum { EMPTY_SETS = 1 << HALF_MAX_CELLS };

static size_t sort_key(const Filling *filling) {
    return (size_t)filling->level * EMPTY_SETS + (EMPTY_SETS - 1U - filling->empty);
}

/* Fills in `inners`, `firsts` and `places`, by a counting sort of the inner fillings.
 *
 * They are sorted by level, so that each row is one slice of `inners`. Within a level they are
 * sorted by their empty cells, with the full fillings last. Neighbours then mostly have the same
 * empty cells, so the processor can predict the sweep's loop over those cells.
 *
 * `starts` must be zeroed, with room for each sort key and one more. */
static void sort_inners(Halves *halves, const Filling *fillings, uint32_t *starts) {
    const Filling *end = fillings + halves->inner.count;
    for (const Filling *filling = fillings; filling < end; filling++)
        starts[sort_key(filling) + 1]++;
    for (size_t key = 0; key < (halves->top_level + 1) * (size_t)EMPTY_SETS; key++)
        starts[key + 1] += starts[key];
    for (size_t level = 0; level <= halves->top_level + 1; level++)
        halves->firsts[level] = starts[level * EMPTY_SETS];
    for (const Filling *filling = fillings; filling < end; filling++) {
        uint32_t index = starts[sort_key(filling)]++;
        halves->inners[index] = *filling;
        halves->places[filling->number] =
            (uint16_t)(FIRST_PLACE + index - halves->firsts[filling->level]);
    }
}

/* Fills in the arrays that halves_landings returns. */
static bool list_landings(Halves *halves, Slid (*inner_moves)[2], const Stop *stop) {
    static const Slid outer_flags[SLID_KINDS] = {0, SLID_MOVED, SLID_MISSED, SLID_WON, SLID_SHIFTS};
    for (uint32_t i = 0; i < halves->inner.count; i++) {
        uint16_t *landing = &halves->landings[i];
        for (int way = 0; way < 2; way++)
            for (int kind = 0; kind < SLID_KINDS; kind++, landing += halves->inner.count) {
                Slid inner = inner_moves[halves->inners[i].number][way];
                *landing = (uint16_t)halves_place(halves->places,
                                                  inner + (outer_flags[kind] << SLID_FLAGS));
            }
        if (is_stopped(i, stop)) return false;
    }
    return true;
}

/* Makes both cuts, and returns the first of the two directions along the first cut.
 *
 * The more even cut has the smaller tables, so it is the one that numbers the positions. The digits
 * are ordered for the processor's cache: a row, and the rows after it, then use only a small part
 * of the tables of the second cut. */
static CoreDirection cut_both_ways(Halves *halves, const Geometry *geometry) {
    CellSet rows = cut(geometry, CORE_LEFT), columns = cut(geometry, CORE_UP);
    bool along_rows = __builtin_popcount(rows) <= __builtin_popcount(columns);
    CellSet inner = along_rows ? rows : columns, second = along_rows ? columns : rows;
    *halves = (Halves){
        .outer = half_of(geometry, ~inner, ~second),
        .inner = half_of(geometry, inner, second),
        .second_cut = {half_of(geometry, ~second, inner), half_of(geometry, second, inner)},
    };
    halves->top_level = (uint32_t)halves->inner.size << (geometry->layout.goal - 2);
    return along_rows ? CORE_LEFT : CORE_UP;
}

static bool allocate_tables(Halves *halves) {
    size_t outers = halves->outer.count, inners = halves->inner.count;
    halves->outers = malloc(outers * sizeof *halves->outers);
    halves->inners = malloc(inners * sizeof *halves->inners);
    halves->firsts = malloc((halves->top_level + 2) * sizeof *halves->firsts);
    halves->places = malloc(inners * sizeof *halves->places);
    halves->along = malloc(outers * sizeof *halves->along);
    halves->landings = malloc(inners * 2 * SLID_KINDS * sizeof *halves->landings);
    for (int side = 0; side < 2; side++)
        halves->across[side] = malloc(halves->second_cut[side].count * sizeof **halves->across);
    return halves->outers && halves->inners && halves->firsts && halves->places && halves->along &&
           halves->landings && halves->across[0] && halves->across[1];
}

bool halves_build(Halves *halves, const Geometry *geometry, const Stop *stop, Fault *fault) {
    CoreDirection along = cut_both_ways(halves, geometry), across = along ^ CORE_UP;
    Filling *unsorted = malloc(halves->inner.count * sizeof *unsorted);
    Slid(*inner_moves)[2] = malloc(halves->inner.count * sizeof *inner_moves);
    uint32_t *starts = calloc((halves->top_level + 1) * EMPTY_SETS + 1, sizeof *starts);
    bool has_memory = allocate_tables(halves) && unsorted && inner_moves && starts;

    bool built = has_memory &&
                 list_fillings(halves, geometry, &halves->outer, halves->outers, stop) &&
                 list_fillings(halves, geometry, &halves->inner, unsorted, stop) &&
                 list_moves(halves, geometry, &halves->outer, along, halves->along, stop) &&
                 list_moves(halves, geometry, &halves->inner, along, inner_moves, stop);
    for (int side = 0; built && side < 2; side++)
        built = list_moves(halves, geometry, &halves->second_cut[side], across,
                           halves->across[side], stop);
    if (built) sort_inners(halves, unsorted, starts);
    built = built && list_landings(halves, inner_moves, stop);

    free(unsorted);
    free(inner_moves);
    free(starts);
    return built || (has_memory ? STOPPED(fault) : OUT_OF_MEMORY(fault));
}

void halves_free(Halves *halves) {
    free(halves->outers);
    free(halves->inners);
    free(halves->firsts);
    free(halves->places);
    free(halves->along);
    free(halves->landings);
    free(halves->across[0]);
    free(halves->across[1]);
}
