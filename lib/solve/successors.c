/* Each step here is a loop over all the lanes with no branch in it, which compilers turn into
 * vector code. A condition is therefore a mask: a byte of all ones or all zeros. Lanes that are not
 * in use are computed too, and ignored. */
#include "solve/successors.h"

#include "simd/kernel.h"

#include <string.h>

#define EACH_LANE for (int lane = 0; lane < SUCCESSOR_LANES; lane++)

static uint8_t mask_if(bool condition) { return condition ? 0xFF : 0; }

/* ---- Spreading afterstates over the lanes ---- */

/* Splits one byte of each lane's key into the codes of its two cells. */
static void unpack(const Key *restrict keys, int shift, uint8_t *restrict first,
                   uint8_t *restrict second) {
    EACH_LANE {
        uint8_t pair = (uint8_t)(keys[lane] >> shift);
        first[lane] = pair >> 4;
        second[lane] = pair & 15;
    }
}

/* A mask of the key's empty cells, with the first cell as the top bit. The first two lines leave
 * one bit for each code that is 0, and the last gathers those eight bits into a byte. */
static unsigned empty_cells(Key key) {
    key |= key >> 2;
    key = ~(key | key >> 1) & 0x11111111;
    return ((key | key >> 3) & 0x03030303) * 0x01041040 >> 24;
}

/* An afterstate needs a lane for each empty cell, but a loop of varying length would be
 * mispredicted. So each is written to eight lanes, the most that it could need, and the next
 * afterstate overwrites the spare ones. */
void successors_prepare(SpawnLanes *restrict spawns, const Geometry *geometry, const Key *keys,
                        size_t count, uint32_t sum) {
    enum { MOST_EMPTY = 8 };
    Key spread[SUCCESSOR_LANES] = {0};
    int lanes = 0, taken = 0;
    memset(spawns->cells[8], 0, sizeof(LaneBytes));
    memset(spawns->spawn_cell, 0, sizeof(LaneBytes));
    for (; (size_t)taken < count && lanes + MOST_EMPTY < SUCCESSOR_LANES; taken++) {
        Key key = keys[taken];
        uint8_t ninth = layout_ninth(geometry, key, sum);
        unsigned empty = empty_cells(key), listed = geometry->lists[empty].count;
        for (int i = 0; i < MOST_EMPTY; i++)
            spread[lanes + i] = key;
        memset(&spawns->cells[8][lanes], ninth, MOST_EMPTY);
        memset(&spawns->owner[lanes], taken, MOST_EMPTY);
        memcpy(&spawns->spawn_cell[lanes], geometry->lists[empty].cells, MOST_EMPTY);

        /* The ninth cell is not in the key. Its lane is kept only if the cell exists and is
         * empty. */
        spawns->spawn_cell[lanes + (int)listed] = 8;
        listed += (geometry->cell_count == SOLVER_TABLE_CELLS) & (ninth == 0);
        spawns->ninth[taken] = ninth;
        spawns->empty_count[taken] = (uint8_t)listed;
        lanes += (int)listed;
    }
    spawns->lanes = lanes;
    spawns->afterstates = taken;
    for (int cell = 0; cell < 8; cell += 2)
        unpack(spread, 24 - 4 * cell, spawns->cells[cell], spawns->cells[cell + 1]);
}

/* ---- Moving ---- */

/* This and `merge` work on two adjacent cells, of which `near` is the one that the move slides
 * toward. Both make `moved` non-zero in the lanes that they change. */
static void close_gap(uint8_t *restrict near, uint8_t *restrict far, uint8_t *restrict moved) {
    EACH_LANE {
        uint8_t sliding = far[lane] & mask_if(near[lane] == 0);
        near[lane] |= sliding;
        far[lane] ^= sliding;
        moved[lane] |= sliding;
    }
}

static void merge(uint8_t *restrict near, uint8_t *restrict far, uint8_t *restrict moved) {
    EACH_LANE {
        uint8_t merging = far[lane] & mask_if(near[lane] == far[lane]);
        near[lane] = (uint8_t)(near[lane] + (merging != 0));
        far[lane] ^= merging;
        moved[lane] |= merging;
    }
}

