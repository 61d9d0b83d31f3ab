/* Compares the engine's networks with a plain reader of their files, which shares no code with the
 * engine. The reader follows the format in train/compress.c and the picture in search/tuples.h, one
 * bit and one cell at a time. */
#include "search/network.h"

#include "check.h"

/* ---- The file ---- */

static const uint8_t *file;
static size_t at; /* in bits */

static unsigned read_bit(void) {
    unsigned bit = file[at / 8] >> at % 8 & 1U;
    at++;
    return bit;
}

static size_t read_golomb(unsigned order) {
    unsigned width = order;
    while (read_bit() == 0)
        width++;
    size_t number = ((size_t)1 << width) - ((size_t)1 << order);
    for (unsigned bit = 0; bit < width; bit++)
        number += (size_t)read_bit() << bit;
    return number;
}

static int read_signed(void) {
    int folded = (int)read_golomb(3);
    return folded % 2 ? -(folded + 1) / 2 : folded / 2;
}

static size_t ceilings[NETWORK_STAGES];
static struct { size_t start, end; } groups[NETWORK_GROUPS];

static void open_file(const uint8_t *bytes) {
    file = bytes;
    at = 0;
    for (int stage = 0; stage < NETWORK_STAGES; stage++)
        ceilings[stage] = 1024000 - read_golomb(0);
    for (int group = 0; group < NETWORK_GROUPS; group++)
        groups[group].end = read_golomb(0);
    for (int group = 0; group < NETWORK_GROUPS; group++) {
        groups[group].start = at;
        at = groups[group].end += at;
    }
}

/* Returns a record's own weight plus the weight of one of its slots. Any weight that the file
 * leaves out is 0. */
static int weight_in(size_t record, size_t slot) {
    size_t group = record / NETWORK_GROUP_SIZE, index = group * NETWORK_GROUP_SIZE;
    for (at = groups[group].start; at < groups[group].end; index++) {
        index += read_golomb(0);
        size_t end = read_golomb(4);
        end += at;
        if (index == record) {
            int step = 1 << read_golomb(2), sum = step * read_signed();
            for (size_t place = 0; at < end; place++) {
                place += read_golomb(0);
                int weight = step * read_signed();
                if (place == slot) sum += weight;
            }
            return sum;
        }
        at = end;
    }
    return 0;
}

/* ---- The board ---- */

static bool keeps_whole_gap;

static bool has(const CoreBoard *board, int tile) {
    return memchr(board->cells, tile, (size_t)core_cell_count(board));
}

/* Returns a cell's tile after renaming by rank, or 0 outside the board. A large tile is halved once
 * for each smaller large tile that is missing, not counting the lowest of those. The network for
 * blocks does not count the missing tiles that follow the lowest without a break, either. */
static size_t renamed(const CoreBoard *board, int row, int column) {
    if (row >= board->rows || column >= board->columns) return 0;
    int tile = board->cells[row * board->columns + column], smaller = 7;
    while (smaller < tile && has(board, smaller))
        smaller++;
    do
        smaller++;
    while (keeps_whole_gap && smaller < tile && !has(board, smaller));
    int name = tile;
    for (; smaller < tile; smaller++)
        name -= !has(board, smaller);
    return (size_t)name;
}

/* The row and the column of the four cells of each head, and then of the two of its tail. */
static const int shapes[4][6][2] = {
    {{0, 0}, {0, 1}, {0, 2}, {0, 3}, {1, 0}, {1, 1}},
    {{1, 0}, {1, 1}, {1, 2}, {1, 3}, {2, 0}, {2, 1}},
    {{0, 0}, {0, 1}, {1, 0}, {1, 1}, {2, 0}, {2, 1}},
    {{0, 1}, {0, 2}, {1, 1}, {1, 2}, {2, 1}, {2, 2}},
};

