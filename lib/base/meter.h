/* How a long computation tells how far it has come. */
#ifndef BASE_METER_H
#define BASE_METER_H

#include <stdint.h>

typedef enum { METER_POSITIONS, METER_MOVES, METER_GAMES } MeterUnit;

/* Zeroed, it shows nothing. */
typedef struct {
    void (*show)(void *context, uint64_t done, uint64_t total, MeterUnit unit);
    void *context;
} Meter;

/* Only the thread that began the computation calls this. The total may still grow. */
static inline void meter_show(Meter meter, uint64_t done, uint64_t total, MeterUnit unit) {
    if (meter.show) meter.show(meter.context, done, total, unit);
}

#endif
