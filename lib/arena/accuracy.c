/* Reviews a bot's games, for `report --accuracy`. The review (analysis/review.h) says what each
 * move lost and how lucky each spawn was. This file adds those up to the bot's accuracy and luck,
 * and finds its worst moves. The confidence intervals come from the variation among moves, so even
 * a single game has them. */
#include "arena/report.h"
#include "base/memory.h"
#include "base/progress.h"
#include "protocol/notation.h"

#include <math.h>
#include <stdlib.h>

/* Mistakes come in runs, so neighbouring moves are not independent. The interval for accuracy
 * therefore uses the method of batch means: each stretch of 64 moves is one observation. PART is
 * how many moves are reviewed at a time. */
enum { STRETCH = 64, PART = 64 * STRETCH };

/* Running sums over a bot's games. As in a Review, `choices` counts the moves that count toward
 * accuracy, and `shares` adds up what each lost, as a share of what was at stake. */
typedef struct {
    size_t stretches;
    uint64_t choices, shares;
    double choices_squared, shares_squared, products; /* summed over the stretches */
    double luck, luck_squared;                        /* summed over the moves */
} ReviewSums;

static void add_stretch(ReviewSums *sums, const Turn *turns, size_t count) {
    Review review = {0};
    for (size_t i = 0; i < count; i++) {
        review_add(&review, &turns[i]);
        sums->luck_squared += (double)turns[i].luck * (double)turns[i].luck;
    }
    double choices = (double)review.choices, shares = (double)review.shares;
    sums->stretches++;
    sums->choices += review.choices;
    sums->shares += review.shares;
    sums->choices_squared += choices * choices;
    sums->shares_squared += shares * shares;
    sums->products += choices * shares;
    sums->luck += (double)review.luck;
}

/* Inserts a move into the sorted list of the worst. Of two equal losses, the earlier stays
 * ahead. */
static void keep_if_among_worst(BotReview *reviewed, WorstMove move) {
    size_t place = reviewed->worst_count;
    for (; place > 0 && reviewed->worst[place - 1].turn.loss < move.turn.loss; place--)
        if (place < WORST_MOVES) reviewed->worst[place] = reviewed->worst[place - 1];
    if (place < WORST_MOVES) reviewed->worst[place] = move;
    reviewed->worst_count += reviewed->worst_count < WORST_MOVES;
}

/* Replays a game from its start, and adds its review to `sums` and `reviewed`. A game may have
 * millions of moves, so it is reviewed a part at a time. `turns` has room for one part. */
static void review_game(Analyst *analyst, CoreGame game, Text play, Turn *turns, ReviewSums *sums,
                        BotReview *reviewed) {
    while (game.moves < play.size) {
        size_t first = (size_t)game.moves, count = 0;
        for (; count < PART && first + count < play.size; count++) {
            uint8_t letter = (uint8_t)play.bytes[first + count];
            CoreDirection played = (CoreDirection)(notation_letter_codes[letter] - 1);
            turns[count] = (Turn){.board = game.board, .played = played};
            game = core_move(&game, played);
            turns[count].spawn = game.spawn;
        }
        Review review;
        Fault fault; /* nothing stops this review, so it can fail only for lack of memory */
        if (!review_turns(analyst, turns, count, game.rules, HINT_DEFAULT_DEPTH, &review, &fault))
            memory_exit();
        reviewed->unit = review.unit == HINT_MILLIMOVES ? "moves" : "points";
        reviewed->has_luck = review.has_luck;
        for (size_t i = 0; i < count; i += STRETCH)
            add_stretch(sums, turns + i, count - i < STRETCH ? count - i : STRETCH);
        for (size_t i = 0; i < count; i++)
            if (turns[i].loss > 0)
                keep_if_among_worst(reviewed, (WorstMove){game.seed, first + i, turns[i]});
    }
}

/* Accuracy is a falling function of the ratio of shares to choices. So this finds an interval for
 * that ratio, and converts both ends.
 *
 * The standard error is that of a ratio estimator, by the delta method. `spread` is the sum over
 * the stretches of (shares - ratio * choices)^2, and `error` is the standard error divided by the
 * ratio. Large losses are rare, which skews the ratio. So the interval is taken on a log scale,
 * from ratio / factor to ratio * factor, where the factor is e^(t * error). */
static Estimate estimate_accuracy(const ReviewSums *sums) {
    double n = (double)sums->stretches, shares = (double)sums->shares, factor = 1;
    if (sums->stretches > 1 && sums->shares > 0) {
        double ratio = shares / (double)sums->choices;
        double spread =
            sums->shares_squared - ratio * (2 * sums->products - ratio * sums->choices_squared);
        double error = spread > 0 ? sqrt(spread * n / (n - 1)) / shares : 0;
        /* This Taylor series is close to the exponential for a small error, and needs no libm. */
        double half = statistics_t95(sums->stretches - 1) * error / 2;
        factor = (1 + half + half * half / 2) * (1 + half + half * half / 2);
    }
    return (Estimate){sums->choices > 0 ? sums->stretches : 0,
                      review_accuracy(sums->choices, sums->shares),
                      review_accuracy(sums->choices, (uint64_t)(shares * factor)),
                      review_accuracy(sums->choices, (uint64_t)(shares / factor))};
}

/* Estimates the mean luck of a game. Each spawn's luck has a mean of 0 whatever came before, so the
 * spawns are uncorrelated, and the sum of their squares estimates the variance of the total. The
 * review gives luck in thousandths of its unit. */
static Estimate estimate_luck(const ReviewSums *sums, size_t moves, size_t games) {
    double scale = 1000.0 * (double)games, mean = sums->luck / scale;
    double margin = moves > 1 ? statistics_t95(moves - 1) * sqrt(sums->luck_squared) / scale : 0;
    return (Estimate){moves, mean, mean - margin, mean + margin};
}

void report_review(Summary *summary, const Results *results, Analyst *analyst) {
    BotReview *reviewed = &summary->reviewed;
    *reviewed = (BotReview){.wanted = true};
    Turn *turns = memory_or_exit(malloc(PART * sizeof *turns));

    Progress progress = {0};
    ReviewSums sums = {0};
    size_t moves = 0;
    for (size_t i = 0; i < summary->count; i++) {
        progress_show(&progress, i, summary->count, METER_GAMES);
        Text play = results_play(results, &summary->games[i]);
        CoreGame game = core_new(summary->rules, summary->games[i].seed);
        reviewed->games += play.size > 0;
        moves += play.size;
        review_game(analyst, game, play, turns, &sums, reviewed);
    }
    progress_hide(&progress);
    free(turns);
    reviewed->accuracy = estimate_accuracy(&sums);
    if (reviewed->has_luck) reviewed->luck = estimate_luck(&sums, moves, reviewed->games);
}
