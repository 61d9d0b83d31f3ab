/* Tests of `review` and `odds`. They check what must hold over many games, whatever the player's
 * weights are. */
#include "../support/player.h"
#include "analysis/odds.h"
#include "analysis/rollout.h"

#include "check.h"

#include <math.h>

enum { MOST_TURNS = 2000 };

static Analyst analyst = {.effort.threads = 2};
static Turn turns[MOST_TURNS];

static const Player at_random = {.kind = RANDOM_PLAYER}, to_a_corner = {.kind = CORNER_PLAYER};

static CoreRules rules_of(int rows, int columns, int four) {
    return (CoreRules){(uint8_t)rows, (uint8_t)columns, (uint8_t)four, 11};
}

static Review review_of(size_t count, CoreRules rules, int depth) {
    Review review;
    Fault fault;
    CHECK(review_turns(&analyst, turns, count, rules, depth, &review, &fault));
    return review;
}

static Review review_game(Player player, CoreRules rules, uint64_t seed, size_t most, int depth) {
    CoreGame game = core_new(rules, seed);
    return review_of(player_game(&analyst, player, &game, turns, most), rules, depth);
}

/* 3x3 is left out. There the review is judged by the solver, which knows better than the hint. */
static void test_default_hints_lose_nothing_on_any_size(void) {
    for (int rows = CORE_MIN_SIDE; rows <= CORE_MAX_SIDE; rows++)
        for (int columns = CORE_MIN_SIDE; columns <= CORE_MAX_SIDE; columns++) {
            if (rows * columns == SOLVER_TABLE_CELLS) continue;
            size_t most = rows * columns <= 16 ? 150 : 8;
            Review review = review_game((Player){HINT_PLAYER, .strength = HINT_DEFAULT_DEPTH},
                                        rules_of(rows, columns, 10), 2, most, HINT_DEFAULT_DEPTH);
            CHECK(review.grades[GRADE_BEST] > 0 && review.loss == 0);
            for (Grade grade = GRADE_SLIGHT; grade < GRADE_COUNT; grade++)
                CHECK(review.grades[grade] == 0);
            CHECK(review_accuracy(review.choices, review.shares) == REVIEW_PERFECT);
        }
}

static void test_perfect_play_loses_nothing(void) {
    const Player perfect = {EXACT_PLAYER, .question.four = 10};
    const CoreTile late[] = {1, 0, 1, 7, 4, 3, 10, 8, 3};
    CoreGame games[] = {core_new(rules_of(2, 4, 10), 1),
                        core_new_from(rules_of(3, 3, 10), 1, late, 0)};
    for (CoreGame *game = games; game < games + COUNT_OF(games); game++) {
        size_t count = player_game(&analyst, perfect, game, turns, MOST_TURNS);
        Review review = review_of(count, game->rules, HINT_DEFAULT_DEPTH);
        CHECK(review.choices > 2 && review.loss == 0 && review.unit == HINT_MILLIPOINTS);
    }
}

/* With exact values, the score is what was to be expected, less the losses, plus the luck. */
static void test_loss_and_luck_account_for_the_score(void) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        CoreGame game = core_new(rules_of(2, 3, 30), seed);
        size_t count = player_game(&analyst, at_random, &game, turns, MOST_TURNS);
        Review review = review_of(count, game.rules, HINT_DEFAULT_DEPTH);
        int64_t account = (int64_t)turns[0].value - (int64_t)review.loss + review.luck;
        CHECK(llabs(account - 1000 * (int64_t)game.score) <= 2 * (int64_t)count);
    }
}

static int accuracy_of(Player player, uint64_t games) {
    uint64_t choices = 0, shares = 0;
    for (uint64_t seed = 0; seed < games; seed++) {
        Review review = review_game(player, core_classic_rules(), seed, 400, HINT_DEFAULT_DEPTH);
        choices += review.choices;
        shares += review.shares;
    }
    return review_accuracy(choices, shares);
}

static void test_stronger_players_have_higher_accuracy(void) {
    int corner = accuracy_of(to_a_corner, 8);
    int playouts = accuracy_of((Player){PLAYOUT_PLAYER, .strength = 3}, 3);
    CHECK(accuracy_of(at_random, 8) < corner && corner < playouts);
    CHECK(playouts < accuracy_of((Player){HINT_PLAYER, .strength = 1}, 1));
}

/* A game's value starts at about HINT_ENDLESS and ends at 0. Luck averages 0, so the losses must
 * account for the fall. A random game is lost in its last few moves, where rollouts can prove
 * nearly all of that. */
static void test_the_losses_of_a_lost_game_add_up_to_about_one_game(void) {
    enum { GAMES = 30 };
    uint64_t loss = 0;
    for (uint64_t seed = 0; seed < GAMES; seed++)
        loss += review_game(at_random, core_classic_rules(), seed, MOST_TURNS, 1).loss;
    CHECK(loss > GAMES * HINT_ENDLESS * 3 / 4 && loss < GAMES * HINT_ENDLESS * 5 / 4);
}

