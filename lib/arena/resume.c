/* Resuming a match from its results file.
 *
 * The file knows a bot only by its name, so before its games are credited to the bot that has that
 * name now, the bot is shown some of them again. That also works where no file tells what a bot is
 * made of: for a module that it imports, or for a later release's builtin:hint. */
#include "arena/match.h"

#include "base/io.h"
#include "protocol/notation.h"

#include <inttypes.h>
#include <stdio.h>

/* ---- Showing a bot its saved games ---- */

/* A bot that draws random numbers gives one answer three times, and another than the file's, at
 * most 1 time in 4. So chance explains this many such answers less than once in a million. */
enum { TELLING_DIFFERENCES = 10 };

/* A sample has so many positions, as time allows. Each difference earns it as much time again. */
enum { SAMPLE_LEAST = 20, SAMPLE_MOST = 10000, HINT_STRIDE = 7, MOVES_KEPT = 1 << 24 };
#define SAMPLE_TIME CLOCK_SECOND

typedef struct {
    uint64_t most, enough; /* it ends after that many positions, or differences */
    bool hurried;          /* or at the deadline */
    bool with_timeouts;    /* a position that the bot timed out in is asked too */

    uint64_t asked, differences;
    uint64_t answers; /* a hash of them all */
    Nanoseconds deadline;
} Trial;

static bool is_done(const Trial *trial) {
    return trial->asked == trial->most || trial->differences == trial->enough ||
           (trial->hurried && trial->asked >= SAMPLE_LEAST && clock_now() > trial->deadline);
}

/* An answer is a direction, or else CORE_DIRECTIONS plus a kind of failure. */
static void note_answer(Trial *trial, unsigned answer, unsigned expected) {
    if (trial->asked++ == 0) trial->deadline = clock_now() + SAMPLE_TIME;
    trial->answers = core_draw(trial->answers, 1 + answer);
    trial->differences += answer != expected;
    if (answer != expected) trial->deadline += SAMPLE_TIME;
}

/* Whatever the bot answers, the game goes on with the saved move. */
static Outcome follow_game(Player *player, Result *saved, Text play, Trial *trial, Fault *fault) {
    bool ask_failure = saved->ending >= ENDING_ILLEGAL &&
                       (saved->ending != ENDING_TIMEOUT || trial->with_timeouts);
    size_t stride = player->bot->kind == BOT_HINT ? HINT_STRIDE : 1;
    if (play.size + ask_failure == 0) return OUTCOME_PLAYED;
    player->game = core_new(saved->rules, saved->seed);
    for (size_t at = 0; at < play.size + ask_failure && !is_done(trial); at += stride) {
        CoreDirection direction;
        Outcome outcome = player_choose(player, move4_status(&player->game), &direction, fault);
        if (outcome == OUTCOME_INTERRUPTED || outcome == OUTCOME_FAULT) return outcome;
        note_answer(
            trial, outcome == OUTCOME_PLAYED ? direction : CORE_DIRECTIONS + player->failure.ending,
            at < play.size ? notation_letter_codes[(uint8_t)play.bytes[at]] - 1U
                           : CORE_DIRECTIONS + (unsigned)saved->ending);
        saved->recognized = at + stride >= play.size + ask_failure;
        if (outcome != OUTCOME_PLAYED) return outcome;
        Text rest = text_from(play, at);
        game_replay(&player->game, stride < rest.size ? text_head(rest, stride) : rest);
    }
    if (player->program) program_end_game(player->program, &player->game);
    return OUTCOME_PLAYED;
}

static bool run_trial(const Match *match, Player *player, Trial *trial, Fault *fault) {
    const Results *results = &match->results;
    for (size_t i = 0; i < results->count && !is_done(trial) && !subprocess_cancelled(); i++) {
        Result *saved = &results->games[i];
        if (saved->play && saved->bot == player->bot - match->bots &&
            game_rules_match(saved->rules, match->conditions.rules) &&
            follow_game(player, saved, results_play(results, saved), trial, fault) == OUTCOME_FAULT)
            return false;
    }
    return true;
}

/* ---- The files that a command names ---- */

enum { PATH_SIZE = 4096 };

