/* Tests batches against core.c, on every kernel. A lane is one game of a batch. Each lane must be
 * the game that core.c plays from the same seed and board, also after it restarts. Each afterstate
 * (the board after a slide, before the spawn) must be the one that core_slide gives. */
#include "check.h"
#include "game/batch.h"

#include <ctype.h>
#include <limits.h>

static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyz";

static void check_cells(Text cells, size_t index, const CoreBoard *board) {
    size_t area = (size_t)core_cell_count(board);
    for (size_t cell = 0; cell < area; cell++)
        CHECK(cells.bytes[index * area + cell] == digits[board->cells[cell]]);
}

static void check_gain(Text gains, size_t index, uint64_t gain) {
    for (size_t digit = 8; digit-- > 0; gain /= 16)
        CHECK(gains.bytes[index * 8 + digit] == digits[gain % 16]);
    CHECK(gain == 0);
}

static void check_afterstates(BatchText text, size_t count, size_t index, const CoreBoard *board) {
    CHECK(text.cells.size == 4 * count * (size_t)core_cell_count(board));
    CHECK(text.legal.size == count && text.gain.size == 32 * count);
    CoreDirections legal = 0;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreSlide slide = core_slide(board, direction);
        check_cells(text.cells, 4 * index + direction, &slide.board);
        check_gain(text.gain, 4 * index + direction, slide.gain);
        legal |= (CoreDirections)slide.moved << direction;
    }
    CHECK(text.legal.bytes[index] == digits[legal]);
}

/* Returns a random board that a user may give: its tiles add up to at most 2^31, and none is above
 * 2^`max`. */
static CoreBoard given_board(CoreRules rules, CoreTile max) {
    for (;;) {
        CoreBoard board = random_board(rules);
        if (tile_sum(&board) <= UINT64_C(1) << 31 && core_max_tile(&board) <= max) return board;
    }
}

/* Returns the boards as digits in mixed case. The allocation has no spare byte, so a sanitizer sees
 * any read past its end. */
static char *digits_of(const CoreBoard *boards, size_t count) {
    size_t area = (size_t)core_cell_count(boards);
    char *text = malloc(count * area);
    CHECK(text != NULL);
    for (size_t i = 0; i < count * area; i++) {
        char digit = digits[boards[i / area].cells[i % area]];
        text[i] = (char)(random_below(2) ? toupper(digit) : digit);
    }
    return text;
}

/* ---- A batch, beside the same games played by the core ---- */

typedef struct {
    Batch *batch;
    size_t count;
    uint64_t max_moves;
    const CoreBoard *starts;
    size_t start_count; /* 0, 1 or count */
    CoreGame *games;
    char *letters;
} Pair;

static CoreDirections legal(const Pair *pair, const CoreGame *game) {
    return game->moves < pair->max_moves ? core_legal(&game->board) : 0;
}

static void check_lane(const Pair *pair, size_t lane) {
    const CoreGame *game = &pair->games[lane];
    BatchText text = batch_text(pair->batch);
    CHECK(text.cells.size == pair->count * (size_t)core_cell_count(&game->board));
    CHECK(text.legal.size == pair->count && text.gain.size == 8 * pair->count);
    check_cells(text.cells, lane, &game->board);
    CHECK(text.legal.bytes[lane] == digits[legal(pair, game)]);
    check_gain(text.gain, lane, game->score);
}

static CoreGame new_game(const Pair *pair, size_t lane, CoreRules rules, uint64_t seed) {
    if (pair->start_count == 0) return core_new(rules, seed);
    return core_new_from(rules, seed, pair->starts[lane % pair->start_count].cells, 0);
}

static Pair open_pair_from(const Kernel *kernel, size_t count, uint64_t seed, CoreRules rules,
                           const CoreBoard *starts, size_t start_count) {
    Fault fault;
    char *given = start_count ? digits_of(starts, start_count) : NULL;
    Text text = {given, start_count * rules.rows * rules.columns};
    Pair pair = {batch_create(count, seed, rules, text, kernel, &fault),
                 count,
                 BATCH_MAX_MOVES,
                 starts,
                 start_count,
                 malloc(count * sizeof(CoreGame)),
                 malloc(count)};
    free(given);
    CHECK(pair.batch && pair.games && pair.letters && batch_count(pair.batch) == count);
    for (size_t lane = 0; lane < count; lane++) {
        pair.games[lane] = new_game(&pair, lane, rules, seed + lane);
        check_lane(&pair, lane);
    }
    return pair;
}

