/* Perfect play, on boards with few cells and in endgames whose large tiles are held in place.
 *
 * An answer depends on the board and the question alone: not on the machine, on the threads, or on
 * what was solved before. docs/analysis.md has the method. */
#ifndef SOLVE_SOLVER_H
#define SOLVE_SOLVER_H

#include "base/fault.h"
#include "base/meter.h"
#include "base/stop.h"
#include "core.h"

/* Up to nine free cells get a table, which is kept. Ten get a sweep, whose goal is at most 512. */
enum { SOLVER_TABLE_CELLS = 9, SOLVER_SWEEP_CELLS = 10, SOLVER_SWEEP_GOAL = 9 };

enum { SOLVER_CERTAIN = 1000000 };

/* The tables solved so far. One serves every order of the held tiles, and every rotation and
 * mirror image of the board. Only one thread at a time may call it. */
typedef struct Solver Solver;

/* A set of cells: cell c is bit (1 << c). */
typedef uint64_t Cells;

/* With only `four` set, it asks for the score still to come. */
typedef struct {
    int four;      /* the percent of spawns that are 4s */
    CoreTile goal; /* asks for the chance of making this tile instead */
    Cells held; /* with a goal: tiles, none below it, that no move may shift; others are below it */
    Cells targets; /* with held tiles: where the goal counts; 0 for anywhere */
} Question;

typedef struct {
    CoreDirections legal;             /* 0 when the game is over */
    CoreDirection move;               /* the first legal move of the highest value */
    uint64_t values[CORE_DIRECTIONS]; /* in millipoints, or ppm with a goal; 0 if not legal */
} Solution;

/* How to go about the work, which changes no answer. Zeroed, it is one thread that says nothing. */
typedef struct {
    int threads;
    const Stop *stop;
    Meter meter;
} Effort;

/* Its tables take about `bytes` at most, at 8 for each afterstate; the least recently used go
 * first. A sweep takes the place of all tables, and needs up to 200 MiB. NULL when out of memory.
 */
Solver *solver_create(size_t bytes);

/* Takes NULL too. */
void solver_destroy(Solver *solver);

/* Solves all that can follow the board and is not yet known. Fails with FAULT_LIMIT if solver_takes
 * does, or if what can follow would not fit in an empty solver; with FAULT_STOPPED; or when out of
 * memory. */
bool solver_solve(Solver *solver, const CoreBoard *board, Question question, Effort effort,
                  Solution *solution, Fault *fault);

/* Solves the positions of one game, which are given in the order of play, for the cost of the
 * first. The question is still open in each of them. */
bool solver_solve_game(Solver *solver, const CoreBoard *boards, size_t count, Question question,
                       Effort effort, Solution *solutions, Fault *fault);

/* Whether this kind of question can be solved at all. It takes no time. */
bool solver_takes(const CoreBoard *board, Question question, Fault *fault);

typedef enum { QUESTION_OPEN, QUESTION_WON, QUESTION_LOST } QuestionState;

/* Whether the goal is on the board, and if so, whether it counts. Without a goal, it is open. */
QuestionState question_state(Question question, const CoreBoard *board);

/* The same after a move, which also loses if it shifts a held tile. */
QuestionState question_state_after(Question question, const CoreSlide *slide);

/* The cells of the `count` largest tiles. Of equal tiles, the first are taken. */
Cells solver_largest(const CoreBoard *board, int count);

#endif
