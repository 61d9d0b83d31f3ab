/* The kernel for SSE2, NEON or WebAssembly SIMD: 128 games at once. */
#include "fast/kernel.h"

#ifdef KERNEL_128
#define PLANE_WORDS 2
#include "fast/batch.h"
#include "fast/playouts.h"

const Kernel kernel_128 = {KERNEL_128, PLANE_WORDS, playouts_play, batch_step};
#endif
