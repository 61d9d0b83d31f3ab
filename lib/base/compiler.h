/* Macros that hide the differences between compilers. They turn on checks of printf formats, and
 * give hints for inlining and loop unrolling. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#if defined __clang__
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#elif defined __GNUC__ /* here plain `printf` may mean an old dialect that lacks %zu */
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index)
#endif

/* ---- Unrolling ----
 *
 * Inlining and unrolling let the compiler treat the board's size as a constant in the SIMD kernels,
 * and keep their small arrays in registers. The hints change speed only, never a result.
 *
 * UNROLLED marks a loop with a constant count. UNROLLED_4X4 marks a loop along a row or column,
 * whose count is constant only in the copy of the code that is specialised for 4x4. */

/* The hints are off in unoptimised builds and under sanitizers. A sanitizer adds its checks to
 * every unrolled copy of a loop, and the result takes minutes to compile. */
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__ || !defined __OPTIMIZE__
#define UNROLL_NOTHING
#elif defined __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ||                         \
    __has_feature(memory_sanitizer) || __has_feature(undefined_behavior_sanitizer)
#define UNROLL_NOTHING
#endif
#endif

#if defined __clang__ && !defined UNROLL_NOTHING
#pragma clang diagnostic ignored "-Wpass-failed" /* loops for other sizes cannot be unrolled */
#define ALWAYS_INLINED __attribute__((always_inline))
#define UNROLLED _Pragma("clang loop unroll(full)")
#define UNROLLED_4X4 UNROLLED
#elif defined __GNUC__ && __GNUC__ >= 8 && !defined UNROLL_NOTHING
#define ALWAYS_INLINED __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")
#define UNROLLED_4X4 _Pragma("GCC unroll 4")
#else
#define ALWAYS_INLINED
#define UNROLLED
#define UNROLLED_4X4
#endif

#endif
