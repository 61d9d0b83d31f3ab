/* Lanes, a game at a time. */
#include "game/lanes.h"

#include <stdlib.h>
#include <string.h>

struct Lanes {
    size_t count, area;
    uint32_t max_moves;
    char *cells, *legal, *gain;
    CoreGame games[];
};

static void show(Lanes *lanes, size_t lane, uint64_t gain) {
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyz";
    const CoreGame *game = &lanes->games[lane];
    for (size_t cell = 0; cell < lanes->area; cell++)
        lanes->cells[lane * lanes->area + cell] = digits[game->board.cells[cell]];
    lanes->legal[lane] = digits[game->moves < lanes->max_moves ? core_legal(&game->board) : 0];
    for (size_t digit = 0; digit < 8; digit++)
        lanes->gain[lane * 8 + digit] = digits[gain >> (28 - 4 * digit) & 15];
}

Lanes *lanes_create(size_t count, uint64_t seed, CoreRules rules, const Kernel *kernel) {
    (void)kernel;
    size_t area = (size_t)rules.rows * rules.columns;
    Lanes *lanes = malloc(sizeof *lanes + count * (sizeof(CoreGame) + area + 9));
    if (!lanes) return NULL;
    char *text = (char *)(lanes->games + count);
    *lanes = (Lanes){count, area, LANES_MAX_MOVES, text + 9 * count, text + 8 * count, text};
    for (size_t lane = 0; lane < count; lane++) {
        lanes->games[lane] = core_new(rules, seed + lane);
        show(lanes, lane, 0);
    }
    return lanes;
}

void lanes_destroy(Lanes *lanes) { free(lanes); }

size_t lanes_count(const Lanes *lanes) { return lanes->count; }

bool lanes_step(Lanes *lanes, const char *letters, size_t *bad) {
    static const char names[] = "lrud";
    for (*bad = 0; *bad < lanes->count; ++*bad)
        if (!strchr(names, letters[*bad] | ' ')) return false;
    for (size_t lane = 0; lane < lanes->count; lane++) {
        CoreGame *game = &lanes->games[lane], before = *game;
        bool over = lanes->legal[lane] == '0';
        *game = over ? core_new(game->rules, game->seed + lanes->count)
                     : core_move(game, (CoreDirection)(strchr(names, letters[lane] | ' ') - names));
        show(lanes, lane, over ? 0 : game->score - before.score);
    }
    return true;
}

LanesField lanes_cells(const Lanes *lanes) {
    return (LanesField){lanes->cells, lanes->count * lanes->area};
}

LanesField lanes_legal(const Lanes *lanes) { return (LanesField){lanes->legal, lanes->count}; }

LanesField lanes_gain(const Lanes *lanes) { return (LanesField){lanes->gain, lanes->count * 8}; }

void lanes_limit_moves(Lanes *lanes, uint32_t moves) { lanes->max_moves = moves; }
