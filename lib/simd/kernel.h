/* A kernel is the code that plays many games at once, compiled for one width of vector. Every
 * kernel gives the same results. They differ only in speed, and in the processors that can run
 * them.
 *
 * A kernel does three jobs:
 *
 *     playout  plays random games to their end, and adds up their scores
 *     step     makes one move in each lane; a lane is one game of a batch
 *     expand   finds the four afterstates of many boards; an afterstate is the board after a
 *              move, before its new tile (the spawn) appears
 *
 * The code is written once, in headers. Each kernel_*.c chooses a width and includes them. Read the
 * headers from the top down:
 *
 *     bitslice.h           arithmetic on many games at once
 *         |
 *     boards.h             the rules of 2048, in that arithmetic
 *      |       |
 *      |    transpose.h    converts such boards to and from arrays of bytes
 *      |       |
 *      |    steps.h        step and expand
 *     playouts.h           playout */
#ifndef SIMD_KERNEL_H
#define SIMD_KERNEL_H

#include "base/stop.h"
#include "core.h"

#include <stddef.h>

#if defined __GNUC__ && defined __x86_64__
#define KERNEL_AVX
/* Applies the named instruction to two vectors. Intrinsics would do the same, but including
 * <immintrin.h> would add half to the time that a kernel takes to compile. */
#define AVX_INSTRUCTION(name, a, b)                                                                \
    __extension__({                                                                                \
        Plane output;                                                                              \
        __asm__(name " %2, %1, %0" : "=v"(output) : "v"(a), "v"(b));                               \
        output;                                                                                    \
    })
#endif

/* KERNEL_128 is the name of the 128-bit kernel. It is defined only if every processor that can run
 * this build has such vectors, so code that depends on it needs no check at run time. */
#if defined __GNUC__ && defined __SSE2__
#define KERNEL_128 "sse2"
#elif defined __GNUC__ && defined __ARM_NEON && !defined __ARM_BIG_ENDIAN
#define KERNEL_128 "neon"
#elif defined __wasm_simd128__
#define KERNEL_128 "simd128"
#endif

/* A vector of `type` whose elements are picked by index from `a` followed by `b`. */
#ifdef __clang__
#define SHUFFLE(type, a, b, ...) __builtin_shufflevector((type)(a), (type)(b), __VA_ARGS__)
#else
#define SHUFFLE(type, a, b, ...) __builtin_shuffle((type)(a), (type)(b), (type){__VA_ARGS__})
#endif

/* A word holds a bit for each of 64 games, and the widest vector has eight words. */
enum {
    KERNEL_GROUP = 64,
    KERNEL_MAX_WORDS = 8,
    KERNEL_MAX_LANES = KERNEL_GROUP * KERNEL_MAX_WORDS
};

/* A group is any number of playouts that start with the same move. A call of Kernel.playout plays
 * one group in each 64-bit word of the vector, and no group affects another. All the groups of one
 * call must make their first move from the same board. */
typedef struct {
    CoreSlide first; /* the move that each game starts with, and its afterstate */
    uint64_t games, seed;
    uint64_t gain, moves; /* the totals, which the kernel fills in */
} KernelGroup;

/* Where a kernel writes the three fields of a reply to `batch`, `step` or `expand`, in ASCII. Each
 * cell and each set of legal moves is one digit, and each gain is eight. */
typedef struct {
    char *cells, *legal, *gain;
} KernelText;

/* A kernel reads and writes whole vectors, even past the last lane. So round the number of lanes or
 * boards up to a multiple of KERNEL_MAX_LANES when you allocate an array for it, and add
 * KERNEL_SLACK bytes. The other two constants give the size and alignment of KernelLanes.state, in
 * bytes. */
enum { KERNEL_SLACK = 16, KERNEL_STATE_PER_LANE = 64, KERNEL_STATE_ALIGNMENT = 64 };

/* The games of a batch. The caller owns all the arrays. */
typedef struct {
    CoreRules rules;
    size_t count;           /* the number of lanes */
    uint32_t max_moves;     /* a game ends after this many moves */
    const CoreTile *starts; /* the board that each lane's games start from; NULL for two spawns */
    uint64_t *seeds;        /* the seed of each lane's next game */
    uint8_t *directions;    /* the CoreDirection that each lane plays next */
    void *state;            /* private to the kernel; all zeros means that every game is over */
    KernelText text;        /* written by each step */
} KernelLanes;

typedef struct {
    const char *name;
    int words; /* the number of 64-bit words in a vector */

    /* Plays `words` groups, and fills in their totals. `four` is the percentage of spawns that are
     * 4s, and `length` is the most moves in a game. Returns false if it was stopped. If
     * kernel_largest_sum is 2^32 or more, only the portable kernel may be used. */
    bool (*playout)(KernelGroup *groups, int four, uint32_t length, const Stop *stop);

    /* Plays each lane's direction, or starts the lane's next game if it is over. Then writes the
     * batch's text. */
    void (*step)(const KernelLanes *lanes);

    /* Writes the four afterstates of each board. A board's tiles must add up to less than 2^32. */
    void (*expand)(CoreRules rules, const CoreTile *boards, size_t count, KernelText text);

    /* Returns the number of spawns so far in one lane's game. */
    uint64_t (*draws)(const KernelLanes *lanes, size_t lane);

    /* Replaces one lane's game. The caller must update the batch's text. */
    void (*place)(const KernelLanes *lanes, size_t lane, const CoreGame *game,
                  CoreDirections legal);
} Kernel;

/* The most that a board's tiles can add up to after this many moves, and so a bound on its largest
 * tile. Merging keeps the sum, and each spawn adds at most 4. */
static inline uint64_t kernel_largest_sum(const CoreBoard *board, uint64_t moves) {
    uint64_t sum = 4 * moves;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        sum += core_value(board->cells[cell]);
    return sum;
}

/* Lists the kernels of this build, fastest first. The last is `portable`. Returns NULL past it. */
const Kernel *kernel_at(int index);

/* NULL if this build has no kernel of that name. */
const Kernel *kernel_named(const char *name);

/* Whether this processor can run a kernel, and the fastest kernel that it can run. Both functions
 * query the processor, which is slow in a virtual machine, so keep the answer. */
bool kernel_runs_here(const Kernel *kernel);
const Kernel *kernel_best(void);

#endif
