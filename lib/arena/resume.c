/* Resuming a match from its results file.
 *
 * The file knows a bot only by its name. So before its games are credited to the bot that has that
 * name now, the bot is shown a sample of them again. If it answers with the saved moves, those
 * games are recognized. If it keeps giving another answer, it has changed. If its answers vary,
 * nothing is proved either way, and the report calls its saved games unchecked. */
#include "arena/match.h"

#include "protocol/notation.h"

#include <inttypes.h>

/* ---- Showing a bot its saved games ---- */

/* A sample has this many positions, as time allows. It ends early once enough answers differ. */
enum { SAMPLE_LEAST = 20, SAMPLE_MOST = 10000, ENOUGH_DIFFERENCES = 10 };
enum { HINT_STRIDE = 7, MOVES_KEPT = 1 << 24 };
#define SAMPLE_TIME CLOCK_SECOND

typedef struct {
    uint64_t most;     /* positions to ask */
    bool has_deadline; /* SAMPLE_TIME after the first answer */

    uint64_t asked, differences;
    uint64_t last_difference; /* how many positions had been asked by then */
    uint64_t hash;            /* of the different answers, and of where they came */
    Nanoseconds deadline;
} Sample;

static bool is_done(const Sample *sample) {
    return sample->asked == sample->most || sample->differences == ENOUGH_DIFFERENCES ||
           (sample->has_deadline && sample->asked >= SAMPLE_LEAST &&
            clock_now() > sample->deadline);
}

/* An answer is a direction, or else CORE_DIRECTIONS plus a kind of failure. */
static void note_answer(Sample *sample, unsigned answer, unsigned saved) {
    if (sample->asked++ == 0) sample->deadline = clock_now() + SAMPLE_TIME;
    /* A busy machine can make any bot late. */
    if (answer == saved || answer == CORE_DIRECTIONS + ENDING_TIMEOUT) return;
    sample->differences++;
    sample->last_difference = sample->asked;
    sample->hash = core_draw(sample->hash + answer, sample->asked);
}

/* Whatever the bot answers, the game goes on with the saved move. */
static Outcome follow_game(Player *player, Result *saved, Text play, Sample *sample, Fault *fault) {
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

static bool take_sample(const Match *match, Player *player, Sample *sample, Fault *fault) {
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

/* A bot that tosses a coin repeats this many different answers about once in a million times. */
enum { CONVINCING_REPEATS = 20 };

/* Finds out whether a program keeps to the answers that differed in the sample. It may seed its
 * random numbers as it starts, or from the clock. So it has been started again, and is asked at
 * least twice, and until more than a second has passed. */
static bool keeps_answers(const Match *match, Player *player, const Sample *sample, bool *keeps,
                          Fault *fault) {
    Nanoseconds next_second = clock_now() + CLOCK_SECOND;
    *keeps = true;
    for (uint64_t round = 1; *keeps; round++) {
        bool is_last = round >= 2 && round * sample->differences >= CONVINCING_REPEATS &&
                       clock_now() > next_second;
        Sample again = {.most = sample->last_difference};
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

static bool check_bot(Match *match, int number, Fault *fault) {
    const Entrant *entrant = &match->results.bots[number];
    Player player = {.bot = &match->bots[number], .conditions = &match->conditions};
    if (bot_is_fixed(player.bot->kind)) recognize_all(match, number, true);
    if (bot_is_fixed(player.bot->kind) || match->same_bots || !entrant->moves.bytes) return true;

    Sample sample = {SAMPLE_MOST, .has_deadline = true};
    bool sound = take_sample(match, &player, &sample, fault), changed = sample.differences > 0;
    player_free(&player);
    if (sound && changed && player.bot->kind == BOT_PROGRAM)
        sound = keeps_answers(match, &player, &sample, &changed, fault);
    player_free(&player);
    if (!sound || subprocess_cancelled()) return sound;
    if (sample.differences > 0) recognize_all(match, number, false);
    return !changed ||
           REJECT(fault,
                  "%s has changed since it played its games in %s. Give it a new name, by adding "
                  "' # v2' to its command, or use another file. If it has not changed, add "
                  "--same-bots",
                  quote(buffer_text(&entrant->name)).string, quote_path(match->file->name).string);
}

/* ---- Choosing the games that belong to the match ---- */

/* Seeds below 2^32 are ignored: a person chose those, and a contest must not reuse them. */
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
