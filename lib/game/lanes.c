/* Checks and decodes the letters and digits of many boards, and owns their memory. The kernel does
 * the rest. */
#include "game/lanes.h"

#include <stdlib.h>
#include <string.h>

static size_t area_of(CoreRules rules) { return (size_t)rules.rows * rules.columns; }

/* ---- Memory ---- */

/* The size of an array that a kernel can use. It keeps the next array aligned. */
static size_t array_size(size_t count, size_t each) {
    _Static_assert(KERNEL_SLACK <= KERNEL_STATE_ALIGNMENT, "the padding holds the slack");
    size_t vectors = (count + KERNEL_MAX_LANES - 1) / KERNEL_MAX_LANES;
    return vectors * KERNEL_MAX_LANES * each + KERNEL_STATE_ALIGNMENT;
}

/* One allocation for `arrays` arrays, which together have `each` bytes for each board. */
static size_t allocation_size(size_t count, size_t each, size_t arrays) {
    return array_size(count, each) + arrays * KERNEL_STATE_ALIGNMENT;
}

static void *take_array(char **memory, size_t count, size_t each) {
    char *array = *memory + -(uintptr_t)*memory % KERNEL_STATE_ALIGNMENT;
    *memory = array + array_size(count, each);
    return array;
}

/* The text has `moves` boards and gains for each of `count`: 1 for a step, and 4 for `expand`. */
static KernelText take_text(char **memory, size_t count, size_t area, size_t moves) {
    KernelText text;
    text.cells = take_array(memory, count, moves * area);
    text.legal = take_array(memory, count, 1);
    text.gain = take_array(memory, count, moves * 8);
    return text;
}

static LanesText view_text(KernelText text, size_t count, size_t area, size_t moves) {
    return (LanesText){
        {text.cells, count * moves * area}, {text.legal, count}, {text.gain, count * moves * 8}};
}

/* ---- Letters and digits ---- */

/* These two give 0xFF for any other byte. They have no branch and no table, so that the compiler
 * can vectorise them. */
static uint8_t direction_of(char letter) {
    uint8_t lower = (uint8_t)(letter | ('a' - 'A'));
    return (uint8_t)((lower == 'l') * (CORE_LEFT + 1) + (lower == 'r') * (CORE_RIGHT + 1) +
                     (lower == 'u') * (CORE_UP + 1) + (lower == 'd') * (CORE_DOWN + 1) - 1);
}

