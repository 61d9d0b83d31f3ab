/* fill_scores COUNT: prints a scores file of so many whole random games, without the wait for the
 * disk that each `submit` would take. */
#include "protocol/notation.h"
#include "scores/file.h"
#include "simd/move4.h"

#include <stdlib.h>

int main(int argc, char **argv) {
    Buffer file = {0}, play = {0};
    buffer_printf(&file, SCORES_HEADER "\n");
    for (uint64_t seed = argc > 1 ? strtoull(argv[1], NULL, 10) : 0, turn = 0; seed > 0; seed--) {
        CoreGame game = core_new(core_classic_rules(), seed);
        for (play.size = 0; move4_status(&game).legal;) {
            CoreDirection direction = (CoreDirection)(core_draw(0, ++turn) % CORE_DIRECTIONS);
            if (move4_play(&game, direction))
                buffer_add(&play, (Text){&NOTATION_LETTERS[direction], 1});
        }
        entry_write(&(Entry){game.score, 1767225600 + seed, seed, game.rules, buffer_text(&play),
                             text_of("A. Player")},
                    &file);
    }
    bool written = !file.failed && io_print(buffer_text(&file));
    buffer_free(&file);
    buffer_free(&play);
    return !written;
}