/* Returns the sum of the three weights that one shape selects on one view of a board. */
static int weigh_tuple(const CoreBoard *view, size_t shape) {
    size_t tiles[6], outlines[6];
    for (int i = 0; i < 6; i++) {
        tiles[i] = renamed(view, shapes[shape][i][0], shapes[shape][i][1]);
        outlines[i] = tiles[i] < 7 ? tiles[i] : 7;
    }
    size_t set = view->rows > view->columns ? 4 + shape : shape;
    size_t head = (set * 2 + tiles[5] / 8) * 2 + tiles[4] / 8, outline = set;
    for (int i = 3; i >= 0; i--) {
        head = 16 * head + tiles[i];
        outline = 8 * outline + outlines[i];
    }
    return weight_in(head, tiles[5] % 8 * 8 + tiles[4] % 8) +
           weight_in(HEADS + outline, outlines[5] * 8 + outlines[4]);
}

static int plain_log_odds(const CoreBoard *board) {
    int sum = 0;
    for (int symmetry = 0; symmetry < 8; symmetry++) {
        CoreBoard view = turn_board(board, symmetry);
        for (size_t shape = 0; shape < 4; shape++)
            sum += weigh_tuple(&view, shape);
    }
    return sum;
}

/* ---- Tests ---- */

static Network network;

/* Compares the two readers on boards like `typical`. Its empty cells and a few others get random
 * tiles, so that both common and rare patterns come up. */
static void check_network(const CoreBoard *typical, int four) {
    const Weights *weights = weights_for(typical, four);
    network_open(&network, weights);
    open_file(weights->bytes);
    keeps_whole_gap = weights->for_blocks;
    for (int stage = 0; stage < NETWORK_STAGES; stage++)
        CHECK(network.ceilings[stage] == ceilings[stage]);
    int nonzero = 0;
    for (int trial = 0; trial < 150; trial++) {
        CoreBoard board = *typical;
        for (int cell = 0; cell < core_cell_count(&board); cell++)
            if (board.cells[cell] == 0 || random_below(8) == 0)
                board.cells[cell] = (CoreTile)random_below(random_below(6) ? 6 : 16);
        Packed packed;
        int log_odds;
        CHECK(packed_from_board(&board, &packed) == PACKING_FAITHFUL);
        network_weigh(&network, &packed, 1, &log_odds);
        CHECK(log_odds == plain_log_odds(&board));
        nonzero += log_odds != 0;
    }
    CHECK(nonzero > 140);
}

static const CoreBoard in_a_row = {{14, 13, 12, 11, 0, 0, 8, 9}, 4, 4};
static const CoreBoard in_a_block = {{14, 13, 12, 0, 9, 10, 11, 0, 7}, 4, 4};

static void test_each_network_weighs_boards_as_its_file_says(void) {
    check_network(&in_a_row, 10);
    check_network(&in_a_row, 50);
    check_network(&in_a_block, 10);
    check_network(&(CoreBoard){{11, 10, 8, 7}, 3, 4}, 10);
    check_network(&(CoreBoard){{9, 8, 7}, 3, 3}, 10);
}

static void test_a_block_gets_its_own_network_in_every_corner(void) {
    for (int symmetry = 0; symmetry < 8; symmetry++) {
        CoreBoard block = turn_board(&in_a_block, symmetry), row = turn_board(&in_a_row, symmetry);
        CHECK(weights_for(&block, 10)->for_blocks);
        CHECK(!weights_for(&block, 50)->for_blocks);
        CHECK(!weights_for(&row, 10)->for_blocks);
    }
    const CoreBoard of_small_tiles = {{6, 5, 4, 0, 1, 2, 3}, 4, 4};
    CHECK(!weights_for(&of_small_tiles, 10)->for_blocks);
    const CoreBoard in_two_rows = {{14, 12, 10, 8, 13, 11, 9, 7}, 4, 4};
    CHECK(!weights_for(&in_two_rows, 10)->for_blocks);
}

int main(void) {
    test_each_network_weighs_boards_as_its_file_says();
    test_a_block_gets_its_own_network_in_every_corner();
    return 0;
}
