/* The command `solve`, which asks the exact solver (solve/solver.h) for the value of each move.
 * `review` takes the same options `goal`, `hold` and `at`, and reads them with the code here. */
#include "commands/commands.h"

#include <inttypes.h>

/* Applies `hold=N`: the `count` largest tiles are held in place. The goal defaults to the smallest
 * of them. The solver needs a goal that is above every free tile, and no larger than any held
 * one. */
static bool hold_tiles(uint64_t count, const CoreBoard *board, Question *question, Fault *fault) {
    uint64_t tiles = (uint64_t)(core_cell_count(board) - core_empty_count(board));
    if (count > tiles)
        return REJECT(fault, "hold=%" PRIu64 " needs that many tiles, and the board has %" PRIu64,
                      count, tiles);
    question->held = solver_largest(board, (int)count);
    CoreTile least_held = UINT8_MAX, most_free = 0;
    for (int cell = 0; cell < core_cell_count(board); cell++) {
        CoreTile tile = board->cells[cell];
        bool held = question->held >> cell & 1;
        if (held && tile < least_held) least_held = tile;
        if (!held && tile > most_free) most_free = tile;
    }
    if (least_held == most_free)
        return REJECT(fault, "hold=%" PRIu64 " would hold one %" PRIu64 " and leave another free",
                      count, core_value(most_free));
    if (least_held == 1) return REJECT(fault, "a 2 cannot be held, since no goal is that small");
    if (!question->goal) question->goal = least_held;
    if (question->goal > least_held)
        return REJECT(fault, "goal must be no larger than the smallest held tile, %" PRIu64,
                      core_value(least_held));
    return question->goal > most_free ||
           REJECT(fault, "goal must be larger than the largest free tile, %" PRIu64,
                  core_value(most_free));
}

/* Applies `at=R,C`: the goal counts only on that cell. */
static bool read_target(Text at, const CoreBoard *board, Question *question, Fault *fault) {
    Text column_text = at, row_text = text_take_until(&column_text, ',');
    uint64_t row, column;
    if (!text_to_number(text_trim(row_text), 10, &row) || row >= board->rows ||
        !text_to_number(text_trim(column_text), 10, &column) || column >= board->columns)
        return REJECT(fault, "at must be a row and a column, from 0,0 to %d,%d, not %s",
                      board->rows - 1, board->columns - 1, quote(at).string);
    question->targets = (Cells)1 << (row * board->columns + column);
    if (!question->held) return REJECT(fault, "at goes with hold=N");
    return !(question->targets & question->held) ||
           REJECT(fault, "at must be a free cell, but the tile on %s is held", quote(at).string);
}

bool commands_read_question(const QuestionOptions *options, const CoreBoard *board, int four,
                            Question *question, Fault *fault) {
    *question = (Question){.four = four, .goal = options->goal};
    return (options->hold == 0 || hold_tiles(options->hold, board, question, fault)) &&
           (!options->at.bytes || read_target(options->at, board, question, fault));
}

bool commands_suggest_for_question(Question question, Fault *fault) {
    const Fault cause = *fault;
    if (cause.code != FAULT_LIMIT || cause.transient) return false;
    return FAIL(fault, FAULT_LIMIT, "%s; hold %s tiles with hold=N, or estimate with 'odds'",
                cause.message, question.held ? "more" : "the largest");
}

bool command_solve(Interpreter *engine, Text arguments) {
    const CoreGame *game = &engine->game->now.core;
    Fault *fault = &engine->fault;
    QuestionOptions given = {0};
    const Option options[] = {QUESTION_OPTIONS(&given, &game->board), {0}};
    Question question;
    if (!options_parse(arguments, options, fault) ||
        !commands_read_question(&given, &game->board, game->rules.four, &question, fault))
        return false;
    Solution solution;
    if (!analyst_solve(commands_analyst(engine), &game->board, question, &solution, fault))
        return commands_suggest_for_question(question, fault);

    Reply *reply = &engine->reply;
    reply_ok(reply);
    reply_directions(reply, "move", solution.legal & 1U << solution.move);
    commands_reply_values(reply, solution.values, solution.legal);
    reply_word(reply, "unit", text_of(question.goal ? "ppm" : "millipoints"));
    return true;
}
