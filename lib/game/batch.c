/* A kernel (simd/kernel.h) does the playing. This file owns the kernel's memory, and checks and
 * decodes the letters and digits that go into it. */
#include "game/batch.h"

#include "protocol/notation.h"

#include <stdlib.h>
#include <string.h>

static size_t area_of(CoreRules rules) { return (size_t)rules.rows * rules.columns; }

/* ---- Memory ---- */

/* The bytes in an array of `count` items of `each` bytes, padded as a kernel requires. The size is
 * a multiple of the alignment, so an array that follows is aligned too. */
static size_t array_size(size_t count, size_t each) {
    _Static_assert(KERNEL_SLACK <= KERNEL_STATE_ALIGNMENT, "the padding holds the slack");
    size_t vectors = (count + KERNEL_MAX_LANES - 1) / KERNEL_MAX_LANES;
    return vectors * KERNEL_MAX_LANES * each + KERNEL_STATE_ALIGNMENT;
}

/* The size of one allocation that holds several arrays. Together, the `arrays` arrays have `each`
 * bytes for each of `count` boards. */
static size_t allocation_size(size_t count, size_t each, size_t arrays) {
    return array_size(count, each) + arrays * KERNEL_STATE_ALIGNMENT;
}

/* Cuts the next aligned array out of such an allocation, and advances *memory past it. */
static void *take_array(char **memory, size_t count, size_t each) {
    char *array = *memory + -(uintptr_t)*memory % KERNEL_STATE_ALIGNMENT;
    *memory = array + array_size(count, each);
    return array;
}

/* Cuts out the three arrays of a reply. Each of the `count` boards gives `moves` boards and gains:
 * 1 for a step, and 4 for `expand`. */
static KernelText take_text(char **memory, size_t count, size_t area, size_t moves) {
    KernelText text;
    text.cells = take_array(memory, count, moves * area);
    text.legal = take_array(memory, count, 1);
    text.gain = take_array(memory, count, moves * 8);
    return text;
}

static BatchText view_text(KernelText text, size_t count, size_t area, size_t moves) {
    return (BatchText){
        {text.cells, count * moves * area}, {text.legal, count}, {text.gain, count * moves * 8}};
}

/* ---- Letters and digits ---- */

/* The CoreDirection of a letter, or 255 for any other byte. The function has no branch and no
 * table, so that the compiler can vectorise a loop that calls it. */
static uint8_t direction_of(char letter) {
    uint8_t lower = (uint8_t)(letter | ('a' - 'A'));
    return (uint8_t)((lower == 'l') * (CORE_LEFT + 1) + (lower == 'r') * (CORE_RIGHT + 1) +
                     (lower == 'u') * (CORE_UP + 1) + (lower == 'd') * (CORE_DOWN + 1) - 1);
}

static inline ALWAYS_INLINED uint8_t decode_some(uint8_t *restrict values,
                                                 const char *restrict text, size_t size,
                                                 uint8_t (*value_of)(char)) {
    uint8_t max = 0;
    for (size_t i = 0; i < size; i++) {
        values[i] = value_of(text[i]);
        max = values[i] > max ? values[i] : max;
    }
    return max;
}

/* Decodes each byte of the text with `value_of`. Returns the largest value, so that one comparison
 * tells the caller whether every byte was valid. The work is split in two because, at -O2, gcc
 * vectorises a loop only if it covers a whole number of vectors. */
static inline ALWAYS_INLINED uint8_t decode(uint8_t *values, Text text, uint8_t (*value_of)(char)) {
    size_t whole = text.size / 64 * 64;
    uint8_t max = decode_some(values, text.bytes, whole, value_of);
    uint8_t rest = decode_some(values + whole, text.bytes + whole, text.size - whole, value_of);
    return rest > max ? rest : max;
}

/* As in `new`, no tile may be above 2^30. A kernel also needs each board's tiles to add up to at
 * most 2^31. That sum needs checking only if some tile is above 2^25, since 64 * 2^25 = 2^31. */
