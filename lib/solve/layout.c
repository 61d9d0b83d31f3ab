#include "solve/layout.h"

#include "simd/kernel.h"

#include <string.h>

static bool has(Cells cells, int cell) { return cells >> cell & 1; }

static int count_bits(uint64_t bits) {
    int count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

/* ---- Orientation ---- */

/* Returns the layout rotated or mirrored. For each free cell of the result, `sources` gets the cell
 * of the original that it came from. */
static Layout apply_symmetry(const Layout *layout, int symmetry,
                             CoreCell sources[SOLVER_SWEEP_CELLS]) {
    Layout turned = *layout;
    turned.held = turned.targets = 0;
    if (symmetry & TRANSPOSE) {
        turned.rows = layout->columns;
        turned.columns = layout->rows;
        turned.barred = (uint8_t)((layout->barred >> 2 | layout->barred << 2) & 15);
    }
    for (int cell = 0, count = 0; cell < turned.rows * turned.columns; cell++) {
        int row = symmetry & TRANSPOSE ? cell % turned.columns : cell / turned.columns;
        int column = symmetry & TRANSPOSE ? cell / turned.columns : cell % turned.columns;
        if (symmetry & MIRROR_ROWS) row = layout->rows - 1 - row;
        if (symmetry & MIRROR_COLUMNS) column = layout->columns - 1 - column;
        int source = row * layout->columns + column;
        turned.held |= (Cells)has(layout->held, source) << cell;
        turned.targets |= (Cells)has(layout->targets, source) << cell;
        if (!has(layout->held, source)) sources[count++] = (CoreCell)source;
    }
    return turned;
}

/* The directions in which two equal held tiles lie side by side, and so would merge. */
static uint8_t barred_directions(const CoreBoard *board, Cells held) {
    uint8_t barred = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++) {
        CoreTile tile = board->cells[cell];
        if (!has(held, cell)) continue;
        if (cell % board->columns > 0 && board->cells[cell - 1] == tile)
            barred |= 1 << CORE_LEFT | 1 << CORE_RIGHT;
        if (cell >= board->columns && board->cells[cell - board->columns] == tile)
            barred |= 1 << CORE_UP | 1 << CORE_DOWN;
    }
    return barred;
}

/* ---- Codes ---- */

/* Returns a bit for each exponent that the free cells might ever show. It may include too many, but
 * never too few.
 *
 * A tile can be made only of the tiles on the board that are no larger, and of spawns. The larger
 * tiles are in the way: however they merge, they fill a cell for each 1 bit of their sum. The n
 * cells that remain can put at most 2^(n+1) of spawns into one tile. */
static uint64_t possible_tiles(const CoreBoard *board, Cells held, int free_count) {
    uint64_t possible = 1 << 1 | 1 << 2;
    for (CoreTile tile = 3; tile < 62; tile++) {
        uint64_t below = 0, above = 0;
        for (int cell = 0; cell < core_cell_count(board); cell++) {
            if (has(held, cell)) continue;
            *(board->cells[cell] <= tile ? &below : &above) += core_value(board->cells[cell]);
        }
        uint64_t spawned = UINT64_C(2) << (free_count - count_bits(above));
        if (below + spawned >= core_value(tile))
            possible |= core_value(tile);
        else if (above == 0)
            break;
    }
    return possible;
}

/* Gives a code to each possible tile up to the goal, and returns false if the codes run out. If all
 * exponents fit in four bits, each is its own code, so that more boards share the layout. Otherwise
 * the tiles that can never appear are skipped, which makes room for very large ones. */
static bool choose_codes(uint64_t possible, CoreTile goal, Layout *layout) {
    if (goal) possible &= 2 * core_value(goal) - 1;
    if (possible >> LAYOUT_CODES == 0) possible = (1 << LAYOUT_CODES) - 2;
    for (uint8_t tile = 1, code = 1; possible >> tile; tile++) {
        if (!has(possible, tile)) continue;
        if (code == LAYOUT_CODES) return false;
        if (tile == goal) layout->goal = code;
        layout->tiles[code++] = tile;
    }
    return true;
}

