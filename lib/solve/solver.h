/* The exact solver. It finds what each move is worth under perfect play, either as the score still
 * to come or as the chance of making a goal tile. It can do so on small boards, and in endgames on
 * larger ones. In an endgame the large tiles are *held*: no move may shift them, so the play is
 * confined to the few *free* cells.
 *
 * The method is retrograde analysis: list the positions that can follow, and value them from the
 * end of the game backward. An *afterstate* is the board after a move and before the *spawn*, which
 * is the random new tile. Two rules give every value:
 *
 * - An afterstate is worth the mean, over all spawns, of the positions that they lead to.
 * - A position is worth the most that any move gives: the value of the move's afterstate, plus the
 *   move's points if the question is about the score.
 *
 * A move keeps the sum of the tiles, and a spawn adds 2 or 4. So the afterstates fall into *layers*
 * by their sum, and each layer depends only on the next two. The solver values the layers from the
 * largest sum down, in one of two ways:
 *
 *                     A table (table.h)                  A sweep (sweep.h)
 *     Free cells      up to nine                         ten
 *     It values       the afterstates that can follow    every way to fill the cells
 *     It finds them   by hashing (index.h)               by array index (halves.h)
 *     It keeps        every layer                        only the latest three layers
 *     It answers      the rest of the game at once       its last layer, and can go on down
 *
 * Both start from layout.h, which reduces a board and a question to the free cells alone. solver.c
 * chooses between the two, and keeps the tables within their memory.
 *
 * All arithmetic is in integers. An answer depends only on the board and the question: not on the
 * machine, on the threads, or on what was solved before. */
#ifndef SOLVE_SOLVER_H
#define SOLVE_SOLVER_H

#include "base/fault.h"
#include "base/meter.h"
#include "base/stop.h"
#include "core.h"

/* The most free cells for a table and for a sweep, and the exponent of a sweep's largest goal,
 * which is 512. */
enum { SOLVER_TABLE_CELLS = 9, SOLVER_SWEEP_CELLS = 10, SOLVER_SWEEP_GOAL = 9 };

/* Chances are in parts per million (ppm). */
enum { SOLVER_CERTAIN = 1000000 };

/* A cache of the tables solved so far. One table serves every order of the held tiles, and every
 * rotation and mirror image of the board. Only one thread at a time may use a solver. */
typedef struct Solver Solver;

/* A set of cells: cell c is bit (1 << c). */
typedef uint64_t Cells;

/* What to solve for. Without a goal, a question asks for the score still to come. With a goal, it
 * asks for the chance of making that tile.
 *
 * Only a question with a goal may hold tiles. If it does, each held tile must be at least as large
 * as the goal, and each free tile must be smaller than the goal. */
typedef struct {
    int four;      /* the percent of spawns that are 4s */
    CoreTile goal; /* an exponent, or 0 for the score */
    Cells held;    /* a move that shifts one of these tiles loses */
    Cells targets; /* with held tiles: the cells on which the goal counts; 0 for anywhere */
} Question;

/* The answer for one position. A value is in thousandths of a point, or in ppm if the question has
 * a goal. */
typedef struct {
    CoreDirections legal;             /* 0 when the game is over */
    CoreDirection move;               /* the first legal move of the highest value */
    uint64_t values[CORE_DIRECTIONS]; /* 0 for a move that is not legal */
} Solution;

/* How to run the work: on how many threads, what can stop it, and where its progress is shown. None
 * of these changes an answer. A zeroed Effort uses one thread, never stops and shows nothing. */
typedef struct {
    int threads;
    const Stop *stop;
    Meter meter;
} Effort;

/* Makes a solver whose tables take about `bytes` at most, at 8 bytes for each afterstate. When they
 * outgrow that, the least recently used are dropped. A sweep replaces all the tables, and needs up
 * to 200 MiB whatever `bytes` is. Returns NULL when out of memory. */
Solver *solver_create(size_t bytes);

/* Does nothing if `solver` is NULL. */
void solver_destroy(Solver *solver);

/* Values each move of a position, after solving whatever can follow it and is not yet known.
 *
 * Fails with FAULT_LIMIT if solver_takes refuses the question, or if its table would not fit even
 * in an empty solver. Also fails when stopped or out of memory. After a stop, the next call goes on
 * with the work. */
bool solver_solve(Solver *solver, const CoreBoard *board, Question question, Effort effort,
                  Solution *solution, Fault *fault);

/* Solves the positions of one game, for about the cost of solving the first. The boards are given
 * in the order of play, and the question must be open in each of them. */
bool solver_solve_game(Solver *solver, const CoreBoard *boards, size_t count, Question question,
                       Effort effort, Solution *solutions, Fault *fault);

/* Checks, without solving anything, that the question is within the limits on free cells, goals and
 * different tiles. Its table may still turn out too large. */
bool solver_takes(const CoreBoard *board, Question question, Fault *fault);

typedef enum { QUESTION_OPEN, QUESTION_WON, QUESTION_LOST } QuestionState;

/* A question is open until a free cell has the goal. It is then won if that cell is a target, and
 * lost if not. A question without a goal is always open. */
QuestionState question_state(Question question, const CoreBoard *board);

/* Like question_state, for the board after a move. A move that shifts a held tile loses. */
QuestionState question_state_after(Question question, const CoreSlide *slide);

/* The cells of the `count` largest tiles. Equal tiles are taken in reading order. */
Cells solver_largest(const CoreBoard *board, int count);

#endif
