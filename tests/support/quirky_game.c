/* A 2048 for the suite and the audit to judge. Each argument names one way in which it differs from
 * ours; with none it is right. It follows its seeds, so every audit of it comes out the same. */
#include "core.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 4, CELLS = SIDE * SIDE };

static char **quirks;
static CoreTile goal;
static CoreBoard board, before;
static CoreDirection direction;
static uint64_t seed, draws, score, moves, spawns, last_draw;
static int last_cell, last_tile;
static CoreSpawn forced;
static bool moved, merged, made_goal, said_won, after_null_move;

static bool has(const char *quirk) {
    for (char **given = quirks; *given; given++)
        if (strcmp(*given, quirk) == 0) return true;
    return false;
}

static uint64_t draw(void) { return core_draw(seed, ++draws) >> 32; }
static int below(uint64_t number, int bound) { return (int)(number * (uint64_t)bound >> 32); }
static bool sometimes(int percent) { return below(draw(), 100) < percent; }

static bool is_beside(int cell, CoreTile tile) {
    for (int other = 0; other < CELLS; other++)
        if (board.cells[other] == tile &&
            abs(other / SIDE - cell / SIDE) + abs(other % SIDE - cell % SIDE) == 1)
            return true;
    return false;
}

/* Whether the game would rather spawn there. It takes another cell only if it must. */
static bool likes(int cell, CoreTile tile) {
    int line[] = {cell % SIDE, SIDE - 1 - cell % SIDE, cell / SIDE, SIDE - 1 - cell / SIDE};
    if (moves == 0) return !has("opens-apart") || cell / SIDE != last_cell / SIDE || spawns == 0;
    if (has("empty-before")) return before.cells[cell] == 0;
    if (has("far-edge")) return line[direction] == SIDE - 1;
    if (has("not-twice")) return cell != last_cell;
    if (has("not-1,2")) return cell != 6;
    if (has("fours-on-edges")) return tile == 1 || line[0] % 3 == 0 || line[2] % 3 == 0;
    if (has("spite")) return !is_beside(cell, tile) || sometimes(70);
    if (has("late-spite") && core_max_tile(&board) >= 10)
        return is_beside(cell, core_max_tile(&board));
    if (has("up-avoids-corners") && direction == CORE_UP) return line[0] % 3 || line[2] % 3;
    return true;
}

static uint64_t draw_for_cell(uint64_t for_tile) {
    uint64_t hash = 0;
    for (int cell = 0; cell < CELLS; cell++)
        hash = hash * 31 + board.cells[cell];
    if (has("one-number") || has("one-remainder") || has("clock")) return for_tile;
    if (has("first-cell")) return 0;
    if (moves > 0 && has("by-board")) return core_draw(hash, 1) >> 32;
    if (moves > 0 && has("by-score")) return core_draw(score, 1) >> 32;
    if (moves > 0 && has("by-move")) return core_draw(moves, 1) >> 32;
    if (moves > 0 && has("drift")) return last_draw = (last_draw + draw() / 2) & UINT32_MAX;
    return draw();
}

static bool is_four(uint64_t number) {
    int percent = has("15-percent") ? 15 : has("25-percent") ? 25 : 10, empty = 0;
    while (board.cells[empty] != 0 && empty < CELLS - 1)
        empty++;
    if (has("one-remainder")) return number % 10 == 0;
    if (has("every-tenth")) return (seed + spawns) % 10 == 0;
    if (has("no-two-fours") && last_tile == 2) return false;
    if (has("no-two-fours")) percent = 11;
    if (has("opens-with-twos") && moves == 0) return false;
    if (has("merges-bring-fours") && moves > 0) percent = merged ? 13 : 5;
    if (has("mercy") && core_empty_count(&board) == 1 && is_beside(empty, 2) &&
        !is_beside(empty, 1))
        return true;
    return below(number, 100) < percent;
}

static void spawn(void) {
    static uint64_t clock;
    if (forced.tile) {
        board.cells[forced.cell] = forced.tile;
        forced.tile = 0;
        return;
    }
    uint64_t number = has("clock") ? core_draw(clock++ / 500, 1) >> 32 : draw();
    CoreTile tile = has("eights") && sometimes(2) ? 3 : is_four(number) ? 2 : 1;
    int cells[CELLS], count = 0;
    for (int fussy = 1; fussy >= 0 && count == 0; fussy--)
        for (int cell = 0; cell < CELLS; cell++)
            if ((board.cells[cell] == 0 || has("on-tiles")) && (!fussy || likes(cell, tile)))
                cells[count++] = cell;
    if (count == 0) return;
    number = draw_for_cell(number);
    int cell = cells[has("one-remainder") ? (int)(number % (uint64_t)count) : below(number, count)];
    if (has("search-on") || (has("in-turn") && moves > 0))
        for (cell = has("in-turn") ? (last_cell + 1) % CELLS : below(number, CELLS);
             board.cells[cell] != 0;)
            cell = (cell + 1) % CELLS;
    if (has("null-move-tell") && after_null_move) cell = cells[0];
    board.cells[last_cell = cell] = tile;
    last_tile = tile;
    spawns++;
}