/* When the newest of a bot's files was written, leaving out any written after `limit`. */
typedef struct {
    Nanoseconds limit;
    Nanoseconds named;  /* of those that its command names */
    Nanoseconds nearby; /* of those, and of others in their folders with the same extension */
    const char *path;   /* of the named file in hand */
    int folder_size;    /* with the slash */
} Dates;

static bool note_date(const char *path, Nanoseconds limit, Nanoseconds *newest) {
    FileStatus status;
    if (!path_status(path, &status) || status.kind != KIND_ORDINARY) return false;
    if (status.modified <= limit && status.modified > *newest) *newest = status.modified;
    return true;
}

static const char *extension_of(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot : "";
}

/* Such a file may be a module that the named one loads. */
static void date_neighbour(void *context, const char *name) {
    Dates *dates = context;
    if (strcmp(extension_of(name), extension_of(dates->path + dates->folder_size)) != 0) return;
    char path[2 * PATH_SIZE];
    snprintf(path, sizeof path, "%.*s%s", dates->folder_size, dates->path, name);
    note_date(path, dates->limit, &dates->nearby);
}

static Dates date_files(const char *command, Nanoseconds limit) {
    static const char joints[] = " \t\n;|&<>()=";
    Dates dates = {.limit = limit};
    while (*command) {
        size_t gap = strspn(command, joints), size = 0;
        bool is_output = memchr(command, '>', gap) != NULL;
        char path[PATH_SIZE], folder[PATH_SIZE + 1];
        const char *opener = NULL; /* of the quotes that we are in */
        for (command += gap; *command && (opener || !strchr(joints, *command)); command++)
            if (opener ? *command == *opener : *command == '\'' || *command == '"')
                opener = opener ? NULL : command;
            else if (size < sizeof path - 1)
                path[size++] = *command;
        path[size] = '\0';
        if (is_output || !note_date(path, limit, &dates.named)) continue;
        const char *slash = strrchr(path, '/');
        dates.path = path;
        dates.folder_size = slash ? (int)(slash + 1 - path) : 0;
        snprintf(folder, sizeof folder, "%.*s.", dates.folder_size, path);
        folder_list(folder, date_neighbour, &dates);
    }
    if (dates.named > dates.nearby) dates.nearby = dates.named;
    return (Dates){.named = dates.named, .nearby = dates.nearby};
}

/* ---- The verdict on a bot ---- */

/* Whether it gives the sample's answers twice more. It may seed its random numbers as it starts,
 * or from the clock, so the first time is a second later, and the next without a new start. */
static bool repeats(const Match *match, Player *player, const Trial *sample, bool *same,
                    Fault *fault) {
    *same = true;
    clock_sleep(CLOCK_SECOND);
    for (int round = 0; round < 2 && *same; round++) {
        Trial again = {sample->asked, UINT64_MAX, .with_timeouts = sample->with_timeouts};
        if (!run_trial(match, player, &again, fault)) return false;
        *same = again.answers == sample->answers;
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
    const char *command = player.bot->command;
    if (bot_is_fixed(player.bot->kind)) recognize_all(match, number, true);
    if (bot_is_fixed(player.bot->kind) || match->same_bots || !entrant->moves.bytes) return true;
    bool is_program = player.bot->kind == BOT_PROGRAM;
    Dates before = date_files(command, INT64_MAX);

    Trial trial = {SAMPLE_MOST, is_program ? TELLING_DIFFERENCES : 1, .hurried = true};
    bool sound = run_trial(match, &player, &trial, fault);
    player_free(&player);
    Dates after = date_files(command, before.nearby); /* what it wrote just now is its log */
    bool suspect = is_program && after.nearby > match->file->modified;
    bool changed = !is_program || after.named > match->file->modified;
    if (sound && suspect && trial.differences == 0) {
        io_complain("%s or a file beside it is newer than its saved games, so they are played "
                    "again to compare",
                    quote(text_of(command)).string);
        trial = (Trial){UINT64_MAX, 1, .with_timeouts = true};
        sound = run_trial(match, &player, &trial, fault);
        player_free(&player);
    }
    if (sound && !changed && trial.differences >= (suspect ? 1 : TELLING_DIFFERENCES))
        sound = repeats(match, &player, &trial, &changed, fault);
    player_free(&player);
    if (!sound || subprocess_cancelled()) return sound;
    if (trial.differences > 0) recognize_all(match, number, false);
    return trial.differences == 0 || !changed ||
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
