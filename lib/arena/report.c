/* Sums up the games of each bot, compares it with the first bot, and writes that as text or JSON.
 */
#include "arena/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* ---- Statistics ---- */

double statistics_t95(size_t degrees_of_freedom) {
    static const double small[] = {
        12.7062047, 4.3026527, 3.1824463, 2.7764451, 2.5705818, 2.4469119, 2.3646243, 2.3060041,
        2.2621572,  2.2281389, 2.2009852, 2.1788128, 2.1603687, 2.1447867, 2.1314495, 2.1199053,
        2.1098156,  2.1009220, 2.0930241, 2.0859634, 2.0796138, 2.0738731, 2.0686576, 2.0638986};
    if (degrees_of_freedom <= COUNT_OF(small)) return small[degrees_of_freedom - 1];
    /* The Cornish-Fisher series around the normal value, good to seven digits from here on. */
    double n = (double)degrees_of_freedom;
    return 1.95996398 + (2.3722712 + (2.822499 + (2.55585 + 1.5895 / n) / n) / n) / n;
}

Estimate statistics_estimate(const double *values, size_t count) {
    double sum = 0, squares = 0, n = (double)count;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    double mean = count > 0 ? sum / n : 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    double margin = count > 1 ? statistics_t95(count - 1) * sqrt(squares / (n - 1) / n) : 0;
    return (Estimate){count, mean, mean - margin, mean + margin};
}

static int compare_values(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

double statistics_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_values);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* ---- One bot's figures ---- */

enum { SUMMARY_TILES = 64 };

typedef enum {
    VERDICT_BETTER,
    VERDICT_WORSE,
    VERDICT_UNCLEAR, /* the interval includes 0 */
    VERDICT_SAME,    /* the scores are equal on every seed */
    VERDICT_TOO_FEW,
} Verdict;

/* A bot compared with the first bot under the same rules, on the seeds that both played. */
typedef struct {
    const Entrant *first; /* NULL for the first bot itself */
    Estimate difference;
    size_t ahead, behind;
    Verdict verdict;
} Versus;

typedef struct {
    const Entrant *bot;
    CoreRules rules;
    uint64_t first_seed, last_seed;
    Estimate score;
    double median;
    const Result *best;
    uint64_t moves;
    double rate;        /* moves a second, or 0 if none were timed */
    uint64_t max_moves; /* where games were cut, if any were */
    size_t reached[SUMMARY_TILES];
    size_t endings[ENDINGS];
    size_t failures, disputed;
    Versus versus;
} Summary;

/* One bot's games under one set of rules, in the order of their seeds. */
typedef struct {
    const Result *games;
    size_t count;
} Series;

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

/* Seeds wrap around from 2^64-1 to 0, so their range is taken to start after the widest gap between
 * them. */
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

static Series series_from(const Results *results, size_t start) {
    const Result *games = results->games + start;
    size_t count = 1;
    while (start + count < results->count && games[count].bot == games->bot &&
           game_rules_match(games[count].rules, games->rules))
        count++;
    return (Series){games, count};
}

/* `first` is the first series under the same rules. `scratch` has room for a value a game. */
static Summary summarize(const Results *results, Series series, Series first, double *scratch) {
    const Entrant *bot = &results->bots[series.games->bot];
    Summary summary = {.bot = bot, .rules = series.games->rules};
    for (size_t i = 0; i < series.count; i++)
        scratch[i] = (double)series.games[i].score;
    summary.score = statistics_estimate(scratch, series.count);
    summary.median = statistics_median(scratch, series.count);
    summary.rate = (double)bot->timed_moves * CLOCK_SECOND / (double)(bot->time + 1);
    count_games(series, &summary);
    find_seed_range(series, &summary);
    if (series.games != first.games) {
        summary.versus = compare(series, first, scratch);
        summary.versus.first = &results->bots[first.games->bot];
    }
    return summary;
}

/* ---- As text ---- */

enum { BAR_WIDTH = 20, MAX_BARS = 8 };

static void put_name(const Entrant *bot, Buffer *out) {
    buffer_add_escaped(out, buffer_text(&bot->name), QUOTE_TERMINAL);
}

static void put_scores(const Summary *summary, Buffer *out) {
    const Estimate *score = &summary->score;
    if (score->count == 1) {
        buffer_printf(out, "  games     1, seed %" PRIu64 "\n", summary->first_seed);
        buffer_printf(out, "  mean      %.1f (one game gives no interval)\n", score->mean);
    } else {
        buffer_printf(out, "  games     %zu, seeds %" PRIu64 " to %" PRIu64 "\n", score->count,
                      summary->first_seed, summary->last_seed);
        buffer_printf(out, "  mean      %.1f (95%% interval %.1f to %.1f)\n", score->mean,
                      score->low, score->high);
    }
    buffer_printf(out, "  median    %.16g\n", summary->median);
    buffer_printf(out, "  best      %" PRIu64 ", seed %" PRIu64 "\n", summary->best->score,
                  summary->best->seed);
}

