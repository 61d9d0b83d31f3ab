/* Shares numbered tasks among threads. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

enum { PARALLEL_MAX_THREADS = 256 };

/* `worker` is below the number of threads, and no two tasks have the same one at once. The calling
 * thread is worker 0. Returning false cancels the tasks that have not begun. */
typedef bool Task(void *context, int worker, size_t index);

/* Runs tasks 0 to count - 1, and returns whether all were true. It makes do with fewer threads if
 * the system refuses some; `threads` below 1 counts as 1. */
bool parallel_for(int threads, size_t count, Task *task, void *context);

#endif
