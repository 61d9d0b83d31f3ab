/* The readable statement of the game. Every fast path is tested against this file. */
#include "core.h"

/* ---- Boards ---- */

uint64_t core_value(CoreTile tile) { return tile ? UINT64_C(1) << tile : 0; }

int core_cell_count(const CoreBoard *board) { return board->rows * board->columns; }

int core_empty_count(const CoreBoard *board) {
    int count = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        count += board->cells[cell] == 0;
    return count;
}

CoreTile core_max_tile(const CoreBoard *board) {
    CoreTile max = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        if (board->cells[cell] > max) max = board->cells[cell];
    return max;
}

/* ---- Sliding ---- */

uint64_t core_slide_line(CoreTile *line, int length, uint8_t *to) {
    uint64_t gain = 0;
    int placed = 0;
    CoreTile mergeable = 0; /* the tile placed last, unless a merge made it */
    for (int i = 0; i < length; i++) {
        CoreTile tile = line[i];
        to[i] = (uint8_t)i;
        if (tile == 0) continue;
        line[i] = 0;
        if (tile == mergeable) {
            gain += core_value(++line[placed - 1]);
            mergeable = 0;
        } else {
            line[placed++] = mergeable = tile;
        }
        to[i] = (uint8_t)(placed - 1);
    }
    return gain;
}

/* Slides the `length` cells first, first + step, ... toward the first. */
static void slide_cells(CoreSlide *slide, int first, int step, int length) {
    CoreTile line[CORE_MAX_SIDE];
    uint8_t to[CORE_MAX_SIDE];
    for (int i = 0; i < length; i++)
        line[i] = slide->board.cells[first + i * step];
    slide->gain += core_slide_line(line, length, to);
    for (int i = 0; i < length; i++) {
        slide->board.cells[first + i * step] = line[i];
        slide->to[first + i * step] = (CoreCell)(first + to[i] * step);
        slide->moved |= to[i] != i;
    }
}

/* Right is left with each line reversed; up and down are the same on columns. */
CoreSlide core_slide(const CoreBoard *board, CoreDirection direction) {
    bool on_columns = direction == CORE_UP || direction == CORE_DOWN;
    bool reversed = direction == CORE_RIGHT || direction == CORE_DOWN;
    int lines = on_columns ? board->columns : board->rows;
    int length = on_columns ? board->rows : board->columns;
    int between_lines = on_columns ? 1 : board->columns;
    int step = on_columns ? board->columns : 1;
    int edge = reversed ? (length - 1) * step : 0;

    CoreSlide slide = {.board = *board};
    for (int line = 0; line < lines; line++)
        slide_cells(&slide, edge + line * between_lines, reversed ? -step : step, length);
    return slide;
}

/* A line changes exactly when one of its tiles can enter the next cell. */
static CoreDirections enters(CoreTile tile, CoreTile next, CoreDirection direction) {
    return (CoreDirections)(tile != 0 && (next == 0 || next == tile)) << direction;
}

CoreDirections core_legal(const CoreBoard *board) {
    CoreDirections legal = 0;
    for (int row = 0; row < board->rows; row++)
        for (int column = 0; column < board->columns; column++) {
            int cell = row * board->columns + column;
            CoreTile tile = board->cells[cell];
            if (column > 0) {
                CoreTile left = board->cells[cell - 1];
                legal |= enters(tile, left, CORE_LEFT) | enters(left, tile, CORE_RIGHT);
            }
            if (row > 0) {
                CoreTile above = board->cells[cell - board->columns];
                legal |= enters(tile, above, CORE_UP) | enters(above, tile, CORE_DOWN);
            }
        }
    return legal;
}

/* ---- Spawning ---- */

uint64_t core_draw(uint64_t seed, uint64_t index) {
    uint64_t z = seed + index * UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ (z >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94D049BB133111EB);
    return z ^ (z >> 31);
}

/* The draw's high half picks among the empty cells, and its low half picks the tile. Each half is
 * scaled to the range 0 to n - 1 by computing (half * n) >> 32. */
CoreSpawn core_spawn(const CoreBoard *board, int four, uint64_t draw) {
    uint64_t to_skip = ((draw >> 32) * (uint64_t)core_empty_count(board)) >> 32;
    int percentile = (int)(((draw & UINT32_MAX) * 100) >> 32);
    for (int cell = 0; cell < core_cell_count(board); cell++)
        if (board->cells[cell] == 0 && to_skip-- == 0)
            return (CoreSpawn){(CoreCell)cell, percentile < four ? 2 : 1};
    return (CoreSpawn){0, 0};
}

static CoreSpawn next_spawn(const CoreGame *game, const CoreBoard *board) {
    return core_spawn(board, game->rules.four, core_draw(game->seed, game->draws + 1));
}

static void place(CoreGame *game, CoreSpawn spawn) {
    game->board.cells[spawn.cell] = spawn.tile;
    game->spawn = spawn;
    game->draws++;
}

/* ---- Games ---- */

CoreRules core_classic_rules(void) {
    return (CoreRules){.rows = 4, .columns = 4, .four = 10, .goal = 11};
}

static CoreGame empty_game(CoreRules rules, uint64_t seed) {
    return (CoreGame){
        .board = {.rows = rules.rows, .columns = rules.columns}, .rules = rules, .seed = seed};
}

CoreGame core_new(CoreRules rules, uint64_t seed) {
    CoreGame game = empty_game(rules, seed);
    place(&game, next_spawn(&game, &game.board));
    place(&game, next_spawn(&game, &game.board));
    return game;
}

CoreGame core_new_from(CoreRules rules, uint64_t seed, const CoreTile *cells, uint64_t score) {
    CoreGame game = empty_game(rules, seed);
    for (int cell = 0; cell < core_cell_count(&game.board); cell++)
        game.board.cells[cell] = cells[cell];
    game.score = score;
    return game;
}

static CoreGame advance(const CoreGame *game, const CoreSlide *slide, CoreSpawn spawn) {
    CoreGame next = *game;
    next.board = slide->board;
    next.score += slide->gain;
    next.moves++;
    place(&next, spawn);
    return next;
}

CoreGame core_move(const CoreGame *game, CoreDirection direction) {
    CoreSlide slide = core_slide(&game->board, direction);
    return slide.moved ? advance(game, &slide, next_spawn(game, &slide.board)) : *game;
}

CoreGame core_move_forced(const CoreGame *game, CoreDirection direction, CoreSpawn spawn) {
    CoreSlide slide = core_slide(&game->board, direction);
    bool fits = spawn.cell < core_cell_count(&slide.board) && slide.board.cells[spawn.cell] == 0;
    bool spawnable = spawn.tile == 1 || spawn.tile == 2;
    return slide.moved && fits && spawnable ? advance(game, &slide, spawn) : *game;
}

CoreState core_state(const CoreGame *game) {
    if (core_legal(&game->board) == 0) return CORE_OVER;
    return core_max_tile(&game->board) >= game->rules.goal ? CORE_WON : CORE_PLAYING;
}
