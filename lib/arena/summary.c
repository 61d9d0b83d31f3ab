#include "arena/summary.h"

static void count_games(Series series, Summary *summary) {
    summary->best = series.games;
    for (const Result *game = series.games; game < series.games + series.count; game++) {
        if (game->score > summary->best->score) summary->best = game;
        if (game->ending == ENDING_MAX_MOVES) summary->max_moves = game->moves;
        for (int tile = 1; tile <= game->max; tile++)
            summary->reached[tile]++;
        summary->moves += game->moves;
        summary->endings[game->ending]++;
        summary->failures += game->ending >= ENDING_ILLEGAL;
        summary->disputed += game->disputed;
    }
}

/* Seeds go round from 2^64-1 to 0, so their range starts after the widest gap between them. */
static void find_seed_range(Series series, Summary *summary) {
    uint64_t before = series.games[series.count - 1].seed, widest = 0;
    for (const Result *game = series.games; game < series.games + series.count; game++) {
        if (game->seed - before >= widest) {
            widest = game->seed - before;
            summary->first_seed = game->seed;
            summary->last_seed = before;
        }
        before = game->seed;
    }
}

static Verdict judge(const Versus *versus) {
    if (versus->difference.count < 2) return VERDICT_TOO_FEW;
    if (versus->ahead + versus->behind == 0) return VERDICT_SAME;
    if (versus->difference.low > 0) return VERDICT_BETTER;
    return versus->difference.high < 0 ? VERDICT_WORSE : VERDICT_UNCLEAR;
}

static Versus compare(Series series, Series first, double *differences) {
    Versus versus = {0};
    size_t count = 0;
    for (size_t i = 0, j = 0; i < series.count && j < first.count;) {
        const Result *ours = &series.games[i], *theirs = &first.games[j];
        i += ours->seed <= theirs->seed;
        j += theirs->seed <= ours->seed;
        if (ours->seed != theirs->seed) continue;
        differences[count++] = (double)ours->score - (double)theirs->score;
        versus.ahead += ours->score > theirs->score;
        versus.behind += ours->score < theirs->score;
    }
    versus.difference = statistics_estimate(differences, count);
    versus.verdict = judge(&versus);
    return versus;
}

bool summary_next(Summaries *summaries, Summary *summary) {
    const Tally *tally = summaries->tally;
    if (summaries->done == tally->count) return false;
    const Result *head = &tally->games[summaries->done];
    Series series = {head, 0};
    for (; summaries->done < tally->count; summaries->done++) {
        const Result *game = &tally->games[summaries->done];
        if (game->bot != head->bot || !game_rules_match(game->rules, head->rules)) break;
        summaries->scratch[series.count++] = (double)game->score;
    }

    const TallyBot *bot = &tally->bots[head->bot];
    *summary = (Summary){.bot = bot, .rules = head->rules};
    summary->score = statistics_estimate(summaries->scratch, series.count);
    summary->median = statistics_median(summaries->scratch, series.count);
    summary->rate = (double)bot->timed_moves * CLOCK_SECOND / (double)(bot->time + 1);
    count_games(series, summary);
    find_seed_range(series, summary);

    const Result *first = summaries->first.games;
    if (first && game_rules_match(first->rules, head->rules)) {
        summary->versus = compare(series, summaries->first, summaries->scratch);
        summary->versus.first = &tally->bots[first->bot];
    } else {
        summaries->first = series;
    }
    return true;
}
