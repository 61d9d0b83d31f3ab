/* The list of kernels, and the choice among them at run time. */
#include "simd/kernel.h"

#include "system/system.h"

#include <string.h>

#ifdef KERNEL_AVX
#include <cpuid.h>
#endif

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

/* The number of 64-bit words in the widest vector that can be used here. On x86-64 that takes two
 * things. The processor must have the instructions, which CPUID tells. The operating system must
 * also save the wide registers when it switches threads, which XGETBV tells.
 *
 * __builtin_cpu_supports is avoided for two reasons. It queries the processor in a constructor,
 * which slows every start-up, and `zig cc` cannot link it. */
static int usable_words(void) {
#ifdef KERNEL_AVX
    enum { YMM = 0x06, ZMM = 0xE6, AVX512 = bit_AVX512F | bit_AVX512BW | bit_AVX512DQ };
    unsigned a, features, c, d, saved; /* the registers that the system saves for each thread */
    __cpuid(1, a, features, c, d);
    if (!(c & bit_OSXSAVE) || !__get_cpuid_count(7, 0, &a, &features, &c, &d)) return 2;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!(features & bit_AVX2) || (saved & YMM) != YMM) return 2;
    return (features & AVX512) == AVX512 && ((saved & ZMM) == ZMM || system_hides_avx512()) ? 8 : 4;
#else
    return 2;
#endif
}

bool kernel_runs_here(const Kernel *kernel) { return kernel->words <= usable_words(); }

const Kernel *kernel_best(void) {
    const Kernel *const *kernel = kernels;
    for (int words = usable_words(); (*kernel)->words > words;)
        kernel++;
    return *kernel;
}
