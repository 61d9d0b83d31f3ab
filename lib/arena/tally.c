#include "arena/tally.h"

#include <inttypes.h>
#include <stdlib.h>

const char *const tally_endings[ENDINGS + 1] = {"over", "max-moves", "illegal", "timeout", "crash"};

int tally_find_bot(const Tally *tally, Text name) {
    for (int bot = 0; bot < tally->bot_count; bot++)
        if (text_equals(buffer_text(&tally->bots[bot].name), name)) return bot;
    return -1;
}

bool tally_bot(Tally *tally, Text name, uint16_t *bot, Fault *fault) {
    int found = tally_find_bot(tally, name);
    if (found < 0) {
        if (tally->bot_count == TALLY_MAX_BOTS)
            return FAIL(fault, FAULT_LIMIT, "there are more than %d bots", TALLY_MAX_BOTS);
        found = tally->bot_count++;
        buffer_add(&tally->bots[found].name, name);
    }
    *bot = (uint16_t)found;
    return !tally->bots[found].name.failed || OUT_OF_MEMORY(fault);
}

bool tally_add(Tally *tally, const Result *result, Fault *fault) {
    if (tally->count == tally->capacity) {
        size_t capacity = tally->capacity + tally->capacity / 2 + 256;
        Result *games = capacity < SIZE_MAX / sizeof *games
                            ? realloc(tally->games, capacity * sizeof *games)
                            : NULL;
        if (!games) return OUT_OF_MEMORY(fault);
        tally->games = games;
        tally->capacity = capacity;
    }
    tally->games[tally->count++] = *result;
    return true;
}

/* ---- Settling ---- */

static int compare(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

static uint64_t rules_and_bot(const Result *game) {
    return (uint64_t)game->rules.rows << 32 | (uint64_t)game->rules.columns << 24 |
           (uint64_t)game->rules.four << 16 | game->bot;
}

static int compare_games(const void *first, const void *second) {
    const Result *a = first, *b = second;
    int order = compare(rules_and_bot(a), rules_and_bot(b));
    return order ? order : compare(a->seed, b->seed);
}

/* Chooses between two results of one game: always alike, and without favouring high or low. */
static uint64_t lot(const Result *game) {
    uint64_t rest = (uint64_t)game->moves << 16 | (uint64_t)game->max << 8 | game->ending;
    return core_draw(core_draw(game->seed, game->score), rest);
}

/* A file does not say what --max-moves was, but a game that it cut does. */
static bool check_limits(const Tally *tally, Fault *fault) {
    const Result *games = tally->games;
    for (size_t first = 0, end = 0; first < tally->count; first = end) {
        const Result *cut = NULL;
        for (; end < tally->count && game_rules_match(games[end].rules, games[first].rules); end++)
            if (games[end].ending == ENDING_MAX_MOVES && (!cut || games[end].moves < cut->moves))
                cut = &games[end];
        for (size_t i = first; cut && i < end; i++)
            if (!tally_fits_limit(&games[i], cut->moves))
                return REJECT(fault,
                              "these games had different --max-moves, so report them separately: "
                              "seed %" PRIu64 " was cut at %" PRIu32 " moves, but seed %" PRIu64
                              " went on to %" PRIu32,
                              cut->seed, cut->moves, games[i].seed, games[i].moves);
    }
    return true;
}

bool tally_settle(Tally *tally, Fault *fault) {
    if (tally->count == 0) return true;
    qsort(tally->games, tally->count, sizeof *tally->games, compare_games);
    if (!check_limits(tally, fault)) return false;
    Result *kept = tally->games;
    for (const Result *game = kept + 1; game < tally->games + tally->count; game++) {
        if (compare_games(kept, game) != 0) {
            *++kept = *game;
        } else if (lot(game) != lot(kept)) {
            if (lot(game) < lot(kept)) *kept = *game;
            kept->disputed = true;
        }
    }
    tally->count = (size_t)(kept - tally->games) + 1;
    return true;
}

bool tally_has(const Tally *tally, size_t settled, const Result *game) {
    return settled > 0 && bsearch(game, tally->games, settled, sizeof *game, compare_games);
}

bool tally_has_failures(const Tally *tally) {
    for (size_t i = 0; i < tally->count; i++)
        if (tally->games[i].ending >= ENDING_ILLEGAL) return true;
    return false;
}

void tally_free(Tally *tally) {
    for (int bot = 0; bot < tally->bot_count; bot++)
        buffer_free(&tally->bots[bot].name);
    free(tally->games);
}