enum { MAX_TILE = 30, MAX_SMALL_TILE = 25 };

/* Decodes `digits` into `tiles`, and checks everything but the number of boards. The messages
 * number the boards from 0, as lanes are numbered. */
static bool read_boards(CoreTile *tiles, Text digits, CoreRules rules, Fault *fault) {
    size_t area = area_of(rules), count = digits.size / area;
    CoreTile max = decode(tiles, digits, notation_digit_value);
    for (size_t i = 0; max > MAX_TILE; i++)
        if (tiles[i] > MAX_TILE)
            return REJECT(fault,
                          "board %zu needs an exponent for each cell, 0 to 9 or a to u, not %s",
                          i / area, quote(text_from(digits, i)).string);
    if (digits.size % area != 0 || count == 0)
        return REJECT(fault, "board %zu has %zu of the %zu cells of %dx%d; size=RxC sets the size",
                      count, digits.size % area, area, rules.rows, rules.columns);
    for (size_t board = 0; max > MAX_SMALL_TILE && board < count; board++) {
        uint64_t sum = 0;
        for (size_t cell = 0; cell < area; cell++)
            sum += core_value(tiles[board * area + cell]);
        if (sum > UINT64_C(1) << 31)
            return REJECT(fault, "the tiles of board %zu add up to more than 2^31", board);
    }
    return true;
}

/* Counts the boards in `digits`, and fails if there are too many. An incomplete last board counts
 * as one. */
static bool count_boards(Text digits, CoreRules rules, size_t *count, Fault *fault) {
    *count = (digits.size + area_of(rules) - 1) / area_of(rules);
    return *count <= BATCH_MAX_COUNT ||
           REJECT(fault, "cells takes at most %d boards, not %zu", BATCH_MAX_COUNT, *count);
}

bool batch_check_digits(Text digits, CoreRules rules, size_t *count, Fault *fault) {
    if (!count_boards(digits, rules, count, fault)) return false;
    CoreTile *tiles = malloc(digits.size + 1);
    bool valid = tiles ? read_boards(tiles, digits, rules, fault) : OUT_OF_MEMORY(fault);
    free(tiles);
    return valid;
}

/* ---- A batch ---- */

struct Batch {
    const Kernel *kernel;
    KernelLanes lanes; /* its arrays follow, in the same allocation */
};

/* Reads the boards from which `count` games start. A single board is copied for all of them. */
static bool read_starts(CoreTile *tiles, size_t count, Text digits, CoreRules rules, Fault *fault) {
    static const CoreTile empty[CORE_MAX_CELLS];
    if (!read_boards(tiles, digits, rules, fault)) return false;
    size_t area = area_of(rules), given = digits.size / area;
    if (given != 1 && given != count)
        return REJECT(fault, "cells needs one board for all lanes or one for each of %zu, not %zu",
                      count, given);
    for (size_t board = 0; board < given; board++)
        if (memcmp(tiles + board * area, empty, area) == 0)
            return REJECT(fault, "board %zu needs at least one tile", board);
    for (size_t board = given; board < count; board++)
        memcpy(tiles + board * area, tiles, area);
    return true;
}

Batch *batch_create(size_t count, uint64_t seed, CoreRules rules, Text starts, const Kernel *kernel,
                    Fault *fault) {
    size_t area = area_of(rules), given = 0;
    if (!count_boards(starts, rules, &given, fault)) return NULL;
    size_t start_count = !starts.bytes ? 0 : given > count ? given : count;

    /* Six arrays: the state, the seeds, the directions, and the reply's cells, legal and gain. */
    size_t each = KERNEL_STATE_PER_LANE + sizeof seed + 1 + area + 1 + 8;
    Batch *batch =
        calloc(1, sizeof *batch + allocation_size(count, each, 6) + array_size(start_count, area));
    if (!batch) return (void)OUT_OF_MEMORY(fault), NULL;
    *batch = (Batch){kernel, {.rules = rules, .count = count, .max_moves = BATCH_MAX_MOVES}};

    KernelLanes *lanes = &batch->lanes;
    char *memory = (char *)(batch + 1);
    lanes->state = take_array(&memory, count, KERNEL_STATE_PER_LANE);
    lanes->seeds = take_array(&memory, count, sizeof seed);
    lanes->directions = take_array(&memory, count, 1);
    lanes->text = take_text(&memory, count, area, 1);
    if (starts.bytes) {
        CoreTile *tiles = take_array(&memory, start_count, area);
        if (!read_starts(tiles, count, starts, rules, fault)) return free(batch), NULL;
        lanes->starts = tiles;
    }
    for (size_t lane = 0; lane < count; lane++)
        lanes->seeds[lane] = seed + lane;
    kernel->step(lanes); /* every game is over, so this starts the first ones */
    return batch;
}

