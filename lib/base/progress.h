/* Shows the progress of a long job on standard error.
 *
 * At a terminal it draws one line with a bar, redraws that line in place, and erases it at the end.
 * With `--progress` it prints lines for a program to read instead, such as `progress done=3
 * total=10 unit=games`. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include "base/meter.h"
#include "system/system.h"

/* A zeroed Progress is ready to use. It draws the bar if standard error is a terminal, and is
 * otherwise silent. */
typedef struct {
    bool for_program;  /* print lines in place of the bar */
    Nanoseconds next;  /* when the next update is due; 0 until the job first reports */
    Nanoseconds start; /* when this stage began, for estimating the time left */
    uint64_t done_at_start;
    MeterUnit unit;
    int width; /* the length of the line that is on the screen */
} Progress;

/* The callback for a Meter, whose context must be a Progress. It shows nothing for the first half
 * second, so a quick job is silent. After that it updates at most ten times a second. */
void progress_show(void *context, uint64_t done, uint64_t total, MeterUnit unit);

/* Erases the bar to make way for a message. The next update draws the bar again. */
void progress_hide(Progress *progress);

/* Erases the bar, and gets ready for another job. */
void progress_end(Progress *progress);

#endif
