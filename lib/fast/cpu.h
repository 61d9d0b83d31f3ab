/* Which vectors this compiler can build for, and which this processor can run. */
#ifndef FAST_CPU_H
#define FAST_CPU_H

#if defined __GNUC__ && defined __x86_64__
#define CPU_MAY_HAVE_AVX
#endif

/* The name of the 128-bit vectors that every processor of this architecture has. */
#if defined __GNUC__ && defined __SSE2__
#define CPU_BASELINE "sse2"
#elif defined __GNUC__ && defined __ARM_NEON
#define CPU_BASELINE "neon"
#endif

enum { CPU_AVX2 = 1, CPU_AVX512 = 2 };
typedef unsigned CpuFeatures;

/* Those that both the processor and the operating system support. */
CpuFeatures cpu_features(void);

#endif
