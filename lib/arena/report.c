#include "arena/report.h"

#include "base/memory.h"

#include <stdlib.h>

/* ---- One bot's figures ---- */

static void count_games(Summary *summary, bool resumed) {
    summary->best = summary->games;
    for (const Result *game = summary->games; game < summary->games + summary->count; game++) {
        if (game->score > summary->best->score) summary->best = game;
        if (game->ending == ENDING_MAX_MOVES) summary->max_moves = game->moves;
        for (int tile = 1; tile <= game->max; tile++)
            summary->reached[tile]++;
        summary->moves += game->moves;
        summary->endings[game->ending]++;
        summary->failures += game->ending >= ENDING_ILLEGAL;
        summary->unchecked += game->unchecked;
        summary->resumed += resumed && game->from_file;
        summary->resumed_unchecked += resumed && game->from_file && !game->recognized;
    }
}

/* Finds the first and the last seed. Seeds wrap around from 2^64-1 to 0, so the smallest need not
 * be the first. The range is taken to start after the widest gap between two seeds. */
static void find_seed_range(Summary *summary) {
    uint64_t before = summary->games[summary->count - 1].seed, widest = 0;
    for (const Result *game = summary->games; game < summary->games + summary->count; game++) {
        if (game->seed - before >= widest) {
            widest = game->seed - before;
            summary->first_seed = game->seed;
            summary->last_seed = before;
        }
        before = game->seed;
    }
}

/* Summarizes the run of sorted games that begins at `start` and has one bot and one set of rules.
 * `scores` is scratch space, with room for one value for each game. */
static Summary summarize(const Results *results, size_t start, double *scores) {
    const Result *games = results->games + start;
    const BotResults *bot = &results->bots[games->bot];
    size_t count = 0;
    for (; start + count < results->count && games[count].bot == games->bot &&
           game_rules_match(games[count].rules, games->rules);
         count++)
        scores[count] = (double)games[count].score;
    Summary summary = {bot, games, count, .rules = games->rules};
    summary.score = statistics_estimate(scores, count);
    summary.median = statistics_median(scores, count);
    summary.rate = (double)bot->timed_moves * CLOCK_SECOND / (double)(bot->time + 1);
    count_games(&summary, results->resumed);
    find_seed_range(&summary);
    return summary;
}

/* ---- One bot against the first ---- */

static PairedVerdict paired_verdict(const PairedComparison *versus) {
    if (versus->difference.count < 2) return PAIRED_TOO_FEW;
    if (versus->ahead + versus->behind == 0) return PAIRED_SAME;
    if (versus->difference.low > 0) return PAIRED_BETTER;
    return versus->difference.high < 0 ? PAIRED_WORSE : PAIRED_UNCLEAR;
}

/* Compares two bots by a paired t-test on the seeds that both played. Both lists are sorted by
 * seed, so one merging pass finds the pairs. `differences` is scratch space. */
static PairedComparison compare(const Summary *bot, const Summary *first, double *differences) {
    PairedComparison versus = {.first = first->bot};
    size_t count = 0;
    for (size_t i = 0, j = 0; i < bot->count && j < first->count;) {
        const Result *ours = &bot->games[i], *theirs = &first->games[j];
        i += ours->seed <= theirs->seed;
        j += theirs->seed <= ours->seed;
        if (ours->seed != theirs->seed) continue;
        differences[count++] = (double)ours->score - (double)theirs->score;
        versus.unchecked += ours->unchecked || theirs->unchecked;
        versus.ahead += ours->score > theirs->score;
        versus.behind += ours->score < theirs->score;
    }
    versus.difference = statistics_estimate(differences, count);
    versus.verdict = paired_verdict(&versus);
    return versus;
}

/* ---- The whole report ---- */

/* Removes the games that have two different results, and counts them for each bot. */
static void drop_disputed(Results *results) {
    size_t kept = 0;
    for (size_t i = 0; i < results->count; i++)
        if (results->games[i].disputed)
            results->bots[results->games[i].bot].disputed++;
        else
            results->games[kept++] = results->games[i];
    results->count = kept;
}

/* Whether no game failed or was left out. */
static bool are_clean(const Results *results) {
    for (size_t i = 0; i < results->count; i++)
        if (results->games[i].ending >= ENDING_ILLEGAL) return false;
    for (int bot = 0; bot < results->bot_count; bot++)
        if (results->bots[bot].contradicted || results->bots[bot].disputed) return false;
    return true;
}

bool report_write(Results *results, bool json, Analyst *analyst, Buffer *out, Fault *fault) {
    if (!results_sort(results, fault)) return false;
    drop_disputed(results);
    double *scratch = memory_or_exit(calloc(results->count + 1, sizeof *scratch));

    Buffer summaries = {0};
    Summary first = {0};
    for (size_t done = 0; done < results->count;) {
        Summary summary = summarize(results, done, scratch);
        if (done > 0 && game_rules_match(first.rules, summary.rules))
            summary.versus = compare(&summary, &first, scratch);
        else
            first = summary;
        if (analyst) report_review(&summary, results, analyst);
        buffer_add(&summaries, (Text){(char *)&summary, sizeof summary});
        done += summary.count;
    }
    (json ? report_json : report_text)((void *)summaries.bytes, summaries.size / sizeof(Summary),
                                       results, out);
    buffer_free(&summaries);
    free(scratch);
    return true;
}

ExitStatus report_print(Results *results, bool json, Analyst *analyst) {
    Buffer report = {0};
    Fault fault;
    ExitStatus status = !report_write(results, json, analyst, &report, &fault)
                            ? io_complain("%s", fault.message)
                        : !io_print(buffer_text(&report)) ? EXIT_TROUBLE
                        : !are_clean(results)             ? EXIT_FAILED
                                                          : EXIT_FINE;
    buffer_free(&report);
    return status;
}