/* Compares rollout_risk with the result of trying every spawn. */
static void test_a_risk_is_the_odds_of_the_spawns_that_end_the_game(void) {
    int risky = 0;
    for (int trial = 0; trial < 20000; trial++) {
        CoreRules rules = rules_of(2, 2 + random_below(2), random_below(101));
        CoreBoard board = random_board(rules);
        CoreDirection move = (CoreDirection)random_below(CORE_DIRECTIONS);
        CoreGame game = core_new_from(rules, 0, board.cells, 0);
        int fatal = 0;
        for (int choice = 0; choice < 2 * core_cell_count(&board); choice++) {
            CoreSpawn spawn = {(CoreCell)(choice / 2), (CoreTile)(1 + choice % 2)};
            CoreGame next = core_move_forced(&game, move, spawn);
            if (next.moves == 1 && core_state(&next) == CORE_OVER)
                fatal += choice % 2 ? rules.four : 100 - rules.four;
        }
        CHECK(!(core_legal(&board) >> move & 1) || rollout_risk(&board, move, rules.four) == fatal);
        risky += fatal > 0;
    }
    CHECK(risky > 100);
}

static void test_luck_averages_zero(void) {
    double sum = 0, squares = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        double luck = (double)review_game(at_random, core_classic_rules(), seed, 999, 1).luck;
        sum += luck;
        squares += luck * luck;
    }
    CHECK(squares > 0 && fabs(sum) < 3.3 * sqrt(squares));
}

/* After each move, the game is given the spawn that a hint values lowest. */
static void test_the_worst_spawns_are_bad_luck(void) {
    CoreGame game = core_new(core_classic_rules(), 1);
    size_t count = 0;
    for (; count < 150 && core_legal(&game.board); count++) {
        CoreGame worst = game;
        uint32_t least = UINT32_MAX;
        turns[count] = (Turn){.board = game.board};
        turns[count].played = corner_move(&game);
        for (int choice = 0; choice < 32; choice++) {
            CoreSpawn spawn = {(CoreCell)(choice / 2), (CoreTile)(1 + choice % 2)};
            CoreGame next = core_move_forced(&game, turns[count].played, spawn);
            Hint hint = hint_of(analyst_hinter(&analyst, 0), &next.board, 10, 1);
            if (next.moves == game.moves || hint.values[hint.move] >= least) continue;
            least = hint.values[hint.move];
            worst = next;
        }
        game = worst;
        turns[count].spawn = game.spawn;
    }
    CHECK(review_of(count, game.rules, 1).luck < 0);
}

/* How many standard deviations `odds.reached` lies from its mean, if the true chance is `ppm`. */
static double deviations(Odds odds, uint64_t ppm) {
    double chance = (double)ppm / 1e6, mean = (double)odds.games * chance;
    return ((double)odds.reached - mean) / sqrt(mean * (1 - chance));
}

static void test_the_interval_is_wilsons(void) {
    for (int round = 0; round < 1000; round++) {
        int games = 2 + random_below(300), reached = 1 + random_below(games - 1);
        Odds odds = odds_of((uint64_t)games, (uint64_t)reached);
        CHECK(fabs(deviations(odds, odds.low) - 1.96) < .005);
        CHECK(fabs(deviations(odds, odds.high) + 1.96) < .005);
    }
    for (uint64_t games = 1; games <= ODDS_MAX_GAMES; games *= 10)
        CHECK(odds_of(games, 0).low == 0 && odds_of(games, games).high == 1000000);
}

static void test_95_percent_of_intervals_contain_the_exact_chance(void) {
    OddsRequest request = {
        .board = {{4, 3, 1, 0, 0, 1}, 2, 3}, .four = 50, .depth = 1, .goal = 6, .games = 50};
    Solution exact;
    Fault fault;
    CHECK(
        analyst_solve(&analyst, &request.board, (Question){.four = 50, .goal = 6}, &exact, &fault));
    int held = 0;
    for (Odds odds; request.seed < 200; request.seed++) {
        CHECK(odds_play(&analyst, &request, &odds, &fault));
        held += odds.low <= exact.values[exact.move] && exact.values[exact.move] <= odds.high;
    }
    CHECK(held >= 180 && held <= 198);
}

/* Requests a stop once it has been asked as many times as `context` says. */
static bool count_down(void *context) {
    int *left = context;
    *left -= *left > 0;
    return *left == 0;
}

static void test_stopped_odds_are_those_of_fewer_games(void) {
    OddsRequest request = {
        .board = core_new(core_classic_rules(), 1).board, .four = 10, .depth = 1, .goal = 5};
    Odds stopped, repeated;
    Fault fault;
    int left = 500;
    analyst.effort = (Effort){.stop = &(Stop){count_down, &left}};
    CHECK(odds_play(&analyst, &request, &stopped, &fault));
    CHECK(stopped.games > 0 && stopped.games < 100);
    analyst.effort = (Effort){.threads = 2};
    request.games = stopped.games;
    CHECK(odds_play(&analyst, &request, &repeated, &fault));
    CHECK(memcmp(&stopped, &repeated, sizeof stopped) == 0);
}

int main(void) {
    test_stopped_odds_are_those_of_fewer_games();
    test_default_hints_lose_nothing_on_any_size();
    test_stronger_players_have_higher_accuracy();
    test_the_losses_of_a_lost_game_add_up_to_about_one_game();
    test_a_risk_is_the_odds_of_the_spawns_that_end_the_game();
    test_luck_averages_zero();
    test_the_worst_spawns_are_bad_luck();
    test_the_interval_is_wilsons();
    test_perfect_play_loses_nothing();
    test_loss_and_luck_account_for_the_score();
    test_95_percent_of_intervals_contain_the_exact_chance();
    analyst_free(&analyst);
    return 0;
}
