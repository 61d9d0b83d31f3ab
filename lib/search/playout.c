/* Divides the games among groups, which threads take a vector's worth at a time. The groups and
 * their seeds depend on the request alone, and the totals are sums of integers, so neither the
 * kernel nor the number of threads can change the result. */
#include "search/playout.h"

/* Less work than this, in games times cells, is done before a thread could start. */
enum { WORK_PER_THREAD = 32768 };

typedef struct {
    const Kernel *kernel;
    const PlayoutRequest *request;
    const Stop *stop;
    CoreDirection directions[CORE_DIRECTIONS]; /* the legal ones */
    CoreSlide slides[CORE_DIRECTIONS];
    int legal_count, groups_each;
    PlayoutTotal totals[PARALLEL_MAX_THREADS][CORE_DIRECTIONS]; /* of each thread */
} Plan;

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

static bool play_vector(void *context, int worker, size_t index) {
    Plan *plan = context;
    const PlayoutRequest *request = plan->request;
    int width = plan->kernel->words, first = (int)index * width;
    KernelGroup groups[KERNEL_MAX_WORDS];
    for (int i = 0; i < width; i++)
        groups[i] = group_at(plan, first + i);
    if (!plan->kernel->playout(groups, request->four, (uint32_t)request->length, plan->stop))
        return false;
    for (int i = 0; i < width; i++)
        add(&plan->totals[worker][direction_of(plan, first + i)],
            (PlayoutTotal){groups[i].gain, groups[i].moves});
    return true;
}

PlayoutResult playout_run(const Kernel *kernel, const PlayoutRequest *request, int threads,
                          const Stop *stop) {
    if (kernel_largest_sum(&request->board, request->length) >> 32)
        kernel = kernel_named("portable");
    Plan plan = {.kernel = kernel,
                 .request = request,
                 .stop = stop,
                 .groups_each = groups_for(request->games)};
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        plan.slides[direction] = core_slide(&request->board, direction);
        if (plan.slides[direction].moved) plan.directions[plan.legal_count++] = direction;
    }

    uint64_t work =
        request->games * (uint64_t)(core_cell_count(&request->board) * plan.legal_count);
    uint64_t useful = 1 + work / WORK_PER_THREAD;
    if (threads < 1) threads = 1;
    if (useful < (uint64_t)threads) threads = (int)useful;
    int vectors = (plan.legal_count * plan.groups_each + kernel->words - 1) / kernel->words;
    PlayoutResult result = {.stopped = !parallel_for(threads, (size_t)vectors, play_vector, &plan)};
    for (int worker = 0; worker < threads; worker++)
        for (int direction = 0; direction < CORE_DIRECTIONS; direction++)
            add(&result.after[direction], plan.totals[worker][direction]);
    return result;
}
