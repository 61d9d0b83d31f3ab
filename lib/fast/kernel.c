/* The list of kernels, and the choice among them at run time. */
#include "fast/kernel.h"

#include <string.h>

extern const Kernel kernel_avx512, kernel_avx2, kernel_128, kernel_portable;

static const Kernel *const kernels[] = {
#ifdef KERNEL_AVX
    &kernel_avx512,
    &kernel_avx2,
#endif
#ifdef KERNEL_128
    &kernel_128,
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

bool kernel_runs_here(const Kernel *kernel) {
#ifdef KERNEL_AVX
    if (kernel == &kernel_avx2) return __builtin_cpu_supports("avx2");
    if (kernel == &kernel_avx512)
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
#endif
    return kernel != NULL;
}

const Kernel *kernel_best(void) {
    const Kernel *const *kernel = kernels;
    while (!kernel_runs_here(*kernel))
        kernel++;
    return *kernel;
}
