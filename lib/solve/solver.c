/* Keeps the tables within their memory, and answers a question from the right one. */
#include "solve/solver.h"

#include "solve/table.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TABLES = 64, AFTERSTATE_BYTES = 8 };

struct Solver {
    size_t most_afterstates;
    int count;
    Table *tables[MAX_TABLES]; /* the latest used comes first */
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

void solver_destroy(Solver *solver) {
    while (solver && solver->count > 0)
        drop_oldest(solver);
    free(solver);
}

/* ---- Tables ---- */

/* Brings a layout's table to the front. NULL when out of memory. */
static Table *use_table(Solver *solver, const Layout *layout) {
    int place = 0;
    while (place < solver->count &&
           memcmp(&solver->tables[place]->geometry.layout, layout, sizeof *layout) != 0)
        place++;
    Table *table = place < solver->count ? solver->tables[place] : malloc(sizeof *table);
    if (!table) return NULL;
    if (place == solver->count) {
        *table = (Table){.geometry = layout_geometry(layout)};
        if (solver->count == MAX_TABLES) drop_oldest(solver);
        place = solver->count++;
    }
    for (; place > 0; place--)
        solver->tables[place] = solver->tables[place - 1];
    return solver->tables[0] = table;
}

static bool make_room(void *context, size_t afterstates) {
    Solver *solver = context;
    int kept = 1;
    for (size_t total = afterstates; kept < solver->count; kept++)
        if ((total += solver->tables[kept]->afterstates) > solver->most_afterstates) break;
    while (solver->count > kept)
        drop_oldest(solver);
    return afterstates <= solver->most_afterstates;
}

static bool add(Solver *solver, const Key *keys, size_t count, uint32_t sum, Effort effort,
                Fault *fault) {
    Table *table = solver->tables[0];
    TableRoom room = {make_room, solver};
    bool was_empty = table->afterstates == 0;
    TableOutcome outcome = table_add(table, keys, count, sum, room, effort);
    if (outcome == TABLE_FULL && !was_empty) { /* it may fit without the older ones */
        table_clear(table);
        outcome = table_add(table, keys, count, sum, room, effort);
    }
    if (outcome == TABLE_FULL)
        return FAIL(fault, FAULT_LIMIT, "more than %zu positions can follow this one",
                    solver->most_afterstates);
    if (outcome == TABLE_STOPPED) return STOPPED(fault);
    return outcome == TABLE_DONE || OUT_OF_MEMORY(fault);
}

/* ---- Questions ---- */

/* Whether the move alone settles a question with a goal, and if so, the chance. */
static bool is_settled(const CoreSlide *slide, Question question, uint64_t *chance) {
    bool made = false, on_target = false, shifted = false;
    for (int cell = 0; question.goal && cell < core_cell_count(&slide->board); cell++) {
        if (question.held >> cell & 1) {
            shifted |= slide->to[cell] != cell;
        } else if (slide->board.cells[cell] >= question.goal) {
            made = true;
            on_target |= !question.targets || question.targets >> cell & 1;
        }
    }
    *chance = on_target && !shifted ? (uint64_t)SOLVER_CERTAIN * TABLE_PPM : 0;
    return made || shifted;
}

/* Adds their afterstates' values to some moves. */
static bool look_up(Solver *solver, const Placement *placement, const CoreSlide *slides,
                    CoreDirections moves, Effort effort, uint64_t *values, Fault *fault) {
    const Table *table = use_table(solver, &placement->layout);
    if (!table) return OUT_OF_MEMORY(fault);
    Key keys[CORE_DIRECTIONS];
    uint64_t found[CORE_DIRECTIONS];
    uint32_t sum = 0;
    size_t count = 0, known = 0;
    for (int move = 0; move < CORE_DIRECTIONS; move++)
        if (moves >> move & 1)
            keys[count++] = layout_key(&table->geometry, placement, &slides[move].board, &sum);
    while (known < count) {
        if (table_find(table, keys[known], sum, &found[known]))
            known++;
        else if (!add(solver, keys, count, sum, effort, fault))
            return false;
    }
    for (int move = 0, i = 0; move < CORE_DIRECTIONS; move++)
        if (moves >> move & 1) values[move] += found[i++];
    return true;
}

/* To the nearest unit, but never up into a tie with a move that is clearly better. */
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

bool solver_solve(Solver *solver, const CoreBoard *board, Question question, Effort effort,
                  Solution *solution, Fault *fault) {
    Placement placement;
    if (!layout_place(board, question, &placement, fault)) return false;
    *solution = (Solution){.legal = core_legal(board)};
    CoreSlide slides[CORE_DIRECTIONS];
    CoreDirections open = 0;
    for (CoreDirection move = CORE_LEFT; move <= CORE_DOWN; move++) {
        slides[move] = core_slide(board, move);
        if (!slides[move].moved || is_settled(&slides[move], question, &solution->values[move]))
            continue;
        if (!question.goal) solution->values[move] = slides[move].gain * 1000 * TABLE_MILLIPOINT;
        if (!placement.hopeless) open |= 1U << move;
    }
    if (open && !look_up(solver, &placement, slides, open, effort, solution->values, fault))
        return false;
    round_values(solution->values, question.goal ? TABLE_PPM : TABLE_MILLIPOINT);
    for (int move = CORE_DOWN; move >= CORE_LEFT; move--)
        if (solution->legal >> move & 1 &&
            solution->values[move] >= solution->values[solution->move])
            solution->move = (CoreDirection)move;
    return true;
}

Cells solver_largest(const CoreBoard *board, int count) {
    Cells cells = 0;
    for (CoreTile tile = core_max_tile(board); tile > 0; tile--)
        for (int cell = 0; cell < core_cell_count(board); cell++)
            if (board->cells[cell] == tile && count-- > 0) cells |= (Cells)1 << cell;
    return cells;
}