void batch_destroy(Batch *batch) { free(batch); }

size_t batch_count(const Batch *batch) { return batch->lanes.count; }

CoreRules batch_rules(const Batch *batch) { return batch->lanes.rules; }

bool batch_step(Batch *batch, const char *letters, size_t *bad) {
    uint8_t *directions = batch->lanes.directions;
    if (decode(directions, (Text){letters, batch->lanes.count}, direction_of) < CORE_DIRECTIONS) {
        batch->kernel->step(&batch->lanes);
        return true;
    }
    for (*bad = 0; directions[*bad] < CORE_DIRECTIONS;)
        ++*bad;
    return false;
}

BatchText batch_text(const Batch *batch) {
    return view_text(batch->lanes.text, batch->lanes.count, area_of(batch->lanes.rules), 1);
}

void batch_limit_moves(Batch *batch, uint32_t moves) { batch->lanes.max_moves = moves; }

/* ---- Saving and replacing the games of lanes ---- */

static void write_hex(char *text, size_t width, uint64_t number) {
    for (; width-- > 0; number >>= 4)
        text[width] = notation_digit(number & 15);
}

static uint64_t read_hex(Text digits, size_t width, size_t index) {
    uint64_t number = 0;
    for (size_t i = 0; i < width; i++)
        number = number << 4 | notation_digit_value(digits.bytes[index * width + i]);
    return number;
}

void batch_describe(const Batch *batch, char *seeds, char *spawns) {
    const KernelLanes *lanes = &batch->lanes;
    for (size_t lane = 0; lane < lanes->count; lane++) {
        write_hex(seeds + lane * BATCH_SEED_DIGITS, BATCH_SEED_DIGITS,
                  lanes->seeds[lane] - lanes->count);
        write_hex(spawns + lane * BATCH_SPAWNS_DIGITS, BATCH_SPAWNS_DIGITS,
                  batch->kernel->draws(lanes, lane));
    }
}

static bool check_hex(const char *name, Text digits, size_t width, size_t count, Fault *fault) {
    if (digits.size != width * count)
        return REJECT(fault, "%s needs %zu hex digits for each of %zu games, not %zu in all", name,
                      width, count, digits.size);
    for (size_t i = 0; i < digits.size; i++)
        if (notation_digit_value(digits.bytes[i]) > 15)
            return REJECT(fault, "%s needs hex digits, not %s", name,
                          quote(text_from(digits, i)).string);
    return true;
}

/* Checks the flags of `place`, and adds the number of 1s to *count. */
static bool count_flags(Text flags, size_t lanes, size_t *count, Fault *fault) {
    size_t zeros = 0;
    for (size_t i = 0; i < flags.size; i++) {
        *count += flags.bytes[i] == '1';
        zeros += flags.bytes[i] == '0';
    }
    return (flags.size == lanes && zeros + *count == lanes && *count > 0) ||
           REJECT(fault,
                  "place needs a 0 or a 1 for each of %zu lanes, with at least one 1, not %s",
                  lanes, quote(flags).string);
}

/* Replaces one lane's game, and its part of the batch's text. For a game at its start, `tiles` is
 * NULL and `spawns` is 0. */
