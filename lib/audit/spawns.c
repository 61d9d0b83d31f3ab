#include "audit/spawns.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

/* A set of cells: cell c is bit (1 << c). */
typedef uint64_t CellMask;

/* A common fault is to seed the generator anew for each spawn. These are the likely seeds. */
enum { BY_CLOCK, BY_BOARD, BY_SCORE, BY_MOVE, SEEDINGS, MEMORY_SIZE = 1 << 12 };

/* The indexes of the first three conditions in find_conditions. */
enum { ALWAYS, FOR_A_2, FOR_A_4 };

/* The kinds of cell below this index have fixed names. Two more kinds follow for each cell c: the
 * cell c itself, and the cell that is c steps on from the last spawn, in reading order. */
enum { NAMED_KINDS = SPAWNS_MOST_KINDS - 2 * CORE_MAX_CELLS };

struct Spawns {
    double four; /* the probability that a spawn should be a 4 */
    int rows, columns;

    /* The current game. A spawn's place is its index among the empty cells, in reading order. */
    uint64_t moves, score, twos_in_a_row;
    CoreSpawn last;
    int last_place, last_quarter;
    CoreDirection last_direction;
    bool after_null_move;

    /* For each way of seeding, a hash table of the place that was last chosen with each seed. */
    struct PastChoice {
        uint64_t key;
        int place;
    } memory[SEEDINGS][MEMORY_SIZE];

    /* The current spawn: the cells of each kind, and the indexes of the conditions that hold. Kinds
     * and conditions are listed in the same order for every spawn, so each keeps its index. */
    CellMask kinds[SPAWNS_MOST_KINDS];
    int conditions[SPAWNS_MOST_CONDITIONS], kinds_named, conditions_named, conditions_holding;
    const char *kind_names[NAMED_KINDS], *condition_names[SPAWNS_MOST_CONDITIONS];

    uint64_t choices; /* spawns that had more than one empty cell to go to */
    Frequency fours[SPAWNS_MOST_CONDITIONS], cells[SPAWNS_MOST_KINDS][SPAWNS_MOST_CONDITIONS];
    Frequency opening_fours, opening_alike, opening_cells[CORE_MAX_CELLS];
    Frequency opening_row, opening_column, opening_in_turn;
};

Spawns *spawns_create(int four) {
    Spawns *spawns = memory_or_exit(calloc(1, sizeof *spawns));
    spawns->four = four / 100.0;
    return spawns;
}

/* ---- Sets of cells ---- */

static CellMask only(int cell) { return (CellMask)1 << cell; }
static CellMask lowest(CellMask cells) { return cells & (~cells + 1); }

static int size_of(CellMask cells) {
    int size = 0;
    for (; cells; cells &= cells - 1)
        size++;
    return size;
}

/* Returns the cells that hold this tile, or the empty cells if `tile` is 0. */
static CellMask holding(const CoreBoard *board, CoreTile tile) {
    CellMask cells = 0;
    for (int cell = 0; cell < board->rows * board->columns; cell++)
        cells |= (CellMask)(board->cells[cell] == tile) << cell;
    return cells;
}

static CellMask row_of(const Spawns *spawns, int cell) {
    return (only(spawns->columns) - 1) << (cell - cell % spawns->columns);
}

static CellMask column_of(const Spawns *spawns, int cell) {
    CellMask cells = 0;
    for (int row = 0; row < spawns->rows; row++)
        cells |= only(row * spawns->columns + cell % spawns->columns);
    return cells;
}

/* Returns the cells whose neighbour in `direction` is one of `cells`. The result may have bits set
 * beyond the last cell of the board. */
static CellMask facing(const Spawns *spawns, CellMask cells, CoreDirection direction) {
    if (direction == CORE_UP) return cells << spawns->columns;
    if (direction == CORE_DOWN) return cells >> spawns->columns;
    CellMask left_edge = column_of(spawns, 0);
    return direction == CORE_LEFT ? cells << 1 & ~left_edge : (cells & ~left_edge) >> 1;
}

static CellMask beside(const Spawns *spawns, CellMask cells) {
    return facing(spawns, cells, CORE_LEFT) | facing(spawns, cells, CORE_RIGHT) |
           facing(spawns, cells, CORE_UP) | facing(spawns, cells, CORE_DOWN);
}

/* ---- Kinds of cell ---- */

