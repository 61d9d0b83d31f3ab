/* Each step is a loop over the lanes with no branch, which compilers turn into vector code. A
 * condition is a byte of all ones or all zeros. */
#include "solve/block.h"

#include "simd/kernel.h"

#include <string.h>

#define EACH_LANE for (int lane = 0; lane < BLOCK_LANES; lane++)

static uint8_t when(bool condition) { return condition ? 0xFF : 0; }

/* ---- Filling ---- */

static void unpack(const Key *restrict keys, int shift, uint8_t *restrict first,
                   uint8_t *restrict second) {
    EACH_LANE {
        uint8_t pair = (uint8_t)(keys[lane] >> shift);
        first[lane] = pair >> 4;
        second[lane] = pair & 15;
    }
}

/* A bit for each cell of a key that is empty, in the same order. */
static unsigned empty_cells(Key key) {
    key |= key >> 2;
    key = ~(key | key >> 1) & 0x11111111;
    return ((key | key >> 3) & 0x03030303) * 0x01041040 >> 24;
}

/* Each afterstate is written to more lanes than it needs, and the next overwrites the rest. */
void block_fill(Block *restrict block, const Geometry *geometry, const Key *keys, size_t count,
                uint32_t sum) {
    enum { MOST_EMPTY = 8 };
    Key spread[BLOCK_LANES] = {0};
    int lanes = 0, taken = 0;
    memset(block->cells[8], 0, sizeof(Plane));
    memset(block->spawn_cell, 0, sizeof(Plane));
    for (; (size_t)taken < count && lanes + MOST_EMPTY < BLOCK_LANES; taken++) {
        Key key = keys[taken];
        uint8_t ninth = layout_ninth(geometry, key, sum);
        unsigned empty = empty_cells(key), listed = geometry->lists[empty].count;
        for (int i = 0; i < MOST_EMPTY; i++)
            spread[lanes + i] = key;
        memset(&block->cells[8][lanes], ninth, MOST_EMPTY);
        memset(&block->owner[lanes], taken, MOST_EMPTY);
        memcpy(&block->spawn_cell[lanes], geometry->lists[empty].cells, MOST_EMPTY);
        block->spawn_cell[lanes + (int)listed] = 8;
        listed += (geometry->cell_count == SOLVER_TABLE_CELLS) & (ninth == 0);
        block->ninth[taken] = ninth;
        block->empty_count[taken] = (uint8_t)listed;
        lanes += (int)listed;
    }
    block->lanes = lanes;
    block->afterstates = taken;
    for (int cell = 0; cell < 8; cell += 2)
        unpack(spread, 24 - 4 * cell, block->cells[cell], block->cells[cell + 1]);
}

/* ---- Moving ---- */

static void close_gap(uint8_t *restrict near, uint8_t *restrict far, uint8_t *restrict moved) {
    EACH_LANE {
        uint8_t sliding = far[lane] & when(near[lane] == 0);
        near[lane] |= sliding;
        far[lane] ^= sliding;
        moved[lane] |= sliding;
    }
}

static void merge(uint8_t *restrict near, uint8_t *restrict far, uint8_t *restrict moved) {
    EACH_LANE {
        uint8_t merging = far[lane] & when(near[lane] == far[lane]);
        near[lane] = (uint8_t)(near[lane] + (merging != 0));
        far[lane] ^= merging;
        moved[lane] |= merging;
    }
}

static void slide(Plane *cells, const Run *run, Plane moved) {
    for (int first = run->length - 2; first >= 0; first--)
        for (int i = first; i + 1 < run->length; i++)
            close_gap(cells[run->cells[i]], cells[run->cells[i + 1]], moved);
    for (int first = 0; first + 1 < run->length; first++) {
        merge(cells[run->cells[first]], cells[run->cells[first + 1]], moved);
        for (int i = first + 1; i + 1 < run->length; i++)
            close_gap(cells[run->cells[i]], cells[run->cells[i + 1]], moved);
    }
}

static void mark_equal(const uint8_t *a, const uint8_t *b, uint8_t *restrict marks) {
    EACH_LANE marks[lane] |= when(a[lane] == b[lane]);
}

static void mark_tile(const uint8_t *cell, uint8_t tile, uint8_t *restrict marks) {
    EACH_LANE marks[lane] |= when(cell[lane] == tile);
}

/* Marks the lanes where a run would give way under its held tile. */
static void mark_loose(Plane *cells, const Run *run, Plane marks) {
    for (int i = 0; i < run->length; i++) {
        mark_tile(cells[run->cells[i]], 0, marks);
        if (i > 0) mark_equal(cells[run->cells[i - 1]], cells[run->cells[i]], marks);
    }
}

/* ---- Keys ---- */

static void join(const uint8_t *high, const uint8_t *low, uint8_t *restrict pairs) {
    EACH_LANE pairs[lane] = (uint8_t)(high[lane] << 4 | low[lane]);
}

/* `pairs` holds an image's last byte, and is given its next. An image whose last byte was not the
 * least is out of the running, and shows only the highest byte from then on. */
