/* Tests of the exact solver. Most compare it with a plain recursive search, which uses only the
 * core's rules and floating point. The rest check its memory limit, its threads and its stops. With
 * the argument `long`, the program runs the slow checks of 3x3 and of ten free cells instead. */
#include "solve/solver.h"

#include "check.h"
#include "solve/sweep.h"
#include "solve/table.h"

#include <math.h>

enum { ROOMY = 1 << 28, MEMO_SIZE = 1 << 20 };

/* ---- Plain recursion ---- */

/* A hash table of the positions valued so far. Raising `stamp` empties it. The recursion gives up
 * after most_positions. */
static struct {
    double value;
    int stamp;
    CoreBoard board;
} memo[MEMO_SIZE];
static int stamp, positions, most_positions = 6000;

static double position_value(const CoreBoard *board, Question question);

/* 1 if the question is won, 0 if it is lost, and -1 while no free cell has the goal. */
static double verdict(const CoreBoard *board, Question question) {
    double result = -1;
    for (int cell = 0; question.goal && cell < core_cell_count(board); cell++)
        if (!(question.held >> cell & 1) && board->cells[cell] >= question.goal)
            result = fmax(result, !question.targets || question.targets >> cell & 1);
    return result;
}

static double move_value(const CoreBoard *board, CoreDirection move, Question question) {
    CoreSlide slide = core_slide(board, move);
    if (!slide.moved) return 0;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        if (question.held >> cell & 1 && slide.to[cell] != cell) return 0;
    if (verdict(&slide.board, question) >= 0) return verdict(&slide.board, question);
    double sum = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        for (CoreTile tile = 1; tile <= 2 && slide.board.cells[cell] == 0; tile++) {
            CoreBoard next = slide.board;
            next.cells[cell] = tile;
            int odds = tile == 2 ? question.four : 100 - question.four;
            if (odds) sum += odds * position_value(&next, question);
        }
    return sum / (100 * core_empty_count(&slide.board)) + (question.goal ? 0 : (double)slide.gain);
}

static double position_value(const CoreBoard *board, Question question) {
    if (verdict(board, question) >= 0) return verdict(board, question);
    uint64_t slot = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        slot = (slot + board->cells[cell]) * 1000003 % MEMO_SIZE;
    for (; memo[slot].stamp == stamp; slot = (slot + 1) % MEMO_SIZE)
        if (same_board(&memo[slot].board, board)) return memo[slot].value;
    if (++positions > most_positions) return 0;
    memo[slot].board = *board;
    memo[slot].stamp = stamp;
    double best = 0;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        best = fmax(best, move_value(board, move, question));
    return memo[slot].value = best;
}

/* ---- Tests ---- */

static Solution solve(Solver *solver, const CoreBoard *board, Question question, int threads) {
    Solution solution;
    Fault fault;
    CHECK(solver_solve(solver, board, question, (Effort){.threads = threads}, &solution, &fault));
    return solution;
}

static bool same_solution(Solution a, Solution b) {
    return a.legal == b.legal && a.move == b.move &&
           memcmp(a.values, b.values, sizeof a.values) == 0;
}

/* Checks the solver against plain recursion, and against a fresh solver on two threads. Returns
 * whether the position counts as a test. It does not if it is too large for the recursion, or if
 * every move is worth 0. */
static bool agrees(Solver *solver, const CoreBoard *board, Question question) {
    double expected[CORE_DIRECTIONS];
    stamp++;
    positions = 0;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++)
        expected[move] = move_value(board, move, question) * (question.goal ? 1e6 : 1e3);
    if (positions > most_positions) return false;

    Solution solution = solve(solver, board, question, 1);
    CHECK(solution.legal == core_legal(board));
    CHECK(!solution.legal || solution.legal >> solution.move & 1);
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++) {
        CHECK(fabs((double)solution.values[move] - expected[move]) < 1);
        CHECK(solution.values[move] + (move < solution.move && solution.legal >> move & 1) <=
              solution.values[solution.move]);
    }
    Solver *fresh = solver_create(ROOMY);
    CHECK(same_solution(solution, solve(fresh, board, question, 2)));
    solver_destroy(fresh);
    return solution.values[solution.move] > 0;
}

