/* A bar that counts games, on standard error if that is a terminal. */
#ifndef ARENA_PROGRESS_H
#define ARENA_PROGRESS_H

#include "base/io.h"

typedef struct {
    bool wanted;
    uint64_t done_before, total; /* games */
    Nanoseconds start;
    int width; /* of what is on the screen */
} Progress;

static inline Progress progress_start(uint64_t done, uint64_t total) {
    return (Progress){file_is_terminal(STANDARD_ERROR), done, total, .start = clock_now()};
}

void progress_show(Progress *progress, uint64_t done);
void progress_hide(Progress *progress);

#endif