/* Adds the next kind of cell. The set may include cells that are not empty, which are ignored. */
static void kind(Spawns *spawns, CellMask cells, const char *name) {
    spawns->kind_names[spawns->kinds_named] = name;
    spawns->kinds[spawns->kinds_named++] = cells;
}

/* Kinds that catch a generator that is seeded anew for each spawn. Given the same seed and the same
 * number of empty cells, it chooses the same place as it did before. The clock hardly changes
 * between spawns, so BY_CLOCK is modelled as a constant seed.
 *
 * These kinds come first, so that their indexes are BY_CLOCK to BY_MOVE. */
static void add_reseeding_kinds(Spawns *spawns, const CoreBoard *slid, CellMask empty, int place) {
    static const char *const names[SEEDINGS] = {
        "the same choice as last time among that many empty cells",
        "the same choice as last time on that board",
        "the same choice as last time at that score",
        "the same choice as at that move of an earlier game",
    };
    uint64_t seeds[SEEDINGS] = {[BY_SCORE] = spawns->score, [BY_MOVE] = spawns->moves};
    for (int cell = 0; cell < core_cell_count(slid); cell++)
        seeds[BY_BOARD] = seeds[BY_BOARD] * 67 + slid->cells[cell];
    for (int i = 0; i < SEEDINGS; i++) {
        uint64_t key = core_draw(seeds[i], (uint64_t)size_of(empty));
        struct PastChoice *memory = &spawns->memory[i][key % MEMORY_SIZE];
        CellMask rest = memory->key == key ? empty : 0;
        for (int skipped = 0; skipped < memory->place; skipped++)
            rest &= rest - 1;
        kind(spawns, lowest(rest), names[i]);
        *memory = (struct PastChoice){key, place};
    }
}

/* Kinds that catch a wrong way of picking an empty cell:
 *
 * - A random index into the list of empty cells may be off by one, or come from poor random bits.
 * - A scan onward from a random cell favours the cells just after tiles.
 * - Picking a row first, or a column, favours a cell that is the only empty one in it. */
static void add_order_kinds(Spawns *spawns, CellMask empty) {
    CellMask quarters[4] = {0}, odd = 0, last = 0, after_tile = 0, row_alone = 0, column_alone = 0;
    int count = size_of(empty), cells = spawns->rows * spawns->columns;
    for (int cell = 0, place = 0; cell < cells; cell++) {
        if (!(empty & only(cell))) continue;
        last = only(cell);
        quarters[4 * place / count] |= last;
        if (place++ % 2 == 0) odd |= last;
        if (!(empty & only((cell + cells - 1) % cells))) after_tile |= last;
        if ((empty & row_of(spawns, cell)) == last) row_alone |= last;
        if ((empty & column_of(spawns, cell)) == last) column_alone |= last;
    }
    kind(spawns, lowest(empty), "the first empty cell");
    kind(spawns, last, "the last empty cell");
    kind(spawns, quarters[0], "the first quarter of the empty cells");
    kind(spawns, quarters[1], "the second quarter of the empty cells");
    kind(spawns, quarters[2], "the third quarter of the empty cells");
    kind(spawns, quarters[3], "the last quarter of the empty cells");
    kind(spawns, odd, "the first, third or other odd empty cell");
    kind(spawns, after_tile, "a cell just after a tile");
    kind(spawns, row_alone, "the only empty cell of a row");
    kind(spawns, column_alone, "the only empty cell of a column");
}

/* Kinds that catch a spawn that depends on the move, such as one that always comes in from the far
 * edge. */
static void add_move_kinds(Spawns *spawns, const CoreBoard *before, CoreDirection direction,
                           const CoreBoard *slid) {
    CellMask empty = holding(slid, 0),
             all = ~(CellMask)0 >> (CORE_MAX_CELLS - core_cell_count(slid));
    CellMask changed = 0;
    for (int cell = 0; cell < core_cell_count(slid); cell++)
        if (before->cells[cell] != slid->cells[cell])
            changed |= direction <= CORE_RIGHT ? row_of(spawns, cell) : column_of(spawns, cell);
    CoreDirection back = (CoreDirection)(direction ^ 1);
    kind(spawns, ~holding(before, 0), "a cell that the move emptied");
    kind(spawns, changed, "a cell in a line that the move changed");
    kind(spawns, ~facing(spawns, all, back), "a cell on the edge that the tiles slid away from");
    kind(spawns, facing(spawns, all & ~empty, direction), "a cell just behind the tiles that slid");
}