static int random_odds(void) { return (int[]){0, 10, 50, 100, random_below(101)}[random_below(5)]; }

static void test_small_boards_agree_with_plain_recursion(Solver *solver) {
    static const uint8_t sizes[][2] = {{2, 2}, {2, 3}, {3, 2}, {2, 4}, {4, 2}, {3, 3}, {3, 3}};
    for (int round = 0, tested = 0; tested < 140; round++) {
        CoreBoard board = {.rows = sizes[tested % 7][0], .columns = sizes[tested % 7][1]};
        int count = core_cell_count(&board), large = 4 + random_below(2) * random_below(20);
        for (int cell = 0; cell < count; cell++)
            board.cells[cell] =
                (CoreTile)(random_below(count) < 4 ? random_below(4) : large + random_below(8));
        Question question = {.four = random_odds()};
        if (tested % 3 == 0) question.goal = (CoreTile)(core_max_tile(&board) + 1);
        if (question.goal != 1 && core_max_tile(&board)) tested += agrees(solver, &board, question);
    }
}

/* The free cells are a small rectangle in any corner, and a few more anywhere. */
static void test_endgames_agree_with_plain_recursion(Solver *solver) {
    for (int tested = 0; tested < 150;) {
        CoreBoard board = {.rows = (uint8_t)(2 + random_below(4)),
                           .columns = (uint8_t)(2 + random_below(7))};
        Question question = {.four = random_odds(), .goal = (CoreTile)(2 + random_below(4))};
        int height = 1 + random_below(2), width = 2 + random_below(2), others = random_below(4);
        int count = core_cell_count(&board), free_count = 0;
        for (int cell = 0; cell < count; cell++)
            board.cells[cell] = (CoreTile)(question.goal + random_below(25));
        for (int cell = 0; cell < count; cell++)
            if (cell / board.columns < height && cell % board.columns < width)
                board.cells[cell] = (CoreTile)random_below(question.goal);
        for (int i = 0; i < others; i++)
            board.cells[random_below(count)] = (CoreTile)random_below(question.goal);
        board = turn_board(&board, random_below(8));
        for (int cell = 0; cell < count; cell++) {
            if (board.cells[cell] >= question.goal)
                question.held |= (Cells)1 << cell;
            else if (random_below(++free_count) == 0 && tested % 2)
                question.targets = (Cells)1 << cell;
        }
        if (question.held) tested += agrees(solver, &board, question);
    }
}

/* ---- Sweeps ---- */

/* Makes a 4x4 endgame, and fills in the question's held cells and targets. The held tiles are
 * packed into a corner, or now and then lie anywhere. Some are equal, which bars the moves that
 * would merge them. One question in two has a target. */
static CoreBoard random_endgame(int held, Question *question) {
    CoreBoard board = {.rows = 4, .columns = 4};
    bool anywhere = random_below(4) == 0;
    for (int placed = 0; placed < held;) {
        int cell = random_below(16);
        bool rests =
            (cell < 4 || board.cells[cell - 4]) && (cell % 4 == 0 || board.cells[cell - 1]);
        if (board.cells[cell] || !(rests || anywhere)) continue;
        board.cells[cell] = (CoreTile)(question->goal + random_below(20));
        placed++;
    }
    board = turn_board(&board, random_below(8));
    question->held = solver_largest(&board, held);
    bool has_target = random_below(2);
    for (int cell = 0, free_count = 0; cell < 16; cell++) {
        if (question->held >> cell & 1) continue;
        board.cells[cell] = (CoreTile)random_below(question->goal);
        if (has_target && random_below(++free_count) == 0) question->targets = (Cells)1 << cell;
    }
    return board;
}

/* The manual's endgame: six large tiles in a block of two by three, and ten free cells. */
static const CoreBoard block = {{14, 13, 12, 1, 9, 10, 11, 2, 3, 2, 1, 0, 1, 0, 0, 0}, 4, 4};

