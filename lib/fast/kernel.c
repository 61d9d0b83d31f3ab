/* The list of kernels, and the choice among them at run time. */
#include "fast/kernel.h"

#include <string.h>

static const Kernel portable = {"portable", 0};
static const Kernel *const kernels[] = {&portable, NULL};

const Kernel *kernel_at(int index) { return kernels[index]; }

const Kernel *kernel_named(const char *name) {
    const Kernel *const *kernel = kernels;
    while (*kernel && strcmp((*kernel)->name, name) != 0)
        kernel++;
    return *kernel;
}

bool kernel_runs_here(const Kernel *kernel) { return kernel->needs == 0; }

const Kernel *kernel_best(void) { return &portable; }
