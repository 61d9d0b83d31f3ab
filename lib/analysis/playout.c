/* The games after each first move are divided among *groups*. A kernel plays one group in each
 * 64-bit word of its vector, so a thread's task is as many groups as a vector has words.
 *
 * The groups and their seeds depend only on the request, and the totals are sums of integers. So
 * neither the kernel nor the number of threads can change the result. */
#include "analysis/playout.h"

/* A thread is added for each so much work, counted in games times cells. Less than this would be
 * finished before the thread had started. */
enum { WORK_PER_THREAD = 32768 };

typedef struct {
    const Kernel *kernel;
    const PlayoutRequest *request;
    const Stop *stop;
    CoreDirection directions[CORE_DIRECTIONS]; /* the legal ones */
    CoreSlide slides[CORE_DIRECTIONS];
    int legal_count, groups_each;
    PlayoutTotal totals[PARALLEL_MAX_THREADS][CORE_DIRECTIONS]; /* of each thread */
} PlayoutJob;

/* The number of groups for each first move. Many groups spread well over threads, but each group
 * wastes time while its last games finish. The square root of games / 64 is a compromise, and an
 * even number helps to fill vectors. */
static int groups_for(uint64_t games) {
    uint64_t groups = 2;
    while (groups * groups * KERNEL_GROUP < games)
        groups += 2;
    return (int)groups;
}

static CoreDirection direction_of(const PlayoutJob *job, int group) {
    return job->directions[group / job->groups_each % job->legal_count];
}

/* The first move, the share of the games and the seed of one group. The shares differ by at most 1,
 * and add up to exactly the games asked for. Groups past the last only pad a vector, and get no
 * games. */
static KernelGroup group_at(const PlayoutJob *job, int group) {
    CoreDirection direction = direction_of(job, group);
    uint64_t each = (uint64_t)job->groups_each, rank = (uint64_t)group % each;
    bool real = group < job->legal_count * job->groups_each;
    return (KernelGroup){
        .first = job->slides[direction],
        .games = real ? (job->request->games + rank) / each : 0,
        .seed = core_draw(job->request->seed, 1 + direction + CORE_DIRECTIONS * rank),
    };
}

static void add(PlayoutTotal *total, PlayoutTotal part) {
    total->gain += part.gain;
    total->moves += part.moves;
}

/* One task: plays a vector's worth of groups, and adds their results to the worker's totals. */
static bool play_vector(void *context, int worker, size_t index) {
    PlayoutJob *job = context;
    const PlayoutRequest *request = job->request;
    int width = job->kernel->words, first = (int)index * width;
    KernelGroup groups[KERNEL_MAX_WORDS];
    for (int i = 0; i < width; i++)
        groups[i] = group_at(job, first + i);
    if (!job->kernel->playout(groups, request->four, (uint32_t)request->length, job->stop))
        return false;
    for (int i = 0; i < width; i++)
        add(&job->totals[worker][direction_of(job, first + i)],
            (PlayoutTotal){groups[i].gain, groups[i].moves});
    return true;
}

PlayoutResult playout_run(const Kernel *kernel, const PlayoutRequest *request, int threads,
                          const Stop *stop) {
    /* Only the portable kernel can play games whose tiles may add up to 2^32 or more. */
    if (kernel_largest_sum(&request->board, request->length) >> 32)
        kernel = kernel_named("portable");
    PlayoutJob job = {.kernel = kernel,
                      .request = request,
                      .stop = stop,
                      .groups_each = groups_for(request->games)};
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        job.slides[direction] = core_slide(&request->board, direction);
        if (job.slides[direction].moved) job.directions[job.legal_count++] = direction;
    }

    uint64_t work = request->games * (uint64_t)(core_cell_count(&request->board) * job.legal_count);
    uint64_t useful = 1 + work / WORK_PER_THREAD;
    if (threads < 1) threads = 1;
    if (useful < (uint64_t)threads) threads = (int)useful;
    int vectors = (job.legal_count * job.groups_each + kernel->words - 1) / kernel->words;
    PlayoutResult result = {.stopped = !parallel_for(threads, (size_t)vectors, play_vector, &job)};
    for (int worker = 0; worker < threads; worker++)
        for (int direction = 0; direction < CORE_DIRECTIONS; direction++)
            add(&result.after[direction], job.totals[worker][direction]);
    return result;
}