static Question block_question(CoreTile goal) {
    return (Question){.four = 10, .goal = goal, .held = solver_largest(&block, 6)};
}

static void test_ten_free_cells_agree_with_plain_recursion(Solver *solver) {
    most_positions = MEMO_SIZE / 2;
    for (int tested = 0; tested < 16;) {
        Question question = {.four = random_odds(), .goal = tested % 2 ? 2 : 3};
        CoreBoard board = random_endgame(6, &question);
        tested += agrees(solver, &board, question);
    }
    CHECK(agrees(solver, &(CoreBoard){{1, 0, 0, 0, 0, 0, 0, 0, 2, 0}, 2, 5},
                 (Question){.four = 50, .goal = 3}));
    Question cornered = block_question(4);
    cornered.targets = 1 << 8;
    CHECK(agrees(solver, &block, cornered));
}

/* Plain recursion cannot reach larger goals on ten cells. A sweep works on fewer cells too, though,
 * and there a table can check it. */
static void test_a_sweep_agrees_with_a_table(Solver *solver) {
    for (int tested = 0; tested < 30;) {
        Question question = {.four = random_odds(), .goal = (CoreTile)(4 + tested % 6)};
        CoreBoard board = random_endgame(question.goal <= 6 ? 9 : 10, &question);
        Solution expected = solve(solver, &board, question, 1);
        CoreSlide slide = core_slide(&board, expected.move);
        uint64_t value = expected.values[expected.move];
        if (value == 0 || question_state_after(question, &slide) != QUESTION_OPEN) continue;

        Placement placement;
        Fault fault;
        uint8_t codes[SOLVER_SWEEP_CELLS];
        CHECK(layout_place(&board, question, &placement, &fault));
        Geometry geometry = layout_geometry(&placement.layout);
        Sweep *sweep = sweep_create(&geometry, NULL, &fault);
        uint32_t sum = layout_codes(&placement, &slide.board, codes);
        CHECK(sweep && sweep_reach(sweep, sum, sum, (Effort){0}));
        CHECK(fabs((double)sweep_value(sweep, codes) / TABLE_PPM - (double)value) < 0.6);
        sweep_destroy(sweep);
        tested++;
    }
}

typedef struct {
    uint64_t done, total;
} MeterReading;

static void check_rising(void *context, uint64_t done, uint64_t total, MeterUnit unit) {
    MeterReading *last = context;
    CHECK(unit == METER_POSITIONS && done >= last->done && (!last->total || total == last->total));
    *last = (MeterReading){done, total};
}

static void test_one_sweep_solves_a_whole_game(void) {
    enum { MOVES = 6 };
    Question question = block_question(4);
    Solver *solver = solver_create(ROOMY);
    CoreBoard boards[MOVES], start = block;
    start.cells[8] = 0;
    Solution expected[MOVES], solutions[MOVES];
    CoreGame game = core_new_from(core_classic_rules(), 1, start.cells, 0);
    for (int i = 0; i < MOVES; i++) {
        boards[i] = game.board;
        expected[i] = solve(solver, &game.board, question, 1);
        game = core_move(&game, expected[i].move);
    }
    MeterReading reading = {0};
    Effort effort = {.threads = 3, .meter = {check_rising, &reading}};
    CHECK(solver_solve_game(solver, boards, MOVES, question, effort, solutions, &(Fault){0}));
    for (int i = 0; i < MOVES; i++)
        CHECK(same_solution(solutions[i], expected[i]));
    /* Ten cells have 4^10 fillings, and few have a smaller sum than the game begins with. */
    CHECK(reading.done == reading.total && reading.total < 1 << 20 && reading.total > 1000000);
    solver_destroy(solver);
}

/* A separate solver, working in doubles, gave these values. */
static void test_ten_cell_endgames_have_their_known_values(void) {
    Solver *solver = solver_create(ROOMY);
    CHECK(solve(solver, &block, block_question(8), 2).values[CORE_RIGHT] == 993816);
    CHECK(solve(solver, &block, block_question(9), 2).values[CORE_RIGHT] == 824852);
    solver_destroy(solver);
}

