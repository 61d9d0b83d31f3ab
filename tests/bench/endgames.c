/* Measures how often the hint doubles the largest tile of a 4x4 endgame.
 *
 *     endgames known|block|row GAMES [FIRST_SEED [DEPTH]]
 *     endgames held-out|trained GAMES FORMATIONS TILES
 *
 * The first word chooses the positions. DEPTH is the default depth unless it is given.
 *
 *     known     the endgames of known_endgames.h, beside best play with the large tiles held
 *     block     six tiles from 16384 down in a block of two by three, in each of its orders
 *     row       the same six tiles in the player's own formation, with four in a row
 *     held-out  random formations that the trainer skips (see train/formation.h)
 *     trained   random formations that the trainer does not skip
 *
 * A random formation has 5 to 9 tiles, of which the smallest is 128. One of eight tiles is also
 * played a second way, for comparison: by its exact table until another 128 is made, and by the
 * hint from there on. */
#include "../support/hints.h"
#include "calibration.h"
#include "known_endgames.h"
#include "solve/solver.h"
#include "train/formation.h"

#include <stdlib.h>
#include <string.h>

enum { FOUR = 10, SMALLEST = 7, HELD = 8, CELLS = 16 };

static Hinter *hinter;
static Solver *solver;
static Bin bins[BINS];
static int depth = HINT_DEFAULT_DEPTH;

static Solution solve(const CoreBoard *board, Question question) {
    Solution solution;
    Fault fault;
    if (solver_solve(solver, board, question, (Effort){0}, &solution, &fault)) return solution;
    fprintf(stderr, "endgames: %s\n", fault.message);
    exit(1);
}

static bool holds_two_of(const CoreBoard *board, CoreTile tile) {
    int count = 0;
    for (int cell = 0; cell < CELLS; cell++)
        count += board->cells[cell] == tile;
    return count > 1;
}

/* Plays one game, and returns whether it doubled the largest tile. The game follows `table` until
 * the goal is made or out of reach, and then the hint. `table` is NULL to use only the hint. */
static bool doubles(const CoreBoard *start, uint64_t seed, const Question *table) {
    CoreGame game = core_new_from(core_classic_rules(), seed, start->cells, 0);
    while (table && !holds_two_of(&game.board, table->goal)) {
        Solution solution = solve(&game.board, *table);
        if (solution.values[solution.move] == 0) break;
        game = core_move(&game, solution.move);
    }
    for (;;) {
        Hint hint = hint_of(hinter, &game.board, FOUR, depth);
        bool doubled = core_max_tile(&game.board) > core_max_tile(start);
        if (doubled || !hint.legal) {
            calibration_end_game(bins, &hint);
            return doubled;
        }
        if (!table) calibration_add(bins, &hint);
        game = core_move(&game, hint.move);
    }
}

static double percent_doubled(const CoreBoard *start, uint64_t first_seed, int games,
                              const Question *table) {
    int doubled = 0;
    for (int game = 0; game < games; game++)
        doubled += doubles(start, first_seed + (uint64_t)game, table);
    return 100.0 * doubled / games;
}

/* Returns the question whose target is the free cell beside the smallest held tile with the best
 * chance, and sets `percent` to that chance. If there is no such cell, the goal counts anywhere. */
static Question best_table(const CoreBoard *board, double *percent) {
    Question best = {.four = FOUR, .held = solver_largest(board, HELD)};
    int smallest = __builtin_ctzll(best.held ^ solver_largest(board, HELD - 1));
    best.goal = board->cells[smallest];
    *percent = -1;
    for (int cell = 0; cell < CELLS; cell++) {
        int distance = abs(cell / 4 - smallest / 4) + abs(cell % 4 - smallest % 4);
        if (distance != 1 || best.held >> cell & 1) continue;
        Question question = best;
        question.targets = (Cells)1 << cell;
        Solution solution = solve(board, question);
        double chance = 100.0 * (double)solution.values[solution.move] / SOLVER_CERTAIN;
        if (chance > *percent) *percent = chance, best = question;
    }
    return best;
}

static void show_board(const CoreBoard *board) {
    for (int cell = 0; cell < CELLS; cell++)
        printf("%.0f%c", (double)core_value(board->cells[cell]), ",,,/,,,/,,,/,,,:"[cell]);
}

static void play_known(int games, uint64_t first_seed) {
    for (size_t i = 0; i < COUNT_OF(known_endgames); i++) {
        const KnownEndgame *known = &known_endgames[i];
        if (known->best_play == 0) continue;
        show_board(&known->board);
        printf(" hint %.1f%%, best play %.1f%%\n",
               percent_doubled(&known->board, first_seed, games, NULL), known->best_play);
    }
}

