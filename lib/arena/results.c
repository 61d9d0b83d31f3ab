#include "arena/results.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

const char *const ending_names[ENDINGS + 1] = {"over", "max-moves", "illegal", "timeout", "crash"};

int results_find_bot(const Results *results, Text name) {
    for (int bot = 0; bot < results->bot_count; bot++)
        if (text_equals(buffer_text(&results->bots[bot].name), name)) return bot;
    return -1;
}

bool results_add_bot(Results *results, Text name, uint16_t *bot, Fault *fault) {
    int found = results_find_bot(results, name);
    if (found < 0) {
        if (results->bot_count == RESULTS_MAX_BOTS)
            return FAIL(fault, FAULT_LIMIT, "there are more than %d bots", RESULTS_MAX_BOTS);
        found = results->bot_count++;
        buffer_add(&results->bots[found].name, name);
    }
    *bot = (uint16_t)found;
    return true;
}

void results_add(Results *results, Result result, Text play) {
    Buffer *moves = &results->bots[result.bot].moves;
    if (result.from_file && !result.unchecked && moves->size < results->moves_wanted) {
        result.play = (uint32_t)moves->size + 1;
        buffer_reserve(moves, play.size + 1); /* allocates even for a game of no moves */
        buffer_add(moves, play);
    }
    if (results->count == results->capacity) {
        results->capacity += results->capacity / 2 + 256;
        if (results->capacity > SIZE_MAX / sizeof result) memory_exit();
        results->games = memory_or_exit(realloc(results->games, results->capacity * sizeof result));
    }
    results->games[results->count++] = result;
}

/* ---- Sorting ---- */

static int compare(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

/* Packs the rules and the bot into one key for sorting. */
static uint64_t rules_and_bot(const Result *game) {
    return (uint64_t)game->rules.rows << 32 | (uint64_t)game->rules.columns << 24 |
           (uint64_t)game->rules.four << 16 | game->bot;
}

static int compare_games(const void *first, const void *second) {
    const Result *a = first, *b = second;
    int order = compare(rules_and_bot(a), rules_and_bot(b));
    return order ? order : compare(a->seed, b->seed);
}

static bool have_same_figures(const Result *a, const Result *b) {
    return a->score == b->score && a->moves == b->moves && a->max == b->max &&
           a->ending == b->ending;
}

/* Fails unless all the games with the same rules could have had the same --max-moves. A file does
 * not record that limit, but any game that was cut short shows its value. The games must be
 * sorted. */
static bool check_limits(const Results *results, Fault *fault) {
    const Result *games = results->games;
    for (size_t first = 0, end = 0; first < results->count; first = end) {
        const Result *cut = NULL;
        for (; end < results->count && game_rules_match(games[end].rules, games[first].rules);
             end++)
            if (games[end].ending == ENDING_MAX_MOVES && (!cut || games[end].moves < cut->moves))
                cut = &games[end];
        for (size_t i = first; cut && i < end; i++)
            if (!results_fits_limit(&games[i], cut->moves))
                return REJECT(fault,
                              "these games had different --max-moves, so report them separately: "
                              "seed %" PRIu64 " was cut at %" PRIu32 " moves, but seed %" PRIu64
                              " went on to %" PRIu32,
                              cut->seed, cut->moves, games[i].seed, games[i].moves);
    }
    return true;
}

bool results_sort(Results *results, Fault *fault) {
    if (results->count == 0) return true;
    qsort(results->games, results->count, sizeof *results->games, compare_games);
    if (!check_limits(results, fault)) return false;
    Result *kept = results->games;
    for (const Result *game = kept + 1; game < results->games + results->count; game++) {
        if (compare_games(kept, game) != 0)
            *++kept = *game;
        else if (!have_same_figures(kept, game))
            kept->disputed = true;
        else if (kept->unchecked && !kept->disputed)
            *kept = *game;
    }
    results->count = (size_t)(kept - results->games) + 1;
    return true;
}

bool results_has(const Results *results, size_t sorted, const Result *game) {
    return sorted > 0 && bsearch(game, results->games, sorted, sizeof *game, compare_games);
}

void results_free(Results *results) {
    for (int bot = 0; bot < results->bot_count; bot++) {
        buffer_free(&results->bots[bot].name);
        buffer_free(&results->bots[bot].moves);
    }
    free(results->games);
}
