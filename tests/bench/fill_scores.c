/* fill_scores COUNT MOVES: prints a scores file of so many 4x4 games of so many moves, without the
 * wait for the disk that each `submit` would take. Each name has ten games. */
#include "protocol/notation.h"
#include "scores/file.h"
#include "search/hint.h"

#include <stdio.h>
#include <stdlib.h>

/* Playing each game would take minutes, so this many are repeated under other names. */
enum { DIFFERENT_GAMES = 100 };

static void play(Hinter *hinter, uint64_t seed, uint64_t moves, Entry *entry, Buffer *letters) {
    CoreGame game = core_new(core_classic_rules(), seed);
    Hint hint;
    const HintRequest request = {game.rules.four, .depth = 1};
    while (game.moves < moves && hint_search(hinter, &game.board, request, &hint) && hint.legal) {
        game = core_move(&game, hint.move);
        buffer_add(letters, (Text){&NOTATION_LETTERS[hint.move], 1});
    }
    *entry = (Entry){game.score, 1767225600, seed, game.rules, .play = buffer_text(letters)};
}

int main(int argc, char **argv) {
    static Entry entries[DIFFERENT_GAMES];
    static Buffer letters[DIFFERENT_GAMES], file;
    Hinter *hinter = argc == 3 ? hint_create() : NULL;
    if (!hinter) return 2;
    for (uint64_t seed = 0; seed < DIFFERENT_GAMES; seed++)
        play(hinter, seed, strtoull(argv[2], NULL, 10), &entries[seed], &letters[seed]);
    hint_destroy(hinter);

    buffer_printf(&file, SCORES_HEADER "\n");
    for (unsigned long line = strtoul(argv[1], NULL, 10); line-- > 0;) {
        char name[32];
        snprintf(name, sizeof name, "Player%lu", line / 10);
        Entry entry = entries[line % DIFFERENT_GAMES];
        entry.name = text_of(name);
        entry_write(&entry, &file);
    }
    return file.failed || !io_print(buffer_text(&file));
}
