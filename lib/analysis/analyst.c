#include "analysis/analyst.h"

/* The memory for the solver's tables. The whole of 3x3 takes three quarters of it. */
enum { SOLVER_BYTES = 320000000 };

void analyst_free(Analyst *analyst) {
    for (int worker = 0; worker < PARALLEL_MAX_THREADS; worker++)
        if (analyst->hinters[worker]) hint_destroy(analyst->hinters[worker]);
    if (analyst->solver) solver_destroy(analyst->solver);
    *analyst = (Analyst){.effort = analyst->effort};
}

Hinter *analyst_hinter(Analyst *analyst, int worker) {
    if (!analyst->hinters[worker]) analyst->hinters[worker] = hint_create();
    return analyst->hinters[worker];
}

static bool has_solver(Analyst *analyst, Fault *fault) {
    if (!analyst->solver) analyst->solver = solver_create(SOLVER_BYTES);
    return analyst->solver || OUT_OF_MEMORY(fault);
}

bool analyst_solve(Analyst *analyst, const CoreBoard *board, Question question, Solution *solution,
                   Fault *fault) {
    return has_solver(analyst, fault) &&
           solver_solve(analyst->solver, board, question, analyst->effort, solution, fault);
}

bool analyst_solve_game(Analyst *analyst, const CoreBoard *boards, size_t count, Question question,
                        Solution *solutions, Fault *fault) {
    return has_solver(analyst, fault) && solver_solve_game(analyst->solver, boards, count, question,
                                                           analyst->effort, solutions, fault);
}

bool analyst_hint(Analyst *analyst, int worker, const CoreBoard *board, HintRequest request,
                  Hint *hint) {
    Hinter *hinter = analyst_hinter(analyst, worker);
    request.stop = analyst->effort.stop;
    return hinter && hint_search(hinter, board, request, hint) && !stop_requested(request.stop);
}

bool analyst_choose(Analyst *analyst, int worker, const CoreBoard *board, HintRequest request,
                    uint32_t work, Hint *hint) {
    Hinter *hinter = analyst_hinter(analyst, worker);
    request.stop = analyst->effort.stop;
    return hinter && hint_choose(hinter, board, request, work, hint) &&
           !stop_requested(request.stop);
}

bool analyst_run_tasks(Analyst *analyst, const CoreBoard *board, size_t count, Task *task,
                       void *context, Fault *fault) {
    /* A perfect player solves the board first, and each further thread would only solve it
     * again. */
    int threads = analyst_plays_perfectly(board) ? 1 : analyst->effort.threads;
    if (parallel_for(threads, count, task, context)) return true;
    return stop_requested(analyst->effort.stop) ? STOPPED(fault) : OUT_OF_MEMORY(fault);
}

Work analyst_work(const CoreBoard *board, int depth) {
    enum { LOOK_UP = 4, BY_DEFAULT = 1000, DEEPEST = 1000000 };
    if (analyst_plays_perfectly(board)) return LOOK_UP;
    if (depth == HINT_DEFAULT_DEPTH) return BY_DEFAULT;

    /* Each level of depth multiplies the work by a rough branching factor. */
    Work cells = (Work)core_cell_count(board), work = 4 + cells / 5;
    for (int level = 1; level < depth && work < DEEPEST; level++)
        work *= cells <= 16 ? cells / 3 : 25;
    return work < DEEPEST ? work : DEEPEST;
}
