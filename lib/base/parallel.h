/* A parallel `for` loop, which shares numbered tasks among threads. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

enum { PARALLEL_MAX_THREADS = 256 };

/* Does task number `index`. Returning false cancels the tasks that have not begun.
 *
 * `worker` identifies the thread, so it can index an array of per-thread data. It is less than the
 * number of threads, and the thread that called parallel_for is worker 0. */
typedef bool Task(void *context, int worker, size_t index);

/* Runs tasks 0 to count - 1 and waits for them. Returns whether every task returned true.
 *
 * `threads` must be at most PARALLEL_MAX_THREADS, and a value below 1 counts as 1. If the system
 * refuses to start some threads, the others do all the work. */
bool parallel_for(int threads, size_t count, Task *task, void *context);

#endif
