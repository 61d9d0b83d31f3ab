/* What C leaves to the compiler: checks of formats, and hints for unrolling. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#if defined __clang__
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#elif defined __GNUC__ /* for which plain `printf` may mean an older one that lacks %zu */
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index)
#endif

/* ---- Unrolling ----
 * These hints turn a kernel's sizes into constants and its small arrays into registers. They change
 * no result. UNROLLED_4X4 marks a loop along a line, whose length is constant only for 4x4. */

/* With a sanitizer's checks in every copy, the unrolled code takes minutes to compile. */
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__ || !defined __OPTIMIZE__
#define UNROLL_NOTHING
#elif defined __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ||                         \
    __has_feature(memory_sanitizer) || __has_feature(undefined_behavior_sanitizer)
#define UNROLL_NOTHING
#endif
#endif

#if defined __clang__ && !defined UNROLL_NOTHING
#pragma clang diagnostic ignored "-Wpass-failed" /* the loops of other sizes stay loops */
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
