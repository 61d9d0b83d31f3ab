/* Tests move4, the fast path for a single 4x4 game, against core.c. */
#include "check.h"
#include "simd/move4.h"

static void move4_agrees_with_the_core(const CoreGame *game) {
    Move4Status status = move4_status(game);
    CHECK(status.legal == core_legal(&game->board) && status.state == core_state(game));
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreGame expected = core_move(game, direction), actual = *game;
        CHECK(move4_play(&actual, direction) == (expected.moves > game->moves));
        CHECK(same_game(&actual, &expected));
    }
}

/* Tries every pattern of a line in each row and each column, on an empty board and among random
 * tiles. */
static void move4_agrees_on_every_line(CoreTile lowest) {
    for (int code = 0; code < 5 * 5 * 5 * 5; code++)
        for (int place = 0; place < 16; place++) {
            CoreRules rules = core_classic_rules();
            CoreBoard board =
                place & 8 ? random_board(rules) : (CoreBoard){.rows = 4, .columns = 4};
            for (int i = 0, rest = code; i < 4; i++, rest /= 5)
                board.cells[place & 4 ? 4 * i + place % 4 : 4 * (place % 4) + i] =
                    (CoreTile)(rest % 5 ? lowest + rest % 5 - 1 : 0);
            CoreGame game = core_new_from(rules, random_bits(), board.cells, 0);
            move4_agrees_with_the_core(&game);
        }
}

int main(void) {
    for (CoreTile lowest = 1; lowest <= 33; lowest += 4)
        move4_agrees_on_every_line(lowest);
    for (int i = 0; i < 100000; i++) {
        CoreRules rules = random_rules();
        CoreBoard board = random_board(rules);
        CoreGame game = core_new_from(rules, random_bits(), board.cells, random_bits() >> 14);
        move4_agrees_with_the_core(&game);
    }
    return 0;
}
