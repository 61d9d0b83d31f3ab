/* The front of the solver. It turns each move of a position into an afterstate, asks a table or a
 * sweep for that afterstate's value, and keeps the tables in a least-recently-used cache. */
#include "solve/solver.h"

#include "solve/halves.h"
#include "solve/sweep.h"
#include "solve/table.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TABLES = 64, AFTERSTATE_BYTES = 8 };

struct Solver {
    size_t most_afterstates;
    int count;
    Table *tables[MAX_TABLES]; /* the most recently used comes first */
    Sweep *sweep;              /* a solver has tables or a sweep, but never both */
};

Solver *solver_create(size_t bytes) {
    Solver *solver = calloc(1, sizeof *solver);
    if (solver) solver->most_afterstates = bytes / AFTERSTATE_BYTES;
    return solver;
}

static void drop_oldest(Solver *solver) {
    Table *table = solver->tables[--solver->count];
    table_clear(table);
    free(table);
}

static void drop_sweep(Solver *solver) {
    sweep_destroy(solver->sweep);
    solver->sweep = NULL;
}

static void drop_all(Solver *solver) {
    while (solver->count > 0)
        drop_oldest(solver);
    drop_sweep(solver);
}

void solver_destroy(Solver *solver) {
    if (solver) drop_all(solver);
    free(solver);
}

/* ---- Tables ---- */

/* Moves a layout's table to the front of the cache, making an empty one if there is none. Returns
 * NULL when out of memory. */
static Table *use_table(Solver *solver, const Layout *layout) {
    drop_sweep(solver);
    int place = 0;
    while (place < solver->count &&
           memcmp(&solver->tables[place]->geometry.layout, layout, sizeof *layout) != 0)
        place++;
    bool is_new = place == solver->count;
    Table *table = is_new ? malloc(sizeof *table) : solver->tables[place];
    if (!table) return NULL;
    if (is_new) {
        *table = (Table){.geometry = layout_geometry(layout)};
        if (solver->count == MAX_TABLES) drop_oldest(solver);
        place = solver->count++;
    }
    for (; place > 0; place--)
        solver->tables[place] = solver->tables[place - 1];
    return solver->tables[0] = table;
}

/* Called before the front table grows to this many afterstates. Drops the least recently used of
 * the other tables until all fit. Returns false if the front table is too large by itself. */
static bool make_room(void *context, size_t afterstates) {
    Solver *solver = context;
    int kept = 1;
    for (size_t total = afterstates; kept < solver->count; kept++)
        if ((total += solver->tables[kept]->afterstates) > solver->most_afterstates) break;
    while (solver->count > kept)
        drop_oldest(solver);
    return afterstates <= solver->most_afterstates;
}

/* Solves these afterstates in the front table. */
static bool add_to_table(Solver *solver, const Key *keys, size_t count, uint32_t sum, Effort effort,
                         Fault *fault) {
    Table *table = solver->tables[0];
    TableRoom room = {make_room, solver};
    bool was_empty = table->afterstates == 0;
    TableOutcome outcome = table_add(table, keys, count, sum, room, effort);

    /* The table may be full of what earlier questions left. They must not decide whether this one
     * is answered, so try again without them. */
    if (outcome == TABLE_FULL && !was_empty) {
        table_clear(table);
        outcome = table_add(table, keys, count, sum, room, effort);
    }
    if (outcome == TABLE_FULL)
        return FAIL(fault, FAULT_LIMIT, "more than %zu positions can follow this one",
                    solver->most_afterstates);
    if (outcome == TABLE_STOPPED) return STOPPED(fault);
    return outcome == TABLE_DONE || OUT_OF_MEMORY(fault);
}

/* The moves of a position that leave its question open, with their afterstates as layout_codes
 * gives them. A move keeps the sum of the tiles, so all of them have the same sum. */
typedef struct {
    size_t count;
    uint32_t sum;
    CoreDirection moves[CORE_DIRECTIONS];
    uint8_t codes[CORE_DIRECTIONS][SOLVER_SWEEP_CELLS];
} OpenMoves;

/* Looks up each afterstate, solving it first if need be, and adds its value to its move's. */
static bool ask_table(Solver *solver, const Layout *layout, const OpenMoves *open, Effort effort,
                      uint64_t *values, Fault *fault) {
    const Table *table = use_table(solver, layout);
    if (!table) return OUT_OF_MEMORY(fault);
    Key keys[CORE_DIRECTIONS];
    for (size_t i = 0; i < open->count; i++)
        keys[i] = layout_key(&table->geometry, open->codes[i]);
    for (size_t i = 0; i < open->count; i++) {
        uint64_t value;
        while (!table_find(table, keys[i], open->sum, &value))
            if (!add_to_table(solver, keys, open->count, open->sum, effort, fault)) return false;
        values[open->moves[i]] += value;
    }
    return true;
}

/* ---- Sweeps ---- */

/* Runs the layout's sweep down to the afterstates' layer, and sets their moves' values. `last_sum`
 * is passed to sweep_reach. */
static bool ask_sweep(Solver *solver, const Layout *layout, const OpenMoves *open,
                      uint32_t last_sum, Effort effort, uint64_t *values, Fault *fault) {
    if (!solver->sweep || memcmp(sweep_layout(solver->sweep), layout, sizeof *layout) != 0) {
        drop_all(solver);
        Geometry geometry = layout_geometry(layout);
        if (!(solver->sweep = sweep_create(&geometry, effort.stop, fault))) return false;
    }
    if (!sweep_reach(solver->sweep, open->sum, last_sum, effort)) return STOPPED(fault);
    for (size_t i = 0; i < open->count; i++)
        values[open->moves[i]] = sweep_value(solver->sweep, open->codes[i]);
    return true;
}

