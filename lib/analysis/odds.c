/* The games are numbered, and each game's seed follows from its number. Threads may finish them in
 * any order, but only an unbroken run of games from the first is counted. So the number of threads
 * changes no result. */
#include "analysis/odds.h"

#include "base/square_root.h"
#include "simd/move4.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

/* These limit a request that names no number of games. The work is about two seconds. */
enum { DEFAULT_WORK = 2000000, DEFAULT_MOST_GAMES = 100000, MILLION = 1000000 };

typedef struct {
    uint32_t moves;
    bool finished, reached;
} OddsGame;

typedef struct {
    Analyst *analyst;
    const OddsRequest *request;
    OddsGame *outcomes;
    uint64_t most_moves; /* no game is begun once all games together have played so many */
    atomic_ullong moves;
} OddsJob;

/* With k successes in n games, and z = 1.96, the ends of the interval are:
 *
 *     (k + z^2/2 +- z * sqrt(k * (n - k) / n + z^2/4)) / (n + z^2)
 *
 * The terms are in millionths, and the two ends are rounded outward. */
Odds odds_of(uint64_t games, uint64_t reached) {
    const uint64_t z_percent = 196, z_squared = 3841600;
    uint64_t variance = reached * (games - reached) * MILLION / games + z_squared / 4;
    uint64_t margin = square_root_up(variance * MILLION) * z_percent / 100;
    uint64_t middle = reached * MILLION + z_squared / 2, whole = games * MILLION + z_squared;
    return (Odds){.games = games,
                  .reached = reached,
                  .chance = (reached * MILLION + games / 2) / games,
                  .low = (middle - margin) * MILLION / whole,
                  .high = ((middle + margin) * MILLION + whole - 1) / whole};
}

/* Where the player is perfect, the solver is asked for the move that is best for the goal, since
 * the best play for score may miss it. On other boards, or if the solver refuses, the move comes
 * from the search. Returns false when stopped or out of memory. */
static bool choose_move(const OddsJob *job, int worker, const CoreBoard *board,
                        CoreDirection *move) {
    const OddsRequest *request = job->request;
    Question question = {.four = request->four, .goal = request->goal};
    Solution solution;
    Fault fault;
    if (analyst_plays_perfectly(board)) {
        if (analyst_solve(job->analyst, board, question, &solution, &fault)) {
            *move = solution.move;
            return !stop_requested(job->analyst->effort.stop);
        }
        if (fault.transient) return false;
    }
    Hint hint;
    HintRequest asked = {.four = request->four, .depth = request->depth};
    if (!analyst_choose(job->analyst, worker, board, asked, 0, &hint)) return false;
    *move = hint.move;
    return true;
}

/* Plays one game and records its outcome. It also returns false once the budget of moves is spent,
 * which cancels the games that have not begun. Games that have begun go on. */
static bool play_game(void *context, int worker, size_t number) {
    OddsJob *job = context;
    const OddsRequest *request = job->request;
    CoreRules rules = {request->board.rows, request->board.columns, (uint8_t)request->four,
                       request->goal};
    CoreGame game =
        core_new_from(rules, core_draw(request->seed, number + 1), request->board.cells, 0);
    while (move4_status(&game).state == CORE_PLAYING) {
        CoreDirection move;
        if (!choose_move(job, worker, &game.board, &move)) return false;
        move4_play(&game, move);
    }
    job->outcomes[number] =
        (OddsGame){(uint32_t)game.moves, true, core_max_tile(&game.board) >= request->goal};
    return atomic_fetch_add(&job->moves, game.moves) + game.moves < job->most_moves;
}

/* A guess at a game's length. It counts the spawns needed until the tiles add up to the goal, or
 * until the board is sure to fill, and adds some moves for merging them. */
static uint64_t likely_moves(const OddsRequest *request) {
    enum { TIDYING = 20 };
    int cells = core_cell_count(&request->board);
    uint64_t missing = core_value(request->goal);
    for (int cell = 0; cell < cells; cell++) {
        uint64_t tile = core_value(request->board.cells[cell]);
        missing -= tile < missing ? tile : missing;
    }
    if (cells < 32 && missing > UINT64_C(1) << cells) missing = UINT64_C(1) << cells;
    return missing * 100 / (200 + 2 * (uint64_t)request->four) + TIDYING;
}

/* Takes the greatest depth, up to 3, at which enough games fit in the default work. The player uses
 * its endgame tables from depth 3 on, and without them it may be far weaker. */
int odds_depth(const OddsRequest *request) {
    enum { ENOUGH_GAMES = 80 };
    int depth = analyst_plays_perfectly(&request->board) ? 1 : 3;
    while (depth > 1 &&
           ENOUGH_GAMES * likely_moves(request) * analyst_work(&request->board, depth) >
               DEFAULT_WORK)
        depth--;
    return depth;
}

static Work work_of_a_game(const OddsRequest *request) {
    return likely_moves(request) * analyst_work(&request->board, request->depth);
}

static bool check_work(const OddsRequest *request, Fault *fault) {
    Work each = work_of_a_game(request);
    uint64_t most = ANALYST_MAX_WORK / each;
    if (most == 0)
        return FAIL(fault, FAULT_LIMIT,
                    "even one game would take too long; try a smaller goal or depth");
    if (request->games == 0 && each > 10 * (Work)DEFAULT_WORK)
        return FAIL(
            fault, FAULT_LIMIT,
            "each game would take long; try a smaller goal or depth, or insist with games=1");
    return request->games <= most || FAIL(fault, FAULT_LIMIT,
                                          "so many games would take too long; try games=%" PRIu64
                                          ", or a smaller goal or depth",
                                          most);
}

bool odds_play(Analyst *analyst, const OddsRequest *request, Odds *odds, Fault *fault) {
    if (!check_work(request, fault)) return false;
    /* 1. Decide how many games to play at most. The default is never more than games=N may ask for,
     * so that any reply can be repeated with that option. */
    uint64_t allowed = ANALYST_MAX_WORK / work_of_a_game(request);
    uint64_t usual = allowed < DEFAULT_MOST_GAMES ? allowed : DEFAULT_MOST_GAMES;
    size_t most_games = (size_t)(request->games ? request->games : usual);
    OddsJob job = {.analyst = analyst,
                   .request = request,
                   .outcomes = calloc(most_games, sizeof(OddsGame)),
                   .most_moves = request->games ? UINT64_MAX
                                                : DEFAULT_WORK / analyst_work(&request->board,
                                                                              request->depth)};
    if (!job.outcomes) return OUT_OF_MEMORY(fault);

    /* 2. Play, and count the games in order, up to the first that is unfinished or over budget. */
    bool all_played =
        analyst_run_tasks(analyst, &request->board, most_games, play_game, &job, fault);
    uint64_t games = 0, reached = 0, moves = 0;
    for (; games < most_games && job.outcomes[games].finished && moves < job.most_moves; games++) {
        reached += job.outcomes[games].reached;
        moves += job.outcomes[games].moves;
    }
    free(job.outcomes);
    if (games == 0) return false; /* analyst_run_tasks has set the fault */

    /* 3. Ending early is a success if the cause was a stop or the budget, but not if it was a lack
     * of memory. */
    *odds = odds_of(games, reached);
    return all_played || fault->code == FAULT_STOPPED || moves >= job.most_moves;
}