/* Kinds that catch a game that places its spawns to help or hinder the player. */
static void add_board_kinds(Spawns *spawns, const CoreBoard *slid) {
    int last_cell = core_cell_count(slid) - 1;
    CellMask empty = holding(slid, 0),
             tiles = ~empty & ~(CellMask)0 >> (CORE_MAX_CELLS - 1 - last_cell);
    CellMask ends = row_of(spawns, 0) | row_of(spawns, last_cell);
    CellMask sides = column_of(spawns, 0) | column_of(spawns, last_cell);
    kind(spawns, ends & sides, "a corner");
    kind(spawns, ends | sides, "a cell on an edge");
    kind(spawns, beside(spawns, tiles), "a cell beside a tile");
    kind(spawns, ~beside(spawns, empty), "a cell with no empty one beside it");
    kind(spawns, beside(spawns, holding(slid, 1)), "a cell beside a 2");
    kind(spawns, beside(spawns, holding(slid, 2)), "a cell beside a 4");
    kind(spawns, beside(spawns, holding(slid, core_max_tile(slid))),
         "a cell beside the largest tile");
}

/* Kinds that catch a spawn that depends on the one before it. This also adds each single cell. */
static void add_last_spawn_kinds(Spawns *spawns) {
    int last = spawns->last.cell, cells = spawns->rows * spawns->columns;
    CellMask known = spawns->last.tile ? ~(CellMask)0 : 0;
    kind(spawns, known & row_of(spawns, last), "a cell in the row of the last spawn");
    kind(spawns, known & column_of(spawns, last), "a cell in the column of the last spawn");
    kind(spawns, known & beside(spawns, only(last)), "a cell beside that of the last spawn");
    for (int cell = 0; cell < cells; cell++) {
        spawns->kinds[NAMED_KINDS + 2 * cell] = only(cell);
        spawns->kinds[NAMED_KINDS + 2 * cell + 1] = known & only((last + cell) % cells);
    }
}

/* ---- Conditions ---- */

/* Adds the next condition, and notes whether it holds for the current spawn. */
static void when(Spawns *spawns, bool holds, const char *name) {
    if (holds) spawns->conditions[spawns->conditions_holding++] = spawns->conditions_named;
    spawns->condition_names[spawns->conditions_named++] = name;
}

static void find_conditions(Spawns *spawns, CoreDirection direction, const CoreSlide *slide,
                            CoreTile tile) {
    when(spawns, true, "");
    when(spawns, tile == 1, "for a 2, ");
    when(spawns, tile == 2, "for a 4, ");

    when(spawns, direction == CORE_LEFT, "after a move left, ");
    when(spawns, direction == CORE_RIGHT, "after a move right, ");
    when(spawns, direction == CORE_UP, "after a move up, ");
    when(spawns, direction == CORE_DOWN, "after a move down, ");
    when(spawns, slide->gain > 0, "after a merge, ");
    when(spawns, slide->gain == 0, "after a move with no merge, ");
    when(spawns, spawns->after_null_move, "after a null move, ");
    when(spawns, spawns->moves > 1 && direction == spawns->last_direction,
         "after the same move twice, ");
    when(spawns, spawns->moves == 1, "after the first move, ");
    when(spawns, spawns->moves <= 10, "in the first ten moves, ");
    when(spawns, spawns->moves % 2 == 1, "after odd-numbered moves, ");
    when(spawns, spawns->moves % 2 == 0, "after even-numbered moves, ");

    CellMask empty = holding(&slide->board, 0), around = beside(spawns, empty);
    int count = size_of(empty), largest = core_max_tile(&slide->board);
    bool by_2 = around & holding(&slide->board, 1), by_4 = around & holding(&slide->board, 2);
    when(spawns, count == 1, "with one empty cell, ");
    when(spawns, count == 1 && by_2 && !by_4, "where only a 2 could merge in the last cell, ");
    when(spawns, count == 1 && by_4 && !by_2, "where only a 4 could merge in the last cell, ");
    when(spawns, count == 2, "with two empty cells, ");
    when(spawns, count == 3 || count == 4, "with three or four empty cells, ");
    when(spawns, count > 4 && count <= 8, "with five to eight empty cells, ");
    when(spawns, count > 8, "with over eight empty cells, ");
    when(spawns, largest < 4, "before a 16 was made, ");
    when(spawns, largest < 7, "before a 128 was made, ");
    when(spawns, largest >= 7, "from a 128 on, ");
    when(spawns, largest >= 9, "from a 512 on, ");
    when(spawns, largest >= 11, "from a 2048 on, ");

    bool known = spawns->last.tile != 0;
    when(spawns, spawns->last.tile == 2, "after a 4, ");
    when(spawns, spawns->twos_in_a_row > 0 && spawns->twos_in_a_row < 9,
         "after one to eight 2s in a row, ");
    when(spawns, spawns->twos_in_a_row >= 9, "after nine or more 2s in a row, ");
    when(spawns, spawns->twos_in_a_row >= 18, "after eighteen or more 2s in a row, ");
    when(spawns, known && spawns->last_quarter == 0, "after a spawn in the first quarter, ");
    when(spawns, known && spawns->last_quarter == 1, "after a spawn in the second quarter, ");
    when(spawns, known && spawns->last_quarter == 2, "after a spawn in the third quarter, ");
    when(spawns, known && spawns->last_quarter == 3, "after a spawn in the last quarter, ");
    when(spawns, known && spawns->last_place % 2 == 0, "after a spawn in an odd empty cell, ");
    when(spawns, known && spawns->last_place % 2 == 1, "after a spawn in an even empty cell, ");
}

