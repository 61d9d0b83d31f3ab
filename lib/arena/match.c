#include "arena/match.h"

#include "base/io.h"
#include "protocol/notation.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

bool match_add_bot(Match *match, const char *command, Fault *fault) {
    if (match->bot_count == MATCH_MAX_BOTS)
        return REJECT(fault, "a match takes at most %d bots", MATCH_MAX_BOTS);
    if (!bot_parse(command, &match->bots[match->bot_count++], fault)) return false;

    Buffer name = {0};
    buffer_add(&name, text_trim(text_of(command)));
    size_t size = name.size;
    for (int copy = 2;
         !name.failed && results_find_bot(&match->results, buffer_text(&name)) >= 0;) {
        name.size = size;
        buffer_printf(&name, " #%d", copy++);
    }
    uint16_t number;
    bool added = name.failed ? OUT_OF_MEMORY(fault)
                             : results_add_bot(&match->results, buffer_text(&name), &number, fault);
    buffer_free(&name);
    return added;
}

/* ---- Resuming ---- */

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

/* `hint` gets stronger between releases, but its bot keeps its name. A file names no release, so we
 * look at the moves: a hint depends on the position alone, and any move that differs from today's
 * was made by another player. */
typedef struct {
    const Match *match;
    Hinter *hinter;
    bool out_of_memory;
    uint64_t games[MATCH_MAX_BOTS];
    bool differs[MATCH_MAX_BOTS];
} HintCheck;

/* Checks moves from all over the game: many in a bot's first games, and one in each later game.
 * That takes far less time than playing them did. */
static void check_hints(void *context, const Result *result, Text play) {
    enum { MOST_CHECKS = 64 };
    HintCheck *check = context;
    const Match *match = check->match;
    const int bot = result->bot;
    if (bot >= match->bot_count || match->bots[bot].kind != BOT_HINT || check->differs[bot] ||
        result->moves == 0 || !game_rules_match(result->rules, match->conditions.rules))
        return;
    if (!check->hinter && !(check->hinter = hint_create())) {
        check->out_of_memory = true;
        return;
    }
    size_t stride = 1 + play.size / (size_t)(1 + MOST_CHECKS / ++check->games[bot]);
    CoreGame game = core_new(result->rules, result->seed);
    size_t first = (size_t)(core_draw(result->seed, 1) % stride);
    for (size_t at = first, done = 0; at < play.size; at += stride) {
        CoreDirection played;
        if (!game_replay(&game, (Text){play.bytes + done, at - done}) ||
            !notation_read_direction((Text){play.bytes + at, 1}, &played))
            return;
        done = at;
        Hint hint =
            hint_search(check->hinter, &game.board, game.rules.four, match->bots[bot].depth);
        check->differs[bot] = hint.move != played;
        if (check->differs[bot]) return;
    }
}

static bool load_games(Match *match, Fault *fault) {
    HintCheck check = {.match = match};
    match->file->on_game = check_hints;
    match->file->context = &check;
    bool loaded = results_file_open(match->file, &match->results, fault);
    match->file->on_game = NULL;
    match->file->context = NULL;
    hint_destroy(check.hinter);
    for (int bot = 0; loaded && bot < match->bot_count; bot++)
        if (check.differs[bot])
            io_complain("%s holds games that another release's %s played, so this match is mixing "
                        "two players under one name; use a new file to keep them apart",
                        quote_path(match->file->name).string,
                        quote(buffer_text(&match->results.bots[bot].name)).string);
    return loaded && (!check.out_of_memory || OUT_OF_MEMORY(fault));
}

bool match_resume(Match *match, Fault *fault) {
    Results *results = &match->results;
    if (!load_games(match, fault)) return false;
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
    return results_sort(results, fault) && results_file_prepare(match->file, fault);
}

/* ---- The progress bar, on standard error if that is a terminal ---- */

typedef struct {
    bool wanted;
    uint64_t done_before, total; /* games */
    Nanoseconds start;
    int width; /* of what is on the screen */
} Progress;

enum { BAR_WIDTH = 20, LINE_SIZE = 128 };

/* Pads with spaces to cover the previous line, which works on any terminal. */
static void draw(Progress *progress, const char *text) {
    char line[LINE_SIZE + 2];
    snprintf(line, sizeof line, "\r%-*s\r", progress->width, text);
    io_write(STANDARD_ERROR, text_of(line));
    progress->width = (int)strlen(text);
}

