#include "base/parallel.h"

#include "system/system.h"

#include <stdatomic.h>

typedef struct {
    Task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_int workers;
    atomic_bool cancelled;
} Queue;

static void take_tasks(Queue *queue, int worker) {
    for (size_t index; !queue->cancelled && (index = queue->next++) < queue->count;)
        if (!queue->task(queue->context, worker, index)) queue->cancelled = true;
}

static void help(void *context) {
    Queue *queue = context;
    take_tasks(queue, ++queue->workers);
}

bool parallel_for(int threads, size_t count, Task *task, void *context) {
    Queue queue = {.task = task, .context = context, .count = count};
    Thread helpers[PARALLEL_MAX_THREADS - 1];
    int started = 0;
    while (started + 1 < threads && (size_t)started + 1 < count &&
           thread_create(&helpers[started], help, &queue))
        started++;
    take_tasks(&queue, 0);
    while (started > 0)
        thread_join(&helpers[--started]);
    return !queue.cancelled;
}