/* Returns a board with the tiles from 16384 down to 512 in this formation, and some small tiles. */
static CoreBoard six_tiles(Formation formation) {
    CoreBoard board = {{0, 0, 0, 0, 0, 0, 0, 0, 3, 2, 1, 0, 1, 0, 0, 0}, 4, 4};
    for (int rank = 0; rank < formation.count; rank++)
        board.cells[formation.cells[rank]] = (CoreTile)(14 - rank);
    for (CoreTile cell = 0, small = 1; cell < 8; cell++)
        if (board.cells[cell] == 0) board.cells[cell] = small++;
    return board;
}

static double play_six_tiles(Formation formation, uint64_t first_seed, int games) {
    CoreBoard board = six_tiles(formation);
    double percent = percent_doubled(&board, first_seed, games, NULL);
    show_board(&board);
    printf(" hint %.1f%% of %d games\n", percent, games);
    return percent;
}

/* Plays `games` games from the snake order, and about as many from the other orders together. */
static void play_blocks(int games, uint64_t first_seed) {
    enum { OTHERS = BLOCK_ORDERS - 1 };
    play_six_tiles(formation_block(0), first_seed, games);
    double mean = 0;
    for (int order = 1; order < BLOCK_ORDERS; order++)
        mean += play_six_tiles(formation_block(order), first_seed + ((uint64_t)order << 32),
                               (games + OTHERS - 1) / OTHERS) /
                OTHERS;
    printf("mean of the other orders: hint %.1f%%\n", mean);
}

static void play_formations(bool held_out, int games, int formations, int tiles) {
    double by_hint = 0, by_table = 0;
    uint64_t seed = 0;
    for (int i = 0; i < formations; i++) {
        Formation formation;
        do
            formation = formation_draw(++seed, tiles);
        while (formation.held_out != held_out);
        CoreBoard board = {.rows = 4, .columns = 4};
        for (int rank = 0; rank < tiles; rank++)
            board.cells[formation.cells[rank]] = (CoreTile)(SMALLEST + tiles - 1 - rank);
        for (uint64_t draw = 1; draw <= 4; draw++) {
            CoreSpawn spawn = core_spawn(&board, FOUR, core_draw(seed, draw));
            board.cells[spawn.cell] = spawn.tile;
        }
        uint64_t first_seed = seed << 32;
        double hint = percent_doubled(&board, first_seed, games, NULL), promised;
        by_hint += hint / formations;
        show_board(&board);
        printf(" hint %.0f%%", hint);
        if (tiles == HELD) {
            Question question = best_table(&board, &promised);
            double table = percent_doubled(&board, first_seed, games, &question);
            by_table += table / formations;
            printf(", table %.0f%%", table);
            if (question.targets) printf(", which promised %.0f%%", promised);
        }
        putchar('\n');
    }
    printf("mean: hint %.1f%%", by_hint);
    if (tiles == HELD) printf(", table %.1f%%", by_table);
    putchar('\n');
}

int main(int argc, char **argv) {
    int numbers[3] = {0};
    for (int i = 2; i < argc && i < 5; i++)
        numbers[i - 2] = (int)strtol(argv[i], NULL, 10);
    const char *kind = argc > 2 ? argv[1] : "";
    bool known = strcmp(kind, "known") == 0, block = strcmp(kind, "block") == 0;
    bool row = strcmp(kind, "row") == 0, held_out = strcmp(kind, "held-out") == 0;
    bool random = (held_out || strcmp(kind, "trained") == 0) && numbers[1] > 0 &&
                  numbers[2] >= FORMATION_FEWEST && numbers[2] <= FORMATION_MOST;
    if (!random) depth = numbers[2];
    if (argc > 5 || numbers[0] <= 0 || depth < 0 || depth > HINT_MAX_DEPTH ||
        !(known || block || row || random)) {
        fputs("usage: endgames known|block|row GAMES [FIRST_SEED [DEPTH]]\n"
              "       endgames held-out|trained GAMES FORMATIONS TILES\n",
              stderr);
        return 2;
    }
    uint64_t first_seed = argc > 3 ? (uint64_t)numbers[1] : 1;
    hinter = hint_create();
    solver = solver_create((size_t)64 << 20);
    if (!hinter || !solver) return 1;
    if (known) play_known(numbers[0], first_seed);
    if (block) play_blocks(numbers[0], first_seed);
    if (row) play_six_tiles((Formation){6, {0, 1, 2, 3, 7, 6}, false}, first_seed, numbers[0]);
    if (random) play_formations(held_out, numbers[0], numbers[1], numbers[2]);
    calibration_report(bins);
    hint_destroy(hinter);
    solver_destroy(solver);
    return 0;
}
