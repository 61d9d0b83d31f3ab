/* What `hint`, `evaluate`, `solve`, `odds` and `review` have in common. An Analyst owns the exact
 * solver and a copy of the built-in player for each thread. It keeps them between commands, so that
 * their caches stay warm. This module also estimates work, so that a command can refuse a request
 * that would take too long.
 *
 * A *worker* is the number of a thread, as parallel_for gives it to a task. */
#ifndef ANALYSIS_ANALYST_H
#define ANALYSIS_ANALYST_H

#include "base/parallel.h"
#include "search/hint.h"
#include "solve/solver.h"

/* A zeroed Analyst is ready for use: it works on one thread and never stops. Its caches change no
 * result. */
typedef struct {
    Effort effort;
    Hinter *hinters[PARALLEL_MAX_THREADS];
    Solver *solver;
} Analyst;

/* Frees the players and the solver. The analyst can still be used, and makes them again on
 * demand. */
void analyst_free(Analyst *analyst);

/* A worker's own player, which is made when first asked for. Returns NULL when out of memory. */
Hinter *analyst_hinter(Analyst *analyst, int worker);

/* These two call solver_solve and solver_solve_game, with the analyst's solver and effort. */
bool analyst_solve(Analyst *analyst, const CoreBoard *board, Question question, Solution *solution,
                   Fault *fault);
bool analyst_solve_game(Analyst *analyst, const CoreBoard *boards, size_t count, Question question,
                        Solution *solutions, Fault *fault);

/* Whether the built-in player answers from an exact table on boards of this size. */
static inline bool analyst_plays_perfectly(const CoreBoard *board) {
    return hint_unit(board) == HINT_MILLIPOINTS;
}

/* These two call hint_search and hint_choose, with a worker's player. They return false when
 * stopped or out of memory, so a search that was cut short is never taken for a whole one. */
bool analyst_hint(Analyst *analyst, int worker, const CoreBoard *board, HintRequest request,
                  Hint *hint);
bool analyst_choose(Analyst *analyst, int worker, const CoreBoard *board, HintRequest request,
                    uint32_t work, Hint *hint);

/* Runs `count` tasks that ask for hints on boards of this size. They share the analyst's threads,
 * unless the player is perfect on this size, in which case all run on one. If a task returns false,
 * the fault says that it was stopped, or else that memory ran out. */
bool analyst_run_tasks(Analyst *analyst, const CoreBoard *board, size_t count, Task *task,
                       void *context, Fault *fault);

/* An estimate of work, in about microseconds of a typical processor. It comes from a formula and
 * never from a clock, so every machine accepts and refuses the same requests. */
typedef uint64_t Work;

/* A request for more than this, about twenty minutes, is refused. */
#define ANALYST_MAX_WORK UINT64_C(1200000000)

/* The work of one hint at this depth, on a board of this size. */
Work analyst_work(const CoreBoard *board, int depth);

#endif
