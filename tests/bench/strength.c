/* How well the built-in player plays, how true its values are, and what a move costs.
 *
 *     strength DEPTH GAMES [OPTIONS [FIRST_SEED]]
 *
 * Depth 0 is the default depth. OPTIONS are those of `new`, and the first seed is 1 unless given.
 */
#include "../support/hints.h"
#include "calibration.h"
#include "commands/interpreter.h"
#include "simd/move4.h"
#include "system/system.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TILE_KINDS = 64, TILES_SHOWN = 7 };

typedef struct {
    double games, moves, depths, scores, squared_scores, slowest;
    double reached[TILE_KINDS];
    int top_tile;
    Bin bins[BINS];
} Totals;

static _Noreturn void usage(void) {
    fputs("usage: strength DEPTH GAMES [OPTIONS [FIRST_SEED]]\n", stderr);
    exit(2);
}

static uint64_t number(const char *text, uint64_t least, uint64_t most) {
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || errno || value < least || value > most) usage();
    return value;
}

static void ignore(void *context, Text reply) { (void)context, (void)reply; }

static CoreGame new_game(Interpreter *engine, uint64_t seed, const char *options) {
    char line[1000];
    snprintf(line, sizeof line, "new %" PRIu64 " %s", seed, options);
    if (interpreter_run(engine, text_of(line), 1) != ANSWER_OK) usage();
    return engine->game->now.core;
}

static void play(Hinter *hinter, CoreGame game, int depth, Totals *totals) {
    for (;;) {
        Nanoseconds start = depth == HINT_DEFAULT_DEPTH ? clock_now() : 0;
        Hint hint = hint_of(hinter, &game.board, game.rules.four, depth);
        if (start) totals->slowest = fmax(totals->slowest, (double)(clock_now() - start));
        if (hint.legal == 0) break;
        move4_play(&game, hint.move);
        totals->depths += hint.depth;
        calibration_add(totals->bins, &hint);
    }
    calibration_end_game(totals->bins, &(Hint){0});
    int top_tile = core_max_tile(&game.board);
    for (int tile = 1; tile <= top_tile; tile++)
        totals->reached[tile]++;
    if (top_tile > totals->top_tile) totals->top_tile = top_tile;
    totals->games++;
    totals->moves += (double)game.moves;
    totals->scores += (double)game.score;
    totals->squared_scores += (double)game.score * (double)game.score;
}

static void report(const Totals *totals, double seconds) {
    double mean = totals->scores / totals->games;
    double variance = (totals->squared_scores - totals->scores * mean) / (totals->games - 1);
    printf("mean %.0f +- %.0f (95%%, %.0f games)\n", mean, 1.96 * sqrt(variance / totals->games),
           totals->games);
    printf("reached");
    for (int tile = 1; tile <= totals->top_tile; tile++)
        if (tile > totals->top_tile - TILES_SHOWN)
            printf(" %.0f:%.1f%%", (double)core_value((CoreTile)tile),
                   100 * totals->reached[tile] / totals->games);
    printf("\n%.0f ns a move, at a mean depth of %.2f\n", 1e9 * seconds / totals->moves,
           totals->depths / totals->moves);
    if (totals->slowest > 0) printf("the slowest hint took %.0f ms\n", totals->slowest / 1e6);
    calibration_report(totals->bins);
}

int main(int argc, char **argv) {
    if (argc < 3 || argc > 5) usage();
    int depth = (int)number(argv[1], 0, HINT_MAX_DEPTH);
    uint64_t games = number(argv[2], 2, UINT32_MAX);
    const char *options = argc > 3 ? argv[3] : "";
    uint64_t seed = argc > 4 ? number(argv[4], 0, UINT64_MAX) : 1;

    Interpreter *engine = interpreter_create((Settings){0}, (Sink){ignore, NULL});
    Hinter *hinter = hint_create();
    bool ready = engine && hinter;
    Totals totals = {0};
    for (uint64_t game = 0; ready && game < games; game++)
        play(hinter, new_game(engine, seed + game, options), depth, &totals);
    if (ready)
        report(&totals, (double)clock() / CLOCKS_PER_SEC);
    else
        fputs("strength: out of memory\n", stderr);
    hint_destroy(hinter);
    interpreter_destroy(engine);
    return !ready;
}
