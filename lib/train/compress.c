/* Fits a network into its share of the binary: prunes the weights that matter least, and writes
 * the rest as a stream of numbers in exponential Golomb codes, which network.c reads.
 *
 * First come each stage's ceiling, and the length in bits of each group of records. There is a
 * record for each head and each block of outlines that is in use: its distance from the one before
 * in its group, the length of the rest, how coarsely its weights are rounded, its own weight, and
 * for each weight in its block a distance and a value. */
#include "search/hint.h"
#include "train/train.h"

#include <math.h>

typedef struct {
    FILE *out; /* NULL to count alone */
    unsigned byte;
    size_t at;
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

typedef struct {
    Weight own;
    const Weight *block;
    uint8_t kept[BLOCK_SIZE];
    unsigned count, shift;
} Record;

/* False if nothing of it matters. */
static bool find_record(const Trainer *trainer, uint32_t index, float threshold, Record *record) {
    bool is_head = index < HEADS;
    record->own = is_head ? trainer->weights[index] : (Weight){0};
    record->block =
        &trainer->weights[is_head ? FIRST_SLOT + trainer->heads[index].block * (size_t)BLOCK_SIZE
                                  : FIRST_OUTLINE + (index - HEADS) * BLOCK_SIZE];
    record->count = 0;
    float errors = fmaxf(record->own.total_error, 0);
    for (uint8_t slot = 0; (!is_head || trainer->heads[index].block) && slot < BLOCK_SIZE; slot++) {
        if (!matters(&record->block[slot], threshold)) continue;
        record->kept[record->count++] = slot;
        errors += record->block[slot].total_error;
    }
    if (record->count == 0 && !matters(&record->own, threshold)) return false;
    record->shift = coarseness(errors / (float)(record->count + 1), threshold);
    return true;
}

static void write_record(BitWriter *writer, const Record *record) {
    write_number(writer, record->shift, 2);
    write_weight(writer, record->own.value, record->shift);
    for (unsigned i = 0, next = 0; i < record->count; next = record->kept[i++] + 1U) {
        write_number(writer, record->kept[i] - next, 0);
        write_weight(writer, record->block[record->kept[i]].value, record->shift);
    }
}

static void write_group(BitWriter *writer, const Trainer *trainer, uint32_t group,
                        float threshold) {
    uint32_t first = group * NETWORK_GROUP_SIZE, next = first;
    for (uint32_t index = first; index < first + NETWORK_GROUP_SIZE; index++) {
        Record record;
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
    /* The reader loads eight bytes at a time. */
    write_bits(&writer, 0, (unsigned)(72 - writer.at % 8));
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
    for (uint32_t index = 0; index < WEIGHTS; index++) {
        if (matters(&trainer->weights[index], threshold)) continue;
        trainer->weights[index] = (Weight){.total_error = PRUNED};
        *rounded_weight(trainer, index) = 0;
    }
}
