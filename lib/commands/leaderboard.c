/* The leaderboard's commands: `submit` adds the game to the scores file, and `top` lists the best
 * entries. scores/ranking.h does the work. */
#include "commands/commands.h"
#include "scores/ranking.h"

enum { DEFAULT_TOP = 10 };

/* Only a game that follows from its seed and its moves can be ranked. A plain move adds one byte to
 * list_size and a move with a forced spawn adds more, which is how such a move is noticed. */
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
    int period;
    Buffer name; /* holds the bytes of query.name */
} TopRequest;

/* Reads N. This is done after the other options, because in `top name=Ann Lee` the word in N's
 * place is the rest of a name, and deserves a better message than a bad number gets. */
static bool read_count(Text count, bool after_name, Query *query, Fault *fault) {
    if (after_name && text_take_digits(&(Text){count.bytes, count.size}).size == 0)
        return REJECT(fault, "put a name with spaces in quotes, as in name=\"Ann Lee\"");
    const Option option = {"N", .number = &query->count, .min = 1, .max = RANKING_MAX_SHOWN};
    return options_set(&option, count, fault);
}

static bool read_name(Text name, TopRequest *request, Fault *fault) {
    options_unquote(name, &request->name);
    if (request->name.failed) return OUT_OF_MEMORY(fault);
    request->query.name = text_trim(buffer_text(&request->name));
    return entry_check_name(request->query.name, fault);
}

static bool read_top(Text arguments, TopRequest *request, Fault *fault) {
    *request = (TopRequest){.query = {.count = DEFAULT_TOP,
                                      .rules = core_classic_rules(),
                                      .longest_replay = UINT64_MAX},
                            .period = PERIOD_ALL};
    Query *query = &request->query;
    Text count = {0}, seed = {0}, name = {0};
    int unique = 0, with_games = 0;
    const Option options[] = {
        {"N", .bare = true, .text = &count},
        {"size", .size = &query->rules},
        {"four", .four = &query->rules},
        {"seed", .text = &seed, .seed = &query->seed},
        {"period", .choice = &request->period, .words = calendar_periods},
        {"games", .choice = &with_games, .words = options_no_yes},
        {"name", .text = &name},
        {"unique", .choice = &unique, .words = options_no_yes},
        {"replay", .number = &query->longest_replay, .max = LINES_MAX_SIZE},
        {0},
    };
    if (!options_parse(arguments, options, fault) ||
        (count.bytes && !read_count(count, name.bytes != NULL, query, fault)) ||
        (name.bytes && !read_name(name, request, fault)))
        return false;
    query->unique = unique;
    query->with_games = with_games;
    query->one_seed = seed.bytes != NULL;
    return calendar_span((Period)request->period, &query->span, fault);
}

static void describe(Reply *reply, const RankedEntry *shown, bool with_game) {
    reply_line(reply, "entry");
    reply_number(reply, "rank", shown->rank);
    reply_number(reply, "score", shown->entry.score);
    reply_number_or_none(reply, "max", core_value(shown->largest), shown->largest != 0);
    reply_number(reply, "moves", shown->moves);
    reply_word(reply, "date", text_of(calendar_date(shown->entry.time).string));
    if (with_game) {
        reply_setup(reply, &(CoreGame){.seed = shown->entry.seed, .rules = shown->entry.rules});
        reply_word(reply, "play", shown->entry.play);
    } else {
        reply_seed(reply, shown->entry.seed);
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
        describe(reply, ranking.shown[i], request.query.with_games);
    reply_ok(reply);
    reply_number(reply, "entries", ranking.entries);
    reply_number(reply, "skipped", ranking.skipped);
    reply_rules(reply, request.query.rules);
    reply_word(reply, "period", text_of(calendar_periods[request.period]));
    ranking_free(&ranking);
    return true;
}