static uint8_t tile_of(char digit) {
    uint8_t number = (uint8_t)(digit - '0'), letter = (uint8_t)((digit | ('a' - 'A')) - 'a');
    uint8_t as_number = number < 10 ? number : 0xFF;
    uint8_t as_letter = letter < 26 ? (uint8_t)(letter + 10) : 0xFF;
    return as_number & as_letter;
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

/* Returns the largest value. At -O2, gcc only vectorises a loop over whole vectors. */
static inline ALWAYS_INLINED uint8_t decode(uint8_t *values, Text text, uint8_t (*value_of)(char)) {
    size_t whole = text.size / 64 * 64;
    uint8_t max = decode_some(values, text.bytes, whole, value_of);
    uint8_t rest = decode_some(values + whole, text.bytes + whole, text.size - whole, value_of);
    return rest > max ? rest : max;
}

/* `new` takes no tile above 2^30. 64 tiles of up to 2^25 cannot add up to more than 2^31. */
enum { MAX_TILE = 30, MAX_SMALL_TILE = 25 };

/* Decodes `digits`, and checks all of it but the number of boards. Boards are numbered from 0, as
 * lanes are. */
static bool read_boards(CoreTile *tiles, Text digits, CoreRules rules, Fault *fault) {
    size_t area = area_of(rules), count = digits.size / area;
    CoreTile max = decode(tiles, digits, tile_of);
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

/* The boards in `digits`, counting a part of one. */
static bool count_boards(Text digits, CoreRules rules, size_t *count, Fault *fault) {
    *count = (digits.size + area_of(rules) - 1) / area_of(rules);
    return *count <= LANES_MAX_COUNT ||
           REJECT(fault, "cells takes at most %d boards, not %zu", LANES_MAX_COUNT, *count);
}

/* ---- A batch ---- */

struct Lanes {
    const Kernel *kernel;
    KernelBatch batch; /* its arrays follow, in the same allocation */
};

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

Lanes *lanes_create(size_t count, uint64_t seed, CoreRules rules, Text starts, const Kernel *kernel,
                    Fault *fault) {
    size_t area = area_of(rules), given = 0;
    if (!count_boards(starts, rules, &given, fault)) return NULL;
    size_t start_count = !starts.bytes ? 0 : given > count ? given : count;
    size_t each = KERNEL_STATE_PER_LANE + sizeof seed + 1 + area + 1 + 8;
    Lanes *lanes =
        calloc(1, sizeof *lanes + allocation_size(count, each, 6) + array_size(start_count, area));
    if (!lanes) return (void)OUT_OF_MEMORY(fault), NULL;
    *lanes = (Lanes){kernel, {.rules = rules, .count = count, .max_moves = LANES_MAX_MOVES}};

    KernelBatch *batch = &lanes->batch;
    char *memory = (char *)(lanes + 1);
    batch->state = take_array(&memory, count, KERNEL_STATE_PER_LANE);
    batch->seeds = take_array(&memory, count, sizeof seed);
    batch->directions = take_array(&memory, count, 1);
    batch->text = take_text(&memory, count, area, 1);
    if (starts.bytes) {
        CoreTile *tiles = take_array(&memory, start_count, area);
        if (!read_starts(tiles, count, starts, rules, fault)) return free(lanes), NULL;
        batch->starts = tiles;
    }
    for (size_t lane = 0; lane < count; lane++)
        batch->seeds[lane] = seed + lane;
    kernel->step(batch); /* every game is over, so this starts the first ones */
    return lanes;
}

void lanes_destroy(Lanes *lanes) { free(lanes); }

size_t lanes_count(const Lanes *lanes) { return lanes->batch.count; }

bool lanes_step(Lanes *lanes, const char *letters, size_t *bad) {
    uint8_t *directions = lanes->batch.directions;
    if (decode(directions, (Text){letters, lanes->batch.count}, direction_of) < CORE_DIRECTIONS) {
        lanes->kernel->step(&lanes->batch);
        return true;
    }
    for (*bad = 0; directions[*bad] < CORE_DIRECTIONS;)
        ++*bad;
    return false;
}

LanesText lanes_text(const Lanes *lanes) {
    return view_text(lanes->batch.text, lanes->batch.count, area_of(lanes->batch.rules), 1);
}

void lanes_limit_moves(Lanes *lanes, uint32_t moves) { lanes->batch.max_moves = moves; }

/* ---- Afterstates ---- */

/* A lane may have grown past what a user may give, so its digits are not `checked`. */
static bool expand(Text digits, bool checked, CoreRules rules, const Kernel *kernel,
                   Expansion *expansion, Fault *fault) {
    size_t area = area_of(rules), count = 0;
    if (!count_boards(digits, rules, &count, fault)) return false;
    char *memory = expansion->memory = malloc(allocation_size(count, 5 * area + 1 + 32, 4));
    if (!memory) return OUT_OF_MEMORY(fault);

    CoreTile *tiles = take_array(&memory, count, area);
    memset(tiles + digits.size, 0, array_size(count, area) - digits.size);
    if (!checked) decode(tiles, digits, tile_of);
    if (checked && !read_boards(tiles, digits, rules, fault)) return free(expansion->memory), false;
    KernelText text = take_text(&memory, count, area, CORE_DIRECTIONS);
    kernel->expand(rules, tiles, count, text);
    expansion->text = view_text(text, count, area, CORE_DIRECTIONS);
    return true;
}

bool lanes_expand_digits(Text digits, CoreRules rules, const Kernel *kernel, Expansion *expansion,
                         Fault *fault) {
    return expand(digits, true, rules, kernel, expansion, fault);
}

bool lanes_expand(const Lanes *lanes, Expansion *expansion, Fault *fault) {
    return expand(lanes_text(lanes).cells, false, lanes->batch.rules, lanes->kernel, expansion,
                  fault);
}
