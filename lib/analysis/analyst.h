/* What the analyses share: a player for each thread, and the solver. */
#ifndef ANALYSIS_ANALYST_H
#define ANALYSIS_ANALYST_H

#include "base/parallel.h"
#include "search/hint.h"
#include "solve/solver.h"

/* Zeroed, it works on one thread and never stops. Its caches change no result. */
typedef struct {
    Effort effort;
    Hinter *hinters[PARALLEL_MAX_THREADS];
    Solver *solver;
} Analyst;

/* Gives back its memory. It can still be used. */
void analyst_free(Analyst *analyst);

/* A worker's own player, made when first asked for. NULL when out of memory. */
Hinter *analyst_hinter(Analyst *analyst, int worker);

bool analyst_solve(Analyst *analyst, const CoreBoard *board, Question question, Solution *solution,
                   Fault *fault);

bool analyst_solve_game(Analyst *analyst, const CoreBoard *boards, size_t count, Question question,
                        Solution *solutions, Fault *fault);

/* Whether the player is perfect on boards of this size. Their tasks all run on one thread. */
static inline bool analyst_solves(const CoreBoard *board) {
    return hint_unit(board) == HINT_MILLIPOINTS;
}

/* A worker's hint_search and hint_choose. False if they were cut short, by a stop or for lack of
 * memory. */
bool analyst_hint(Analyst *analyst, int worker, const CoreBoard *board, HintRequest request,
                  Hint *hint);
bool analyst_choose(Analyst *analyst, int worker, const CoreBoard *board, HintRequest request,
                    uint32_t work, Hint *hint);

/* Runs tasks that ask for hints on boards of this size, and fail only as analyst_hint does. */
bool analyst_share(Analyst *analyst, const CoreBoard *board, size_t count, Task *task,
                   void *context, Fault *fault);

/* Work is counted in about microseconds of a usual processor, but never measured, so that it is the
 * same everywhere. A request for more than ANALYST_MAX_WORK is refused. */
typedef uint64_t Work;

#define ANALYST_MAX_WORK UINT64_C(1200000000)

/* Of one hint on a board of this size. */
Work analyst_work(const CoreBoard *board, int depth);

#endif
