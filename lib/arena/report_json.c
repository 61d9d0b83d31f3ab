/* One bot's part of the report, as a JSON object. Seeds are strings, as in the protocol. */
#include "arena/report.h"

#include <inttypes.h>

static void open_with_name(const TallyBot *bot, Buffer *out) {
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
        buffer_printf(out, "%s\"%s\":%zu", ending == 0 ? "{" : ",", tally_endings[ending],
                      summary->endings[ending]);
    buffer_printf(out, "},\"failures\":%zu,\"disputed\":%zu", summary->failures, summary->disputed);
}

static void put_versus(const Versus *versus, Buffer *out) {
    static const char *const verdicts[] = {
        [VERDICT_BETTER] = "better", [VERDICT_WORSE] = "worse",     [VERDICT_UNCLEAR] = "unclear",
        [VERDICT_SAME] = "same",     [VERDICT_TOO_FEW] = "too-few",
    };
    open_with_name(versus->first, out);
    put_estimate("difference", &versus->difference, out);
    buffer_printf(out, ",\"ahead\":%zu,\"behind\":%zu,\"verdict\":\"%s\"}", versus->ahead,
                  versus->behind, verdicts[versus->verdict]);
}

void report_json(const Summary *summary, Buffer *out) {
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
        put_versus(&summary->versus, out);
    else
        buffer_printf(out, "null");
    buffer_printf(out, "}");
}