static CoreSlide slide(CoreDirection toward) {
    CoreSlide slid = core_slide(&board, has("mirrored") && toward < 2 ? toward ^ 1 : toward);
    if (has("ceiling") && core_max_tile(&slid.board) > 7) return (CoreSlide){.board = board};
    if (has("ends-at-goal") && slid.gain > 0 && core_max_tile(&slid.board) > goal)
        return (CoreSlide){.board = board};
    if (has("double-merge") && slid.moved) {
        CoreSlide again = core_slide(&slid.board, toward);
        slid.board = again.board;
        slid.gain += again.gain;
    }
    return slid;
}

static bool has_won(void) {
    return has("won-by-merge") ? made_goal : core_max_tile(&board) >= goal;
}

static const char *state(void) {
    bool over = true, won = has("won-only-with-goal") ? core_max_tile(&board) == goal : has_won();
    for (CoreDirection toward = CORE_LEFT; toward <= CORE_DOWN; toward++)
        over &= !slide(toward).moved;
    if (has("over-when-full")) over = core_empty_count(&board) == 0;
    if (has("never-over")) over = false;
    if (has("won-when-lost") && over) return "won";
    if (has("never-won") || (has("won-once") && said_won)) won = false;
    said_won |= won;
    if (won && has("over-at-win")) return "over";
    return over && !(won && has("stays-won")) ? "over" : won ? "won" : "playing";
}

/* False if the move is refused. */
static bool move(void) {
    moved = false;
    if (has_won() && has("exits-at-win")) exit(0);
    if (has_won() && has("refuses-after-win")) return false;
    if (has_won() && (has("stops-at-win") || has("over-at-win"))) return true;
    CoreSlide slid = slide(direction);
    if (!slid.moved && has("null-spawn")) spawn();
    if (!slid.moved) return after_null_move = true, !has("refuses-null-moves");
    before = board;
    board = slid.board;
    score += has("half-score") ? slid.gain / 2 : slid.gain;
    moved = true;
    merged = slid.gain > 0;
    moves++;
    made_goal |= core_max_tile(&board) == goal && core_max_tile(&before) < goal;
    if (has_won() && has("exits-in-winning-move")) exit(0);
    if (!has("no-spawn") && !(has_won() && has("no-last-spawn"))) spawn();
    if (!core_legal(&board) && has("exits-in-losing-move")) exit(0);
    if (has("two-spawns")) spawn();
    after_null_move = false;
    return true;
}

/* Takes the number after the next byte. */
static uint64_t take_number(char **at) { return strtoull(*at + 1, at, 10); }

static void start(char *line) {
    static uint64_t games;
    char *given = strchr(line, '=');
    seed = has("clock-seed") ? games++ / 60 /* as if it played so many games a second */
                             : strtoull(line + strlen("new "), NULL, 10);
    board = (CoreBoard){.rows = SIDE, .columns = SIDE};
    draws = moves = spawns = 0;
    moved = made_goal = said_won = after_null_move = false;
    forced.tile = 0;
    if (!has("score-carries-over")) score = 0;
    for (int cell = 0; given && cell < CELLS; cell++)
        for (uint64_t value = take_number(&given); value > 1; value /= 2)
            board.cells[cell]++;
    if (given) return;
    if (has("fixed-opening")) {
        board.cells[0] = board.cells[5] = 1;
        return;
    }
    spawn();
    spawn();
}

static void read_move(char *line) {
    direction = (CoreDirection)strcspn("LRUD", (char[]){line[strlen("move ")], '\0'});
    char *at = strchr(line, '@');
    forced.tile = 0;
    if (!at) return;
    uint64_t row = take_number(&at), column = take_number(&at);
    forced = (CoreSpawn){(CoreCell)(row * SIDE + column), (CoreTile)(take_number(&at) / 2)};
}

int main(int count, char **arguments) {
    quirks = arguments + (count > 0);
    goal = has("goal-64") ? 6 : has("goal-128") ? 7 : has("goal-4096") ? 12 : 11;
    for (char line[256]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        if (has("debug-line")) printf("debug: got %s", line);
        if (line[0] == 'n') {
            start(line);
        } else {
            read_move(line);
            if (!move()) {
                puts("err refused");
                continue;
            }
        }
        for (int cell = 0; cell < CELLS; cell++)
            printf("%s%" PRIu64,
                   cell == 0     ? "ok board="
                   : cell % SIDE ? ","
                                 : "/",
                   core_value(board.cells[cell]));
        if (!has("no-score")) printf(" score=%" PRIu64, has("score-0") ? 0 : score);
        printf(" moved=%d", moved);
        if (!has("no-state")) printf(" state=%s", state());
        puts(has("crlf") ? "\r" : "");
    }
    return 0;
}
