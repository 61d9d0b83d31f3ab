/* Writes a match's report as text for a person. docs/arena.md explains each line. */
#include "arena/report.h"

#include "protocol/notation.h"
#include "protocol/reply.h"

#include <inttypes.h>

enum { BAR_WIDTH = 20, MAX_BARS = 8 };

static void put_name(const char *before, const BotResults *bot, const char *after, Buffer *out) {
    buffer_add(out, text_of(before));
    buffer_add_escaped(out, buffer_text(&bot->name), QUOTE_TERMINAL);
    buffer_add(out, text_of(after));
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

/* Draws a bar for each tile, which shows the share of games that reached it. The bars run from the
 * largest tile that every game reached to the largest that any did, but only the last MAX_BARS are
 * drawn. */
static void put_chart(const Summary *summary, Buffer *out) {
    const size_t games = summary->count, *reached = summary->reached;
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

static void put_worst_moves(const BotReview *reviewed, Buffer *out) {
    if (reviewed->worst_count == 0)
        buffer_printf(out, "  worst     no move was shown to lose anything\n");
    for (size_t i = 0; i < reviewed->worst_count; i++) {
        const WorstMove *worst = &reviewed->worst[i];
        const Turn *turn = &worst->turn;
        buffer_printf(out, "  %-9s seed=%" PRIu64 " move=%zu played=%c best=%c grade=%s board=",
                      i == 0 ? "worst" : "", worst->seed, worst->move,
                      NOTATION_LETTERS[turn->played], NOTATION_LETTERS[turn->best],
                      review_grade_name(turn->grade));
        reply_add_board(out, false, &turn->board);
        buffer_printf(out, "\n");
    }
}

static void put_reviewed(const BotReview *reviewed, size_t games, Buffer *out) {
    const Estimate *accuracy = &reviewed->accuracy, *luck = &reviewed->luck;
    if (accuracy->count == 0) {
        buffer_printf(out, "  accuracy  unknown: no row holds a move that was a choice\n");
        return;
    }
    buffer_printf(out, "  accuracy  %.0f of 1000", accuracy->mean);
    if (accuracy->count > 1)
        buffer_printf(out, " (95%% interval %.0f to %.0f)", accuracy->low, accuracy->high);
    if (reviewed->games < games)
        buffer_printf(out, ", in the %zu of %zu games that have moves", reviewed->games, games);
    if (luck->count == 0)
        buffer_printf(out, "\n  luck      unknown on this size");
    else
        buffer_printf(out, "\n  luck      %+.1f %s a game", luck->mean, reviewed->unit);
    if (luck->count > 1)
        buffer_printf(out, " (95%% interval %+.1f to %+.1f)", luck->low, luck->high);
    buffer_printf(out, "\n");
    put_worst_moves(reviewed, out);
}

static void put_endings(const Summary *summary, Buffer *out) {
    if (summary->endings[ENDING_MAX_MOVES] > 0)
        buffer_printf(out, "  max-moves %zu cut at %" PRIu64 " moves\n",
                      summary->endings[ENDING_MAX_MOVES], summary->max_moves);
    if (summary->resumed_unchecked > 0)
        buffer_printf(out,
                      "  resumed   %zu from the file; in %zu, unchecked that the bot is the same\n",
                      summary->resumed, summary->resumed_unchecked);
    else if (summary->resumed > 0)
        buffer_printf(out, "  resumed   %zu from the file\n", summary->resumed);
    if (summary->unchecked > 0)
        buffer_printf(out, "  unchecked %zu, since their rows lack moves\n", summary->unchecked);
    if (summary->failures == 0) buffer_printf(out, "  failures  none");
    if (summary->failures > 0)
        buffer_printf(out, "  failures  %zu of %zu", summary->failures, summary->count);
    const char *joint = ":";
    for (int ending = ENDING_ILLEGAL; ending < ENDINGS; ending++) {
        if (summary->endings[ending] == 0) continue;
        buffer_printf(out, "%s %zu %s", joint, summary->endings[ending], ending_names[ending]);
        joint = ",";
    }
    buffer_printf(out, "\n");
}

static void put_versus(const PairedComparison *versus, Buffer *out) {
    static const char *const verdicts[] = {
        [PAIRED_BETTER] = "better than ",
        [PAIRED_WORSE] = "worse than ",
        [PAIRED_UNCLEAR] = "no clear difference from ",
        [PAIRED_SAME] = "the same scores as ",
        [PAIRED_TOO_FEW] = "too few common seeds to compare with ",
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
    buffer_printf(out, "  verdict   ");
    put_name(verdicts[versus->verdict], versus->first, versus->unchecked ? " (unchecked)\n" : "\n",
             out);
}

static void put_summary(const Summary *summary, Buffer *out) {
    if (!summary->versus.first)
        buffer_printf(out, "Rules: size=%dx%d four=%d\n\n", summary->rules.rows,
                      summary->rules.columns, summary->rules.four);
    put_name("", summary->bot, "\n", out);
    put_scores(summary, out);
    put_chart(summary, out);
    if (summary->reviewed.wanted) put_reviewed(&summary->reviewed, summary->count, out);
    if (summary->rate > 0)
        buffer_printf(out, "  speed     %.*f moves a second\n", summary->rate < 10 ? 2 : 0,
                      summary->rate);
    put_endings(summary, out);
    if (summary->versus.first) put_versus(&summary->versus, out);
}

void report_text(const Summary *summaries, size_t count, const Results *results, Buffer *out) {
    if (count == 0) buffer_printf(out, "There is no game to report.\n");
    for (size_t i = 0; i < count; i++) {
        if (i > 0) buffer_printf(out, "\n");
        put_summary(&summaries[i], out);
    }
    for (const BotResults *bot = results->bots; bot < results->bots + results->bot_count; bot++) {
        if (bot->contradicted || bot->disputed) put_name("\nLeft out for ", bot, "\n", out);
        if (bot->contradicted)
            buffer_printf(out, "  rows that their moves contradict: %zu\n", bot->contradicted);
        if (bot->disputed)
            buffer_printf(out, "  games that have two different results: %zu\n", bot->disputed);
    }
}
