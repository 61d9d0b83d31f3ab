/* The commands that touch the scores file: `submit` and `top`. */
#include "commands/commands.h"
#include "scores/ranking.h"

enum { DEFAULT_TOP = 10 };

static bool check_rankable(const Game *game, Fault *fault) {
    const char *reason = game_is_given(game)         ? "it began from a given board"
                         : game->now.core.moves == 0 ? "it has no move yet"
                         : game->now.list_size != game->now.core.moves ? "it has a forced spawn"
                                                                       : NULL;
    return !reason || FAIL(fault, FAULT_REFUSED, "this game cannot be ranked: %s", reason);
}

bool command_submit(Interpreter *engine, Text arguments) {
    const Game *game = engine->game;
    Fault *fault = &engine->fault;
    Entry entry = {.score = game->now.core.score,
                   .seed = game->now.core.seed,
                   .rules = game->now.core.rules,
                   .name = text_trim(arguments)};
    if (entry.name.size == 0) return REJECT(fault, "a name is needed, as in 'submit Ann'");
    if (!entry_check_name(entry.name, fault) || !check_rankable(game, fault) ||
        !calendar_now(&entry.time, fault))
        return false;

    Buffer play = {0};
    if (!buffer_reserve(&play, game->now.list_size + NOTATION_MAX_MOVE_SIZE))
        return OUT_OF_MEMORY(fault);
    play.size =
        game_write_moves(game, &(uint64_t){0}, game->now.core.moves, play.bytes, play.capacity);
    entry.play = buffer_text(&play);
    Standing standing;
    bool stored = ranking_submit(&engine->settings.scores, &entry, &standing, fault);
    buffer_free(&play);
    if (!stored) return false;

    reply_ok(&engine->reply);
    reply_number(&engine->reply, "rank", standing.rank);
    reply_number(&engine->reply, "entries", standing.entries);
    reply_number(&engine->reply, "added", standing.added);
    return true;
}

typedef struct {
    Query query;
    int period, with_games;
    Buffer name; /* what the query points into */
} TopRequest;

static bool read_top(Text arguments, TopRequest *request, Fault *fault) {
    Option count = {.name = "N"}, period = {.name = "period"}, seed = {.name = "seed"};
    Option size = {.name = "size"}, four = {.name = "four"}, games = {.name = "games"};
    Option name = {.name = "name"}, unique = {.name = "unique"};
    const char *const no_yes[] = {"no", "yes", NULL};
    int is_unique = 0;
    Option *options[] = {&count, &size, &four, &seed, &period, &games, &name, &unique, NULL};
    *request = (TopRequest){.query = {.count = DEFAULT_TOP, .rules = core_classic_rules()},
                            .period = PERIOD_ALL};
    Query *query = &request->query;
    if (!options_parse(arguments, options, 1, fault)) return false;
    if (options_given(&name) && options_given(&count) &&
        !text_take_digits(&(Text){count.value.bytes, count.value.size}).size)
        return REJECT(fault, "put a name with spaces in quotes, as in name=\"Ann Lee\"");
    options_text(&name, &request->name);
    if (request->name.failed) return OUT_OF_MEMORY(fault);
    query->name = text_trim(buffer_text(&request->name));
    if ((options_given(&name) && !entry_check_name(query->name, fault)) ||
        !options_choice(&unique, no_yes, &is_unique, fault))
        return false;
    query->unique = is_unique;
    query->one_seed = options_given(&seed);
    return options_number(&count, 1, RANKING_MAX_SHOWN, &query->count, fault) &&
           options_choice(&period, calendar_periods, &request->period, fault) &&
           options_seed(&seed, &query->seed, fault) &&
           options_rules(&size, &four, &query->rules, fault) &&
           options_choice(&games, no_yes, &request->with_games, fault) &&
           calendar_span((Period)request->period, &query->span, fault);
}

static void describe(Reply *reply, const Shown *shown, bool with_game) {
    reply_line(reply, "entry");
    reply_number(reply, "rank", shown->rank);
    reply_number(reply, "score", shown->end.score);
    reply_number(reply, "max", core_value(core_max_tile(&shown->end.board)));
    reply_number(reply, "moves", shown->end.moves);
    reply_word(reply, "date", text_of(calendar_date(shown->entry.time).string));
    if (with_game) {
        reply_setup(reply, &shown->end);
        reply_word(reply, "play", shown->entry.play);
    } else {
        reply_seed(reply, shown->end.seed);
    }
    reply_text(reply, "name", shown->entry.name);
}

bool command_top(Interpreter *engine, Text arguments) {
    TopRequest request;
    Ranking ranking;
    bool found = read_top(arguments, &request, &engine->fault) &&
                 ranking_top(&engine->settings.scores, &request.query, &ranking, &engine->fault);
    buffer_free(&request.name);
    if (!found) return false;

    Reply *reply = &engine->reply;
    reply_lines(reply);
    for (size_t i = 0; i < ranking.count; i++)
        describe(reply, ranking.shown[i], request.with_games);
    reply_ok(reply);
    reply_number(reply, "entries", ranking.entries);
    reply_number(reply, "skipped", ranking.skipped);
    reply_rules(reply, request.query.rules);
    reply_word(reply, "period", text_of(calendar_periods[request.period]));
    ranking_free(&ranking);
    return true;
}