static Pair open_pair(const Kernel *kernel, size_t count, uint64_t seed, CoreRules rules) {
    return open_pair_from(kernel, count, seed, rules, NULL, 0);
}

static void close_pair(Pair *pair) {
    batch_destroy(pair->batch);
    free(pair->games);
    free(pair->letters);
}

/* Steps the batch and the core's games with the same random moves, and compares them. Returns how
 * many lanes started a new game. */
static size_t step(Pair *pair) {
    static const char letters[] = "LRUDlrud";
    size_t bad, restarts = 0;
    for (size_t lane = 0; lane < pair->count; lane++)
        pair->letters[lane] = letters[random_below(8)];
    CHECK(batch_step(pair->batch, pair->letters, &bad));
    for (size_t lane = 0; lane < pair->count; lane++) {
        CoreGame *game = &pair->games[lane];
        bool over = legal(pair, game) == 0;
        restarts += over;
        game->score = 0;
        CoreDirection direction =
            (CoreDirection)((strchr(letters, pair->letters[lane]) - letters) % 4);
        *game = over ? new_game(pair, lane, game->rules, game->seed + pair->count)
                     : core_move(game, direction);
        check_lane(pair, lane);
    }
    return restarts;
}

static size_t play(const Kernel *kernel, size_t count, uint64_t seed, CoreRules rules, int steps) {
    Pair pair = open_pair(kernel, count, seed, rules);
    size_t restarts = 0;
    while (steps-- > 0)
        restarts += step(&pair);
    close_pair(&pair);
    return restarts;
}

static void test_lanes_play_the_cores_games(const Kernel *kernel) {
    CHECK(play(kernel, 513, UINT64_MAX - 700, core_classic_rules(), 400) > 513);
    CHECK(play(kernel, 65, 1, (CoreRules){2, 2, 0, 11}, 100) > 65);
    CHECK(play(kernel, 64, 2, (CoreRules){3, 2, 100, 11}, 100) > 64);
    CHECK(play(kernel, BATCH_MAX_COUNT, 3, core_classic_rules(), 1) == 0);
    for (int round = 0; round < 30; round++)
        play(kernel, 1 + (size_t)random_below(40), random_bits(), random_rules(), 200);
}

static void check_expanded_lanes(const Pair *pair) {
    Expansion expansion;
    Fault fault;
    CHECK(batch_expand(pair->batch, &expansion, &fault));
    for (size_t lane = 0; lane < pair->count; lane++)
        check_afterstates(expansion.text, pair->count, lane, &pair->games[lane].board);
    free(expansion.memory);
}

static void check_expanded_boards(const Kernel *kernel, const CoreBoard *boards, size_t count) {
    Expansion expansion;
    Fault fault;
    char *given = digits_of(boards, count);
    Text text = {given, count * (size_t)core_cell_count(boards)};
    CoreRules rules = {.rows = boards->rows, .columns = boards->columns};
    CHECK(batch_expand_digits(text, rules, kernel, &expansion, &fault));
    free(given);
    for (size_t i = 0; i < count; i++)
        check_afterstates(expansion.text, count, i, &boards[i]);
    free(expansion.memory);
}

/* Kernels take a short cut when no tile is past 32768, so `max` is tried on both sides of that. */
static void check_given_boards(const Kernel *kernel, CoreRules rules, size_t count, CoreTile max) {
    CoreBoard *boards = malloc(count * sizeof *boards);
    CHECK(boards != NULL);
    for (size_t i = 0; i < count; i++)
        boards[i] = given_board(rules, max);
    check_expanded_boards(kernel, boards, count);
    Pair pair =
        open_pair_from(kernel, count, random_bits(), rules, boards, random_below(4) ? count : 1);
    for (int steps = 0; steps < 6; steps++)
        step(&pair);
    check_expanded_lanes(&pair);
    close_pair(&pair);
    free(boards);
}

static void test_given_boards_of_every_size_match_the_core(const Kernel *kernel) {
    for (int rows = CORE_MIN_SIDE; rows <= CORE_MAX_SIDE; rows++)
        for (int columns = CORE_MIN_SIDE; columns <= CORE_MAX_SIDE; columns++) {
            CoreRules rules = {(uint8_t)rows, (uint8_t)columns, (uint8_t)random_below(101), 11};
            check_given_boards(kernel, rules, 1 + (size_t)random_below(20), 14);
            check_given_boards(kernel, rules, KERNEL_MAX_LANES + 1, 30);
        }
    for (CoreTile max = 14; max <= 17; max++)
        check_given_boards(kernel, core_classic_rules(), 2 * KERNEL_MAX_LANES, max);
}

