/* A kernel is the code that plays many games at once, compiled for one width of vector.
 * Every kernel gives the same results; they differ in speed and in the processors that run them. */
#ifndef FAST_KERNEL_H
#define FAST_KERNEL_H

#include <stdbool.h>

typedef struct {
    const char *name;
    unsigned needs; /* processor features */
} Kernel;

/* The kernels of this build, fastest first; NULL past the last, which is `portable`. */
const Kernel *kernel_at(int index);

/* NULL if this build has no kernel of that name. */
const Kernel *kernel_named(const char *name);

/* These two ask the processor, which is slow in a virtual machine: keep the answer. */
bool kernel_runs_here(const Kernel *kernel);
const Kernel *kernel_best(void);

#endif