/* ---- Counting ---- */

void spawns_start_game(Spawns *spawns, const CoreBoard *board) {
    spawns->rows = board->rows;
    spawns->columns = board->columns;
    spawns->moves = spawns->score = spawns->twos_in_a_row = 0;
    spawns->last = (CoreSpawn){0};
    spawns->after_null_move = false;
}

void spawns_count_opening(Spawns *spawns, const CoreBoard *board) {
    int cells = core_cell_count(board), at[2] = {0}, found = 0;
    for (int cell = 0; cell < cells; cell++) {
        CoreTile tile = board->cells[cell];
        frequency_count(&spawns->opening_cells[cell], tile != 0, 2.0 / cells);
        if (tile == 0) continue;
        frequency_count(&spawns->opening_fours, tile == 2, spawns->four);
        at[found++ > 0] = cell;
    }
    frequency_count(&spawns->opening_alike, board->cells[at[0]] == board->cells[at[1]],
                    1 - 2 * spawns->four * (1 - spawns->four));
    frequency_count(&spawns->opening_row, row_of(spawns, at[0]) & only(at[1]),
                    (board->columns - 1.0) / (cells - 1));
    frequency_count(&spawns->opening_column, column_of(spawns, at[0]) & only(at[1]),
                    (board->rows - 1.0) / (cells - 1));
    frequency_count(&spawns->opening_in_turn, at[1] == at[0] + 1, 2.0 / cells);
}

void spawns_count_null_move(Spawns *spawns) { spawns->after_null_move = true; }

/* Adds one trial to each count whose condition holds. If the program is fair, the chance of a kind
 * of cell is its share of the empty cells. */
static void count_spawn(Spawns *spawns, const CoreBoard *before, CoreDirection direction,
                        const CoreSlide *slide, CoreSpawn spawn, CellMask empty, int place) {
    int count = size_of(empty);
    spawns->choices += count > 1;
    spawns->kinds_named = spawns->conditions_named = spawns->conditions_holding = 0;
    find_conditions(spawns, direction, slide, spawn.tile);
    add_reseeding_kinds(spawns, &slide->board, empty, place);
    add_order_kinds(spawns, empty);
    add_move_kinds(spawns, before, direction, &slide->board);
    add_board_kinds(spawns, &slide->board);
    add_last_spawn_kinds(spawns);

    for (int i = 0; i < spawns->conditions_holding; i++)
        if (spawns->conditions[i] != FOR_A_2 && spawns->conditions[i] != FOR_A_4)
            frequency_count(&spawns->fours[spawns->conditions[i]], spawn.tile == 2, spawns->four);
    for (int k = 0; k < NAMED_KINDS + 2 * core_cell_count(before); k++) {
        CellMask cells = spawns->kinds[k] & empty;
        if (cells == 0 || cells == empty) continue; /* a certain outcome tests nothing */
        double chance = (double)size_of(cells) / count;
        for (int i = 0; i < spawns->conditions_holding; i++)
            frequency_count(&spawns->cells[k][spawns->conditions[i]], cells & only(spawn.cell),
                            chance);
    }
}