/* Expands every pattern of four cells, in each row and each column. The first board is empty. */
static void test_every_line_expands_as_the_core_slides_it(const Kernel *kernel, CoreTile lowest) {
    enum { PATTERNS = 5 * 5 * 5 * 5 };
    static CoreBoard boards[8 * PATTERNS];
    for (int index = 0; index < 8 * PATTERNS; index++) {
        int place = index % 8;
        boards[index] = (CoreBoard){.rows = 4, .columns = 4};
        for (int i = 0, rest = index / 8; i < 4; i++, rest /= 5)
            boards[index].cells[place & 4 ? 4 * i + place % 4 : 4 * place + i] =
                (CoreTile)(rest % 5 ? lowest + rest % 5 - 1 : 0);
    }
    check_expanded_boards(kernel, boards, 8 * PATTERNS);
}

/* No user may give a tile of 2^31, or a sum above that, but a lane can reach both. */
static void test_lanes_can_make_a_tile_of_2_to_the_31(const Kernel *kernel) {
    CoreBoard board = {{30, 30}, 2, 2};
    Pair pair = open_pair_from(kernel, 64, 4, (CoreRules){2, 2, 10, 11}, &board, 1);
    size_t restarts = 0, largest = 0;
    for (int steps = 0; steps < 40; steps++) {
        restarts += step(&pair);
        check_expanded_lanes(&pair);
        largest += core_max_tile(&pair.games->board) == 31;
    }
    CHECK(restarts > pair.count && largest > 0);
    close_pair(&pair);
}

static void test_expand_takes_only_the_digits_0_to_u(void) {
    for (int byte = 0; byte <= UCHAR_MAX; byte++) {
        char text[160], name[16];
        size_t at = (size_t)byte % sizeof text;
        memset(text, '1', sizeof text);
        text[at] = (char)byte;
        Expansion expansion;
        Fault fault;
        bool taken = batch_expand_digits((Text){text, sizeof text}, core_classic_rules(),
                                         kernel_best(), &expansion, &fault);
        CHECK(taken == (memchr(digits, tolower(byte), 31) != NULL));
        snprintf(name, sizeof name, "board %zu ", at / 16);
        if (taken) free(expansion.memory);
        CHECK(taken || (fault.code == FAULT_BAD_ARGUMENT && strstr(fault.message, name)));
    }
}

static void test_a_bad_letter_moves_no_lane(const Kernel *kernel) {
    Pair pair = open_pair(kernel, 100, 5, core_classic_rules());
    for (int byte = 0; byte <= UCHAR_MAX; byte++) {
        size_t at = (size_t)byte % pair.count, bad = SIZE_MAX;
        if (byte && strchr("LRUDlrud", byte)) continue;
        memset(pair.letters, 'L', pair.count);
        pair.letters[pair.count - 1] = '?';
        pair.letters[at] = (char)byte;
        CHECK(!batch_step(pair.batch, pair.letters, &bad) && bad == at);
        step(&pair);
    }
    close_pair(&pair);
}

static void test_lanes_restart_at_the_move_limit(const Kernel *kernel, uint32_t limit) {
    Pair pair = open_pair(kernel, 70, 6, (CoreRules){5, 5, 10, 11});
    batch_limit_moves(pair.batch, limit);
    pair.max_moves = limit;
    size_t restarts = 0;
    for (uint32_t steps = 0; steps < 4 * limit + 4; steps++)
        restarts += step(&pair);
    CHECK(restarts > 2 * pair.count);
    close_pair(&pair);
}

int main(void) {
    for (int i = 0; kernel_at(i); i++) {
        const Kernel *kernel = kernel_at(i);
        if (!kernel_runs_here(kernel)) continue;
        test_lanes_play_the_cores_games(kernel);
        test_given_boards_of_every_size_match_the_core(kernel);
        for (CoreTile lowest = 1; lowest <= 26; lowest += 6)
            test_every_line_expands_as_the_core_slides_it(kernel, lowest);
        test_lanes_can_make_a_tile_of_2_to_the_31(kernel);
        test_a_bad_letter_moves_no_lane(kernel);
        test_lanes_restart_at_the_move_limit(kernel, 1);
        test_lanes_restart_at_the_move_limit(kernel, 37);
    }
    test_expand_takes_only_the_digits_0_to_u();
    batch_destroy(NULL);
    return 0;
}
