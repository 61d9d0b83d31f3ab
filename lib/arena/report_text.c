/* One bot's part of the report, for people. */
#include "arena/report.h"

#include <inttypes.h>

enum { BAR_WIDTH = 20, MAX_BARS = 8 };

static void put_name(const TallyBot *bot, Buffer *out) {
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

/* From the largest tile that every game reached, to the largest that any did. */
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
        buffer_printf(out, "%s %zu %s", joint, summary->endings[ending], tally_endings[ending]);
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

void report_text(const Summary *summary, Buffer *out) {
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
