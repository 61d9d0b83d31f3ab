/* Writes a match's report as one line of JSON. docs/arena.md lists the fields. Seeds are written as
 * strings, as in the protocol, because many JSON readers would round a 64-bit number. */
#include "arena/report.h"

#include "protocol/notation.h"
#include "protocol/reply.h"

#include <inttypes.h>

/* Writes `before`, and opens an object whose first member is the bot's name. */
static void open_with_name(const char *before, const BotResults *bot, Buffer *out) {
    buffer_printf(out, "%s{\"bot\":\"", before);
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

static void put_estimate(const char *key, const char *interval, const Estimate *estimate,
                         Buffer *out) {
    put_number_or_null(key, estimate->count > 0, 3, estimate->mean, out);
    if (estimate->count > 1)
        buffer_printf(out, ",\"%s\":[%.3f,%.3f]", interval, estimate->low, estimate->high);
    else
        buffer_printf(out, ",\"%s\":null", interval);
}

static void put_worst_moves(const BotReview *reviewed, Buffer *out) {
    buffer_printf(out, ",\"worst\":[");
    for (size_t i = 0; i < reviewed->worst_count; i++) {
        const WorstMove *worst = &reviewed->worst[i];
        const Turn *turn = &worst->turn;
        buffer_printf(out, "%s{\"seed\":\"%" PRIu64 "\",\"move\":%zu", i > 0 ? "," : "",
                      worst->seed, worst->move);
        buffer_printf(out, ",\"played\":\"%c\",\"best\":\"%c\",\"loss\":%" PRIu64,
                      NOTATION_LETTERS[turn->played], NOTATION_LETTERS[turn->best], turn->loss);
        buffer_printf(out, ",\"grade\":\"%s\",\"board\":", review_grade_name(turn->grade));
        reply_add_board(out, true, &turn->board);
        buffer_printf(out, "}");
    }
    buffer_printf(out, "]");
}

static void put_reviewed(const BotReview *reviewed, Buffer *out) {
    buffer_printf(out, ",\"reviewed\":%zu", reviewed->games);
    put_estimate("accuracy", "accuracy_interval", &reviewed->accuracy, out);
    put_estimate("luck", "luck_interval", &reviewed->luck, out);
    if (reviewed->has_luck)
        buffer_printf(out, ",\"luck_unit\":\"%s\"", reviewed->unit);
    else
        buffer_printf(out, ",\"luck_unit\":null");
    put_worst_moves(reviewed, out);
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
    buffer_printf(out, "},\"failures\":%zu,\"disputed\":%zu", summary->failures,
                  summary->bot->disputed);
    buffer_printf(out, ",\"unchecked\":%zu,\"resumed\":%zu,\"resumed_unchecked\":%zu",
                  summary->unchecked, summary->resumed, summary->resumed_unchecked);
}

static void put_versus(const PairedComparison *versus, Buffer *out) {
    static const char *const verdicts[] = {
        [PAIRED_BETTER] = "better", [PAIRED_WORSE] = "worse",     [PAIRED_UNCLEAR] = "unclear",
        [PAIRED_SAME] = "same",     [PAIRED_TOO_FEW] = "too-few",
    };
    open_with_name(",\"paired\":", versus->first, out);
    buffer_printf(out, ",\"games\":%zu", versus->difference.count);
    put_estimate("difference", "interval", &versus->difference, out);
    buffer_printf(out, ",\"ahead\":%zu,\"behind\":%zu,\"verdict\":\"%s\",\"unchecked\":%zu}",
                  versus->ahead, versus->behind, verdicts[versus->verdict], versus->unchecked);
}

static void put_summary(const Summary *summary, Buffer *out) {
    buffer_printf(out, ",\"size\":\"%dx%d\",\"four\":%d", summary->rules.rows,
                  summary->rules.columns, summary->rules.four);
    buffer_printf(out, ",\"seed\":\"%" PRIu64 "\",\"last_seed\":\"%" PRIu64 "\"",
                  summary->first_seed, summary->last_seed);
    buffer_printf(out, ",\"games\":%zu", summary->count);
    put_estimate("mean", "interval", &summary->score, out);
    buffer_printf(out, ",\"median\":%.16g,\"best\":%" PRIu64 ",\"best_seed\":\"%" PRIu64 "\"",
                  summary->median, summary->best->score, summary->best->seed);
    buffer_printf(out, ",\"moves\":%" PRIu64, summary->moves);
    put_number_or_null("moves_per_second", summary->rate > 0, 3, summary->rate, out);
    put_number_or_null("max_moves", summary->endings[ENDING_MAX_MOVES] > 0, 0,
                       (double)summary->max_moves, out);
    put_counts(summary, out);
    if (summary->reviewed.wanted) put_reviewed(&summary->reviewed, out);
    if (summary->versus.first)
        put_versus(&summary->versus, out);
    else
        buffer_printf(out, ",\"paired\":null");
    buffer_printf(out, "}");
}

void report_json(const Summary *summaries, size_t count, const Results *results, Buffer *out) {
    buffer_printf(out, "{\"bots\":[");
    for (size_t i = 0; i < count; i++) {
        open_with_name(i > 0 ? "," : "", summaries[i].bot, out);
        put_summary(&summaries[i], out);
    }
    buffer_printf(out, "],\"left_out\":[");
    const char *joint = "";
    for (const BotResults *bot = results->bots; bot < results->bots + results->bot_count; bot++) {
        if (!bot->contradicted && !bot->disputed) continue;
        open_with_name(joint, bot, out);
        buffer_printf(out, ",\"contradicted\":%zu,\"disputed\":%zu}", bot->contradicted,
                      bot->disputed);
        joint = ",";
    }
    buffer_printf(out, "]}\n");
}
