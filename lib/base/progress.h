/* Shows on standard error how far a long job has come. At a terminal that is one line with a bar,
 * which is written over and at last wiped. For a program, it is a line for each report. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include "base/meter.h"
#include "system/system.h"

/* Zeroed, it is ready, and shows at a terminal only. */
typedef struct {
    bool for_program;
    Nanoseconds next;  /* when the next report is due; 0 until the job has sent one */
    Nanoseconds start; /* the time left is estimated from the work that was done since */
    uint64_t done_at_start;
    MeterUnit unit;
    int width; /* of what is on the screen */
} Progress;

/* The context is the Progress, so that this can serve a Meter. A quick job shows nothing. */
void progress_show(void *context, uint64_t done, uint64_t total, MeterUnit unit);

/* Wipes the line, to make way for a message. The next report draws it again. */
void progress_hide(Progress *progress);

/* Wipes the line, and gets ready for another job. */
void progress_end(Progress *progress);

#endif
