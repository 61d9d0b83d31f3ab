/* Divides the games among groups, which threads take a vector's worth at a time. The groups and
 * their seeds depend on the request alone, and the totals are sums of integers, so neither the
 * kernel nor the number of threads can change the result. */
#include "search/playout.h"

#include "system/system.h"

#include <stdatomic.h>

/* Less work than this, in games times cells, is done before a thread could start. */
enum { WORK_PER_THREAD = 32768 };

typedef struct {
    const Kernel *kernel;
    const PlayoutRequest *request;
    CoreDirection directions[CORE_DIRECTIONS]; /* the legal ones */
    CoreSlide slides[CORE_DIRECTIONS];
    int legal_count, groups_each;
    atomic_int next_group;
} Plan;

typedef struct {
    Plan *plan;
    Thread thread;
    PlayoutResult result;
} Worker;

/* The number of groups for each first move. Many groups spread well over threads, but each group
 * wastes time while its last games finish. The square root is a compromise, and an even number
 * helps to fill vectors. */
static int groups_for(uint64_t games) {
    uint64_t groups = 2;
    while (groups * groups * KERNEL_GROUP < games)
        groups += 2;
    return (int)groups;
}

static CoreDirection direction_of(const Plan *plan, int group) {
    return plan->directions[group / plan->groups_each % plan->legal_count];
}

/* Groups past the last only fill a vector, and have no games. */
static KernelGroup group_at(const Plan *plan, int group) {
    CoreDirection direction = direction_of(plan, group);
    uint64_t each = (uint64_t)plan->groups_each, rank = (uint64_t)group % each;
    bool real = group < plan->legal_count * plan->groups_each;
    return (KernelGroup){
        .first = plan->slides[direction],
        .games = real ? (plan->request->games + rank) / each : 0,
        .seed = core_draw(plan->request->seed, 1 + direction + CORE_DIRECTIONS * rank),
    };
}

static void add(PlayoutTotal *total, PlayoutTotal part) {
    total->gain += part.gain;
    total->moves += part.moves;
}

static void work(void *argument) {
    Worker *worker = argument;
    Plan *plan = worker->plan;
    int width = plan->kernel->words, count = plan->legal_count * plan->groups_each;
    for (int first; (first = atomic_fetch_add(&plan->next_group, width)) < count;) {
        KernelGroup groups[KERNEL_MAX_WORDS];
        for (int i = 0; i < width; i++)
            groups[i] = group_at(plan, first + i);
        plan->kernel->playout(groups, plan->request->four, (uint32_t)plan->request->length);
        for (int i = 0; i < width; i++)
            add(&worker->result.after[direction_of(plan, first + i)],
                (PlayoutTotal){groups[i].gain, groups[i].moves});
    }
}

static bool has_work_for(const Plan *plan, int threads) {
    uint64_t size = plan->request->games * (uint64_t)core_cell_count(&plan->request->board);
    return (threads - 1) * plan->kernel->words < plan->legal_count * plan->groups_each &&
           (uint64_t)(threads - 1) * WORK_PER_THREAD < size * (uint64_t)plan->legal_count;
}

PlayoutResult playout_run(const Kernel *kernel, const PlayoutRequest *request, int threads) {
    Plan plan = {.kernel = kernel, .request = request, .groups_each = groups_for(request->games)};
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        plan.slides[direction] = core_slide(&request->board, direction);
        if (plan.slides[direction].moved) plan.directions[plan.legal_count++] = direction;
    }

    Worker workers[PLAYOUT_MAX_THREADS];
    workers[0] = (Worker){.plan = &plan};
    int running = 1;
    for (; running < threads && has_work_for(&plan, running + 1); running++) {
        workers[running] = (Worker){.plan = &plan};
        if (!thread_create(&workers[running].thread, work, &workers[running])) break;
    }
    work(&workers[0]);
    for (int i = 1; i < running; i++) {
        thread_join(&workers[i].thread);
        for (int direction = 0; direction < CORE_DIRECTIONS; direction++)
            add(&workers[0].result.after[direction], workers[i].result.after[direction]);
    }
    return workers[0].result;
}
