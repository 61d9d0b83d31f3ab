#include "base/parallel.h"

#include "system/system.h"

#include <stdatomic.h>

/* The state that the threads share. Each takes the next task by incrementing `next`. */
typedef struct {
    Task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_int workers;
    atomic_bool cancelled;
} TaskQueue;

static void take_tasks(TaskQueue *queue, int worker) {
    for (size_t index; !queue->cancelled && (index = queue->next++) < queue->count;)
        if (!queue->task(queue->context, worker, index)) queue->cancelled = true;
}

static void run_worker(void *context) {
    TaskQueue *queue = context;
    take_tasks(queue, ++queue->workers);
}

bool parallel_for(int threads, size_t count, Task *task, void *context) {
    TaskQueue queue = {.task = task, .context = context, .count = count};
    Thread helpers[PARALLEL_MAX_THREADS - 1];
    int started = 0;
    while (started + 1 < threads && (size_t)started + 1 < count &&
           thread_create(&helpers[started], run_worker, &queue))
        started++;
    take_tasks(&queue, 0);
    while (started > 0)
        thread_join(&helpers[--started]);
    return !queue.cancelled;
}