/* Slides one run in every lane. The steps are the same whatever the tiles are, as in a sorting
 * network. */
static void slide(LaneBytes *cells, const CellRun *run, LaneBytes moved) {
    /* 1. Close all gaps, starting from the far end. */
    for (int first = run->length - 2; first >= 0; first--)
        for (int i = first; i + 1 < run->length; i++)
            close_gap(cells[run->cells[i]], cells[run->cells[i + 1]], moved);

    /* 2. Merge equal neighbours, starting from the near end, and close the gap that each leaves. */
    for (int first = 0; first + 1 < run->length; first++) {
        merge(cells[run->cells[first]], cells[run->cells[first + 1]], moved);
        for (int i = first + 1; i + 1 < run->length; i++)
            close_gap(cells[run->cells[i]], cells[run->cells[i + 1]], moved);
    }
}

static void mark_equal(const uint8_t *a, const uint8_t *b, uint8_t *restrict marks) {
    EACH_LANE marks[lane] |= mask_if(a[lane] == b[lane]);
}

static void mark_tile(const uint8_t *cell, uint8_t tile, uint8_t *restrict marks) {
    EACH_LANE marks[lane] |= mask_if(cell[lane] == tile);
}

/* Marks the lanes in which a pinned run has a gap or a merge, so that its held tile would shift. */
static void mark_held_shifts(LaneBytes *cells, const CellRun *run, LaneBytes marks) {
    for (int i = 0; i < run->length; i++) {
        mark_tile(cells[run->cells[i]], 0, marks);
        if (i > 0) mark_equal(cells[run->cells[i - 1]], cells[run->cells[i]], marks);
    }
}

/* ---- Keys ---- */

static void join(const uint8_t *high, const uint8_t *low, uint8_t *restrict pairs) {
    EACH_LANE pairs[lane] = (uint8_t)(high[lane] << 4 | low[lane]);
}

/* Offers one image's next byte, made of the cells `high` and `low`, as a candidate for `least`.
 * `pairs` holds the image's previous byte, and is given this one. If the previous byte was not the
 * least, the image is `beaten`, and offers only 0xFF from then on. */
static void offer_pair(const uint8_t *high, const uint8_t *low, const uint8_t *last_least,
                       uint8_t *restrict pairs, uint8_t *restrict beaten, uint8_t *restrict least) {
    EACH_LANE {
        beaten[lane] |= mask_if(pairs[lane] != last_least[lane]);
        pairs[lane] = high[lane] | low[lane] | beaten[lane];
        least[lane] = pairs[lane] < least[lane] ? pairs[lane] : least[lane];
    }
}

static void shift_up(const uint8_t *cell, uint8_t *restrict high) {
    EACH_LANE high[lane] = (uint8_t)(cell[lane] << 4);
}

/* Finds each lane's key, which is the least over the layout's symmetries, and writes it to bytes[1]
 * to bytes[4]. The images are compared like words in a dictionary, one byte at a time from the top,
 * so that the vectors can stay one byte to a lane. bytes[0] is a dummy on which all images tie. */
static void find_least(const Geometry *geometry, LaneBytes *cells, LaneBytes bytes[5]) {
    if (geometry->image_count == 1) {
        for (int byte = 0; byte < 4; byte++)
            join(cells[2 * byte], cells[2 * byte + 1], bytes[byte + 1]);
        return;
    }
    _Alignas(32) LaneBytes high[SOLVER_TABLE_CELLS], pairs[SYMMETRIES], beaten[SYMMETRIES];
    for (int cell = 0; cell < SOLVER_TABLE_CELLS; cell++)
        shift_up(cells[cell], high[cell]);
    memset(pairs, 0xFF, (size_t)geometry->image_count * sizeof(LaneBytes));
    memset(beaten, 0, (size_t)geometry->image_count * sizeof(LaneBytes));
    memset(bytes, 0xFF, 5 * sizeof(LaneBytes));
    for (int byte = 0; byte < 4; byte++)
        for (int i = 0; i < geometry->image_count; i++) {
            const uint8_t *shown = &geometry->images[i][2 * byte];
            offer_pair(high[shown[0]], cells[shown[1]], bytes[byte], pairs[i], beaten[i],
                       bytes[byte + 1]);
        }
}

