/* The list of kernels, and the choice among them at run time. */
#include "fast/kernel.h"

#include "fast/cpu.h"

#include <string.h>

extern const Kernel kernel_avx512, kernel_avx2, kernel_baseline, kernel_portable;

static const Kernel *const kernels[] = {
#ifdef CPU_MAY_HAVE_AVX
    &kernel_avx512,
    &kernel_avx2,
#endif
#ifdef CPU_BASELINE
    &kernel_baseline,
#endif
    &kernel_portable,
};

const Kernel *kernel_at(int index) {
    return (size_t)index < sizeof kernels / sizeof(const Kernel *) ? kernels[index] : NULL;
}

const Kernel *kernel_named(const char *name) {
    for (int i = 0; kernel_at(i); i++)
        if (strcmp(kernels[i]->name, name) == 0) return kernels[i];
    return NULL;
}

bool kernel_runs_here(const Kernel *kernel) { return (kernel->needs & ~cpu_features()) == 0; }

const Kernel *kernel_best(void) {
    CpuFeatures lacking = ~cpu_features();
    const Kernel *const *kernel = kernels;
    while ((*kernel)->needs & lacking)
        kernel++;
    return *kernel;
}