static void offer_pair(const uint8_t *high, const uint8_t *low, const uint8_t *last_least,
                       uint8_t *restrict pairs, uint8_t *restrict beaten, uint8_t *restrict least) {
    EACH_LANE {
        beaten[lane] |= when(pairs[lane] != last_least[lane]);
        pairs[lane] = high[lane] | low[lane] | beaten[lane];
        least[lane] = pairs[lane] < least[lane] ? pairs[lane] : least[lane];
    }
}

static void shift_up(const uint8_t *cell, uint8_t *restrict high) {
    EACH_LANE high[lane] = (uint8_t)(cell[lane] << 4);
}

/* Finds the least mirror image a byte at a time, into bytes[1] to bytes[4]. */
static void find_least(const Geometry *geometry, Plane *cells, Plane bytes[5]) {
    if (geometry->image_count == 1) {
        for (int byte = 0; byte < 4; byte++)
            join(cells[2 * byte], cells[2 * byte + 1], bytes[byte + 1]);
        return;
    }
    _Alignas(32) Plane high[SOLVER_TABLE_CELLS], pairs[SYMMETRIES], beaten[SYMMETRIES];
    for (int cell = 0; cell < SOLVER_TABLE_CELLS; cell++)
        shift_up(cells[cell], high[cell]);
    memset(pairs, 0xFF, (size_t)geometry->image_count * sizeof(Plane));
    memset(beaten, 0, (size_t)geometry->image_count * sizeof(Plane));
    memset(bytes, 0xFF, 5 * sizeof(Plane));
    for (int byte = 0; byte < 4; byte++)
        for (int i = 0; i < geometry->image_count; i++) {
            const uint8_t *shown = &geometry->images[i][2 * byte];
            offer_pair(high[shown[0]], cells[shown[1]], bytes[byte], pairs[i], beaten[i],
                       bytes[byte + 1]);
        }
}

static void play_move(const Geometry *geometry, Plane *cells, CoreDirection direction,
                      Key *restrict next) {
    _Alignas(32) Plane moved = {0}, loose = {0}, won = {0}, missed = {0}, bytes[5];
    for (int i = 0; i < geometry->moves[direction].count; i++) {
        const Run *run = &geometry->moves[direction].runs[i];
        if (run->pinned)
            mark_loose(cells, run, loose);
        else
            slide(cells, run, moved);
    }
    for (int cell = 0; geometry->layout.goal && cell < geometry->cell_count; cell++)
        mark_tile(cells[cell], geometry->layout.goal, geometry->targets >> cell & 1 ? won : missed);
    find_least(geometry, cells, bytes);
    EACH_LANE {
        uint8_t illegal = when(moved[lane] == 0) | loose[lane];
        uint8_t ended = illegal | won[lane] | missed[lane];
        uint8_t last = (bytes[4][lane] | ended) ^ (won[lane] & ~illegal & 1);
        uint16_t top = (uint16_t)((bytes[1][lane] | ended) << 8 | bytes[2][lane] | ended);
        uint16_t bottom = (uint16_t)((bytes[3][lane] | ended) << 8 | last);
        next[lane] = (Key)top << 16 | bottom;
    }
}

static void spawn(const Block *block, uint8_t cell, CoreTile tile, uint8_t *restrict out) {
    const uint8_t *before = block->cells[cell];
    EACH_LANE out[lane] = before[lane] | (tile & when(block->spawn_cell[lane] == cell));
}

static void play(const Block *block, const Geometry *geometry, CoreTile tile,
                 Key next[CORE_DIRECTIONS][BLOCK_LANES]) {
    _Alignas(32) Plane spawned[SOLVER_TABLE_CELLS], cells[SOLVER_TABLE_CELLS];
    for (int cell = 0; cell < SOLVER_TABLE_CELLS; cell++)
        spawn(block, (uint8_t)cell, tile, spawned[cell]);
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        if (tile == geometry->layout.goal) {
            EACH_LANE next[direction][lane] =
                geometry->targets >> block->spawn_cell[lane] & 1 ? KEY_WON : KEY_LOST;
        } else if (geometry->layout.barred >> direction & 1) {
            EACH_LANE next[direction][lane] = KEY_LOST;
        } else {
            memcpy(cells, spawned, sizeof cells);
            play_move(geometry, cells, direction, next[direction]);
        }
    }
}

#ifdef KERNEL_AVX
__attribute__((target("avx2"), flatten)) static void
play_in_avx2(const Block *block, const Geometry *geometry, CoreTile tile,
             Key next[CORE_DIRECTIONS][BLOCK_LANES]) {
    play(block, geometry, tile, next);
}
#else
#define play_in_avx2 play
#endif

void block_play(const Block *block, const Geometry *geometry, CoreTile tile,
                Key next[CORE_DIRECTIONS][BLOCK_LANES]) {
    (geometry->has_avx2 ? play_in_avx2 : play)(block, geometry, tile, next);
}