/* ---- Memory, threads and stops ---- */

static const CoreBoard opening = {{1, 0, 0, 0, 0, 1}, 2, 3}, late = {{6, 5, 4, 1, 0, 3}, 2, 3};
static const Question score = {.four = 10};

static void test_the_number_of_threads_changes_no_solution(void) {
    const CoreBoard board = {{7, 6, 0, 1, 0, 0, 0, 1}, 2, 4};
    Question question = {.four = 10, .goal = 8};
    Solver *one = solver_create(ROOMY), *three = solver_create(ROOMY);
    CHECK(same_solution(solve(one, &board, question, 1), solve(three, &board, question, 3)));
    solver_destroy(one);
    solver_destroy(three);
}

static void count_found(void *context, uint64_t solved, uint64_t found, MeterUnit unit) {
    CHECK(solved <= found && unit == METER_POSITIONS);
    *(uint64_t *)context = found;
}

/* Solves a question, and returns how many afterstates that added. Returns -1 if the solver refuses
 * the question as too large. */
static int64_t afterstates_added(Solver *solver, const CoreBoard *board, Question question) {
    uint64_t found = 0;
    Solution solution;
    Fault fault;
    Effort effort = {.meter = {count_found, &found}};
    if (solver_solve(solver, board, question, effort, &solution, &fault)) return (int64_t)found;
    CHECK(fault.code == FAULT_LIMIT && !fault.transient);
    return -1;
}

static void test_one_table_serves_every_order_and_orientation(void) {
    CoreBoard board = {{10, 11, 12, 13, 9, 8, 7, 6, 1, 1, 1, 2, 0, 0, 1, 1}, 4, 4};
    Solver *solver = solver_create(ROOMY);
    for (int symmetry = 0; symmetry < 8; symmetry++) {
        board.cells[symmetry] = (CoreTile)(20 + symmetry);
        CoreBoard turned = turn_board(&board, symmetry);
        Question question = {.four = 10, .goal = 5, .held = solver_largest(&turned, 8)};
        CHECK((afterstates_added(solver, &turned, question) > 0) == (symmetry == 0));
    }
    solver_destroy(solver);
}

/* A solver with exactly enough memory answers, and one with an afterstate less refuses, however
 * full earlier questions have left it. */
static void test_the_memory_limit_ignores_what_was_solved_before(void) {
    Solver *solver = solver_create(ROOMY);
    int64_t size = afterstates_added(solver, &opening, score);
    solver_destroy(solver);
    const CoreBoard foreign = {{12, 0, 0, 0, 0, 1}, 2, 3};
    for (int64_t spare = -1; spare <= 0; spare++) {
        solver = solver_create((size_t)(size + spare) * 8);
        CHECK(afterstates_added(solver, &late, score) > 0);
        CHECK(afterstates_added(solver, &foreign, score) > 0);
        CHECK(afterstates_added(solver, &late, (Question){.four = 50}) > 0);
        CHECK(afterstates_added(solver, &opening, score) == (spare < 0 ? -1 : size));
        CHECK(afterstates_added(solver, &late, (Question){.four = 50}) >
              0); /* it had to make room */
        solver_destroy(solver);
    }
}

/* Requests a stop once it has been asked as many times as `context` says. */
static bool count_down(void *context) {
    int *left = context;
    *left -= *left > 0;
    return *left == 0;
}

/* Solves for the score, but requests a stop when the solver has checked for one `asks` times.
 * Returns false if the solver was stopped. */
static bool solve_briefly(Solver *solver, const CoreBoard *board, int asks, Solution *solution) {
    Fault fault;
    Effort effort = {.stop = &(Stop){count_down, &asks}};
    if (solver_solve(solver, board, score, effort, solution, &fault)) return true;
    CHECK(fault.code == FAULT_STOPPED);
    return false;
}

static void test_a_stopped_table_goes_on_where_it_was(void) {
    Solver *solver = solver_create(ROOMY);
    Solution expected = solve(solver, &opening, score, 1), solution;
    solver_destroy(solver);
    solver = solver_create(ROOMY);
    int stops = 0;
    while (!solve_briefly(solver, &opening, 10, &solution))
        CHECK(++stops < 1000);
    CHECK(stops > 5 && same_solution(solution, expected));
    solver_destroy(solver);
}