/* A bar for each tile, from the largest that every game reached, to the largest that any did. */
static void put_chart(const Summary *summary, Buffer *out) {
    const size_t games = summary->score.count, *reached = summary->reached;
    int top = SUMMARY_TILES - 1, width = 1;
    while (reached[top] == 0)
        top--;
    int bottom = top;
    while (reached[bottom] < games && top - bottom + 1 < MAX_BARS)
        bottom--;
    for (uint64_t value = core_value((CoreTile)top); value >= 10; value /= 10)
        width++;
    for (int tile = bottom; tile <= top; tile++) {
        double share = (double)reached[tile] / (double)games, percent = 100 * share;
        if (reached[tile] < games && percent > 99.9) percent = 99.9; /* 100 means every game */
        if (percent < 0.1) percent = 0.1;
        int length = (int)(((uint64_t)reached[tile] * BAR_WIDTH + games / 2) / games);
        buffer_printf(out, "  %-9s %*" PRIu64 " %-*.*s %5.1f%%\n", tile == bottom ? "reached" : "",
                      width, core_value((CoreTile)tile), BAR_WIDTH, length, "####################",
                      percent);
    }
}

static void put_endings(const Summary *summary, Buffer *out) {
    if (summary->endings[ENDING_MAX_MOVES] > 0)
        buffer_printf(out, "  max-moves %zu cut at %" PRIu64 " moves\n",
                      summary->endings[ENDING_MAX_MOVES], summary->max_moves);
    if (summary->disputed > 0)
        buffer_printf(out, "  disputed  %zu repeated with another result; each counts once\n",
                      summary->disputed);
    if (summary->failures == 0) {
        buffer_printf(out, "  failures  none\n");
        return;
    }
    buffer_printf(out, "  failures  %zu of %zu", summary->failures, summary->score.count);
    const char *joint = ":";
    for (int ending = ENDING_ILLEGAL; ending < ENDINGS; ending++) {
        if (summary->endings[ending] == 0) continue;
        buffer_printf(out, "%s %zu %s", joint, summary->endings[ending], ending_names[ending]);
        joint = ",";
    }
    buffer_printf(out, "\n");
}

static void put_versus(const Versus *versus, Buffer *out) {
    static const char *const verdicts[] = {
        [VERDICT_BETTER] = "better than",
        [VERDICT_WORSE] = "worse than",
        [VERDICT_UNCLEAR] = "no clear difference from",
        [VERDICT_SAME] = "the same scores as",
        [VERDICT_TOO_FEW] = "too few common seeds to compare with",
    };
    const Estimate *difference = &versus->difference;
    if (difference->count > 0) {
        buffer_printf(out, "  paired    %+.1f", difference->mean);
        if (difference->count > 1)
            buffer_printf(out, " (95%% interval %+.1f to %+.1f)", difference->low,
                          difference->high);
        buffer_printf(out, "\n            ahead on %zu and behind on %zu of %zu common seed%s\n",
                      versus->ahead, versus->behind, difference->count,
                      difference->count > 1 ? "s" : "");
    }
    buffer_printf(out, "  verdict   %s ", verdicts[versus->verdict]);
    put_name(versus->first, out);
    buffer_printf(out, "\n");
}

static void put_text(const Summary *summary, Buffer *out) {
    if (!summary->versus.first)
        buffer_printf(out, "Rules: size=%dx%d four=%d\n\n", summary->rules.rows,
                      summary->rules.columns, summary->rules.four);
    put_name(summary->bot, out);
    buffer_printf(out, "\n");
    put_scores(summary, out);
    put_chart(summary, out);
    if (summary->rate > 0)
        buffer_printf(out, "  speed     %.*f moves a second\n", summary->rate < 10 ? 2 : 0,
                      summary->rate);
    put_endings(summary, out);
    if (summary->versus.first) put_versus(&summary->versus, out);
}

/* ---- As JSON, where seeds are strings as in the protocol ---- */

static void open_with_name(const Entrant *bot, Buffer *out) {
    buffer_printf(out, "{\"bot\":\"");
    buffer_add_escaped(out, buffer_text(&bot->name), QUOTE_JSON);
    buffer_printf(out, "\"");
}

static void put_number_or_null(const char *key, bool present, int decimals, double number,
                               Buffer *out) {
    if (present)
        buffer_printf(out, ",\"%s\":%.*f", key, decimals, number);
    else
        buffer_printf(out, ",\"%s\":null", key);
}

