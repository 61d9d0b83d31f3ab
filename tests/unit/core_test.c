/* Tests core.c, the rules, against a second way to slide a line and against laws that every game
 * obeys. */
#include "check.h"

/* The textbook method in three passes: close the gaps, merge pairs, close the gaps again. */
static void close_gaps(CoreTile *line, int length) {
    for (int pass = 0; pass < length; pass++)
        for (int i = 0; i + 1 < length; i++)
            if (line[i] == 0) {
                line[i] = line[i + 1];
                line[i + 1] = 0;
            }
}

static uint64_t slide_in_passes(CoreTile *line, int length) {
    uint64_t gain = 0;
    close_gaps(line, length);
    for (int i = 0; i + 1 < length; i++)
        if (line[i] != 0 && line[i] == line[i + 1]) {
            gain += UINT64_C(2) << line[i]++;
            line[i + 1] = 0;
        }
    close_gaps(line, length);
    return gain;
}

static void every_line_slides_as_in_three_passes(int length, int tiles) {
    int lines = 1;
    for (int i = 0; i < length; i++)
        lines *= tiles;
    for (int code = 0; code < lines; code++) {
        CoreTile line[CORE_MAX_SIDE] = {0}, expected[CORE_MAX_SIDE] = {0};
        uint8_t to[CORE_MAX_SIDE];
        for (int i = 0, rest = code; i < length; i++, rest /= tiles)
            line[i] = expected[i] = (CoreTile)(rest % tiles);
        CHECK(core_slide_line(line, length, to) == slide_in_passes(expected, length));
        CHECK(memcmp(line, expected, sizeof line) == 0);
    }
}

static CoreDirection turn_direction(CoreDirection direction, int symmetry) {
    unsigned turned = direction;
    if (symmetry & (direction < CORE_UP ? 1 : 2)) turned ^= 1;
    if (symmetry & 4) turned ^= 2;
    return (CoreDirection)turned;
}

static void a_turned_board_slides_the_same_way(const CoreBoard *board, CoreDirection direction) {
    CoreSlide slide = core_slide(board, direction);
    for (int symmetry = 0; symmetry < 8; symmetry++) {
        CoreBoard turned = turn_board(board, symmetry);
        CoreBoard expected = turn_board(&slide.board, symmetry);
        CoreSlide actual = core_slide(&turned, turn_direction(direction, symmetry));
        CHECK(same_board(&actual.board, &expected) && actual.gain == slide.gain);
    }
}

static void slide_reports_where_each_tile_went(const CoreBoard *board, CoreDirection direction) {
    CoreSlide slide = core_slide(board, direction);
    CHECK(slide.moved == !same_board(board, &slide.board));
    CHECK(slide.moved == (core_legal(board) >> direction & 1));
    uint64_t arrived[CORE_MAX_CELLS] = {0};
    for (int cell = 0; cell < core_cell_count(board); cell++)
        arrived[slide.to[cell]] += core_value(board->cells[cell]);
    for (int cell = 0; cell < CORE_MAX_CELLS; cell++)
        CHECK(arrived[cell] == core_value(slide.board.cells[cell]));
}

/* What the board's tiles would have scored if all were built from 2s. */
static uint64_t score_from_twos(const CoreBoard *board) {
    uint64_t score = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        if (board->cells[cell]) score += core_value(board->cells[cell]) * (board->cells[cell] - 1U);
    return score;
}

static void game_keeps_its_score_tiles_and_draws_in_step(CoreRules rules, uint64_t seed) {
    CoreGame game = core_new(rules, seed);
    CHECK(core_empty_count(&game.board) == core_cell_count(&game.board) - 2);
    uint64_t fours = (tile_sum(&game.board) - 4) / 2;
    for (int turn = 0; turn < 1000 && core_state(&game) != CORE_OVER; turn++) {
        CHECK((core_state(&game) == CORE_WON) == (core_max_tile(&game.board) >= rules.goal));
        CoreGame next = core_move(&game, (CoreDirection)random_below(CORE_DIRECTIONS));
        uint64_t added = tile_sum(&next.board) - tile_sum(&game.board);
        if (next.moves == game.moves)
            CHECK(same_board(&next.board, &game.board));
        else
            CHECK(next.moves == game.moves + 1 && (added == 2 || added == 4));
        fours += added == 4;
        CHECK(next.draws == next.moves + 2);
        CHECK(next.score == score_from_twos(&next.board) - 4 * fours);
        game = next;
    }
    if (core_state(&game) == CORE_OVER) {
        CHECK(core_empty_count(&game.board) == 0);
        CHECK(core_spawn(&game.board, rules.four, seed).tile == 0);
    }
}

/* The protocol makes a 4 while the draw's low half, as a share of 2^32, is below the odds. */
static void spawn_turns_from_4_to_2_exactly_at_the_odds(void) {
    const CoreBoard empty = {.rows = 2, .columns = 2};
    for (int four = 0; four <= 100; four++) {
        uint64_t first_two = (((uint64_t)four << 32) + 99) / 100;
        CHECK(four == 0 || core_spawn(&empty, four, first_two - 1).tile == 2);
        CHECK(four == 100 || core_spawn(&empty, four, first_two).tile == 1);
    }
}

static void forced_spawn_must_be_a_2_or_4_in_an_empty_cell(void) {
    CoreRules rules = {.rows = 2, .columns = 2, .four = 10, .goal = 11};
    CoreGame game = core_new_from(rules, 0, (CoreTile[]){1, 1, 0, 0}, 100);
    CoreGame next = core_move_forced(&game, CORE_LEFT, (CoreSpawn){3, 2});
    CHECK(memcmp(next.board.cells, (CoreTile[]){2, 0, 0, 2}, 4) == 0);
    CHECK(next.score == 104 && next.moves == 1 && next.draws == 1);
    CHECK(core_move_forced(&game, CORE_LEFT, (CoreSpawn){0, 1}).moves == 0);
    CHECK(core_move_forced(&game, CORE_LEFT, (CoreSpawn){4, 1}).moves == 0);
    CHECK(core_move_forced(&game, CORE_LEFT, (CoreSpawn){3, 3}).moves == 0);
    CHECK(core_move_forced(&game, CORE_UP, (CoreSpawn){3, 1}).moves == 0);
}

int main(void) {
    /* SplitMix64's well-known first outputs for seed 0. */
    CHECK(core_draw(0, 1) == UINT64_C(0xE220A8397B1DCDAF));
    CHECK(core_draw(0, 2) == UINT64_C(0x6E789E6AA1B965F4));

    every_line_slides_as_in_three_passes(4, 37);
    for (int length = CORE_MIN_SIDE; length <= CORE_MAX_SIDE; length++)
        every_line_slides_as_in_three_passes(length, 4);
    for (int i = 0; i < 20000; i++) {
        CoreBoard board = random_board(random_rules());
        CoreDirection direction = (CoreDirection)random_below(CORE_DIRECTIONS);
        a_turned_board_slides_the_same_way(&board, direction);
        slide_reports_where_each_tile_went(&board, direction);
    }
    for (int i = 0; i < 500; i++)
        game_keeps_its_score_tiles_and_draws_in_step(random_rules(), random_bits());
    spawn_turns_from_4_to_2_exactly_at_the_odds();
    forced_spawn_must_be_a_2_or_4_in_an_empty_cell();
    return 0;
}
