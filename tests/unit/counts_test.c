/* Tests core.c by searching every reachable position of small games. The numbers of positions must
 * be the published ones. */
#include "check.h"

#include <math.h>

enum { SLOTS = 1 << 21 };

/* A hash table of the positions found. A key has four bits for each cell, and its value is the
 * expected gain of best play from that position on. */
static uint64_t keys[SLOTS];
static double values[SLOTS];
static uint64_t found, found_up_to_symmetry, largest_sum;

static uint64_t key_of(const CoreBoard *board) {
    uint64_t key = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        key = key << 4 | board->cells[cell];
    return key;
}

static bool is_least_of_its_symmetries(const CoreBoard *board) {
    for (int symmetry = 1; symmetry < (board->rows == board->columns ? 8 : 4); symmetry++) {
        CoreBoard turned = turn_board(board, symmetry);
        if (key_of(&turned) < key_of(board)) return false;
    }
    return true;
}

static double visit(const CoreBoard *board);

static double over_spawns(const CoreBoard *board, double (*value_of)(const CoreBoard *)) {
    double sum = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        for (CoreTile tile = 1; tile <= 2 && board->cells[cell] == 0; tile++) {
            CoreBoard next = *board;
            next.cells[cell] = tile;
            sum += (tile == 1 ? 0.9 : 0.1) * value_of(&next);
        }
    return sum / core_empty_count(board);
}

static double visit(const CoreBoard *board) {
    if (tile_sum(board) > largest_sum) return 0;
    uint64_t key = key_of(board), slot = core_draw(key, 1) % SLOTS;
    for (; keys[slot]; slot = (slot + 1) % SLOTS)
        if (keys[slot] == key) return values[slot];
    keys[slot] = key;
    found++;
    found_up_to_symmetry += is_least_of_its_symmetries(board);

    double best = 0;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreSlide slide = core_slide(board, direction);
        if (slide.moved) best = fmax(best, (double)slide.gain + over_spawns(&slide.board, visit));
    }
    return values[slot] = best;
}

static double after_first_spawn(const CoreBoard *board) { return over_spawns(board, visit); }

/* Visits every position of that size whose tiles add up to at most `sum`. Returns the expected
 * score of optimal play. */
static double search(uint8_t rows, uint8_t columns, uint64_t sum) {
    memset(keys, 0, sizeof keys);
    found = found_up_to_symmetry = 0;
    largest_sum = sum;
    return over_spawns(&(CoreBoard){.rows = rows, .columns = columns}, after_first_spawn);
}

int main(void) {
    CHECK(fabs(search(2, 2, UINT64_MAX) - 66.964149) < 1e-6);
    CHECK(found == 662 && found_up_to_symmetry == 110);
    search(2, 3, UINT64_MAX);
    CHECK(found == 85844 && found_up_to_symmetry == 21752);
    search(4, 4, 24);
    CHECK(found == 535148 && found_up_to_symmetry == 67104);
    return 0;
}
