/* Deals the games out to crews, and the crews to threads. The deal depends on the request alone,
 * and totals are sums of whole numbers, so neither the kernel nor the threads can change them. */
#include "search/playout.h"

#include "base/thread.h"

#include <stdatomic.h>

/* Less work than this, in games times cells, is done before a thread could start. */
enum { WORK_PER_THREAD = 32768 };

typedef struct {
    const Kernel *kernel;
    const PlayoutRequest *request;
    CoreDirection directions[CORE_DIRECTIONS]; /* the legal ones */
    CoreSlide slides[CORE_DIRECTIONS];
    int legal_count, crews_each;
    atomic_int next_crew;
} Deal;

typedef struct {
    Deal *deal;
    pthread_t thread;
    PlayoutResult result;
} Worker;

/* More crews spread better over threads; fewer spend less time waiting for their last games.
 * The square root serves both, and an even number fills vectors. */
static int crews_for(uint64_t games) {
    uint64_t crews = 2;
    while (crews * crews * KERNEL_CREW < games)
        crews += 2;
    return (int)crews;
}

static CoreDirection direction_of(const Deal *deal, int crew) {
    return deal->directions[crew / deal->crews_each % deal->legal_count];
}

/* Crews past the last only fill a vector, and have no games. */
static KernelCrew crew_at(const Deal *deal, int crew) {
    CoreDirection direction = direction_of(deal, crew);
    uint64_t each = (uint64_t)deal->crews_each, rank = (uint64_t)crew % each;
    bool real = crew < deal->legal_count * deal->crews_each;
    return (KernelCrew){
        .first = deal->slides[direction],
        .games = real ? (deal->request->games + rank) / each : 0,
        .seed = core_draw(deal->request->seed, 1 + direction + CORE_DIRECTIONS * rank),
    };
}

static void add(PlayoutTotal *total, PlayoutTotal part) {
    total->gain += part.gain;
    total->moves += part.moves;
}

static void *work(void *argument) {
    Worker *worker = argument;
    Deal *deal = worker->deal;
    int width = deal->kernel->crews, count = deal->legal_count * deal->crews_each;
    for (int first; (first = atomic_fetch_add(&deal->next_crew, width)) < count;) {
        KernelCrew crews[KERNEL_MAX_CREWS];
        for (int i = 0; i < width; i++)
            crews[i] = crew_at(deal, first + i);
        deal->kernel->playout(crews, deal->request->four, (uint32_t)deal->request->length);
        for (int i = 0; i < width; i++)
            add(&worker->result.after[direction_of(deal, first + i)],
                (PlayoutTotal){crews[i].gain, crews[i].moves});
    }
    return NULL;
}

static bool has_work_for(const Deal *deal, int threads) {
    uint64_t size = deal->request->games * (uint64_t)core_cell_count(&deal->request->board);
    return (threads - 1) * deal->kernel->crews < deal->legal_count * deal->crews_each &&
           (uint64_t)(threads - 1) * WORK_PER_THREAD < size * (uint64_t)deal->legal_count;
}

PlayoutResult playout_run(const Kernel *kernel, const PlayoutRequest *request, int threads) {
    Deal deal = {.kernel = kernel, .request = request, .crews_each = crews_for(request->games)};
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        deal.slides[direction] = core_slide(&request->board, direction);
        if (deal.slides[direction].moved) deal.directions[deal.legal_count++] = direction;
    }

    Worker workers[PLAYOUT_MAX_THREADS];
    workers[0] = (Worker){.deal = &deal};
    int running = 1;
    for (; running < threads && has_work_for(&deal, running + 1); running++) {
        workers[running] = (Worker){.deal = &deal};
        if (thread_start(&workers[running].thread, work, &workers[running]) != 0) break;
    }
    work(&workers[0]);
    for (int i = 1; i < running; i++) {
        pthread_join(workers[i].thread, NULL);
        for (int direction = 0; direction < CORE_DIRECTIONS; direction++)
            add(&workers[0].result.after[direction], workers[i].result.after[direction]);
    }
    return workers[0].result;
}
