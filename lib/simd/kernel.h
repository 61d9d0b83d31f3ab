/* A kernel is the code that plays many games at once, compiled for one width of vector.
 * Every kernel gives the same results; they differ in speed and in the processors that run them.
 *
 * Each kernel_*.c sets a width and compiles the same headers. Read bitslice.h and boards.h first,
 * then playouts.h for playouts, or transpose.h and steps.h for `step` and `expand`. */
#ifndef SIMD_KERNEL_H
#define SIMD_KERNEL_H

#include "base/stop.h"
#include "core.h"

#include <stddef.h>

#if defined __GNUC__ && defined __x86_64__
#define KERNEL_AVX
/* An instruction of two planes. Reading <immintrin.h> takes half as long as compiling a kernel. */
#define AVX_INSTRUCTION(name, a, b)                                                                \
    __extension__({                                                                                \
        Plane output;                                                                              \
        __asm__(name " %2, %1, %0" : "=v"(output) : "v"(a), "v"(b));                               \
        output;                                                                                    \
    })
#endif

/* The name of the 128-bit vectors, where every processor of the architecture has them. */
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

/* A group of playouts, which are played in one word of the vector and do not depend on the other
 * words. The groups of one call all make their first move from the same board. */
typedef struct {
    CoreSlide first; /* the move that each game starts with */
    uint64_t games, seed;
    uint64_t gain, moves; /* the totals, which the kernel fills in */
} KernelGroup;

/* The three fields of a reply to `batch`, `step` or `expand`, in ASCII. */
typedef struct {
    char *cells, *legal, *gain;
} KernelText;

/* A kernel works on whole vectors. So each array that it is given has room for its count of lanes
 * or boards rounded up to KERNEL_MAX_LANES, and KERNEL_SLACK bytes more. */
enum { KERNEL_SLACK = 16, KERNEL_STATE_PER_LANE = 64, KERNEL_STATE_ALIGNMENT = 64 };

/* The games of a batch. */
typedef struct {
    CoreRules rules;
    size_t count;
    uint32_t max_moves;
    const CoreTile *starts; /* the board that each lane's games start from; NULL for two spawns */
    uint64_t *seeds;        /* of each lane's next game */
    uint8_t *directions;    /* to play next */
    void *state;            /* the kernel's own. While it is all zero, every game is over */
    KernelText text;
} KernelLanes;

typedef struct {
    const char *name;
    int words; /* in a vector, and so the number of groups in one call of `playout` */
    /* False if it was stopped. Only `portable` takes a kernel_largest_sum of 2^32 or more. */
    bool (*playout)(KernelGroup *groups, int four, uint32_t length, const Stop *stop);
    void (*step)(const KernelLanes *lanes);
    /* Writes the four afterstates of each board. Its tiles must add up to less than 2^32. */
    void (*expand)(CoreRules rules, const CoreTile *boards, size_t count, KernelText text);
    /* The spawns so far in one lane's game. */
    uint64_t (*draws)(const KernelLanes *lanes, size_t lane);
    /* Replaces one lane's game. It leaves the batch's text as it is. */
    void (*place)(const KernelLanes *lanes, size_t lane, const CoreGame *game,
                  CoreDirections legal);
} Kernel;

/* The most that a board's tiles can add up to after some moves. */
static inline uint64_t kernel_largest_sum(const CoreBoard *board, uint64_t moves) {
    uint64_t sum = 4 * moves;
    for (int cell = 0; cell < core_cell_count(board); cell++)
        sum += core_value(board->cells[cell]);
    return sum;
}

/* The kernels of this build, fastest first; NULL past the last, which is `portable`. */
const Kernel *kernel_at(int index);

/* NULL if this build has no kernel of that name. */
const Kernel *kernel_named(const char *name);

/* These two ask the processor, which is slow in a virtual machine, so keep the answer. */
bool kernel_runs_here(const Kernel *kernel);
const Kernel *kernel_best(void);

#endif
