/* Expectimax on packed boards, with the network's values at its leaves.
 *
 * Depth 1 leaves nothing out. A deeper search saves time in two ways: it does not follow a reply
 * that the network finds hopeless, and it follows a rare spawn one level less far. */
#include "search/search.h"

enum {
    RARE_ODDS = 10, /* in percent */
    REPLY_WORK = 4,
};

/* The network is least sure of itself where the game hangs in the balance, so the margin is widest
 * for values halfway to the most. */
bool expectimax_is_hopeless(uint32_t value, uint32_t best) {
    uint64_t doubt = (uint64_t)best * (NETWORK_MAX_VALUE - best) / NETWORK_MAX_VALUE;
    return value + doubt / 8 + NETWORK_MOVE / 2 < best;
}

/* Different spawns often slide into the same afterstate, so most have been weighed before. */
static void weigh(Search *search, const Packed *boards, int count, int *log_odds) {
    Packed unknown[CORE_DIRECTIONS];
    int places[CORE_DIRECTIONS], answers[CORE_DIRECTIONS], missing = 0;
    for (int i = 0; i < count; i++) {
        uint64_t slot = search_hash(boards[i], SEARCH_WEIGHED_BITS);
        log_odds[i] = search->weighed[slot].log_odds;
        unknown[missing] = boards[i];
        places[missing] = i;
        missing += search->weighed[slot].board != boards[i];
    }
    if (missing > 0) network_log_odds(&search->network, unknown, missing, answers);
    for (int i = 0; i < missing; i++) {
        uint64_t slot = search_hash(unknown[i], SEARCH_WEIGHED_BITS);
        search->weighed[slot].board = unknown[i];
        search->weighed[slot].log_odds = log_odds[places[i]] = answers[i];
    }
}

/* The value of the best move, each searched to `depth`; 0 if there is none. */
static uint32_t best_reply(Search *search, Packed board, uint64_t tile_sum, int depth) {
    const Network *network = &search->network;
    Packed after[CORE_DIRECTIONS];
    int log_odds[CORE_DIRECTIONS], count = packed_moves(&network->rules, board, after);
    search->work += REPLY_WORK;
    weigh(search, after, count, log_odds);

    uint64_t ceiling = network->ceilings[network_stage(tile_sum)];
    uint32_t guesses[CORE_DIRECTIONS], best_guess = 0, best = 0;
    for (int i = 0; i < count; i++) {
        guesses[i] = (uint32_t)(ceiling * network_chance(network, log_odds[i]) / NETWORK_CERTAIN);
        if (guesses[i] < NETWORK_MOVE) guesses[i] = NETWORK_MOVE; /* this move itself is certain */
        if (guesses[i] > best_guess) best_guess = guesses[i];
    }
    if (depth == 0) return best_guess;
    for (int i = 0; i < count; i++) {
        if (expectimax_is_hopeless(guesses[i], best_guess)) continue;
        uint32_t value = expectimax_value(search, after[i], tile_sum, depth);
        if (value > best) best = value;
    }
    return best;
}

uint32_t expectimax_value(Search *search, Packed board, uint64_t tile_sum, int depth) {
    SearchEntry *entry = search_entry(search, board, depth);
    if (search_knows(search, entry, board, depth)) return entry->value;
    if (search_must_stop(search)) return 0;

    Packed empty_cells = packed_empty_cells(&search->network.rules, board);
    uint64_t sum = 0;
    for (int kind = 0; kind < 2; kind++) {
        uint64_t odds = search->odds[kind];
        int further = odds <= RARE_ODDS && depth > 1 ? depth - 2 : depth - 1;
        for (Packed empty = empty_cells; odds != 0 && empty != 0; empty &= empty - 1)
            sum += odds * best_reply(search, board | (empty & -empty) << kind,
                                     tile_sum + (2U << kind), further);
    }
    /* A legal move leaves a cell empty. NOLINTNEXTLINE(clang-analyzer-core.DivideZero) */
    uint64_t mean = sum / (100 * (uint64_t)packed_count(empty_cells));
    return search_keep(search, entry, board, depth, NETWORK_MOVE + mean - mean / NETWORK_HORIZON);
}
