/* Playing a match: a thread for each job, while the main thread shows the progress. */
#include "arena/match.h"
#include "arena/orphans.h"
#include "arena/progress.h"
#include "base/io.h"
#include "base/thread.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SHOWN_NAME = 300 };

#define TICK (CLOCK_SECOND / 10)

/* What the jobs share. The lock also covers the match's tally and journal. */
typedef struct {
    Match *match;
    size_t resumed; /* the tally's first games, which were played before */
    pthread_mutex_t lock;
    pthread_cond_t job_ended;
    uint64_t seeds_taken, running;
    bool explained[MATCH_MAX_BOTS][ENDINGS];
    Progress progress;
    bool failed;
    Fault *fault;
} Jobs;

/* ---- With the lock held ---- */

static void give_up(Jobs *jobs, const Fault *fault) {
    if (!jobs->failed) *jobs->fault = *fault;
    jobs->failed = true;
    child_cancel_waits();
}

static void explain(Jobs *jobs, Text name, const Result *result, const Failure *failure) {
    if (jobs->explained[result->bot][result->ending]) return;
    jobs->explained[result->bot][result->ending] = true;
    progress_hide(&jobs->progress);
    io_complain("'%.*s': %s at move %" PRIu32 " of seed %" PRIu64 ": %s",
                (int)(name.size < SHOWN_NAME ? name.size : SHOWN_NAME), name.bytes,
                tally_endings[result->ending], result->moves + 1, result->seed, failure->cause);
    io_complain("  sent:     %.*s", (int)failure->sent.size, failure->sent.bytes);
    io_complain("  received: %s", failure->received);
}

/* The time is for all moves but the first, which may have waited for the program to start. */
static void record(Jobs *jobs, int number, const Player *player, Nanoseconds time) {
    Match *match = jobs->match;
    TallyBot *bot = &match->tally.bots[number];
    Text name = buffer_text(&bot->name);
    Result result = player_result(player);
    result.bot = (uint16_t)number;
    if (result.moves > 1) {
        bot->timed_moves += result.moves - 1;
        bot->time += time;
    }
    if (result.ending >= ENDING_ILLEGAL) explain(jobs, name, &result, &player->program->failure);
    Fault fault;
    if (!tally_add(&match->tally, &result, &fault) ||
        (match->journal &&
         !journal_add(match->journal, name, &result, buffer_text(&player->play), &fault)))
        give_up(jobs, &fault);
}

/* ---- A job ---- */

/* Takes the next seed, and tells which bots have yet to play it. */
static bool take_seed(Jobs *jobs, uint64_t *seed, bool *wanted) {
    const Match *match = jobs->match;
    pthread_mutex_lock(&jobs->lock);
    bool taken = jobs->seeds_taken < match->games && !child_waits_are_cancelled();
    if (taken) *seed = match->seed + jobs->seeds_taken++;
    for (int bot = 0; taken && bot < match->bot_count; bot++) {
        Result game = {.seed = *seed, .bot = (uint16_t)bot, .rules = match->terms.rules};
        wanted[bot] = !tally_has(&match->tally, jobs->resumed, &game);
    }
    pthread_mutex_unlock(&jobs->lock);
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
        pthread_mutex_lock(&jobs->lock);
        if (!jobs->failed) record(jobs, bot, &players[bot], time);
        pthread_mutex_unlock(&jobs->lock);
    }
    if (sound) return;
    pthread_mutex_lock(&jobs->lock);
    give_up(jobs, &fault);
    pthread_mutex_unlock(&jobs->lock);
}

static void *run_job(void *context) {
    Jobs *jobs = context;
    const Match *match = jobs->match;
    const Terms terms = match->terms;
    Player players[MATCH_MAX_BOTS];
    for (int bot = 0; bot < match->bot_count; bot++)
        players[bot] = (Player){.bot = &match->bots[bot], .terms = &terms};

    bool wanted[MATCH_MAX_BOTS] = {0};
    for (uint64_t seed; take_seed(jobs, &seed, wanted);)
        play_seed(jobs, players, seed, wanted);

    for (int bot = 0; bot < match->bot_count; bot++)
        player_free(&players[bot]);
    pthread_mutex_lock(&jobs->lock);
    jobs->running--;
    pthread_cond_signal(&jobs->job_ended);
    pthread_mutex_unlock(&jobs->lock);
    return NULL;
}

/* ---- The main thread, which holds the lock except while it waits ---- */

static bool start_job(Jobs *jobs, pthread_t *thread) {
    int error = thread_start(thread, run_job, jobs);
    jobs->running += !error;
    if (!error) return true;
    Fault fault;
    fault_set(&fault, FAULT_LIMIT, "cannot start a job: %s", strerror(error));
    give_up(jobs, &fault);
    return false;
}

static void wait_a_tick(Jobs *jobs) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec += (time_t)((time.tv_nsec + TICK) / CLOCK_SECOND);
    time.tv_nsec = (long)((time.tv_nsec + TICK) % CLOCK_SECOND);
    pthread_cond_timedwait(&jobs->job_ended, &jobs->lock, &time);
}

bool match_play(Match *match, Fault *fault) {
    const Tally *tally = &match->tally;
    Jobs jobs = {
        .match = match,
        .resumed = tally->count,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .job_ended = PTHREAD_COND_INITIALIZER,
        .progress = progress_start(tally->count, match->games * (uint64_t)match->bot_count),
        .fault = fault,
    };
    pthread_t threads[MATCH_MAX_JOBS];
    uint64_t started = 0;
    bool adopting = orphans_adopt();

    pthread_mutex_lock(&jobs.lock);
    while (started < match->jobs && started < match->games && start_job(&jobs, &threads[started]))
        started++;
    while (jobs.running > 0) {
        progress_show(&jobs.progress, tally->count);
        wait_a_tick(&jobs);
        if (adopting) orphans_reap();
    }
    progress_hide(&jobs.progress);
    pthread_mutex_unlock(&jobs.lock);

    while (started > 0)
        pthread_join(threads[--started], NULL);
    if (adopting) orphans_kill();
    return !jobs.failed;
}
