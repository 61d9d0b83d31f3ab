/* Asks the processor. __builtin_cpu_supports would do so in a constructor, at every start. */
#include "fast/cpu.h"

#ifdef CPU_MAY_HAVE_AVX
#include <cpuid.h>
#include <stdbool.h>

enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xE6 };

static bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/* The registers that the operating system keeps across a switch of tasks. */
static unsigned saved_registers(void) {
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

CpuFeatures cpu_features(void) {
    unsigned a, b, c, d;
    __cpuid(1, a, b, c, d);
    if (!has_all(c, bit_OSXSAVE | bit_AVX) || !__get_cpuid_count(7, 0, &a, &b, &c, &d)) return 0;
    unsigned saved = saved_registers();
    if (!has_all(saved, SAVES_YMM) || !has_all(b, bit_AVX2)) return 0;
    if (!has_all(saved, SAVES_ZMM) || !has_all(b, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ))
        return CPU_AVX2;
    return CPU_AVX2 | CPU_AVX512;
}
#else
CpuFeatures cpu_features(void) { return 0; }
#endif