/* Makes one move in every lane of `cells`, and writes the keys of the afterstates to `next`. */
static void play_move(const Geometry *geometry, LaneBytes *cells, CoreDirection direction,
                      Key *restrict next) {
    _Alignas(32) LaneBytes moved = {0}, shifts = {0}, won = {0}, missed = {0}, bytes[5];

    /* 1. Slide the runs. A pinned run is only checked, since the move loses if it gives way. */
    for (int i = 0; i < geometry->moves[direction].count; i++) {
        const CellRun *run = &geometry->moves[direction].runs[i];
        if (run->pinned)
            mark_held_shifts(cells, run, shifts);
        else
            slide(cells, run, moved);
    }

    /* 2. See whether the goal was made, and whether on a target. */
    for (int cell = 0; geometry->layout.goal && cell < geometry->cell_count; cell++)
        mark_tile(cells[cell], geometry->layout.goal, geometry->targets >> cell & 1 ? won : missed);

    /* 3. Assemble the keys. Where the question has ended, setting every bit gives KEY_LOST, and
     * then clearing the lowest gives KEY_WON. */
    find_least(geometry, cells, bytes);
    EACH_LANE {
        uint8_t illegal = mask_if(moved[lane] == 0) | shifts[lane];
        uint8_t ended = illegal | won[lane] | missed[lane];
        uint8_t last = (bytes[4][lane] | ended) ^ (won[lane] & ~illegal & 1);
        uint16_t top = (uint16_t)((bytes[1][lane] | ended) << 8 | bytes[2][lane] | ended);
        uint16_t bottom = (uint16_t)((bytes[3][lane] | ended) << 8 | last);
        next[lane] = (Key)top << 16 | bottom;
    }
}

static void spawn(const SpawnLanes *spawns, uint8_t cell, CoreTile tile, uint8_t *restrict out) {
    const uint8_t *before = spawns->cells[cell];
    EACH_LANE out[lane] = before[lane] | (tile & mask_if(spawns->spawn_cell[lane] == cell));
}

static void play(const SpawnLanes *spawns, const Geometry *geometry, CoreTile tile,
                 Key next[CORE_DIRECTIONS][SUCCESSOR_LANES]) {
    _Alignas(32) LaneBytes spawned[SOLVER_TABLE_CELLS], cells[SOLVER_TABLE_CELLS];
    for (int cell = 0; cell < SOLVER_TABLE_CELLS; cell++)
        spawn(spawns, (uint8_t)cell, tile, spawned[cell]);
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        if (tile == geometry->layout.goal) { /* the spawn itself is the goal */
            EACH_LANE next[direction][lane] =
                geometry->targets >> spawns->spawn_cell[lane] & 1 ? KEY_WON : KEY_LOST;
        } else if (geometry->layout.barred >> direction & 1) {
            EACH_LANE next[direction][lane] = KEY_LOST;
        } else {
            memcpy(cells, spawned, sizeof cells);
            play_move(geometry, cells, direction, next[direction]);
        }
    }
}

/* The same code is compiled a second time for AVX2. `flatten` inlines all that `play` calls, so
 * that those loops get the wider vectors too. */
#ifdef KERNEL_AVX
__attribute__((target("avx2"), flatten)) static void
play_in_avx2(const SpawnLanes *spawns, const Geometry *geometry, CoreTile tile,
             Key next[CORE_DIRECTIONS][SUCCESSOR_LANES]) {
    play(spawns, geometry, tile, next);
}
#else
#define play_in_avx2 play
#endif

void successors_find(const SpawnLanes *spawns, const Geometry *geometry, CoreTile tile,
                     Key next[CORE_DIRECTIONS][SUCCESSOR_LANES]) {
    (geometry->has_avx2 ? play_in_avx2 : play)(spawns, geometry, tile, next);
}
