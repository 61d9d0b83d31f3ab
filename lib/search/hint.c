/* Expectimax on the core's boards, one level deeper at a time while the work allows. */
#include "search/hint.h"

#include <stdlib.h>

enum { WORK_LIMIT = 100000000, DEFAULT_WORK = 20000 };

struct Hinter {
    int four;
    int work; /* cells slid so far */
};

Hinter *hint_create(void) { return calloc(1, sizeof(Hinter)); }

void hint_destroy(Hinter *hinter) { free(hinter); }

static int line_cost(const CoreTile *line, int step, int length) {
    int cost = 0;
    int previous = -1;
    for (int i = 0; i < length; i++) {
        int height = line[i * step] * line[i * step] * line[i * step];
        if (previous >= 0) cost += abs(height - previous);
        previous = height;
    }
    return cost;
}

static uint64_t evaluate(const CoreBoard *board) {
    int cost = 0;
    for (int row = 0; row < board->rows; row++)
        cost += line_cost(&board->cells[row * board->columns], 1, board->columns);
    for (int column = 0; column < board->columns; column++)
        cost += line_cost(&board->cells[column], board->columns, board->rows);
    return (UINT64_C(1) << 32) - (uint64_t)cost;
}

static uint64_t after_move(Hinter *hinter, CoreBoard *board, int depth);

static uint64_t after_spawn(Hinter *hinter, const CoreBoard *board, int depth) {
    uint64_t best = 0;
    hinter->work += CORE_DIRECTIONS * core_cell_count(board);
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreSlide slide = core_slide(board, direction);
        uint64_t value = slide.moved ? after_move(hinter, &slide.board, depth - 1) : 0;
        if (value > best) best = value;
    }
    return best;
}

static uint64_t after_move(Hinter *hinter, CoreBoard *board, int depth) {
    if (depth == 0) return evaluate(board);
    if (hinter->work > WORK_LIMIT) return 0;
    uint64_t sum = 0;
    uint64_t weight = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++) {
        if (board->cells[cell] != 0) continue;
        board->cells[cell] = 1;
        sum += (uint64_t)(100 - hinter->four) * after_spawn(hinter, board, depth);
        board->cells[cell] = 2;
        sum += (uint64_t)hinter->four * after_spawn(hinter, board, depth);
        board->cells[cell] = 0;
        weight += 100;
    }
    return weight ? sum / weight : 0;
}

static Hint search_to(Hinter *hinter, const CoreBoard *board, int depth) {
    Hint hint = {.depth = depth};
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreSlide slide = core_slide(board, direction);
        if (!slide.moved) continue;
        hint.values[direction] = after_move(hinter, &slide.board, depth);
        if (!hint.legal || hint.values[direction] > hint.values[hint.move]) hint.move = direction;
        hint.legal |= 1U << direction;
    }
    return hint;
}

Hint hint_search(Hinter *hinter, const CoreBoard *board, int four, int depth) {
    Hint hint = {0};
    if (core_legal(board) == 0) return hint;
    *hinter = (Hinter){.four = four};
    while (hint.depth < (depth == HINT_DEFAULT_DEPTH ? HINT_MAX_DEPTH : depth)) {
        Hint deeper = search_to(hinter, board, hint.depth + 1);
        if (hinter->work > WORK_LIMIT) break;
        hint = deeper;
        if (depth == HINT_DEFAULT_DEPTH && hinter->work > DEFAULT_WORK) break;
    }
    return hint;
}
