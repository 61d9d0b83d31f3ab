/* Shows how to embed the rules in a C program. It plays one game with core.c, and no engine.
 *
 *     cc -I. examples/clients/embed.c core.c -o embed && ./embed [SEED] */
#include "core.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static CoreDirection first_legal(const CoreBoard *board) {
    CoreDirections legal = core_legal(board);
    CoreDirection direction = CORE_LEFT;
    while (direction < CORE_DOWN && !(legal >> direction & 1))
        direction++;
    return direction;
}

int main(int argc, char **argv) {
    const char *text = argc > 1 ? argv[1] : "42";
    char *end;
    errno = 0;
    uint64_t seed = strtoull(text, &end, 10);
    if (errno || *end || !isdigit((unsigned char)*text)) {
        fputs("the seed must be a number from 0 to 2^64-1\n", stderr);
        return 2;
    }

    CoreGame game = core_new(core_classic_rules(), seed);
    while (core_state(&game) != CORE_OVER)
        game = core_move(&game, first_legal(&game.board));
    printf("score %" PRIu64 " in %" PRIu64 " moves\n", game.score, game.moves);
    return 0;
}