static void test_a_stopped_sweep_goes_on_where_it_was(void) {
    Solver *solver = solver_create(ROOMY);
    Solution expected = solve(solver, &block, block_question(4), 1), solution;
    solve(solver, &late, score, 1); /* which drops the sweep */
    int stops = 0;
    for (Fault fault;; CHECK(fault.code == FAULT_STOPPED && ++stops < 1000)) {
        int asks = stops < 3 ? 1 + 2 * stops : 700;
        Effort effort = {.stop = &(Stop){count_down, &asks}};
        if (solver_solve(solver, &block, block_question(4), effort, &solution, &fault)) break;
    }
    CHECK(stops > 10 && same_solution(solution, expected));
    solver_destroy(solver);
}

static void test_stopped_work_spoils_no_other_position(void) {
    Solver *solver = solver_create(ROOMY);
    Solution of_opening = solve(solver, &opening, score, 1),
             of_late = solve(solver, &late, score, 1);
    solver_destroy(solver);
    for (int asks = 1; asks < 300; asks += 13) {
        Solution ignored;
        solver = solver_create(ROOMY);
        solve_briefly(solver, &opening, asks, &ignored);
        solve_briefly(solver, &late, 1 + asks / 8, &ignored);
        CHECK(asks % 2 || same_solution(solve(solver, &late, score, 1), of_late));
        CHECK(same_solution(solve(solver, &opening, score, 1), of_opening));
        solver_destroy(solver);
    }
}

/* `expected` is the mean value over all openings, on which two independent solvers agree. */
static void test_a_new_game_has_its_known_value(int rows, int columns, CoreTile goal,
                                                double expected) {
    Solver *solver = solver_create(ROOMY);
    int count = rows * columns;
    double mean = 0;
    for (int choice = 0; choice < 4 * count * count; choice++) {
        CoreBoard board = {.rows = (uint8_t)rows, .columns = (uint8_t)columns};
        int first = choice / 4 / count, second = choice / 4 % count;
        if (first == second) continue;
        board.cells[first] = choice & 1 ? 2 : 1;
        board.cells[second] = choice & 2 ? 2 : 1;
        Solution solution = solve(solver, &board, (Question){.four = 10, .goal = goal}, 2);
        mean += (choice & 1 ? .1 : .9) * (choice & 2 ? .1 : .9) *
                (double)solution.values[solution.move] / (count * (count - 1));
    }
    CHECK(fabs(mean - expected * (goal ? 1e6 : 1e3)) < 1);
    solver_destroy(solver);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "long") == 0) {
        test_a_new_game_has_its_known_value(3, 3, 0, 5468.486797);
        test_a_new_game_has_its_known_value(3, 3, 9, 0.736774);
        test_ten_cell_endgames_have_their_known_values();
        return 0;
    }
    Solver *solver = solver_create(ROOMY);
    test_small_boards_agree_with_plain_recursion(solver);
    test_endgames_agree_with_plain_recursion(solver);
    test_ten_free_cells_agree_with_plain_recursion(solver);
    test_a_sweep_agrees_with_a_table(solver);
    solver_destroy(solver);
    test_one_sweep_solves_a_whole_game();
    test_a_stopped_sweep_goes_on_where_it_was();
    test_the_number_of_threads_changes_no_solution();
    test_one_table_serves_every_order_and_orientation();
    test_the_memory_limit_ignores_what_was_solved_before();
    test_a_stopped_table_goes_on_where_it_was();
    test_stopped_work_spoils_no_other_position();
    test_a_new_game_has_its_known_value(2, 2, 0, 66.964149);
    test_a_new_game_has_its_known_value(2, 3, 0, 480.258272);
    test_a_new_game_has_its_known_value(2, 4, 0, 2641.873036);
    test_a_new_game_has_its_known_value(2, 4, 8, 0.869756);
    return 0;
}
