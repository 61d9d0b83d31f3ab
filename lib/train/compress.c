/* Fits a network into its share of the engine's binary. It prunes the weights that matter least,
 * rounds the rest, and writes them in the format that search/network.c reads.
 *
 * The file is a stream of bits, from the lowest bit of each byte up. Every number is an exponential
 * Golomb code, whose order is given in brackets below. A higher order suits larger numbers.
 *
 *     file    for each stage, HINT_ENDLESS less its ceiling [0]
 *             for each group of 256 record indexes, its length in bits [0]
 *             the records of each group
 *             zeros up to the next byte, and eight more bytes of zeros
 *
 *     record  how many indexes were skipped since the group's previous record [0]
 *             the length in bits of the rest of the record [4]
 *             the shift: the record's weights are in units of 1 << shift [2]
 *             its own weight [3]
 *             for each slot that is kept: how many slots were skipped [0], and its weight [3]
 *
 * A head's record has the head's index. The records for the buckets of outlines follow from index
 * HEADS on, and their own weight is 0. Weights are signed, so they are zigzag coded: 0, -1, 1, -2
 * and so on. Any weight that the file leaves out is 0. */
#include "search/hint.h"
#include "train/train.h"

#include <math.h>

typedef struct {
    FILE *out;     /* NULL to count the bits without writing them */
    unsigned byte; /* the bits that do not fill a byte yet */
    size_t at;     /* the number of bits so far */
} BitWriter;

static void write_bits(BitWriter *writer, uint64_t bits, unsigned count) {
    if (!writer->out) writer->at += count;
    for (; writer->out && count > 0; count--, bits >>= 1) {
        writer->byte |= (unsigned)(bits & 1) << writer->at++ % 8;
        if (writer->at % 8 != 0) continue;
        fputc((int)writer->byte, writer->out);
        writer->byte = 0;
    }
}

/* Writes an exponential Golomb code: N zeros, a one, and then N + `order` bits of the number. */
static void write_number(BitWriter *writer, size_t number, unsigned order) {
    uint64_t shifted = number + (UINT64_C(1) << order);
    unsigned width = 63 - (unsigned)__builtin_clzll(shifted), zeros = width - order;
    write_bits(writer, UINT64_C(1) << zeros, zeros + 1);
    write_bits(writer, shifted, width);
}

static void write_weight(BitWriter *writer, float value, unsigned shift) {
    long steps = lrintf(value / (float)(1 << shift));
    write_number(writer, (size_t)(steps < 0 ? -2 * steps - 1 : 2 * steps), 3);
}

/* Returns whether a weight is worth keeping. Leaving it out costs about its square each time that
 * it is used, and its total error stands in for how often that is. */
static bool matters(const Weight *weight, float threshold) {
    return weight->value * weight->value * weight->total_error >= threshold;
}

/* Returns the shift for a record's weights. Weights that meet little error are rounded coarsely.
 * The unit doubles for as long as a weight of one unit would still be pruned, so that a bit saved
 * by rounding costs about as much accuracy as a bit saved by pruning. */
static unsigned coarseness(float mean_error, float threshold) {
    unsigned shift = 0;
    while (shift < 10 && (float)(4 << 2 * shift) * mean_error < threshold)
        shift++;
    return shift;
}

/* What is left of a record after pruning. */
typedef struct {
    Weight own;
    const Weight *bucket;
    uint8_t kept[BUCKET_SIZE]; /* the `count` slots that matter */
    unsigned count, shift;
} PrunedRecord;

/* Gathers the weights of one record that matter. Returns false if none does, so that the file needs
 * no such record. */
static bool find_record(const Trainer *trainer, uint32_t index, float threshold,
                        PrunedRecord *record) {
    bool is_head = index < HEADS;
    record->own = is_head ? trainer->weights[index] : (Weight){0};
    record->bucket =
        &trainer->weights[is_head ? FIRST_SLOT + trainer->heads[index].bucket * (size_t)BUCKET_SIZE
                                  : FIRST_OUTLINE + (index - HEADS) * BUCKET_SIZE];
    record->count = 0;
    float errors = fmaxf(record->own.total_error, 0);
    for (uint8_t slot = 0; (!is_head || trainer->heads[index].bucket) && slot < BUCKET_SIZE;
         slot++) {
        if (!matters(&record->bucket[slot], threshold)) continue;
        record->kept[record->count++] = slot;
        errors += record->bucket[slot].total_error;
    }
    if (record->count == 0 && !matters(&record->own, threshold)) return false;
    record->shift = coarseness(errors / (float)(record->count + 1), threshold);
    return true;
}

/* Writes the part of a record that follows its length. */
static void write_record(BitWriter *writer, const PrunedRecord *record) {
    write_number(writer, record->shift, 2);
    write_weight(writer, record->own.value, record->shift);
    for (unsigned i = 0, next = 0; i < record->count; next = record->kept[i++] + 1U) {
        write_number(writer, record->kept[i] - next, 0);
        write_weight(writer, record->bucket[record->kept[i]].value, record->shift);
    }
}

/* Writes a group's records. Each is first encoded without output, to learn its length. */
static void write_group(BitWriter *writer, const Trainer *trainer, uint32_t group,
                        float threshold) {
    uint32_t first = group * NETWORK_GROUP_SIZE, next = first;
    for (uint32_t index = first; index < first + NETWORK_GROUP_SIZE; index++) {
        PrunedRecord record;
        BitWriter counter = {0};
        if (!find_record(trainer, index, threshold, &record)) continue;
        write_record(&counter, &record);
        write_number(writer, index - next, 0);
        write_number(writer, counter.at, 4);
        if (writer->out)
            write_record(writer, &record);
        else
            writer->at += counter.at;
        next = index + 1;
    }
}

/* Writes the file with the weights that matter at this threshold, and returns its size in bytes. If
 * `out` is NULL, it only computes the size. */
static size_t write_network(const Trainer *trainer, float threshold, FILE *out) {
    BitWriter writer = {.out = out};
    size_t records = 0;
    for (int stage = 0; stage < NETWORK_STAGES; stage++)
        write_number(&writer, (size_t)(HINT_ENDLESS * (1 - trainer->ceilings[stage])), 0);
    for (uint32_t group = 0; group < NETWORK_GROUPS; group++) {
        BitWriter counter = {0};
        write_group(&counter, trainer, group, threshold);
        write_number(&writer, counter.at, 0);
        records += counter.at;
    }
    if (!out) writer.at += records;
    for (uint32_t group = 0; out && group < NETWORK_GROUPS; group++)
        write_group(&writer, trainer, group, threshold);
    /* Pad the end, because the reader loads eight bytes at a time. */
    write_bits(&writer, 0, (unsigned)(72 - writer.at % 8));
    return writer.at / 8;
}

/* Finds nearly the lowest threshold at which the file fits, by bisection on a logarithmic scale. */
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
    for (uint32_t index = 0; index < WEIGHTS; index++) {
        if (matters(&trainer->weights[index], threshold)) continue;
        trainer->weights[index] = (Weight){.total_error = PRUNED};
        *rounded_weight(trainer, index) = 0;
    }
}