/* ---- Questions ---- */

QuestionState question_state(Question question, const CoreBoard *board) {
    QuestionState state = QUESTION_OPEN;
    for (int cell = 0; question.goal && cell < core_cell_count(board); cell++) {
        if (question.held >> cell & 1 || board->cells[cell] < question.goal) continue;
        if (!question.targets || question.targets >> cell & 1) return QUESTION_WON;
        state = QUESTION_LOST;
    }
    return state;
}

QuestionState question_state_after(Question question, const CoreSlide *slide) {
    for (int cell = 0; cell < core_cell_count(&slide->board); cell++)
        if (question.held >> cell & 1 && slide->to[cell] != cell) return QUESTION_LOST;
    return question_state(question, &slide->board);
}

static bool needs_sweep(const Placement *placement) {
    return placement->cell_count > SOLVER_TABLE_CELLS && !placement->hopeless;
}

/* Finds the question's layout, and checks that a table or a sweep can solve it. */
static bool place_question(const CoreBoard *board, Question question, Placement *placement,
                           Fault *fault) {
    if (!layout_place(board, question, placement, fault)) return false;
    if (!needs_sweep(placement)) return true;
    Geometry geometry = layout_geometry(&placement->layout);
    return halves_fit(&geometry) ||
           FAIL(fault, FAULT_LIMIT,
                "%d free cells can be solved only if at most %d lie side by side",
                placement->cell_count, HALF_MAX_CELLS);
}

bool solver_takes(const CoreBoard *board, Question question, Fault *fault) {
    return place_question(board, question, &(Placement){0}, fault);
}

/* Rounds the values from the tables' finer unit to the nearest whole `unit`. Rounding up could make
 * a worse move tie with the best, and then be chosen. So a value that is more than a quarter of a
 * unit below the best is rounded down in that case. */
static void round_values(uint64_t values[CORE_DIRECTIONS], uint64_t unit) {
    uint64_t best = 0;
    for (int move = 0; move < CORE_DIRECTIONS; move++)
        if (values[move] > best) best = values[move];
    for (int move = 0; move < CORE_DIRECTIONS; move++) {
        uint64_t nearest = (values[move] + unit / 2) / unit;
        bool false_tie = nearest == (best + unit / 2) / unit && best - values[move] > unit / 4;
        values[move] = false_tie ? values[move] / unit : nearest;
    }
}

/* Values the four moves of `board`. `first` is the earliest position of the game that the caller
 * will ask about. A sweep ends there, so its progress is measured against that position. */
static bool solve(Solver *solver, const CoreBoard *board, const CoreBoard *first, Question question,
                  Effort effort, Solution *solution, Fault *fault) {
    Placement placement;
    if (!place_question(board, question, &placement, fault)) return false;
    *solution = (Solution){.legal = core_legal(board)};
    uint64_t *values = solution->values;

    /* 1. Make each move. Note its points, or its value if it settles the question at once. */
    OpenMoves open = {0};
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++) {
        CoreSlide slide = core_slide(board, move);
        if (!slide.moved) continue;
        QuestionState state = question_state_after(question, &slide);
        if (state == QUESTION_WON) values[move] = (uint64_t)SOLVER_CERTAIN * TABLE_PPM;
        if (!question.goal) values[move] = slide.gain * 1000 * TABLE_MILLIPOINT;
        if (state != QUESTION_OPEN || placement.hopeless) continue;
        open.sum = layout_codes(&placement, &slide.board, open.codes[open.count]);
        open.moves[open.count++] = move;
    }

    /* 2. Add the values of the afterstates in which the question is still open. */
    if (open.count > 0 && needs_sweep(&placement)) {
        uint32_t last_sum = layout_codes(&placement, first, (uint8_t[SOLVER_SWEEP_CELLS]){0});
        if (!ask_sweep(solver, &placement.layout, &open, last_sum, effort, values, fault))
            return false;
    } else if (open.count > 0 &&
               !ask_table(solver, &placement.layout, &open, effort, values, fault)) {
        return false;
    }

    /* 3. Round, and choose the first of the best moves. */
    round_values(values, question.goal ? TABLE_PPM : TABLE_MILLIPOINT);
    for (int move = CORE_DOWN; move >= CORE_LEFT; move--)
        if (solution->legal >> move & 1 && values[move] >= values[solution->move])
            solution->move = (CoreDirection)move;
    return true;
}

bool solver_solve(Solver *solver, const CoreBoard *board, Question question, Effort effort,
                  Solution *solution, Fault *fault) {
    return solve(solver, board, board, question, effort, solution, fault);
}

/* The order is what saves the work. The table of the first position holds all the later ones, so a
 * table is asked from the start of the game. A sweep comes to the largest sums first, so it is
 * asked from the end. */
bool solver_solve_game(Solver *solver, const CoreBoard *boards, size_t count, Question question,
                       Effort effort, Solution *solutions, Fault *fault) {
    Placement placement;
    if (count > 0 && !place_question(boards, question, &placement, fault)) return false;
    for (size_t done = 0; done < count; done++) {
        size_t i = needs_sweep(&placement) ? count - 1 - done : done;
        if (!solve(solver, &boards[i], boards, question, effort, &solutions[i], fault))
            return false;
        if (stop_requested(effort.stop)) return STOPPED(fault);
    }
    return true;
}

Cells solver_largest(const CoreBoard *board, int count) {
    Cells cells = 0;
    for (CoreTile tile = core_max_tile(board); tile > 0; tile--)
        for (int cell = 0; cell < core_cell_count(board); cell++)
            if (board->cells[cell] == tile && count-- > 0) cells |= (Cells)1 << cell;
    return cells;
}
