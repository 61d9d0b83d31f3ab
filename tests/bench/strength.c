/* How well the built-in player plays, and what a move costs.
 *
 *     strength DEPTH GAMES [FIRST_SEED [ROWS COLUMNS [FOUR]]]
 *
 * Depth 0 is the default depth. The first seed is 1 unless given. */
#include "core.h"
#include "fast/move4.h"
#include "search/hint.h"

#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TILE_KINDS = 64, TILES_SHOWN = 7 };

typedef struct {
    double games, moves, depths, scores, squared_scores;
    double reached[TILE_KINDS];
    int top_tile;
} Tally;

static _Noreturn void usage(void) {
    fputs("usage: strength DEPTH GAMES [FIRST_SEED [ROWS COLUMNS [FOUR]]]\n", stderr);
    exit(2);
}

static uint64_t number(const char *text, uint64_t least, uint64_t most) {
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || errno || value < least || value > most) usage();
    return value;
}

static void play(Hinter *hinter, CoreGame game, int depth, Tally *tally) {
    for (;;) {
        Hint hint = hint_search(hinter, &game.board, game.rules.four, depth);
        if (hint.legal == 0) break;
        move4_play(&game, hint.move);
        tally->depths += hint.depth;
    }
    int top_tile = core_max_tile(&game.board);
    for (int tile = 1; tile <= top_tile; tile++)
        tally->reached[tile]++;
    if (top_tile > tally->top_tile) tally->top_tile = top_tile;
    tally->games++;
    tally->moves += (double)game.moves;
    tally->scores += (double)game.score;
    tally->squared_scores += (double)game.score * (double)game.score;
}

static void report(const Tally *tally, double seconds) {
    double mean = tally->scores / tally->games;
    double variance = (tally->squared_scores - tally->scores * mean) / (tally->games - 1);
    printf("mean %.0f +- %.0f (95%%, %.0f games)\n", mean, 1.96 * sqrt(variance / tally->games),
           tally->games);
    printf("reached");
    for (int tile = 1; tile <= tally->top_tile; tile++)
        if (tile > tally->top_tile - TILES_SHOWN)
            printf(" %.0f:%.1f%%", (double)core_value((CoreTile)tile),
                   100 * tally->reached[tile] / tally->games);
    printf("\n%.0f ns a move, at a mean depth of %.2f\n", 1e9 * seconds / tally->moves,
           tally->depths / tally->moves);
}

int main(int argc, char **argv) {
    if (argc < 3 || argc == 5 || argc > 7) usage();
    int depth = (int)number(argv[1], 0, HINT_MAX_DEPTH);
    uint64_t games = number(argv[2], 2, UINT32_MAX);
    uint64_t seed = argc > 3 ? number(argv[3], 0, UINT64_MAX) : 1;
    CoreRules rules = core_classic_rules();
    if (argc > 5) {
        rules.rows = (uint8_t)number(argv[4], CORE_MIN_SIDE, CORE_MAX_SIDE);
        rules.columns = (uint8_t)number(argv[5], CORE_MIN_SIDE, CORE_MAX_SIDE);
    }
    if (argc > 6) rules.four = (uint8_t)number(argv[6], 0, 100);

    Hinter *hinter = hint_create();
    if (!hinter) {
        fputs("strength: out of memory\n", stderr);
        return 1;
    }
    Tally tally = {0};
    for (uint64_t game = 0; game < games; game++)
        play(hinter, core_new(rules, seed + game), depth, &tally);
    report(&tally, (double)clock() / CLOCKS_PER_SEC);
    hint_destroy(hinter);
    return 0;
}