static void progress_show(Progress *progress, uint64_t done) {
    if (!progress->wanted) return;
    char text[LINE_SIZE];
    int size = snprintf(text, sizeof text, "[%-*.*s] %" PRIu64 "/%" PRIu64 " games", BAR_WIDTH,
                        (int)(done * BAR_WIDTH / progress->total), "====================", done,
                        progress->total);
    if (done > progress->done_before) {
        double each = (double)(clock_now() - progress->start) / CLOCK_SECOND /
                      (double)(done - progress->done_before);
        uint64_t left = (uint64_t)(each * (double)(progress->total - done) + 0.999);
        snprintf(text + size, sizeof text - (size_t)size, ", %" PRIu64 ":%02d:%02d left",
                 left / 3600, (int)(left / 60 % 60), (int)(left % 60));
    }
    draw(progress, text);
}

static void progress_hide(Progress *progress) {
    if (progress->width > 0) draw(progress, "");
}

/* ---- What the jobs share ---- */

enum { SHOWN_NAME = 300 };

#define TICK (CLOCK_SECOND / 10)

/* A scheduler that stops a match may signal its bots first, and they then seem to fail. So a
 * failure is held back for this long, and is dropped if the match is stopped meanwhile. */
#define FAILURE_DELAY (CLOCK_SECOND / 2)

/* A game that has ended. Games are recorded in order, so any may wait behind a failure. */
typedef struct Ended {
    struct Ended *next;
    Result result;
    Nanoseconds time; /* of all moves but the first, which may have waited for a program to start */
    Nanoseconds due;  /* when to record it */
    Failure *failure; /* or NULL */
    Buffer play;
} Ended;

/* The lock also covers the match's results and file. */
typedef struct {
    Match *match;
    size_t resumed; /* the results' first games, which were played before */
    Mutex *lock;
    uint64_t seeds_taken, running;
    bool explained[MATCH_MAX_BOTS][ENDINGS];
    Ended *waiting, **waiting_end; /* a queue */
    Progress progress;
    bool failed;
    Fault *fault;
} Jobs;

/* ---- Recording games, with the lock held ---- */

static void give_up(Jobs *jobs, const Fault *fault) {
    if (!jobs->failed) *jobs->fault = *fault;
    jobs->failed = true;
    subprocess_cancel_all();
}

static void explain(Jobs *jobs, Text name, const Result *result, const Failure *failure) {
    if (jobs->explained[result->bot][result->ending]) return;
    jobs->explained[result->bot][result->ending] = true;
    progress_hide(&jobs->progress);
    io_complain("'%.*s': %s at move %" PRIu32 " of seed %" PRIu64 ": %s",
                (int)(name.size < SHOWN_NAME ? name.size : SHOWN_NAME), name.bytes,
                ending_names[result->ending], result->moves + 1, result->seed, failure->cause);
    io_complain("  sent:     %s", failure->sent);
    io_complain("  received: %s", failure->received);
}

static void record(Jobs *jobs, const Ended *game) {
    Match *match = jobs->match;
    const Result *result = &game->result;
    Entrant *bot = &match->results.bots[result->bot];
    Text name = buffer_text(&bot->name);
    if (result->moves > 1) {
        bot->timed_moves += result->moves - 1;
        bot->time += game->time;
    }
    if (game->failure) explain(jobs, name, result, game->failure);
    Fault fault;
    if (!results_add(&match->results, result, &fault) ||
        (match->file &&
         !results_file_append(match->file, name, result, buffer_text(&game->play), &fault)))
        give_up(jobs, &fault);
}

static void record_those_due(Jobs *jobs) {
    for (Ended *game; (game = jobs->waiting);) {
        bool stopping = subprocess_cancelled();
        if (game->failure && !stopping && clock_now() < game->due) return;
        if (!jobs->failed && !(game->failure && stopping)) record(jobs, game);
        jobs->waiting = game->next;
        buffer_free(&game->play);
        free(game);
    }
    jobs->waiting_end = &jobs->waiting;
}

/* Takes the game's moves from the player. */
static bool enqueue(Jobs *jobs, int bot, Player *player, Nanoseconds time, Fault *fault) {
    bool failed = player->ending >= ENDING_ILLEGAL;
    Ended *game = malloc(sizeof *game + (failed ? sizeof(Failure) : 0));
    if (!game) return OUT_OF_MEMORY(fault);
    *game = (Ended){.result = player_result(player), .time = time, .play = player->play};
    game->result.bot = (uint16_t)bot;
    player->play = (Buffer){0};
    if (failed) {
        game->due = clock_now() + FAILURE_DELAY;
        game->failure = memcpy(game + 1, player_failure(player), sizeof(Failure));
    }
    *jobs->waiting_end = game;
    jobs->waiting_end = &game->next;
    record_those_due(jobs);
    return true;
}

