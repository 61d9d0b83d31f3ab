/* The kernel for AVX2: 256 games at once. */
#include "simd/kernel.h"

#ifdef KERNEL_AVX
typedef long long Avx2Vector __attribute__((vector_size(32)));

#define PLANE_WORDS 4
#define PLANE_ANY(plane) !__builtin_ia32_ptestz256((Avx2Vector)(plane), (Avx2Vector)(plane))
#define PLANE_LOOK_UP(table, bytes) AVX_INSTRUCTION("vpshufb", table, bytes)
#define PLANE_MULTIPLY(a, b) AVX_INSTRUCTION("vpmuludq", a, b)
#define PLANE_TARGET __attribute__((target("avx2")))
#include "simd/playouts.h"
#include "simd/steps.h"

const Kernel kernel_avx2 = {"avx2",       PLANE_WORDS, playouts_play, steps_play,
                            steps_expand, steps_draws, steps_place};
#endif
