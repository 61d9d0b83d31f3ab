/* The kernel for AVX2: 256 games at once. */
#include "fast/kernel.h"

#ifdef KERNEL_AVX
#include <immintrin.h>

#define PLANE_WORDS 4
#define PLANE_LOOK_UP(table, bytes) _mm256_shuffle_epi8((__m256i)(table), (__m256i)(bytes))
#define PLANE_MULTIPLY(a, b) _mm256_mul_epu32((__m256i)(a), (__m256i)(b))
#define PLANE_TARGET __attribute__((target("avx2")))
#include "fast/batch.h"
#include "fast/playouts.h"

const Kernel kernel_avx2 = {"avx2", PLANE_WORDS, playouts_play, batch_step, batch_expand};
#endif
