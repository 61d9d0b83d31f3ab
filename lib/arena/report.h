/* The report on a tally, for people or as one JSON object. examples/bots/README.md explains it. */
#ifndef ARENA_REPORT_H
#define ARENA_REPORT_H

#include "arena/summary.h"
#include "base/io.h"

/* Settles the tally, and adds its report to `out`. */
bool report_write(Tally *tally, bool json, Buffer *out, Fault *fault);

/* Prints that report, or complains. EXIT_FAILED if any game failed. */
ExitStatus report_print(Tally *tally, bool json);

/* One bot's part of it. */
void report_text(const Summary *summary, Buffer *out);
void report_json(const Summary *summary, Buffer *out);

#endif