bool layout_place(const CoreBoard *board, Question question, Placement *placement, Fault *fault) {
    int free_count = core_cell_count(board) - count_bits(question.held);
    if (free_count > SOLVER_SWEEP_CELLS)
        return FAIL(fault, FAULT_LIMIT, "%d cells are not held, and at most %d can be solved",
                    free_count, SOLVER_SWEEP_CELLS);
    if (free_count > SOLVER_TABLE_CELLS && (!question.goal || question.goal > SOLVER_SWEEP_GOAL))
        return FAIL(fault, FAULT_LIMIT, "%d free cells can be solved only for a goal of up to %d",
                    free_count, 1 << SOLVER_SWEEP_GOAL);
    Layout layout = {.held = question.held,
                     .targets = question.targets,
                     .rows = board->rows,
                     .columns = board->columns,
                     .four = (uint8_t)question.four,
                     .barred = barred_directions(board, question.held)};
    uint64_t possible = possible_tiles(board, question.held, free_count);
    *placement = (Placement){.cell_count = free_count,
                             .hopeless = question.goal && !has(possible, question.goal)};
    if (placement->hopeless) return true;
    if (!choose_codes(possible, question.goal, &layout))
        return FAIL(fault, FAULT_LIMIT, "more than %d different tiles could appear from here",
                    LAYOUT_CODES - 1);

    /* The standard orientation is the one whose layout has the least bytes. */
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++) {
        CoreCell sources[SOLVER_SWEEP_CELLS] = {0};
        Layout turned = apply_symmetry(&layout, symmetry, sources);
        if (symmetry > 0 && memcmp(&turned, &placement->layout, sizeof turned) >= 0) continue;
        placement->layout = turned;
        memcpy(placement->cells, sources, sizeof sources);
    }
    return true;
}

/* ---- Geometry ---- */

/* Lists the runs of one direction. Each line is walked from the edge that the move slides toward,
 * and a run ends at a held tile or at the far edge. `numbers` maps the board's cells to the numbers
 * of the free cells. */
static void find_runs(Geometry *geometry, const uint8_t *numbers, CoreDirection direction) {
    const Layout *layout = &geometry->layout;
    bool on_columns = direction >= CORE_UP, reversed = direction & 1;
    int lines = on_columns ? layout->columns : layout->rows;
    int length = on_columns ? layout->rows : layout->columns;
    for (int line = 0; line < lines; line++) {
        CellRun run = {0};
        for (int i = 0; i < length; i++) {
            int along = reversed ? length - 1 - i : i;
            int cell = on_columns ? along * layout->columns + line : line * layout->columns + along;
            run.pinned = has(layout->held, cell);
            if (!run.pinned) run.cells[run.length++] = numbers[cell];
            if (run.length == 0 || (!run.pinned && i < length - 1)) continue;
            geometry->moves[direction].runs[geometry->moves[direction].count++] = run;
            run.length = 0;
        }
    }
}

static void fill_look_ups(Geometry *geometry) {
    for (int byte = 0; byte < 256; byte++) {
        geometry->pair_sums[byte] =
            (uint32_t)(core_value(byte & 15) + core_value((CoreTile)(byte >> 4)));
        for (uint8_t cell = 0; cell < 8 && cell < geometry->cell_count; cell++)
            if (byte << cell & 0x80)
                geometry->lists[byte].cells[geometry->lists[byte].count++] = cell;
    }
}

Geometry layout_geometry(const Layout *layout) {
    Geometry geometry = {.layout = *layout, .has_avx2 = kernel_best()->words >= 4};
    uint8_t numbers[CORE_MAX_CELLS] = {0};
    for (int cell = 0; cell < layout->rows * layout->columns; cell++) {
        if (has(layout->held, cell)) continue;
        if (!layout->targets || has(layout->targets, cell))
            geometry.targets |= 1U << geometry.cell_count;
        numbers[cell] = (uint8_t)geometry.cell_count++;
    }
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++) {
        CoreCell sources[SOLVER_SWEEP_CELLS] = {0};
        Layout turned = apply_symmetry(layout, symmetry, sources);
        if (memcmp(&turned, layout, sizeof turned) != 0) continue;
        for (int i = 0; i < SOLVER_SWEEP_CELLS; i++) /* a cell that does not exist stays empty */
            geometry.images[geometry.image_count][i] =
                i < geometry.cell_count ? numbers[sources[i]] : (uint8_t)i;
        geometry.image_count++;
    }
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++)
        find_runs(&geometry, numbers, direction);
    fill_look_ups(&geometry);
    return geometry;
}

uint32_t layout_codes(const Placement *placement, const CoreBoard *board,
                      uint8_t codes[SOLVER_SWEEP_CELLS]) {
    uint32_t sum = 0;
    memset(codes, 0, SOLVER_SWEEP_CELLS);
    for (int i = 0; i < placement->cell_count; i++) {
        while (placement->layout.tiles[codes[i]] != board->cells[placement->cells[i]])
            codes[i]++;
        sum += (uint32_t)core_value(codes[i]);
    }
    return sum;
}

Key layout_key(const Geometry *geometry, const uint8_t codes[SOLVER_SWEEP_CELLS]) {
    Key least = KEY_LOST;
    for (int image = 0; image < geometry->image_count; image++) {
        Key key = 0;
        for (int i = 0; i < 8; i++)
            key = key << 4 | codes[geometry->images[image][i]];
        if (key < least) least = key;
    }
    return least;
}
