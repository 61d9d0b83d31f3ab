/* Shows on standard error how far a long command has come. At a terminal that is one line, which is
 * written over and at last wiped. With `--progress` it is a line for each report, for a program. */
#ifndef CLI_PROGRESS_LINE_H
#define CLI_PROGRESS_LINE_H

#include "base/meter.h"
#include "system/system.h"

typedef struct {
    bool for_program;
    Nanoseconds next; /* when the next report is due; 0 until the running command has sent one */
    bool on_screen;
} ProgressLine;

/* For a Meter, whose context is the ProgressLine. A quick command shows nothing. */
void progress_line_show(void *context, uint64_t done, uint64_t total, MeterUnit unit);

/* Call after each command for which `next` is set. */
void progress_line_end(ProgressLine *line);

#endif
