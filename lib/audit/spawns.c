#include "audit/spawns.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

/* A set of cells: cell c is bit (1 << c). */
typedef uint64_t Cells;

/* What a program might wrongly seed its generator with, for each spawn. */
enum { BY_CLOCK, BY_BOARD, BY_SCORE, BY_MOVE, SEEDINGS, MEMORY_SIZE = 1 << 12 };

/* The first cases and kinds. Then come, for each cell, two kinds: that cell, and the cell that is
 * so many steps on from the last spawn. */
enum { ALWAYS, FOR_A_2, FOR_A_4 };
enum { NAMED_KINDS = SPAWNS_MOST_KINDS - 2 * CORE_MAX_CELLS };

struct Spawns {
    double four;
    int rows, columns;

    /* The present game. A place is an index among the empty cells. */
    uint64_t moves, score, twos_in_a_row;
    CoreSpawn last;
    int last_place, last_quarter;
    CoreDirection last_direction;
    bool after_null_move;

    struct Memory {
        uint64_t key;
        int place;
    } memory[SEEDINGS][MEMORY_SIZE];

    /* The spawn in hand: the kinds of cell, and the cases that hold. Each has the same index for
     * every spawn. */
    Cells kinds[SPAWNS_MOST_KINDS];
    int cases[SPAWNS_MOST_CASES], kinds_named, cases_named, cases_holding;
    const char *kind_names[NAMED_KINDS], *case_names[SPAWNS_MOST_CASES];

    uint64_t choices; /* spawns that had more than one cell to go to */
    Frequency fours[SPAWNS_MOST_CASES], cells[SPAWNS_MOST_KINDS][SPAWNS_MOST_CASES];
    Frequency opening_fours, opening_alike, opening_cells[CORE_MAX_CELLS];
    Frequency opening_row, opening_column, opening_in_turn;
};

Spawns *spawns_create(int four) {
    Spawns *spawns = memory_or_exit(calloc(1, sizeof *spawns));
    spawns->four = four / 100.0;
    return spawns;
}

/* ---- Sets of cells ---- */

static Cells only(int cell) { return (Cells)1 << cell; }
static Cells lowest(Cells cells) { return cells & (~cells + 1); }

static int size_of(Cells cells) {
    int size = 0;
    for (; cells; cells &= cells - 1)
        size++;
    return size;
}

static Cells holding(const CoreBoard *board, CoreTile tile) {
    Cells cells = 0;
    for (int cell = 0; cell < board->rows * board->columns; cell++)
        cells |= (Cells)(board->cells[cell] == tile) << cell;
    return cells;
}

static Cells row_of(const Spawns *spawns, int cell) {
    return (only(spawns->columns) - 1) << (cell - cell % spawns->columns);
}

static Cells column_of(const Spawns *spawns, int cell) {
    Cells cells = 0;
    for (int row = 0; row < spawns->rows; row++)
        cells |= only(row * spawns->columns + cell % spawns->columns);
    return cells;
}

/* The cells whose neighbour in that direction is one of these; it may add some past the board. */
static Cells facing(const Spawns *spawns, Cells cells, CoreDirection direction) {
    if (direction == CORE_UP) return cells << spawns->columns;
    if (direction == CORE_DOWN) return cells >> spawns->columns;
    Cells left_edge = column_of(spawns, 0);
    return direction == CORE_LEFT ? cells << 1 & ~left_edge : (cells & ~left_edge) >> 1;
}

static Cells beside(const Spawns *spawns, Cells cells) {
    return facing(spawns, cells, CORE_LEFT) | facing(spawns, cells, CORE_RIGHT) |
           facing(spawns, cells, CORE_UP) | facing(spawns, cells, CORE_DOWN);
}

/* ---- Kinds of cell ---- */

static void kind(Spawns *spawns, Cells cells, const char *name) {
    spawns->kind_names[spawns->kinds_named] = name;
    spawns->kinds[spawns->kinds_named++] = cells;
}

/* A generator that is seeded anew makes the choice that it made before from the same seed. These
 * kinds come first, so that their indexes are those of the seedings. */
