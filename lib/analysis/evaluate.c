#include "analysis/evaluate.h"

#include "protocol/notation.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BOARD_DIGITS = CORE_DIRECTIONS * EVALUATE_VALUE_DIGITS, WORK_PER_TASK = 2000 };

/* What the tasks share. Each board has its own part of the three outputs, so no lock is needed. */
typedef struct {
    Analyst *analyst;
    Text digits;
    CoreRules rules;
    HintUnit unit; /* the usual unit on boards of this size */
    int depth;
    size_t count, per_task;
    char *moves, *values, *unitless;
} EvaluateJob;

CoreBoard evaluate_board_at(Text digits, CoreRules rules, size_t index) {
    CoreBoard board = {.rows = rules.rows, .columns = rules.columns};
    size_t area = (size_t)core_cell_count(&board);
    for (size_t cell = 0; cell < area; cell++)
        board.cells[cell] = notation_digit_value(digits.bytes[index * area + cell]);
    return board;
}

static void write_hint(const EvaluateJob *job, size_t index, const Hint *hint) {
    job->moves[index] = *(hint->legal ? &NOTATION_LETTERS[hint->move] : "-");
    job->unitless[index] = hint->unit == job->unit ? '0' : '1';
    char *at = job->values + index * BOARD_DIGITS;
    for (int move = 0; move < CORE_DIRECTIONS; move++)
        for (int digit = EVALUATE_VALUE_DIGITS - 1; digit >= 0; digit--)
            *at++ = notation_digit(hint->values[move] >> 4 * digit & 15);
}

static bool evaluate_task(void *context, int worker, size_t task) {
    EvaluateJob *job = context;
    for (size_t i = task * job->per_task; i < (task + 1) * job->per_task && i < job->count; i++) {
        CoreBoard board = evaluate_board_at(job->digits, job->rules, i);
        Hint hint;
        HintRequest request = {.four = job->rules.four, .depth = job->depth};
        if (!analyst_hint(job->analyst, worker, &board, request, &hint)) return false;
        write_hint(job, i, &hint);
    }
    return true;
}

/* Refuses a request that would take too long. `each` is the work of one hint. On top of that, a
 * board that needs an exact table may have to solve the table first. The estimate charges for that
 * whenever the table differs from the last one needed. */
static bool check_work(const EvaluateJob *job, Work each, Fault *fault) {
    enum { TABLE_WORK = 200000 };
    if (job->count > ANALYST_MAX_WORK / each)
        return FAIL(fault, FAULT_LIMIT,
                    "%zu boards would take too long; try %zu at a time, or a smaller depth",
                    job->count, (size_t)(ANALYST_MAX_WORK / each));
    uint64_t tables = 0, latest = 0;
    for (size_t i = 0; i < job->count; i++) {
        CoreBoard board = evaluate_board_at(job->digits, job->rules, i);
        uint64_t table = hint_table_key(&board, job->depth);
        tables += table != 0 && table != latest;
        if (table != 0) latest = table;
    }
    return job->count * each + tables * TABLE_WORK <= ANALYST_MAX_WORK ||
           FAIL(fault, FAULT_LIMIT,
                "these boards would take too long, as %" PRIu64 " may each need an exact table; "
                "put those with the same large tiles together, or send fewer at a time",
                tables);
}

bool evaluate_boards(Analyst *analyst, Text digits, CoreRules rules, int depth,
                     Evaluation *evaluation, Fault *fault) {
    const CoreBoard size = {.rows = rules.rows, .columns = rules.columns};
    size_t count = digits.size / (size_t)core_cell_count(&size);
    Work each = analyst_work(&size, depth);
    EvaluateJob job = {.analyst = analyst,
                       .digits = digits,
                       .rules = rules,
                       .unit = hint_unit(&size),
                       .depth = depth,
                       .count = count,
                       .per_task = (size_t)(1 + WORK_PER_TASK / each)};
    if (!check_work(&job, each, fault)) return false;
    char *memory = malloc(count * (2 + BOARD_DIGITS));
    if (!memory) return OUT_OF_MEMORY(fault);
    job.moves = memory;
    job.unitless = memory + count;
    job.values = memory + 2 * count;

    size_t tasks = (count + job.per_task - 1) / job.per_task;
    if (!analyst_run_tasks(analyst, &size, tasks, evaluate_task, &job, fault)) {
        free(memory);
        return false;
    }
    bool is_mixed = memchr(job.unitless, '1', count) != NULL;
    *evaluation = (Evaluation){.moves = {job.moves, count},
                               .values = {job.values, count * BOARD_DIGITS},
                               .unit = is_mixed ? HINT_UNITLESS : job.unit,
                               .unitless = {job.unitless, is_mixed ? count : 0},
                               .memory = memory};
    return true;
}
