/* Resumes a match from its results file.
 *
 * The file knows a bot only by its name, and the program behind that name may have changed. So
 * before the saved games are credited to a bot, it is shown a sample of their positions again.
 *
 * - If it answers with the saved moves, the games that it was shown are marked as recognized.
 * - If it gives other answers, and keeps to them when asked again, it has changed and is refused.
 * - If its answers vary, nothing is proved. The report then calls its saved games unchecked. */
#include "arena/match.h"

#include "protocol/notation.h"

#include <inttypes.h>

/* ---- Showing a bot its saved games ---- */

/* A sample has from SAMPLE_LEAST to SAMPLE_MOST positions, as SAMPLE_TIME allows. It ends early if
 * the saved games run out, or once ENOUGH_DIFFERENCES answers differ. */
enum { SAMPLE_LEAST = 20, SAMPLE_MOST = 10000, ENOUGH_DIFFERENCES = 10 };

/* builtin:hint is shown only every seventh position, so that its sample spans more of its games.
 * About MOVES_KEPT saved moves are loaded for each bot. */
enum { HINT_STRIDE = 7, MOVES_KEPT = 1 << 24 };
#define SAMPLE_TIME CLOCK_SECOND

/* One pass over a bot's saved games. */
typedef struct {
    uint64_t most;     /* the most positions to ask about */
    bool has_deadline; /* the pass ends SAMPLE_TIME after the first answer */

    uint64_t asked, differences;
    uint64_t last_difference; /* the value of `asked` at the latest answer that differed */
    uint64_t hash; /* of the answers that differed and their positions, to compare two passes */
    Nanoseconds deadline;
} AnswerSample;

static bool is_done(const AnswerSample *sample) {
    return sample->asked == sample->most || sample->differences == ENOUGH_DIFFERENCES ||
           (sample->has_deadline && sample->asked >= SAMPLE_LEAST &&
            clock_now() > sample->deadline);
}

/* Compares an answer with the saved one. Each is a direction, or CORE_DIRECTIONS plus the Ending of
 * a failure. */
static void note_answer(AnswerSample *sample, unsigned answer, unsigned saved) {
    if (sample->asked++ == 0) sample->deadline = clock_now() + SAMPLE_TIME;
    /* A timeout is not a difference, since a busy machine can make any bot late. */
    if (answer == saved || answer == CORE_DIRECTIONS + ENDING_TIMEOUT) return;
    sample->differences++;
    sample->last_difference = sample->asked;
    sample->hash = core_draw(sample->hash + answer, sample->asked);
}

/* Shows the bot the positions of one saved game. Whichever move the bot answers with, the game goes
 * on with the saved move. If the game ended in an illegal move or a crash, the bot is shown that
 * last position too, and is expected to fail in the same way. */
static Outcome follow_game(BotPlayer *player, Result *saved, Text play, AnswerSample *sample,
                           Fault *fault) {
    bool ask_failure = saved->ending == ENDING_ILLEGAL || saved->ending == ENDING_CRASH;
    size_t stride = player->bot->kind == BOT_HINT ? HINT_STRIDE : 1;
    if (play.size + ask_failure == 0) return OUTCOME_PLAYED;
    player->game = core_new(saved->rules, saved->seed);
    for (size_t at = 0; at < play.size + ask_failure && !is_done(sample); at += stride) {
        CoreDirection direction;
        Outcome outcome = player_choose(player, move4_status(&player->game), &direction, fault);
        if (outcome == OUTCOME_INTERRUPTED || outcome == OUTCOME_FAULT) return outcome;
        unsigned answer =
            outcome == OUTCOME_PLAYED ? direction : CORE_DIRECTIONS + player->failure.ending;
        unsigned expected = at < play.size ? notation_letter_codes[(uint8_t)play.bytes[at]] - 1U
                                           : CORE_DIRECTIONS + (unsigned)saved->ending;
        note_answer(sample, answer, expected);
        saved->recognized = answer == expected && at + stride >= play.size + ask_failure &&
                            saved->ending != ENDING_TIMEOUT;
        if (outcome != OUTCOME_PLAYED) return outcome;
        Text rest = text_from(play, at);
        game_replay(&player->game, stride < rest.size ? text_head(rest, stride) : rest);
    }
    if (player->program) program_end_game(player->program, &player->game);
    return OUTCOME_PLAYED;
}

/* Shows the bot its saved games in order, until the sample is complete. Returns false if the bot
 * cannot be started. */
static bool take_sample(const Match *match, BotPlayer *player, AnswerSample *sample, Fault *fault) {
    const Results *results = &match->results;
    for (size_t i = 0; i < results->count && !is_done(sample) && !subprocess_cancelled(); i++) {
        Result *saved = &results->games[i];
        if (saved->play && saved->bot == player->bot - match->bots &&
            game_rules_match(saved->rules, match->conditions.rules) &&
            follow_game(player, saved, results_play(results, saved), sample, fault) ==
                OUTCOME_FAULT)
            return false;
    }
    return true;
}

