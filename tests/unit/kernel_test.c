/* Tests how a kernel is chosen, and each kernel's limit on the moves of a lane. No test could play
 * that many moves, so the counts are written straight into the kernel's bit planes. */
#include "check.h"
#include "game/batch.h"
#include "simd/steps.h"

enum { LANES = KERNEL_MAX_LANES };

static void test_the_best_kernel_is_the_first_that_runs(void) {
    const Kernel *first_that_runs = NULL, *last = NULL;
    for (int i = 0; kernel_at(i); i++) {
        last = kernel_at(i);
        CHECK(kernel_named(last->name) == last);
        if (!first_that_runs && kernel_runs_here(last)) first_that_runs = last;
    }
    CHECK(last && strcmp(last->name, "portable") == 0 && kernel_runs_here(last));
    CHECK(kernel_best() == first_that_runs);
    CHECK(!kernel_named("") && !kernel_named("avx") && !kernel_named("portables"));
}

/* Sets a lane's count of moves in a kernel's state. In this file a plane of StepsBlock is one word
 * wide. The kernel's own block has the same layout with wider planes, so offsets are scaled by
 * kernel->words. transpose.h gives the order of the lanes within a plane. */
static void plant_moves(const Kernel *kernel, uint64_t *state, size_t lane, uint32_t moves) {
    size_t words = (size_t)kernel->words, block = lane / (64 * words), byte = lane % (8 * words);
    size_t plane = (block * sizeof(StepsBlock) + offsetof(StepsBlock, moves)) / sizeof(Plane);
    size_t bit = 8 * (byte % 8) + lane / (8 * words) % 8;
    for (size_t i = 0; i < STEPS_MOVES_WIDTH; i++)
        state[(plane + i) * words + byte / 8] |= (uint64_t)(moves >> i & 1) << bit;
}

static void test_a_lane_ends_at_the_move_limit(const Kernel *kernel) {
    static _Alignas(KERNEL_STATE_ALIGNMENT) uint64_t state[LANES * KERNEL_STATE_PER_LANE / 8];
    static char cells[LANES * 16 + KERNEL_SLACK], legal[LANES], gain[LANES * 8];
    static uint64_t seeds[LANES];
    static uint8_t directions[LANES];
    KernelLanes batch = {core_classic_rules(), LANES, BATCH_MAX_MOVES,     NULL, seeds,
                         directions,           state, {cells, legal, gain}};
    memset(state, 0, sizeof state);
    kernel->step(&batch);
    for (size_t lane = 0; lane < LANES; lane++) {
        plant_moves(kernel, state, lane, BATCH_MAX_MOVES - (UINT32_C(1) << lane % 26));
        directions[lane] = strchr("13579bdf", legal[lane]) ? CORE_LEFT : CORE_RIGHT;
    }
    kernel->step(&batch);
    for (size_t lane = 0; lane < LANES; lane++)
        CHECK((legal[lane] == '0') == (lane % 26 == 0));
}

int main(void) {
    test_the_best_kernel_is_the_first_that_runs();
    for (int i = 0; kernel_at(i); i++)
        if (kernel_runs_here(kernel_at(i))) test_a_lane_ends_at_the_move_limit(kernel_at(i));
    return 0;
}
