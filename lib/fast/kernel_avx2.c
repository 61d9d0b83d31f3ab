/* The kernel for AVX2: 256 games at once. */
#include "fast/kernel.h"

#ifdef KERNEL_AVX
#define PLANE_WORDS 4
#define PLANE_TARGET __attribute__((target("avx2")))
#include "fast/batch.h"
#include "fast/playouts.h"

const Kernel kernel_avx2 = {"avx2", PLANE_WORDS, playouts_play, batch_step};
#endif
