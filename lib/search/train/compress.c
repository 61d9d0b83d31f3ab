/* Fits a network into its share of the binary: prunes the weights that matter least, and writes
 * the rest as a stream of bits, which network_load reads.
 *
 * The stream has each stage's ceiling, and then each head that is in use: its distance from the
 * one before, how coarsely its weights are rounded, its own weight, the number of weights in its
 * block, and for each of those its distance and value. A distance past the last head ends it. */
#include "search/train/train.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    FILE *out; /* NULL to count alone */
    uint64_t word;
    size_t at;
} BitWriter;

static void write_bits(BitWriter *writer, uint64_t bits, unsigned count) {
    enum { WORDS_IN_A_LINE = 512 };
    if (!writer->out) writer->at += count;
    for (; writer->out && count > 0; count--, bits >>= 1) {
        writer->word |= (bits & 1) << writer->at++ % 64;
        if (writer->at % 64 != 0) continue;
        fprintf(writer->out, "0x%" PRIx64 ",%s", writer->word,
                writer->at / 64 % WORDS_IN_A_LINE ? "" : "\n");
        writer->word = 0;
    }
}

static void write_number(BitWriter *writer, uint32_t number, unsigned order) {
    uint64_t shifted = number + (UINT64_C(1) << order);
    unsigned width = 63 - (unsigned)__builtin_clzll(shifted), zeros = width - order;
    write_bits(writer, UINT64_C(1) << zeros, zeros + 1);
    write_bits(writer, shifted, width);
}

static void write_weight(BitWriter *writer, float value, unsigned shift) {
    long steps = lrintf(value / (float)(1 << shift));
    write_number(writer, (uint32_t)(steps < 0 ? -2 * steps - 1 : 2 * steps), 3);
}

/* Leaving a weight out costs about its square, each time that it meets an error. */
static bool matters(const Weight *weight, float threshold) {
    return weight->value * weight->value * weight->total_error >= threshold;
}

/* Weights that meet little error are rounded coarsely: as far as it takes for a bit that is saved
 * by rounding to cost about as much as a bit that is saved by pruning. */
static unsigned coarseness(float mean_error, float threshold) {
    unsigned shift = 0;
    while (shift < 10 && (float)(4 << 2 * shift) * mean_error < threshold)
        shift++;
    return shift;
}

static size_t write_network(const Trainer *trainer, float threshold, FILE *out) {
    const Network *network = &trainer->network;
    BitWriter writer = {.out = out};
    for (int stage = 0; stage < NETWORK_STAGES; stage++)
        write_number(&writer, NETWORK_MAX_VALUE - network->ceilings[stage], 0);
    uint32_t next_head = 0;
    for (uint32_t index = 0; index < NETWORK_HEADS; index++) {
        const Weight *head = &trainer->heads[index];
        uint32_t first = network->heads[index].block * (uint32_t)NETWORK_BLOCK_SIZE;
        uint32_t kept[NETWORK_BLOCK_SIZE], count = 0;
        float errors = fmaxf(head->total_error, 0);
        for (uint32_t slot = first; first != 0 && slot < first + NETWORK_BLOCK_SIZE; slot++) {
            if (!matters(&trainer->slots[slot], threshold)) continue;
            kept[count++] = slot;
            errors += trainer->slots[slot].total_error;
        }
        if (count == 0 && !matters(head, threshold)) continue;

        unsigned shift = coarseness(errors / (float)(count + 1), threshold);
        write_number(&writer, index - next_head, 0);
        next_head = index + 1;
        write_number(&writer, shift, 2);
        write_weight(&writer, head->value, shift);
        write_number(&writer, count, 0);
        for (uint32_t i = 0; i < count; i++) {
            write_number(&writer, kept[i] - (i == 0 ? first : kept[i - 1] + 1), 0);
            write_weight(&writer, trainer->slots[kept[i]].value, shift);
        }
    }
    write_number(&writer, NETWORK_HEADS - next_head, 0);
    /* The reader looks one word ahead. */
    write_bits(&writer, 0, (unsigned)(128 - writer.at % 64));
    return writer.at / 8;
}

static float threshold_to_fit(const Trainer *trainer, size_t bytes) {
    float too_low = 1e-3F, enough = 1e9F;
    for (int halving = 0; halving < 12; halving++) {
        float middle = sqrtf(too_low * enough);
        *(write_network(trainer, middle, NULL) > bytes ? &too_low : &enough) = middle;
    }
    return enough;
}

void write_weights(const Trainer *trainer, size_t bytes, FILE *out) {
    write_network(trainer, threshold_to_fit(trainer, bytes), out);
}

void prune(Trainer *trainer, size_t bytes) {
    float threshold = threshold_to_fit(trainer, bytes);
    const Weight pruned = {.total_error = PRUNED};
    for (int head = 0; head < NETWORK_HEADS; head++) {
        if (matters(&trainer->heads[head], threshold)) continue;
        trainer->heads[head] = pruned;
        trainer->network.heads[head].weight = 0;
    }
    for (int slot = 0; slot < NETWORK_SLOTS; slot++) {
        if (matters(&trainer->slots[slot], threshold)) continue;
        trainer->slots[slot] = pruned;
        trainer->network.slots[slot] = 0;
    }
}
