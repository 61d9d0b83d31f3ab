/* `new`: a game from a seed or a given position, and perhaps its moves so far. */
#include "commands/commands.h"
#include "protocol/notation.h"

#define MAX_GIVEN_SCORE UINT64_C(1000000000000000)

typedef struct {
    Option seed, size, four, goal, board, cells, score, play;
} Request;

bool commands_read_seed(Interpreter *engine, const Option *option, uint64_t *seed) {
    /* An unset shell variable must not silently play one game for ever. */
    if (!options_given(option))
        return REJECT(&engine->fault, "a seed is needed: a number such as 42, or 'random'");
    if (!text_is(option->value, "random")) return values_seed(option, seed, &engine->fault);
    engine->random_word = option->value;
    *seed = engine->random_seed = values_random_seed();
    return true;
}

static bool read_position(const Request *request, CoreRules rules, uint64_t seed, CoreGame *start,
                          Fault *fault) {
    if (options_given(&request->board) && options_given(&request->cells))
        return REJECT(fault, "give board or cells, not both");
    CoreBoard board = {0};
    if (options_given(&request->size))
        board = (CoreBoard){.rows = rules.rows, .columns = rules.columns};
    bool read = options_given(&request->board)
                    ? notation_read_values(request->board.value, &board, fault)
                    : notation_read_exponents(request->cells.value, &board, fault);
    uint64_t score = 0;
    if (!read || !values_number(&request->score, 0, MAX_GIVEN_SCORE, &score, fault)) return false;
    rules.rows = board.rows;
    rules.columns = board.columns;
    *start = core_new_from(rules, seed, board.cells, score);
    return true;
}

static bool read_start(Interpreter *engine, const Request *request, CoreGame *start) {
    Fault *fault = &engine->fault;
    bool given = options_given(&request->board) || options_given(&request->cells);
    uint64_t seed = 0;
    if ((!given || options_given(&request->seed)) &&
        !commands_read_seed(engine, &request->seed, &seed))
        return false;
    CoreRules rules = core_classic_rules();
    if (!values_rules(&request->size, &request->four, &rules, fault) ||
        !values_goal(&request->goal, &rules.goal, fault))
        return false;
    if (given) return read_position(request, rules, seed, start, fault);
    if (options_given(&request->score)) return REJECT(fault, "score goes only with board or cells");
    *start = core_new(rules, seed);
    return true;
}

static bool play_opening(Game *game, const Option *play, Fault *fault) {
    if (!options_given(play) || text_is(play->value, "-")) return true;
    Text list = play->value;
    if (list.size > 1 && list.bytes[list.size - 1] == ']' && text_take(&list, "[")) list.size--;
    return game_play(game, list, fault);
}

bool command_new(Interpreter *engine, Text arguments) {
    Request request = {{.name = "seed"},  {.name = "size"},  {.name = "four"},  {.name = "goal"},
                       {.name = "board"}, {.name = "cells"}, {.name = "score"}, {.name = "play"}};
    Option *options[] = {&request.seed,  &request.size,  &request.four,
                         &request.goal,  &request.board, &request.cells,
                         &request.score, &request.play,  NULL};
    CoreGame start;
    if (!options_parse(arguments, options, 1, &engine->fault) ||
        !read_start(engine, &request, &start))
        return false;

    Game *game = &engine->games[engine->game == &engine->games[0]];
    game_start(game, &start);
    bool played = play_opening(game, &request.play, &engine->fault);
    Game *dropped = played ? engine->game : game;
    if (dropped) history_shrink(&dropped->history);
    if (!played) return false;

    engine->game = game;
    fields_ok_state(&engine->reply, &game->now.core);
    fields_seed(&engine->reply, start.seed);
    return true;
}
