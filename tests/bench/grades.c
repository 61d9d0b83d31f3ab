/* grades [GAMES [SIDE]]: whether play confirms a review's grades, and the accuracy of some players.
 *
 * For each of the ten worst mistakes of a corner strategy's games, the built-in player takes over
 * after the played move and after the best. The mistake is confirmed if the games after the best
 * move last longer, by more than two standard errors. */
#include "../support/player.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A game that has lasted HORIZON moves is out of the trouble that it was in. */
enum { MOST_TURNS = 3000, WORST = 10, TRIALS = 200, HORIZON = 60 };

static Analyst analyst;
static Turn turns[MOST_TURNS];

static size_t review_game(int player, CoreRules rules, uint64_t seed, Review *review) {
    Fault fault;
    size_t count = player_game(&analyst, player, core_new(rules, seed), turns, MOST_TURNS);
    if (!review_turns(&analyst, turns, count, rules, HINT_DEFAULT_DEPTH, review, &fault)) abort();
    return count;
}

static double length_after(const Turn *turn, CoreDirection move, CoreRules rules, uint64_t seed) {
    Turn scratch[HORIZON];
    CoreGame game = core_new_from(rules, seed, turn->board.cells, 0);
    return (double)player_game(&analyst, 1, core_move(&game, move), scratch, HORIZON);
}

static bool is_confirmed(const Turn *turn, CoreRules rules) {
    double sum = 0, squares = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        double longer = length_after(turn, turn->best, rules, seed) -
                        length_after(turn, turn->played, rules, seed);
        sum += longer;
        squares += longer * longer;
    }
    return sum > 2 * sqrt(squares - sum * sum / TRIALS);
}

static void show_grades(CoreRules rules, uint64_t games) {
    int graded[GRADE_COUNT] = {0}, confirmed[GRADE_COUNT] = {0};
    for (uint64_t seed = 1; seed <= games; seed++) {
        Review review;
        size_t worst[WORST + 1], count = review_game(CORNER_PLAYER, rules, seed, &review);
        count = review_rank(turns, count, worst, WORST);
        for (size_t i = 0; i < count; i++) {
            const Turn *turn = &turns[worst[i]];
            graded[turn->grade]++;
            confirmed[turn->grade] += is_confirmed(turn, rules);
        }
    }
    for (Grade grade = GRADE_BLUNDER; grade >= GRADE_SLIGHT; grade--)
        printf("confirmed, of the grade %-20s %8d of %d\n", review_grade_name(grade),
               confirmed[grade], graded[grade]);
}

static void show_accuracy(const char *name, int player, CoreRules rules, uint64_t games) {
    uint64_t choices = 0, shares = 0;
    for (uint64_t seed = 1; seed <= games; seed++) {
        Review review;
        review_game(player, rules, seed, &review);
        choices += review.choices;
        shares += review.shares;
    }
    printf("accuracy of %-32s %8d\n", name, review_accuracy(choices, shares));
}

int main(int argc, char **argv) {
    uint64_t games = argc > 1 ? strtoull(argv[1], NULL, 10) : 20;
    CoreRules rules = core_classic_rules();
    if (argc > 2) rules.rows = rules.columns = (uint8_t)strtol(argv[2], NULL, 10);
    show_grades(rules, games);
    show_accuracy("random moves", RANDOM_PLAYER, rules, games);
    show_accuracy("a corner strategy", CORNER_PLAYER, rules, games);
    show_accuracy("hint depth=1", 1, rules, 1 + games / 10);
    analyst_free(&analyst);
    return 0;
}