/* ---- A job ---- */

/* Takes the next seed, and tells which bots have yet to play it. */
static bool take_seed(Jobs *jobs, uint64_t *seed, bool *wanted) {
    const Match *match = jobs->match;
    mutex_lock(jobs->lock);
    bool taken = jobs->seeds_taken < match->games && !subprocess_cancelled();
    if (taken) *seed = match->seed + jobs->seeds_taken++;
    for (int bot = 0; taken && bot < match->bot_count; bot++) {
        Result game = {.seed = *seed, .bot = (uint16_t)bot, .rules = match->conditions.rules};
        wanted[bot] = !results_has(&match->results, jobs->resumed, &game);
    }
    mutex_unlock(jobs->lock);
    return taken;
}

/* Every game begins before any is finished, so a bot that cannot start is found at once. */
static void play_seed(Jobs *jobs, Player *players, uint64_t seed, const bool *wanted) {
    const int count = jobs->match->bot_count;
    Fault fault;
    bool sound = true;
    for (int bot = 0; bot < count && sound; bot++) {
        if (!wanted[bot]) continue;
        player_begin(&players[bot], seed, &fault);
        sound = players[bot].turn != TURN_FAULT;
    }
    for (int bot = 0; bot < count && sound; bot++) {
        if (!wanted[bot]) continue;
        Nanoseconds start = clock_now();
        player_finish(&players[bot], &fault);
        Nanoseconds time = clock_now() - start;
        sound = players[bot].turn != TURN_FAULT;
        if (players[bot].turn != TURN_ENDED) break;
        mutex_lock(jobs->lock);
        sound = enqueue(jobs, bot, &players[bot], time, &fault);
        mutex_unlock(jobs->lock);
    }
    if (sound) return;
    mutex_lock(jobs->lock);
    give_up(jobs, &fault);
    mutex_unlock(jobs->lock);
}

static void run_job(void *context) {
    Jobs *jobs = context;
    const Match *match = jobs->match;
    const Conditions conditions = match->conditions;
    Player players[MATCH_MAX_BOTS];
    for (int bot = 0; bot < match->bot_count; bot++)
        players[bot] = (Player){.bot = &match->bots[bot], .conditions = &conditions};

    bool wanted[MATCH_MAX_BOTS] = {0};
    for (uint64_t seed; take_seed(jobs, &seed, wanted);)
        play_seed(jobs, players, seed, wanted);

    for (int bot = 0; bot < match->bot_count; bot++)
        player_free(&players[bot]);
    mutex_lock(jobs->lock);
    jobs->running--;
    mutex_notify(jobs->lock);
    mutex_unlock(jobs->lock);
}

/* ---- The main thread, which holds the lock except while it waits ---- */

static bool start_job(Jobs *jobs, Thread *thread) {
    if (thread_create(thread, run_job, jobs)) {
        jobs->running++;
        return true;
    }
    Fault fault;
    fault_set(&fault, FAULT_LIMIT, "cannot start a job: %s", strerror(errno));
    give_up(jobs, &fault);
    return false;
}

bool match_play(Match *match, Fault *fault) {
    const Results *results = &match->results;
    Jobs jobs = {
        .match = match,
        .resumed = results->count,
        .lock = mutex_create(),
        .progress = {file_is_terminal(STANDARD_ERROR), results->count,
                     match->games * (uint64_t)match->bot_count, .start = clock_now()},
        .waiting_end = &jobs.waiting,
        .fault = fault,
    };
    if (!jobs.lock) return OUT_OF_MEMORY(fault);
    Thread threads[MATCH_MAX_JOBS];
    uint64_t started = 0;
    process_adopt_orphans();

    mutex_lock(jobs.lock);
    while (started < match->jobs && started < match->games && start_job(&jobs, &threads[started]))
        started++;
    while (jobs.running > 0 || jobs.waiting) {
        progress_show(&jobs.progress, results->count);
        mutex_wait(jobs.lock, TICK);
        record_those_due(&jobs);
        process_reap_orphans();
    }
    progress_hide(&jobs.progress);
    mutex_unlock(jobs.lock);

    while (started > 0)
        thread_join(&threads[--started]);
    mutex_destroy(jobs.lock);
    process_kill_orphans();
    return !jobs.failed;
}
