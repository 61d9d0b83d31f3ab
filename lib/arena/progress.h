/* A progress bar with the time left, on standard error if that is a terminal. */
#ifndef ARENA_PROGRESS_H
#define ARENA_PROGRESS_H

#include "base/clock.h"

#include <stdbool.h>

typedef struct {
    bool wanted;
    uint64_t done_before, total; /* games */
    Nanoseconds start;
    int width; /* of what is on the screen */
} Progress;

Progress progress_start(uint64_t done_before, uint64_t total);
void progress_show(Progress *progress, uint64_t done);

/* Clears the line, so that something else can be written there. */
void progress_hide(Progress *progress);

#endif
