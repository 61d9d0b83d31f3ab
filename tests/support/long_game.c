/* long_game SIZE: prints a move list of exactly SIZE characters, every move of which takes effect
 * in `new 1 size=8`. Most of them force their spawn, which takes seven characters a move. */
#include "core.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    CoreGame game = core_new((CoreRules){.rows = 8, .columns = 8, .four = 10, .goal = 11}, 1);
    long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    for (int turn = 0; left > 0; turn = (turn + 1) % CORE_DIRECTIONS) {
        CoreDirection direction =
            (CoreDirection[]){CORE_LEFT, CORE_DOWN, CORE_RIGHT, CORE_UP}[turn];
        uint64_t moves = game.moves;
        game = core_move(&game, direction);
        if (game.moves == moves && core_state(&game) == CORE_OVER) return 1;
        if (game.moves == moves) continue;
        char move[] = {"LRUD"[direction],
                       '@',
                       (char)('0' + game.spawn.cell / 8),
                       ',',
                       (char)('0' + game.spawn.cell % 8),
                       ':',
                       (char)('0' + 2 * game.spawn.tile)};
        left -= (long)fwrite(move, 1, left >= 7 ? 7 : 1, stdout);
        if (ferror(stdout)) return 1;
    }
    return 0;
}