static void put_estimate(const char *key, const Estimate *estimate, Buffer *out) {
    buffer_printf(out, ",\"games\":%zu", estimate->count);
    put_number_or_null(key, estimate->count > 0, 3, estimate->mean, out);
    if (estimate->count > 1)
        buffer_printf(out, ",\"interval\":[%.3f,%.3f]", estimate->low, estimate->high);
    else
        buffer_printf(out, ",\"interval\":null");
}

static void put_counts(const Summary *summary, Buffer *out) {
    buffer_printf(out, ",\"reached\":");
    for (int tile = 1; tile < SUMMARY_TILES && summary->reached[tile] > 0; tile++)
        buffer_printf(out, "%s\"%" PRIu64 "\":%zu", tile == 1 ? "{" : ",",
                      core_value((CoreTile)tile), summary->reached[tile]);
    buffer_printf(out, "},\"ends\":");
    for (int ending = 0; ending < ENDINGS; ending++)
        buffer_printf(out, "%s\"%s\":%zu", ending == 0 ? "{" : ",", ending_names[ending],
                      summary->endings[ending]);
    buffer_printf(out, "},\"failures\":%zu,\"disputed\":%zu", summary->failures, summary->disputed);
}

static void put_versus_json(const Versus *versus, Buffer *out) {
    static const char *const verdicts[] = {
        [VERDICT_BETTER] = "better", [VERDICT_WORSE] = "worse",     [VERDICT_UNCLEAR] = "unclear",
        [VERDICT_SAME] = "same",     [VERDICT_TOO_FEW] = "too-few",
    };
    open_with_name(versus->first, out);
    put_estimate("difference", &versus->difference, out);
    buffer_printf(out, ",\"ahead\":%zu,\"behind\":%zu,\"verdict\":\"%s\"}", versus->ahead,
                  versus->behind, verdicts[versus->verdict]);
}

static void put_json(const Summary *summary, Buffer *out) {
    open_with_name(summary->bot, out);
    buffer_printf(out, ",\"size\":\"%dx%d\",\"four\":%d", summary->rules.rows,
                  summary->rules.columns, summary->rules.four);
    buffer_printf(out, ",\"seed\":\"%" PRIu64 "\",\"last_seed\":\"%" PRIu64 "\"",
                  summary->first_seed, summary->last_seed);
    put_estimate("mean", &summary->score, out);
    buffer_printf(out, ",\"median\":%.16g,\"best\":%" PRIu64 ",\"best_seed\":\"%" PRIu64 "\"",
                  summary->median, summary->best->score, summary->best->seed);
    buffer_printf(out, ",\"moves\":%" PRIu64, summary->moves);
    put_number_or_null("moves_per_second", summary->rate > 0, 3, summary->rate, out);
    put_number_or_null("max_moves", summary->endings[ENDING_MAX_MOVES] > 0, 0,
                       (double)summary->max_moves, out);
    put_counts(summary, out);
    buffer_printf(out, ",\"paired\":");
    if (summary->versus.first)
        put_versus_json(&summary->versus, out);
    else
        buffer_printf(out, "null");
    buffer_printf(out, "}");
}

/* ---- The whole report ---- */

bool report_write(Results *results, bool json, Buffer *out, Fault *fault) {
    if (!results_sort(results, fault)) return false;
    double *scratch = calloc(results->count + 1, sizeof *scratch);
    if (!scratch) return OUT_OF_MEMORY(fault);

    if (json) buffer_printf(out, "{\"bots\":[");
    Series first = {0};
    for (size_t done = 0; done < results->count;) {
        Series series = series_from(results, done);
        if (done == 0 || !game_rules_match(first.games->rules, series.games->rules)) first = series;
        if (done > 0) buffer_add(out, text_of(json ? "," : "\n"));
        Summary summary = summarize(results, series, first, scratch);
        (json ? put_json : put_text)(&summary, out);
        done += series.count;
    }
    if (json) buffer_printf(out, "]}\n");
    if (!json && results->count == 0) buffer_printf(out, "No game was finished.\n");

    free(scratch);
    return !out->failed || OUT_OF_MEMORY(fault);
}

ExitStatus report_print(Results *results, bool json) {
    Buffer report = {0};
    Fault fault;
    ExitStatus status = !report_write(results, json, &report, &fault)
                            ? io_complain("%s", fault.message)
                        : !io_print(buffer_text(&report)) ? EXIT_TROUBLE
                        : results_has_failures(results)   ? EXIT_FAILED
                                                          : EXIT_FINE;
    buffer_free(&report);
    return status;
}
