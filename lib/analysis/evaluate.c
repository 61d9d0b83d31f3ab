#include "analysis/evaluate.h"

#include "protocol/notation.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { VALUE_DIGITS = 6, BOARD_DIGITS = CORE_DIRECTIONS * VALUE_DIGITS, WORK_PER_TASK = 2000 };

typedef struct {
    Analyst *analyst;
    const char *digits;
    CoreRules rules;
    int depth;
    size_t count, per_task;
    char *moves, *values;
    atomic_bool unitless;
} Job;

static CoreBoard board_at(const Job *job, size_t index) {
    CoreBoard board = {.rows = job->rules.rows, .columns = job->rules.columns};
    size_t area = (size_t)core_cell_count(&board);
    for (size_t cell = 0; cell < area; cell++) {
        char digit = job->digits[index * area + cell];
        board.cells[cell] = (CoreTile)(digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
    }
    return board;
}

static void write_hint(const Job *job, size_t index, const Hint *hint) {
    job->moves[index] = *(hint->legal ? &NOTATION_LETTERS[hint->move] : "-");
    char *at = job->values + index * BOARD_DIGITS;
    for (int move = 0; move < CORE_DIRECTIONS; move++)
        for (int digit = VALUE_DIGITS - 1; digit >= 0; digit--)
            *at++ = "0123456789abcdef"[hint->values[move] >> 4 * digit & 15];
}

static bool evaluate_task(void *context, int worker, size_t task) {
    Job *job = context;
    for (size_t i = task * job->per_task; i < (task + 1) * job->per_task && i < job->count; i++) {
        CoreBoard board = board_at(job, i);
        Hint hint;
        if (!analyst_hint(job->analyst, worker, &board, job->rules.four, job->depth, &hint))
            return false;
        write_hint(job, i, &hint);
        if (hint.legal && hint.unit == HINT_UNITLESS && !job->unitless) job->unitless = true;
    }
    return true;
}

bool evaluate_boards(Analyst *analyst, Text digits, CoreRules rules, int depth,
                     Evaluation *evaluation, Fault *fault) {
    const CoreBoard size = {.rows = rules.rows, .columns = rules.columns};
    size_t count = digits.size / (size_t)core_cell_count(&size);
    Work each = analyst_work(&size, depth);
    if (count > ANALYST_MAX_WORK / each)
        return FAIL(fault, FAULT_LIMIT,
                    "%zu boards would take too long; try %zu at a time, or a smaller depth", count,
                    (size_t)(ANALYST_MAX_WORK / each));
    char *memory = malloc(count * (1 + BOARD_DIGITS));
    if (!memory) return OUT_OF_MEMORY(fault);

    Job job = {.analyst = analyst,
               .digits = digits.bytes,
               .rules = rules,
               .depth = depth,
               .count = count,
               .per_task = (size_t)(1 + WORK_PER_TASK / each),
               .moves = memory,
               .values = memory + count};
    size_t tasks = (count + job.per_task - 1) / job.per_task;
    if (!analyst_share(analyst, &size, tasks, evaluate_task, &job, fault)) {
        free(memory);
        return false;
    }
    *evaluation = (Evaluation){.moves = {job.moves, count},
                               .values = {job.values, count * BOARD_DIGITS},
                               .unit = job.unitless ? HINT_UNITLESS : hint_unit(&size),
                               .memory = memory};
    return true;
}
