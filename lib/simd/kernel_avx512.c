/* The kernel for AVX-512: 512 games at once. */
#include "simd/kernel.h"

#ifdef KERNEL_AVX
typedef long long Avx512Vector __attribute__((vector_size(64)));

#define PLANE_WORDS 8
#define PLANE_TERNARY(a, b, c, table)                                                              \
    __builtin_ia32_pternlogq512_mask((Avx512Vector)(a), (Avx512Vector)(b), (Avx512Vector)(c),      \
                                     table, 0xFF)
#define PLANE_LOOK_UP(table, bytes) AVX_INSTRUCTION("vpshufb", table, bytes)
#define PLANE_MULTIPLY(a, b) AVX_INSTRUCTION("vpmuludq", a, b)
/* In clang 18 to 21, 512-bit vectors are a separate feature, `evex512`, which `zig cc` turns off.
 * Other compilers reject that name. */
#if defined __clang__ && __clang_major__ >= 18 && __clang_major__ <= 21
#define PLANE_TARGET __attribute__((target("avx512f,avx512bw,avx512dq,evex512")))
#else
#define PLANE_TARGET __attribute__((target("avx512f,avx512bw,avx512dq")))
#endif
#include "simd/playouts.h"
#include "simd/steps.h"

const Kernel kernel_avx512 = {"avx512",     PLANE_WORDS, playouts_play, steps_play,
                              steps_expand, steps_draws, steps_place};
#endif