void spawns_count(Spawns *spawns, const CoreBoard *before, CoreDirection direction,
                  const CoreSlide *slide, CoreSpawn spawn, bool fresh) {
    CellMask empty = holding(&slide->board, 0);
    int place = size_of(empty & (only(spawn.cell) - 1));
    int count = 1 + size_of(empty & ~only(spawn.cell));
    spawns->moves++;
    spawns->score += slide->gain;
    if (fresh) count_spawn(spawns, before, direction, slide, spawn, empty, place);
    spawns->last = spawn;
    spawns->last_place = place;
    spawns->last_quarter = 4 * place / count;
    spawns->last_direction = direction;
    spawns->twos_in_a_row = spawn.tile == 1 ? spawns->twos_in_a_row + 1 : 0;
    spawns->after_null_move = false;
}

/* ---- Testing the counts ---- */

/* Tests one count, and makes it the reported bias if it has the most evidence so far. Returns
 * whether it did. One fault shows in many counts, and a simple description helps the user most. So
 * the evidence of a count that is not `simple` is discounted. */
static bool consider(SpawnBias *bias, Frequency frequency, int threshold, bool simple,
                     const char *when, const char *what) {
    double evidence = frequency_evidence(frequency, threshold) * (simple ? 1 : 0.7);
    if (evidence <= bias->evidence) return false;
    *bias = (SpawnBias){.spawns = bias->spawns, .evidence = evidence, .frequency = frequency};
    snprintf(bias->subject, sizeof bias->subject, "%s%s", when, what);
    return true;
}

static void consider_opening(SpawnBias *bias, Frequency frequency, const char *what) {
    if (consider(bias, frequency, SPAWNS_OVERALL_THRESHOLD, true, "in the opening, ", what))
        bias->in_opening = true;
}

static int threshold_for(int c) {
    return c == ALWAYS ? SPAWNS_OVERALL_THRESHOLD : SPAWNS_CONDITIONAL_THRESHOLD;
}

SpawnBias spawns_test_fours(const Spawns *spawns) {
    SpawnBias bias = {.spawns = spawns->fours[ALWAYS].trials};
    for (int c = 0; c < spawns->conditions_named; c++)
        consider(&bias, spawns->fours[c], threshold_for(c), c == ALWAYS, spawns->condition_names[c],
                 "a 4");
    consider_opening(&bias, spawns->opening_fours, "a 4");
    consider_opening(&bias, spawns->opening_alike, "two equal tiles");
    return bias;
}

static void consider_kind(const Spawns *spawns, SpawnBias *bias, int k, const char *name) {
    for (int c = 0; c < spawns->conditions_named; c++)
        if (consider(bias, spawns->cells[k][c], threshold_for(c), c == ALWAYS && k >= SEEDINGS,
                     spawns->condition_names[c], name))
            bias->suggests_reuse = k < SEEDINGS || c == FOR_A_2 || c == FOR_A_4;
}

SpawnBias spawns_test_cells(const Spawns *spawns) {
    SpawnBias bias = {.spawns = spawns->choices};
    for (int k = 0; k < spawns->kinds_named; k++)
        consider_kind(spawns, &bias, k, spawns->kind_names[k]);
    for (int cell = 0; cell < spawns->rows * spawns->columns; cell++) {
        char name[64];
        snprintf(name, sizeof name, "the cell %d,%d", cell / spawns->columns,
                 cell % spawns->columns);
        consider_kind(spawns, &bias, NAMED_KINDS + 2 * cell, name);
        consider_opening(&bias, spawns->opening_cells[cell], name);
        snprintf(name, sizeof name, "the cell %d on from that of the last spawn", cell);
        consider_kind(spawns, &bias, NAMED_KINDS + 2 * cell + 1,
                      cell ? name : "the cell of the last spawn");
    }
    consider_opening(&bias, spawns->opening_row, "two tiles in one row");
    consider_opening(&bias, spawns->opening_column, "two tiles in one column");
    consider_opening(&bias, spawns->opening_in_turn, "one tile just after the other");
    return bias;
}
