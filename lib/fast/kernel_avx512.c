/* The kernel for AVX-512: 512 games at once. */
#include "fast/kernel.h"

#ifdef KERNEL_AVX
#include <immintrin.h>

#define PLANE_WORDS 8
#define PLANE_TERNARY(a, b, c, table)                                                              \
    _mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c), table)
#define PLANE_LOOK_UP(table, bytes) _mm512_shuffle_epi8((__m512i)(table), (__m512i)(bytes))
#define PLANE_MULTIPLY(a, b) _mm512_mul_epu32((__m512i)(a), (__m512i)(b))
/* These versions of clang have a switch of their own for 512-bit vectors, which `zig cc` turns off.
 * Other compilers refuse its name. */
#if defined __clang__ && __clang_major__ >= 18 && __clang_major__ <= 21
#define PLANE_TARGET __attribute__((target("avx512f,avx512bw,avx512dq,evex512")))
#else
#define PLANE_TARGET __attribute__((target("avx512f,avx512bw,avx512dq")))
#endif
#include "fast/batch.h"
#include "fast/playouts.h"

const Kernel kernel_avx512 = {"avx512", PLANE_WORDS, playouts_play, batch_step, batch_expand};
#endif
