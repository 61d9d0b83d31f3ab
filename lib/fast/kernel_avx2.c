/* The kernel for AVX2: 256 games at once. */
#include "fast/cpu.h"

#ifdef CPU_MAY_HAVE_AVX
#define PLANE_WORDS 4
#define PLANE_TARGET __attribute__((target("avx2")))
#include "fast/batch.h"
#include "fast/crews.h"

const Kernel kernel_avx2 = {"avx2", CPU_AVX2, PLANE_WORDS, crews_play, batch_step};
#endif
