/* A Meter is a callback through which a long computation reports its progress. The computation need
 * not know where the reports go. progress.h has the callback that shows them on standard error. */
#ifndef BASE_METER_H
#define BASE_METER_H

#include <stdint.h>

typedef enum { METER_POSITIONS, METER_MOVES, METER_GAMES } MeterUnit;

/* A zeroed Meter ignores all reports. */
typedef struct {
    void (*show)(void *context, uint64_t done, uint64_t total, MeterUnit unit);
    void *context;
} Meter;

/* Reports that `done` of `total` units are finished. A later report may give a larger total. Only
 * the thread that began the computation may call this. */
static inline void meter_show(Meter meter, uint64_t done, uint64_t total, MeterUnit unit) {
    if (meter.show) meter.show(meter.context, done, total, unit);
}

#endif
