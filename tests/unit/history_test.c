/* Tests a game's history with random move lists, failed lists, undo and redo. The games are long
 * enough to fill many pages of history. A plain array of every position gives the expected
 * results. */
#include "check.h"
#include "game/game.h"

enum { MOST_MOVES = 4000, LONGEST_LIST = 300 };

static Game game;
static CoreGame kept[MOST_MOVES + LONGEST_LIST + 1];
static uint64_t now, length;

/* Writes a random move list. If `forcing`, a move forces its spawn whenever a randomly chosen cell
 * allows that. Stores each position reached after positions[0], and returns how many there are. */
static uint64_t make_list(char *list, bool forcing, CoreGame *positions) {
    uint64_t moves = 0;
    for (int left = 1 + random_below(random_below(2) ? 3 : LONGEST_LIST); left > 0; left--) {
        const CoreGame *from = &positions[moves];
        CoreDirection direction = (CoreDirection)random_below(CORE_DIRECTIONS);
        CoreSpawn spawn = {(CoreCell)random_below(core_cell_count(&from->board)),
                           (CoreTile)(1 + random_below(2))};
        CoreGame next = core_move_forced(from, direction, spawn);
        list += sprintf(list, "%c", "LRUD"[direction]);
        if (forcing && next.moves > from->moves)
            list += sprintf(list, "@%d,%d:%d", spawn.cell / from->board.columns,
                            spawn.cell % from->board.columns, 2 * spawn.tile);
        else
            next = core_move(from, direction);
        if (next.moves > from->moves) positions[++moves] = next;
    }
    return moves;
}

static void a_move_list_is_played_whole_or_not_at_all(void) {
    static CoreGame positions[LONGEST_LIST + 1];
    char list[LONGEST_LIST * NOTATION_MAX_MOVE_SIZE + 2];
    Fault fault;
    positions[0] = kept[now];
    uint64_t moves = make_list(list, random_below(2), positions);
    bool bad = random_below(4) == 0;
    if (bad) memcpy(list + strlen(list), "X", 2);
    CHECK(game_play(&game, text_of(list), &fault) == !bad);
    if (bad || moves == 0) return;
    memcpy(&kept[now], positions, (size_t)(moves + 1) * sizeof *positions);
    length = now += moves;
}

static void exported_moves_replay_to_the_current_position(void) {
    static char list[COUNT_OF(kept) * NOTATION_MAX_MOVE_SIZE];
    static Game copy;
    Fault fault;
    size_t size = game_write_moves(&game, &(uint64_t){0}, now, list, sizeof list);
    CHECK(size == game.now.list_size);
    game_start(&copy, &kept[0]);
    CHECK(now == 0 || game_play(&copy, (Text){list, size}, &fault));
    CHECK(same_game(&copy.now.core, &kept[now]));
    game_free(&copy);
}

int main(void) {
    uint64_t longest = 0;
    for (int round = 0; round < 60; round++) {
        kept[0] = core_new(random_rules(), random_bits());
        now = length = 0;
        game_start(&game, &kept[0]);
        for (int turn = 0; turn < 300 && now < MOST_MOVES; turn++) {
            if (random_below(2)) {
                a_move_list_is_played_whole_or_not_at_all();
            } else {
                int back = random_below(random_below(8) ? 140 : 1000);
                now = length > (uint64_t)back ? length - (uint64_t)back : 0;
                game_seek(&game, now);
            }
            CHECK(game.history.length == length && same_game(&game.now.core, &kept[now]));
        }
        exported_moves_replay_to_the_current_position();
        if (length > longest) longest = length;
    }
    CHECK(longest > 10 * (uint64_t)HISTORY_PAGE);
    game_free(&game);
    return 0;
}
