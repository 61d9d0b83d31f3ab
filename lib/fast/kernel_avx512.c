/* The kernel for AVX-512: 512 games at once. */
#include "fast/kernel.h"

#ifdef KERNEL_AVX
#define PLANE_WORDS 8
/* These versions of clang have a switch of their own for 512-bit vectors, which `zig cc` turns off.
 * Other compilers refuse its name. */
#if defined __clang__ && __clang_major__ >= 18 && __clang_major__ <= 21
#define PLANE_TARGET __attribute__((target("avx512f,avx512bw,avx512dq,evex512")))
#else
#define PLANE_TARGET __attribute__((target("avx512f,avx512bw,avx512dq")))
#endif
#include "fast/batch.h"
#include "fast/playouts.h"

const Kernel kernel_avx512 = {"avx512", PLANE_WORDS, playouts_play, batch_step};
#endif
