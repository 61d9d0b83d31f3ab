#include "game/setup.h"

#include "protocol/options.h"

#define MAX_GIVEN_SCORE UINT64_C(1000000000000000)

/* The moves in the value of `play`. They may be in brackets, and `-` means none, as `export` writes
 * it. */
static Text move_list(Text list) {
    if (text_is(list, "-")) return (Text){0};
    if (list.size > 1 && list.bytes[list.size - 1] == ']' && text_take(&list, "[")) list.size--;
    return list;
}

bool setup_read(Text arguments, Setup *setup, Fault *fault) {
    CoreRules rules = core_classic_rules();
    uint64_t seed = 0, score = 0;
    Text size = {0}, board = {0}, cells = {0}, score_text = {0}, play = {0};
    const Option options[] = {
        {"seed", .bare = true, .text = &setup->seed, .seed = &seed, .or_random = true},
        {"size", .text = &size, .size = &rules},
        {"four", .four = &rules},
        {"goal", .goal = &rules.goal},
        {"board", .text = &board},
        {"cells", .text = &cells},
        {"score", .text = &score_text, .number = &score, .max = MAX_GIVEN_SCORE},
        {"play", .text = &play},
        {0},
    };
    setup->seed = (Text){0};
    if (!options_parse(arguments, options, fault)) return false;
    setup->play = move_list(play);

    if (!board.bytes && !cells.bytes) {
        setup->start = core_new(rules, seed);
        return options_require_seed(setup->seed, fault) &&
               (!score_text.bytes || REJECT(fault, "score goes only with board or cells"));
    }
    if (board.bytes && cells.bytes) return REJECT(fault, "give board or cells, not both");
    CoreBoard first = {0};
    if (size.bytes) first = (CoreBoard){.rows = rules.rows, .columns = rules.columns};
    if (board.bytes ? !notation_read_board(board, &first, fault)
                    : !notation_read_cells(cells, &first, fault))
        return false;
    rules.rows = first.rows;
    rules.columns = first.columns;
    setup->start = core_new_from(rules, seed, first.cells, score);
    return true;
}
