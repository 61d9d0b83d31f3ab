/* Owns a batch's memory and checks its letters. The kernel plays the games. */
#include "game/lanes.h"

#include <stdlib.h>
#include <string.h>

struct Lanes {
    const Kernel *kernel;
    KernelBatch batch; /* its arrays follow, in the same allocation */
};

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static size_t area(CoreRules rules) { return (size_t)rules.rows * rules.columns; }

static void *take(char **memory, size_t size) {
    *memory += size;
    return *memory - size;
}

Lanes *lanes_create(size_t count, uint64_t seed, CoreRules rules, const Kernel *kernel) {
    size_t room = round_up(count, KERNEL_MAX_LANES);
    size_t per_lane = KERNEL_STATE_PER_LANE + sizeof seed + 1 + 1 + 8 + area(rules);
    Lanes *lanes =
        calloc(1, sizeof *lanes + KERNEL_STATE_ALIGNMENT + room * per_lane + KERNEL_SLACK);
    if (!lanes) return NULL;
    *lanes = (Lanes){kernel, {.rules = rules, .count = count, .max_moves = LANES_MAX_MOVES}};

    KernelBatch *batch = &lanes->batch;
    char *memory = (char *)(lanes + 1);
    memory += -(uintptr_t)memory % KERNEL_STATE_ALIGNMENT;
    batch->state = take(&memory, room * KERNEL_STATE_PER_LANE);
    batch->seeds = take(&memory, room * sizeof seed);
    batch->directions = take(&memory, room);
    batch->legal = take(&memory, room);
    batch->gain = take(&memory, room * 8);
    batch->cells = memory;

    for (size_t lane = 0; lane < room; lane++)
        batch->seeds[lane] = seed + lane;
    kernel->step(batch); /* every game is over, so this starts the first ones */
    return lanes;
}

void lanes_destroy(Lanes *lanes) { free(lanes); }

size_t lanes_count(const Lanes *lanes) { return lanes->batch.count; }

/* 0xFF for any other byte. With no branch and no table, a compiler does many at once. */
static uint8_t direction_of(char letter) {
    uint8_t lower = (uint8_t)(letter | ('a' - 'A'));
    return (uint8_t)((lower == 'l') * (CORE_LEFT + 1) + (lower == 'r') * (CORE_RIGHT + 1) +
                     (lower == 'u') * (CORE_UP + 1) + (lower == 'd') * (CORE_DOWN + 1) - 1);
}

static inline bool read_letters(uint8_t *restrict directions, const char *restrict letters,
                                size_t count) {
    uint8_t all = 0;
    for (size_t i = 0; i < count; i++)
        all |= directions[i] = direction_of(letters[i]);
    return all < CORE_DIRECTIONS;
}

bool lanes_step(Lanes *lanes, const char *letters, size_t *bad) {
    uint8_t *directions = lanes->batch.directions;
    size_t count = lanes->batch.count, whole = count / 64 * 64; /* -O2 vectorises whole vectors */
    if (read_letters(directions, letters, whole) &&
        read_letters(directions + whole, letters + whole, count - whole)) {
        lanes->kernel->step(&lanes->batch);
        return true;
    }
    for (*bad = 0; directions[*bad] < CORE_DIRECTIONS;)
        ++*bad;
    return false;
}

LanesField lanes_cells(const Lanes *lanes) {
    return (LanesField){lanes->batch.cells, lanes->batch.count * area(lanes->batch.rules)};
}

LanesField lanes_legal(const Lanes *lanes) {
    return (LanesField){lanes->batch.legal, lanes->batch.count};
}

LanesField lanes_gain(const Lanes *lanes) {
    return (LanesField){lanes->batch.gain, lanes->batch.count * 8};
}

void lanes_limit_moves(Lanes *lanes, uint32_t moves) { lanes->batch.max_moves = moves; }
