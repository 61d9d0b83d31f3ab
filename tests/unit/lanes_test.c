/* Each lane, across restarts and with each kernel, is the single game of its seed. */
#include "game/lanes.h"
#include "lane_check.h"

#include <limits.h>

/* A batch beside the same games played by the core. */
typedef struct {
    Lanes *lanes;
    size_t count;
    uint64_t max_moves;
    CoreGame *games;
    char *letters;
} Pair;

static Fields fields(const Pair *pair) {
    LanesField cells = lanes_cells(pair->lanes), legal = lanes_legal(pair->lanes);
    LanesField gain = lanes_gain(pair->lanes);
    CHECK(cells.size == pair->count * (size_t)core_cell_count(&pair->games->board));
    CHECK(legal.size == pair->count && gain.size == 8 * pair->count);
    return (Fields){cells.text, legal.text, gain.text};
}

static CoreDirections legal(const Pair *pair, const CoreGame *game) {
    return game->moves < pair->max_moves ? core_legal(&game->board) : 0;
}

static Pair open_pair(const Kernel *kernel, size_t count, uint64_t seed, CoreRules rules) {
    Pair pair = {lanes_create(count, seed, rules, kernel), count, LANES_MAX_MOVES,
                 malloc(count * sizeof(CoreGame)), malloc(count)};
    CHECK(pair.lanes && pair.games && pair.letters && lanes_count(pair.lanes) == count);
    for (size_t lane = 0; lane < count; lane++) {
        CoreGame *game = &pair.games[lane];
        *game = core_new(rules, seed + lane);
        check_lane(fields(&pair), lane, &game->board, legal(&pair, game), 0);
    }
    return pair;
}

static void close_pair(Pair *pair) {
    lanes_destroy(pair->lanes);
    free(pair->games);
    free(pair->letters);
}

/* Returns how many lanes started again. */
static size_t step(Pair *pair) {
    static const char letters[] = "LRUDlrud";
    size_t bad, restarts = 0;
    for (size_t lane = 0; lane < pair->count; lane++)
        pair->letters[lane] = letters[random_below(8)];
    CHECK(lanes_step(pair->lanes, pair->letters, &bad));
    for (size_t lane = 0; lane < pair->count; lane++) {
        CoreGame *game = &pair->games[lane];
        bool over = legal(pair, game) == 0;
        restarts += over;
        game->score = 0;
        CoreDirection direction =
            (CoreDirection)((strchr(letters, pair->letters[lane]) - letters) % 4);
        *game = over ? core_new(game->rules, game->seed + pair->count) : core_move(game, direction);
        check_lane(fields(pair), lane, &game->board, legal(pair, game), game->score);
    }
    return restarts;
}

static size_t play(const Kernel *kernel, size_t count, uint64_t seed, CoreRules rules, int steps) {
    Pair pair = open_pair(kernel, count, seed, rules);
    size_t restarts = 0;
    while (steps-- > 0)
        restarts += step(&pair);
    close_pair(&pair);
    return restarts;
}

static void test_games(const Kernel *kernel) {
    CHECK(play(kernel, 513, UINT64_MAX - 700, core_classic_rules(), 400) > 513);
    CHECK(play(kernel, 65, 1, (CoreRules){2, 2, 0, 11}, 100) > 65);
    CHECK(play(kernel, 64, 2, (CoreRules){3, 2, 100, 11}, 100) > 64);
    CHECK(play(kernel, LANES_MAX_COUNT, 3, core_classic_rules(), 1) == 0);
    for (int round = 0; round < 30; round++)
        play(kernel, 1 + (size_t)random_below(40), random_bits(), random_rules(), 200);
}

static void test_tiles_past_32768(const Kernel *kernel) {
    Pair pair = open_pair(kernel, 1, 4, (CoreRules){8, 8, 100, 11});
    for (int steps = 0; core_max_tile(&pair.games->board) < 16; steps++) {
        CHECK(steps < 100000);
        step(&pair);
    }
    close_pair(&pair);
}

static void test_a_bad_letter_moves_no_lane(const Kernel *kernel) {
    Pair pair = open_pair(kernel, 100, 5, core_classic_rules());
    for (int byte = 0; byte <= UCHAR_MAX; byte++) {
        size_t at = (size_t)byte % pair.count, bad = SIZE_MAX;
        if (byte && strchr("LRUDlrud", byte)) continue;
        memset(pair.letters, 'L', pair.count);
        pair.letters[pair.count - 1] = '?';
        pair.letters[at] = (char)byte;
        CHECK(!lanes_step(pair.lanes, pair.letters, &bad) && bad == at);
        step(&pair);
    }
    close_pair(&pair);
}

static void test_the_limit_on_moves(const Kernel *kernel, uint32_t limit) {
    Pair pair = open_pair(kernel, 70, 6, (CoreRules){5, 5, 10, 11});
    lanes_limit_moves(pair.lanes, limit);
    pair.max_moves = limit;
    size_t restarts = 0;
    for (uint32_t steps = 0; steps < 4 * limit + 4; steps++)
        restarts += step(&pair);
    CHECK(restarts > 2 * pair.count);
    close_pair(&pair);
}

int main(void) {
    for (int i = 0; kernel_at(i); i++) {
        const Kernel *kernel = kernel_at(i);
        if (!kernel_runs_here(kernel)) continue;
        test_games(kernel);
        test_tiles_past_32768(kernel);
        test_a_bad_letter_moves_no_lane(kernel);
        test_the_limit_on_moves(kernel, 1);
        test_the_limit_on_moves(kernel, 37);
    }
    lanes_destroy(NULL);
    return 0;
}
