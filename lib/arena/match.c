#include "arena/match.h"

#include "base/io.h"
#include "base/memory.h"
#include "base/progress.h"

#include <inttypes.h>
#include <stdlib.h>

bool match_add_bot(Match *match, const char *command, Fault *fault) {
    if (match->bot_count == MATCH_MAX_BOTS)
        return REJECT(fault, "a match takes at most %d bots", MATCH_MAX_BOTS);
    if (!bot_parse(command, &match->bots[match->bot_count++], fault)) return false;

    Buffer name = {0};
    buffer_add(&name, text_trim(text_of(command)));
    size_t size = name.size;
    for (int copy = 2; results_find_bot(&match->results, buffer_text(&name)) >= 0;) {
        name.size = size;
        buffer_printf(&name, " #%d", copy++);
    }
    uint16_t number;
    bool added = results_add_bot(&match->results, buffer_text(&name), &number, fault);
    buffer_free(&name);
    return added;
}

/* ---- What the jobs share ---- */

enum { SHOWN_NAME = 300 }; /* the most bytes of a bot's name in a message */

/* How often the main thread wakes to show progress and to record games that were held back. */
#define TICK (CLOCK_SECOND / 10)

/* A scheduler that stops a match may signal the bots first, which makes them seem to crash. So a
 * failed game is held back for this long, and is dropped if the match is stopped in the
 * meantime. */
#define FAILURE_DELAY (CLOCK_SECOND / 2)

/* A game that has ended, in the queue to be recorded. Games are recorded in the order in which they
 * ended, so a failure that is held back also holds back the games behind it. */
typedef struct EndedGame {
    struct EndedGame *next;
    Result result;
    Nanoseconds time; /* for all moves but the first, which may include a program's start */
    Nanoseconds due;  /* for a failure, when to record it */
    Failure *failure; /* NULL, or stored just after this struct in the same allocation */
    Buffer play;      /* the moves, as letters */
} EndedGame;

/* The state that all the jobs share. `lock` guards it, and also the match's results and file. */
typedef struct {
    Match *match;
    size_t resumed; /* how many of the results came from the file; they are first, and sorted */
    Mutex *lock;
    uint64_t seeds_taken, running;
    bool explained[MATCH_MAX_BOTS][ENDINGS];
    EndedGame *waiting, **waiting_end; /* the queue's head, and its last link */
    Progress progress;
    bool failed;
    Fault *fault;
} Jobs;

/* ---- Recording games, with the lock held ---- */

/* Stops the match. Only the first fault is kept. */
static void give_up(Jobs *jobs, const Fault *fault) {
    if (!jobs->failed) *jobs->fault = *fault;
    jobs->failed = true;
    subprocess_cancel_all();
}

/* Tells the user why a game failed, but only once for each bot and kind of failure. */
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

static void record(Jobs *jobs, const EndedGame *game) {
    Match *match = jobs->match;
    const Result *result = &game->result;
    BotResults *bot = &match->results.bots[result->bot];
    Text name = buffer_text(&bot->name);
    if (result->moves > 1) {
        bot->timed_moves += result->moves - 1;
        bot->time += game->time;
    }
    if (game->failure) explain(jobs, name, result, game->failure);
    results_add(&match->results, *result, (Text){0});
    Fault fault;
    if (match->file &&
        !results_file_append(match->file, name, result, buffer_text(&game->play), &fault))
        give_up(jobs, &fault);
}

/* Records games from the head of the queue, until it meets a failure that is still held back. */
static void record_those_due(Jobs *jobs) {
    for (EndedGame *game; (game = jobs->waiting);) {
        bool stopping = subprocess_cancelled();
        if (game->failure && !stopping && clock_now() < game->due) return;
        if (!jobs->failed && !(game->failure && stopping)) record(jobs, game);
        jobs->waiting = game->next;
        buffer_free(&game->play);
        free(game);
    }
    jobs->waiting_end = &jobs->waiting;
}

/* Queues the player's finished game, and takes over the buffer that holds its moves. */
static void enqueue(Jobs *jobs, int bot, BotPlayer *player, Nanoseconds time) {
    bool failed = player->ending >= ENDING_ILLEGAL;
    EndedGame *game = memory_or_exit(malloc(sizeof *game + (failed ? sizeof(Failure) : 0)));
    *game = (EndedGame){.result = player_result(player), .time = time, .play = player->play};
    game->result.bot = (uint16_t)bot;
    player->play = (Buffer){0};
    if (failed) {
        game->due = clock_now() + FAILURE_DELAY;
        game->failure = memcpy(game + 1, &player->failure, sizeof(Failure));
    }
    *jobs->waiting_end = game;
    jobs->waiting_end = &game->next;
    record_those_due(jobs);
}

/* ---- A job ---- */

/* Takes the next seed, and sets `wanted[bot]` for each bot that has yet to play it. Returns false
 * when no seed is left, or the match is stopping. */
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

/* Plays each wanted bot on one seed. Every bot makes its first move before any game is played out,
 * so a bot that cannot start is found at once. */
static void play_seed(Jobs *jobs, BotPlayer *players, uint64_t seed, const bool *wanted) {
    const int count = jobs->match->bot_count;
    Fault fault;
    bool ok = true;
    for (int bot = 0; bot < count && ok; bot++) {
        if (!wanted[bot]) continue;
        player_begin(&players[bot], seed, &fault);
        ok = players[bot].outcome != OUTCOME_FAULT;
    }
    for (int bot = 0; bot < count && ok; bot++) {
        if (!wanted[bot]) continue;
        Nanoseconds start = clock_now();
        player_finish(&players[bot], &fault);
        Nanoseconds time = clock_now() - start;
        ok = players[bot].outcome != OUTCOME_FAULT;
        if (players[bot].outcome != OUTCOME_ENDED) break;
        mutex_lock(jobs->lock);
        enqueue(jobs, bot, &players[bot], time);
        mutex_unlock(jobs->lock);
    }
    if (ok) return;
    mutex_lock(jobs->lock);
    give_up(jobs, &fault);
    mutex_unlock(jobs->lock);
}

static void run_job(void *context) {
    Jobs *jobs = context;
    const Match *match = jobs->match;
    const Conditions conditions = match->conditions;
    BotPlayer players[MATCH_MAX_BOTS];
    for (int bot = 0; bot < match->bot_count; bot++)
        players[bot] = (BotPlayer){.bot = &match->bots[bot], .conditions = &conditions};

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
        .lock = memory_or_exit(mutex_create()),
        .waiting_end = &jobs.waiting,
        .fault = fault,
    };
    Thread threads[MATCH_MAX_JOBS];
    uint64_t started = 0, total = match->games * (uint64_t)match->bot_count;

    mutex_lock(jobs.lock);
    while (started < match->jobs && started < match->games && start_job(&jobs, &threads[started]))
        started++;
    while (jobs.running > 0 || jobs.waiting) {
        progress_show(&jobs.progress, results->count, total, METER_GAMES);
        mutex_wait(jobs.lock, TICK);
        record_those_due(&jobs);
        process_reap_orphans();
    }
    progress_hide(&jobs.progress);
    mutex_unlock(jobs.lock);

    while (started > 0)
        thread_join(&threads[--started]);
    mutex_destroy(jobs.lock);
    return !jobs.failed;
}
