/* The kernel for AVX-512: 512 games at once. */
#include "fast/cpu.h"

#ifdef CPU_MAY_HAVE_AVX
#define PLANE_WORDS 8
#define PLANE_TARGET __attribute__((target("avx512f,avx512bw,avx512dq")))
#include "fast/batch.h"
#include "fast/crews.h"

const Kernel kernel_avx512 = {"avx512", CPU_AVX512, PLANE_WORDS, crews_play, batch_step};
#endif