/* ---- The verdict on a bot ---- */

/* How many differing answers a bot must repeat to count as changed. A bot that tosses a coin does
 * that about once in a million times. */
enum { CONVINCING_REPEATS = 20 };

/* Sets `keeps` to whether a program repeats the answers that differed in the sample. Returns false
 * if the program cannot be started.
 *
 * A random bot must not pass for a changed one. It may seed its generator at its start, or from the
 * clock. So the caller has restarted it, and it is asked at least twice, over more than a
 * second. */
static bool keeps_answers(const Match *match, BotPlayer *player, const AnswerSample *sample,
                          bool *keeps, Fault *fault) {
    Nanoseconds next_second = clock_now() + CLOCK_SECOND;
    *keeps = true;
    for (uint64_t round = 1; *keeps; round++) {
        bool is_last = round >= 2 && round * sample->differences >= CONVINCING_REPEATS &&
                       clock_now() > next_second;
        AnswerSample again = {.most = sample->last_difference};
        if (!take_sample(match, player, &again, fault)) return false;
        *keeps = again.hash == sample->hash;
        if (is_last) break;
    }
    return true;
}

static void recognize_all(Match *match, int bot, bool recognized) {
    for (size_t i = 0; i < match->results.count; i++)
        if (match->results.games[i].bot == bot) match->results.games[i].recognized = recognized;
}

/* Marks which of a bot's saved games are recognized, and fails if the bot has changed. A fixed bot
 * needs no sample, because its moves were checked when the file was read. */
static bool check_bot(Match *match, int number, Fault *fault) {
    const BotResults *entrant = &match->results.bots[number];
    BotPlayer player = {.bot = &match->bots[number], .conditions = &match->conditions};
    if (bot_is_fixed(player.bot->kind)) recognize_all(match, number, true);
    if (bot_is_fixed(player.bot->kind) || match->same_bots || !entrant->moves.bytes) return true;

    AnswerSample sample = {SAMPLE_MOST, .has_deadline = true};
    bool ok = take_sample(match, &player, &sample, fault), changed = sample.differences > 0;
    player_free(&player);
    if (ok && changed && player.bot->kind == BOT_PROGRAM)
        ok = keeps_answers(match, &player, &sample, &changed, fault);
    player_free(&player);
    if (!ok || subprocess_cancelled()) return ok;
    if (sample.differences > 0) recognize_all(match, number, false);
    return !changed ||
           REJECT(fault,
                  "%s has changed since it played its games in %s. Give it a new name, by adding "
                  "' # v2' to its command, or use another file. If it has not changed, add "
                  "--same-bots",
                  quote(buffer_text(&entrant->name)).string, quote_path(match->file->name).string);
}

/* ---- Choosing the games that belong to the match ---- */

/* Recovers the seed that `--seed random` gave when the match began, which is the smallest saved
 * seed. Seeds below 2^32 are ignored. A person chose those, and a contest must not reuse them. */
static void recall_random_seed(Match *match) {
    bool found = false;
    for (size_t i = 0; i < match->results.count; i++) {
        const Result *game = &match->results.games[i];
        if (!game_rules_match(game->rules, match->conditions.rules) || game->seed <= UINT32_MAX)
            continue;
        if (!found || game->seed < match->seed) match->seed = game->seed;
        found = true;
    }
}

/* Keeps only the saved games that have this match's rules, bots and seeds, and sorts them. Fails if
 * games with these rules were played with another --max-moves. */
static bool select_games(Match *match, Fault *fault) {
    Results *results = &match->results;
    if (match->seed_is_random) recall_random_seed(match);
    size_t kept = 0;
    for (size_t i = 0; i < results->count; i++) {
        const Result *game = &results->games[i];
        if (!game_rules_match(game->rules, match->conditions.rules)) continue;
        if (!results_fits_limit(game, match->conditions.max_moves))
            return REJECT(fault,
                          "%s holds games with another --max-moves (seed %" PRIu64 " %s %" PRIu32
                          " moves); use another file",
                          quote_path(match->file->name).string, game->seed,
                          game->ending == ENDING_MAX_MOVES ? "was cut at" : "went on to",
                          game->moves);
        if (game->bot < match->bot_count && game->seed - match->seed < match->games)
            results->games[kept++] = *game;
    }
    results->count = kept;
    results->resumed = true;
    for (int bot = match->bot_count; bot < results->bot_count; bot++)
        results->bots[bot].contradicted = 0;
    return results_sort(results, fault);
}

bool match_resume(Match *match, Fault *fault) {
    match->results.moves_wanted = MOVES_KEPT;
    if (!results_file_open(match->file, &match->results, fault)) return false;
    for (int bot = 0; bot < match->bot_count; bot++)
        if (!check_bot(match, bot, fault)) return false;
    return select_games(match, fault) && results_file_prepare(match->file, fault);
}