static void place_game(Batch *batch, size_t lane, uint64_t seed, const CoreTile *tiles,
                       uint64_t spawns) {
    KernelLanes *lanes = &batch->lanes;
    size_t area = area_of(lanes->rules);
    if (!tiles && lanes->starts) tiles = lanes->starts + lane * area;
    CoreGame game =
        tiles ? core_new_from(lanes->rules, seed, tiles, 0) : core_new(lanes->rules, seed);
    game.draws += spawns;

    /* A saved game has no count of moves, but every spawn after the opening ones came from a
     * move. */
    uint64_t opening = lanes->starts ? 0 : 2;
    game.moves = game.draws > opening ? game.draws - opening : 0;
    CoreDirections legal = game.moves < lanes->max_moves ? core_legal(&game.board) : 0;
    batch->kernel->place(lanes, lane, &game, legal);

    for (size_t cell = 0; cell < area; cell++)
        lanes->text.cells[lane * area + cell] = notation_digit(game.board.cells[cell]);
    lanes->text.legal[lane] = notation_digit((uint8_t)legal);
    write_hex(lanes->text.gain + lane * 8, 8, 0);
}

bool batch_place(Batch *batch, Text flags, BatchGames games, Fault *fault) {
    CoreRules rules = batch->lanes.rules;
    size_t area = area_of(rules), count = 0;
    if (!count_flags(flags, batch->lanes.count, &count, fault) ||
        !check_hex("seeds", games.seeds, BATCH_SEED_DIGITS, count, fault))
        return false;
    CoreTile *tiles = NULL;
    if (games.cells.bytes) {
        if (!check_hex("spawns", games.spawns, BATCH_SPAWNS_DIGITS, count, fault)) return false;
        if (games.cells.size != count * area)
            return REJECT(fault, "cells needs %zu digits for each of %zu games, not %zu in all",
                          area, count, games.cells.size);
        tiles = malloc(games.cells.size);
        if (!tiles) return OUT_OF_MEMORY(fault);
        if (!read_starts(tiles, count, games.cells, rules, fault)) return free(tiles), false;
    }
    for (size_t lane = 0, game = 0; game < count; lane++) {
        if (flags.bytes[lane] == '0') continue;
        place_game(batch, lane, read_hex(games.seeds, BATCH_SEED_DIGITS, game),
                   tiles ? tiles + game * area : NULL,
                   tiles ? read_hex(games.spawns, BATCH_SPAWNS_DIGITS, game) : 0);
        game++;
    }
    free(tiles);
    return true;
}

/* ---- Afterstates ---- */

/* Only digits `from_user` are checked. A lane's own board is valid, even if its tiles have grown
 * beyond what a user may give. */
static bool expand(Text digits, bool from_user, CoreRules rules, const Kernel *kernel,
                   Expansion *expansion, Fault *fault) {
    size_t area = area_of(rules), count = 0;
    if (!count_boards(digits, rules, &count, fault)) return false;

    /* Four arrays: the boards, their four afterstates, their legal moves, and their four gains. */
    char *memory = expansion->memory = malloc(allocation_size(count, 5 * area + 1 + 32, 4));
    if (!memory) return OUT_OF_MEMORY(fault);

    CoreTile *tiles = take_array(&memory, count, area);
    memset(tiles + digits.size, 0, array_size(count, area) - digits.size);
    if (!from_user) decode(tiles, digits, notation_digit_value);
    if (from_user && !read_boards(tiles, digits, rules, fault))
        return free(expansion->memory), false;
    KernelText text = take_text(&memory, count, area, CORE_DIRECTIONS);
    kernel->expand(rules, tiles, count, text);
    expansion->text = view_text(text, count, area, CORE_DIRECTIONS);
    return true;
}

bool batch_expand_digits(Text digits, CoreRules rules, const Kernel *kernel, Expansion *expansion,
                         Fault *fault) {
    return expand(digits, true, rules, kernel, expansion, fault);
}

bool batch_expand(const Batch *batch, Expansion *expansion, Fault *fault) {
    return expand(batch_text(batch).cells, false, batch->lanes.rules, batch->kernel, expansion,
                  fault);
}
