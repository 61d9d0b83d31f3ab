/* The kernel for SSE2, NEON or WebAssembly SIMD: 128 games at once. */
#include "simd/kernel.h"

#ifdef KERNEL_128
#ifdef __SSE2__
#include <emmintrin.h>
#define PLANE_MULTIPLY(a, b) _mm_mul_epu32((__m128i)(a), (__m128i)(b))
#endif

#define PLANE_WORDS 2
#include "simd/playouts.h"
#include "simd/steps.h"

const Kernel kernel_128 = {KERNEL_128,   PLANE_WORDS, playouts_play, steps_play,
                           steps_expand, steps_draws, steps_place};
#endif
