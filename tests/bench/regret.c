/* How near the default hint comes to perfect play on 3x3.
 *
 *     regret GAMES
 *
 * The solver knows how many points each move gives away. Their sum over a game has the same mean as
 * the gap between the two players' scores, and far less noise. */
#include "../support/hints.h"
#include "arena/statistics.h"
#include "search/hint.h"
#include "solve/solver.h"

#include <stdio.h>
#include <stdlib.h>

#define PERFECT_SCORE 5468.486797

enum { MOST_GAMES = 10000 };

/* In points; negative if the solver failed. */
static double regret(Hinter *hinter, Solver *solver, CoreGame game) {
    const Question question = {.four = game.rules.four};
    double lost = 0;
    while (core_legal(&game.board)) {
        Solution exact;
        Fault fault;
        if (!solver_solve(solver, &game.board, question, (Effort){0}, &exact, &fault)) return -1;
        CoreDirection move = hint_of(hinter, &game.board, question.four, HINT_DEFAULT_DEPTH).move;
        lost += (double)(exact.values[exact.move] - exact.values[move]) / 1000;
        game = core_move(&game, move);
    }
    return lost;
}

int main(int argc, char **argv) {
    long games = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (games < 2 || games > MOST_GAMES) return fputs("usage: regret GAMES\n", stderr), 2;
    CoreRules rules = core_classic_rules();
    rules.rows = rules.columns = 3;
    Hinter *hinter = hint_create();
    Solver *solver = solver_create((size_t)320 << 20);
    static double percents[MOST_GAMES];
    for (long seed = 1; seed <= games; seed++) {
        double lost =
            hinter && solver ? regret(hinter, solver, core_new(rules, (uint64_t)seed)) : -1;
        if (lost < 0) return fputs("regret: out of memory\n", stderr), 1;
        percents[seed - 1] = 100 - 100 * lost / PERFECT_SCORE;
    }
    Estimate percent = statistics_estimate(percents, (size_t)games);
    printf("3x3: %.1f%% +- %.1f of perfect play (95%%, %ld games)\n", percent.mean,
           percent.high - percent.mean, games);
    hint_destroy(hinter);
    solver_destroy(solver);
    return 0;
}
