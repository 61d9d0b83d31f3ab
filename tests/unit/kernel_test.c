/* The choice of kernel, and each kernel's moves against the core, on boards that are planted in
 * its planes because random play would never reach them. */
#include "fast/batch.h"
#include "game/lanes.h"
#include "lane_check.h"

enum { LANES = KERNEL_MAX_LANES };

static void test_the_list(void) {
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

/* BatchBlock is one word wide here, and a kernel's own is the same with wider planes. */
static void plant_number(const Kernel *kernel, uint64_t *state, size_t lane, size_t offset,
                         size_t width, unsigned value) {
    size_t words = (size_t)kernel->words, bit = lane / words % 64;
    size_t plane = (lane / (64 * words) * sizeof(BatchBlock) + offset) / sizeof(Plane);
    for (size_t i = 0; i < width; i++) {
        uint64_t *word = &state[(plane + i) * words + lane % words];
        *word = (*word & ~(UINT64_C(1) << bit)) | (uint64_t)(value >> i & 1) << bit;
    }
}

static void plant(const Kernel *kernel, uint64_t *state, size_t lane, const CoreGame *game) {
    const CoreBoard *board = &game->board;
    plant_number(kernel, state, lane, offsetof(BatchBlock, moves), BATCH_MOVES_WIDTH,
                 (unsigned)game->moves);
    for (size_t cell = 0; cell < (size_t)core_cell_count(board); cell++)
        plant_number(kernel, state, lane, offsetof(BatchBlock, cells) + cell * sizeof(BoardsCell),
                     BATCH_DEPTH, board->cells[cell]);
    plant_number(kernel, state, lane, offsetof(BatchBlock, legal), 4, core_legal(board));
}

/* One that is in play, and holds no more than the longest game can gather. */
static CoreBoard reachable_board(CoreRules rules) {
    for (;;) {
        CoreBoard board = random_board(rules);
        if (tile_sum(&board) < 240000000 && core_legal(&board)) return board;
    }
}

static void test_planted_boards(const Kernel *kernel, CoreRules rules) {
    static _Alignas(KERNEL_STATE_ALIGNMENT) uint64_t state[LANES * KERNEL_STATE_PER_LANE / 8];
    static char cells[LANES * CORE_MAX_CELLS + KERNEL_SLACK], legal[LANES], gain[LANES * 8];
    static uint64_t seeds[LANES];
    static uint8_t directions[LANES + KERNEL_SLACK];
    static CoreGame games[LANES];
    KernelBatch batch = {rules, LANES, LANES_MAX_MOVES, seeds, directions,
                         state, cells, legal,           gain};

    memset(state, 0, sizeof state);
    for (size_t lane = 0; lane < LANES; lane++)
        games[lane] = core_new(rules, seeds[lane] = random_bits());
    kernel->step(&batch);
    for (int round = 0; round < 4; round++) {
        for (size_t lane = 0; lane < LANES; lane++) {
            games[lane].board = reachable_board(rules);
            games[lane].score = 0;
            games[lane].moves = LANES_MAX_MOVES - (UINT64_C(1) << random_below(26));
            plant(kernel, state, lane, &games[lane]);
            directions[lane] = (uint8_t)random_below(CORE_DIRECTIONS);
        }
        kernel->step(&batch);
        for (size_t lane = 0; lane < LANES; lane++) {
            CoreGame *game = &games[lane];
            *game = core_move(game, (CoreDirection)directions[lane]);
            CoreDirections moves = game->moves < LANES_MAX_MOVES ? core_legal(&game->board) : 0;
            check_lane((Fields){cells, legal, gain}, lane, &game->board, moves, game->score);
        }
    }
}

int main(void) {
    test_the_list();
    for (int i = 0; kernel_at(i); i++) {
        if (!kernel_runs_here(kernel_at(i))) continue;
        for (int rows = CORE_MIN_SIDE; rows <= CORE_MAX_SIDE; rows++)
            for (int columns = CORE_MIN_SIDE; columns <= CORE_MAX_SIDE; columns++)
                test_planted_boards(kernel_at(i),
                                    (CoreRules){(uint8_t)rows, (uint8_t)columns, 30, 11});
        for (int round = 0; round < 20; round++)
            test_planted_boards(kernel_at(i), core_classic_rules());
    }
    return 0;
}
