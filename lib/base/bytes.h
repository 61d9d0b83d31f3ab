/* Helpers for working on eight bytes at once in a 64-bit word, a technique known as SWAR (SIMD
 * within a register).
 *
 * Words are little-endian on every machine: the first byte in memory is the lowest in the word.
 * Addresses need no alignment. Compilers turn each load or store into a single instruction. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <stdint.h>
#include <string.h>

/* A 1 in every byte. Multiplying a byte by this copies it into all eight places. */
#define BYTES_ONES UINT64_C(0x0101010101010101)

static inline uint64_t bytes_reverse(uint64_t word) {
    word = (word & 0x00FF00FF00FF00FF) << 8 | (word >> 8 & 0x00FF00FF00FF00FF);
    word = (word & 0x0000FFFF0000FFFF) << 16 | (word >> 16 & 0x0000FFFF0000FFFF);
    return word << 32 | word >> 32;
}

/* Converts a word between this machine's byte order and little-endian, in either direction. */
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

/* Returns the index of the first byte that is less than `bound`, or 8 if there is none. `bound`
 * must be at most 128. */
static inline size_t bytes_first_below(uint64_t word, uint8_t bound) {
    /* Subtract `bound` from every byte, and flag the bytes whose top bit this turns on. A borrow
     * can flag a later byte wrongly, but the first flag is always right. */
    uint64_t flags = (word - bound * BYTES_ONES) & ~word & BYTES_ONES << 7;
    /* Put a 1 in each byte before the first flag. The multiplication sums them in the top byte. */
    uint64_t before_first = ((flags - 1) & ~flags) >> 7 & BYTES_ONES;
    return (size_t)(before_first * BYTES_ONES >> 56);
}

#endif
