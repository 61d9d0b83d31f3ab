/* What C leaves to the compiler: checks of formats, hints for unrolling, and byte order. */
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

/* ---- Eight bytes as one word ----
 * The first byte is the lowest, on machines of either byte order. Compilers turn each of these into
 * a single load or store. */

#define BYTES_ONES UINT64_C(0x0101010101010101)

static inline uint64_t bytes_reverse(uint64_t word) {
    word = (word & 0x00FF00FF00FF00FF) << 8 | (word >> 8 & 0x00FF00FF00FF00FF);
    word = (word & 0x0000FFFF0000FFFF) << 16 | (word >> 16 & 0x0000FFFF0000FFFF);
    return word << 32 | word >> 32;
}

static inline uint64_t bytes_little_endian(uint64_t word) {
    const uint16_t one = 1;
    return *(const uint8_t *)&one ? word : bytes_reverse(word);
}

static inline uint64_t bytes_load(const void *from) {
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return bytes_little_endian(word);
}

static inline void bytes_store(void *to, uint64_t word) {
    word = bytes_little_endian(word);
    memcpy(to, &word, sizeof word);
}

/* The index of the first byte below `bound` (at most 128), or 8 if there is none. */
static inline size_t bytes_first_below(uint64_t word, uint8_t bound) {
    uint64_t flags = (word - bound * BYTES_ONES) & ~word & BYTES_ONES << 7;
    uint64_t before_first = ((flags - 1) & ~flags) >> 7 & BYTES_ONES;
    return (size_t)(before_first * BYTES_ONES >> 56);
}

#endif