static void sort_by_memory(Spawns *spawns, const CoreBoard *slid, Cells empty, int place) {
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
        struct Memory *memory = &spawns->memory[i][key % MEMORY_SIZE];
        Cells rest = memory->key == key ? empty : 0;
        for (int skipped = 0; skipped < memory->place; skipped++)
            rest &= rest - 1;
        kind(spawns, lowest(rest), names[i]);
        *memory = (struct Memory){key, place};
    }
}

/* A choice from a list of the empty cells may miss an end of it, or use poor bits of a number. A
 * search onward from a random cell favours those after tiles, and a random row its lone cell. */
static void sort_by_order(Spawns *spawns, Cells empty) {
    Cells quarters[4] = {0}, odd = 0, last = 0, after_tile = 0, row_alone = 0, column_alone = 0;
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

static void sort_by_move(Spawns *spawns, const CoreBoard *before, CoreDirection direction,
                         const CoreBoard *slid) {
    Cells empty = holding(slid, 0), all = ~(Cells)0 >> (CORE_MAX_CELLS - core_cell_count(slid));
    Cells changed = 0;
    for (int cell = 0; cell < core_cell_count(slid); cell++)
        if (before->cells[cell] != slid->cells[cell])
            changed |= direction <= CORE_RIGHT ? row_of(spawns, cell) : column_of(spawns, cell);
    CoreDirection back = (CoreDirection)(direction ^ 1);
    kind(spawns, ~holding(before, 0), "a cell that the move emptied");
    kind(spawns, changed, "a cell in a line that the move changed");
    kind(spawns, ~facing(spawns, all, back), "a cell on the edge that the tiles slid away from");
    kind(spawns, facing(spawns, all & ~empty, direction), "a cell just behind the tiles that slid");
}

/* A game that means to help or to hinder looks at the cell's neighbours. */
static void sort_by_board(Spawns *spawns, const CoreBoard *slid) {
    int last_cell = core_cell_count(slid) - 1;
    Cells empty = holding(slid, 0), tiles = ~empty & ~(Cells)0 >> (CORE_MAX_CELLS - 1 - last_cell);
    Cells ends = row_of(spawns, 0) | row_of(spawns, last_cell);
    Cells sides = column_of(spawns, 0) | column_of(spawns, last_cell);
    kind(spawns, ends & sides, "a corner");
    kind(spawns, ends | sides, "a cell on an edge");
    kind(spawns, beside(spawns, tiles), "a cell beside a tile");
    kind(spawns, ~beside(spawns, empty), "a cell with no empty one beside it");
    kind(spawns, beside(spawns, holding(slid, 1)), "a cell beside a 2");
    kind(spawns, beside(spawns, holding(slid, 2)), "a cell beside a 4");
    kind(spawns, beside(spawns, holding(slid, core_max_tile(slid))),
         "a cell beside the largest tile");
}

static void sort_by_last_spawn(Spawns *spawns) {
    int last = spawns->last.cell, cells = spawns->rows * spawns->columns;
    Cells known = spawns->last.tile ? ~(Cells)0 : 0;
    kind(spawns, known & row_of(spawns, last), "a cell in the row of the last spawn");
    kind(spawns, known & column_of(spawns, last), "a cell in the column of the last spawn");
    kind(spawns, known & beside(spawns, only(last)), "a cell beside that of the last spawn");
    for (int cell = 0; cell < cells; cell++) {
        spawns->kinds[NAMED_KINDS + 2 * cell] = only(cell);
        spawns->kinds[NAMED_KINDS + 2 * cell + 1] = known & only((last + cell) % cells);
    }
}

/* ---- Cases ---- */

static void when(Spawns *spawns, bool holds, const char *name) {
    if (holds) spawns->cases[spawns->cases_holding++] = spawns->cases_named;
    spawns->case_names[spawns->cases_named++] = name;
}

static void find_cases(Spawns *spawns, CoreDirection direction, const CoreSlide *slide,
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

    Cells empty = holding(&slide->board, 0), around = beside(spawns, empty);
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

static void count_spawn(Spawns *spawns, const CoreBoard *before, CoreDirection direction,
                        const CoreSlide *slide, CoreSpawn spawn, Cells empty, int place) {
    int count = size_of(empty);
    spawns->choices += count > 1;
    spawns->kinds_named = spawns->cases_named = spawns->cases_holding = 0;
    find_cases(spawns, direction, slide, spawn.tile);
    sort_by_memory(spawns, &slide->board, empty, place);
    sort_by_order(spawns, empty);
    sort_by_move(spawns, before, direction, &slide->board);
    sort_by_board(spawns, &slide->board);
    sort_by_last_spawn(spawns);

    for (int i = 0; i < spawns->cases_holding; i++)
        if (spawns->cases[i] != FOR_A_2 && spawns->cases[i] != FOR_A_4)
            frequency_count(&spawns->fours[spawns->cases[i]], spawn.tile == 2, spawns->four);
    for (int k = 0; k < NAMED_KINDS + 2 * core_cell_count(before); k++) {
        Cells cells = spawns->kinds[k] & empty;
        if (cells == 0 || cells == empty) continue; /* chance had no say */
        double chance = (double)size_of(cells) / count;
        for (int i = 0; i < spawns->cases_holding; i++)
            frequency_count(&spawns->cells[k][spawns->cases[i]], cells & only(spawn.cell), chance);
    }
}

void spawns_count(Spawns *spawns, const CoreBoard *before, CoreDirection direction,
                  const CoreSlide *slide, CoreSpawn spawn, bool fresh) {
    Cells empty = holding(&slide->board, 0);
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

/* ---- Judging ---- */

/* One cause shows in many counts. The one to name has the most evidence, but an intricate one must
 * beat a simple one clearly. Returns whether this count is now the suspect. */
static bool consider(Suspect *suspect, Frequency frequency, int proof, bool simple,
                     const char *when, const char *what) {
    double evidence = frequency_evidence(frequency, proof) * (simple ? 1 : 0.7);
    if (evidence <= suspect->evidence) return false;
    *suspect = (Suspect){.spawns = suspect->spawns, .evidence = evidence, .frequency = frequency};
    snprintf(suspect->subject, sizeof suspect->subject, "%s%s", when, what);
    return true;
}

static void consider_opening(Suspect *suspect, Frequency frequency, const char *what) {
    if (consider(suspect, frequency, SPAWNS_PLAIN_PROOF, true, "in the opening, ", what))
        suspect->in_opening = true;
}

static int proof_for(int c) { return c == ALWAYS ? SPAWNS_PLAIN_PROOF : SPAWNS_CASE_PROOF; }

Suspect spawns_judge_fours(const Spawns *spawns) {
    Suspect suspect = {.spawns = spawns->fours[ALWAYS].trials};
    for (int c = 0; c < spawns->cases_named; c++)
        consider(&suspect, spawns->fours[c], proof_for(c), c == ALWAYS, spawns->case_names[c],
                 "a 4");
    consider_opening(&suspect, spawns->opening_fours, "a 4");
    consider_opening(&suspect, spawns->opening_alike, "two equal tiles");
    return suspect;
}

static void consider_kind(const Spawns *spawns, Suspect *suspect, int k, const char *name) {
    for (int c = 0; c < spawns->cases_named; c++)
        if (consider(suspect, spawns->cells[k][c], proof_for(c), c == ALWAYS && k >= SEEDINGS,
                     spawns->case_names[c], name))
            suspect->blames_draw = k < SEEDINGS || c == FOR_A_2 || c == FOR_A_4;
}

Suspect spawns_judge_cells(const Spawns *spawns) {
    Suspect suspect = {.spawns = spawns->choices};
    for (int k = 0; k < spawns->kinds_named; k++)
        consider_kind(spawns, &suspect, k, spawns->kind_names[k]);
    for (int cell = 0; cell < spawns->rows * spawns->columns; cell++) {
        char name[64];
        snprintf(name, sizeof name, "the cell %d,%d", cell / spawns->columns,
                 cell % spawns->columns);
        consider_kind(spawns, &suspect, NAMED_KINDS + 2 * cell, name);
        consider_opening(&suspect, spawns->opening_cells[cell], name);
        snprintf(name, sizeof name, "the cell %d on from that of the last spawn", cell);
        consider_kind(spawns, &suspect, NAMED_KINDS + 2 * cell + 1,
                      cell ? name : "the cell of the last spawn");
    }
    consider_opening(&suspect, spawns->opening_row, "two tiles in one row");
    consider_opening(&suspect, spawns->opening_column, "two tiles in one column");
    consider_opening(&suspect, spawns->opening_in_turn, "one tile just after the other");
    return suspect;
}
