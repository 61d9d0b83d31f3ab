#include "audit/repeats.h"

#include <string.h>

static bool is_as_before(const Repeats *repeats, const CoreBoard *board) {
    return memcmp(&repeats->boards[repeats->played], board, sizeof *board) == 0;
}

NewSamples repeats_open(Repeats *repeats, const CoreBoard *board) {
    repeats->played = 0;
    repeats->spawns = 0;
    repeats->comparing = repeats->known > 0 && is_as_before(repeats, board);
    if (repeats->comparing) return (NewSamples){0};
    *repeats = (Repeats){.boards = {*board}, .repeated = repeats->repeated};
    return (NewSamples){.opening = true};
}

NewSamples repeats_move(Repeats *repeats, CoreDirection move, const CoreBoard *after,
                        bool spawned) {
    repeats->spawns += spawned;
    NewSamples fresh = {.spawn = !repeats->comparing && repeats->spawns > repeats->counted};
    if (fresh.spawn) repeats->counted = repeats->spawns;
    if (repeats->played == REPEATS_MOVES) return fresh;

    repeats->moves[repeats->played++] = move;
    if (repeats->comparing && is_as_before(repeats, after)) {
        repeats->comparing = repeats->played < repeats->known;
        repeats->repeated += !repeats->comparing;
        return fresh;
    }
    /* The boards differ, so this is a new game after all, and its opening counts. The spawn that
     * showed the difference does not count. It was selected for being different, which would bias
     * the sample. */
    if (repeats->comparing) {
        fresh.opening = true;
        repeats->comparing = false;
        repeats->counted = repeats->spawns;
    }
    repeats->boards[repeats->played] = *after;
    repeats->known = repeats->played;
    return fresh;
}
