/* Setting a match up. jobs.c plays it. */
#include "arena/match.h"

#include <inttypes.h>

bool match_add_bot(Match *match, const char *command, Fault *fault) {
    if (match->bot_count == MATCH_MAX_BOTS)
        return REJECT(fault, "a match takes at most %d bots", MATCH_MAX_BOTS);
    if (!bot_parse(command, &match->bots[match->bot_count++], fault)) return false;

    Buffer name = {0};
    buffer_add(&name, text_trim(text_of(command)));
    size_t size = name.size;
    for (int copy = 2; !name.failed && tally_find_bot(&match->tally, buffer_text(&name)) >= 0;) {
        name.size = size;
        buffer_printf(&name, " #%d", copy++);
    }
    uint16_t number;
    bool added = name.failed ? OUT_OF_MEMORY(fault)
                             : tally_bot(&match->tally, buffer_text(&name), &number, fault);
    buffer_free(&name);
    return added;
}

/* Seeds that people choose are small, and a contest must not fall back on those. */
static void recall_random_seed(Match *match) {
    bool found = false;
    for (size_t i = 0; i < match->tally.count; i++) {
        const Result *game = &match->tally.games[i];
        if (!game_rules_match(game->rules, match->terms.rules) || game->seed <= UINT32_MAX)
            continue;
        if (!found || game->seed < match->seed) match->seed = game->seed;
        found = true;
    }
}

bool match_resume(Match *match, Fault *fault) {
    Tally *tally = &match->tally;
    if (match->seed_is_random) recall_random_seed(match);
    size_t kept = 0;
    for (size_t i = 0; i < tally->count; i++) {
        const Result *game = &tally->games[i];
        if (!game_rules_match(game->rules, match->terms.rules)) continue;
        if (!tally_fits_limit(game, match->terms.max_moves))
            return REJECT(fault,
                          "%s holds games with another --max-moves (seed %" PRIu64 " %s %" PRIu32
                          " moves); use another file",
                          quote_path(match->journal->found.name).string, game->seed,
                          game->ending == ENDING_MAX_MOVES ? "was cut at" : "went on to",
                          game->moves);
        if (game->bot < match->bot_count && game->seed - match->seed < match->games)
            tally->games[kept++] = *game;
    }
    tally->count = kept;
    return tally_settle(tally, fault);
}
