/* A kernel is the code that plays many games at once, compiled for one width of vector.
 * Every kernel gives the same results; they differ in speed and in the processors that run them.
 *
 * Each kernel_*.c compiles the same headers, which build on one another in this order: plane.h,
 * number.h, boards.h, and then crews.h for playouts or batch.h for steps. */
#ifndef FAST_KERNEL_H
#define FAST_KERNEL_H

#include "core.h"

#include <stddef.h>

/* A crew is 64 games, a bit each in a word. The widest vector holds eight crews. */
enum { KERNEL_CREW = 64, KERNEL_MAX_CREWS = 8, KERNEL_MAX_LANES = KERNEL_CREW * KERNEL_MAX_CREWS };

/* The playouts of one crew, which do not depend on the crews beside it. The crews of one call
 * all make their first move from the same board. */
typedef struct {
    CoreSlide first; /* the move that each game starts with */
    uint64_t games, seed;
    uint64_t gain, moves; /* the totals, which the kernel fills in */
} KernelCrew;

/* The games of a batch. Each array has room for `count` rounded up to KERNEL_MAX_LANES, and
 * KERNEL_SLACK bytes more may be read past `directions` and written past `cells`. */
typedef struct {
    CoreRules rules;
    size_t count;
    uint32_t max_moves;
    uint64_t *seeds;            /* of each lane's next game */
    uint8_t *directions;        /* to play next */
    void *state;                /* the kernel's own. While it is all zero, every game is over */
    char *cells, *legal, *gain; /* the reply */
} KernelBatch;

enum { KERNEL_STATE_PER_LANE = 64, KERNEL_STATE_ALIGNMENT = 64, KERNEL_SLACK = 8 };

typedef struct {
    const char *name;
    unsigned needs; /* CpuFeatures */
    int crews;      /* in one vector, and so in one call of `playout` */
    void (*playout)(KernelCrew *crews, int four, uint32_t length);
    void (*step)(const KernelBatch *batch);
} Kernel;

/* The kernels of this build, fastest first; NULL past the last, which is `portable`. */
const Kernel *kernel_at(int index);

/* NULL if this build has no kernel of that name. */
const Kernel *kernel_named(const char *name);

/* These two ask the processor, which is slow in a virtual machine: keep the answer. */
bool kernel_runs_here(const Kernel *kernel);
const Kernel *kernel_best(void);

#endif
