/* Unpacks a network's weights on demand, and adds them up for batches of boards. */
#include "search/network.h"

#include "base/bytes.h"
#include "search/hint.h"

/* Uses only integers, so that the table is the same on every machine. `against` is the odds
 * against, in fixed point. Each unit of log-odds multiplies it by 1024/1025. */
void chances_build(Chances *chances) {
    const uint64_t one = UINT64_C(1) << 36;
    uint32_t *at_even_odds = &chances->of_log_odds[NETWORK_MAX_LOG_ODDS];
    uint64_t against = one;
    for (int log_odds = 0; log_odds <= NETWORK_MAX_LOG_ODDS; log_odds++) {
        at_even_odds[log_odds] = (uint32_t)(NETWORK_CERTAIN * one / (one + against));
        at_even_odds[-log_odds] = NETWORK_CERTAIN - at_even_odds[log_odds];
        against -= against / 1025;
    }
}

/* ---- Unpacking ----
 * An entry of `records` goes through these states:
 *
 *     0                 its group has not been scanned yet
 *     NO_RECORD         the file has no record for it, so its weights are all 0
 *     below UNPACKED    the bit of the file at which its record starts
 *     UNPACKED or more  an unpacked head: bucket << WEIGHT_BITS | (weight + WEIGHT_ZERO)
 *
 * Unpacking adds the outline's weights into the head's bucket. A tuple's three weights then take
 * only two look-ups: the head's entry, and one slot. */

enum { NO_RECORD = 1, WEIGHT_BITS = 14, WEIGHT_ZERO = 1 << (WEIGHT_BITS - 1) };
enum { UNPACKED = NETWORK_FIRST_BUCKET << WEIGHT_BITS }; /* above any bit of a 4 MiB file */

typedef struct {
    const uint8_t *bytes;
    uint32_t at;
} BitReader;

/* Returns at least the next 57 bits, with the first one lowest. */
static inline uint64_t peek(const BitReader *reader) {
    return bytes_load(reader->bytes + reader->at / 8) >> reader->at % 8;
}

/* Reads an exponential Golomb code: N zeros, a one, and then N + `order` bits of the number. */
static inline uint32_t read_number(BitReader *reader, unsigned order) {
    uint64_t bits = peek(reader);
    unsigned zeros = (unsigned)__builtin_ctzll(bits), width = zeros + order;
    reader->at += zeros + 1 + width;
    return (uint32_t)(bits >> (zeros + 1) & ((1U << width) - 1)) + (1U << width) - (1U << order);
}

static inline int read_weight(BitReader *reader, unsigned shift) {
    int folded = (int)read_number(reader, 3); /* zigzag code: 0, -1, 1, -2, 2 and so on */
    return (folded / 2 ^ -(folded & 1)) * (1 << shift);
}

void network_open(Network *network, const Weights *weights) {
    packed_build_rules(&network->rules, weights->rows, weights->columns);
    ranks_build(&network->ranks, weights->for_blocks);
    chances_build(&network->chances);
    if (network->weights) {
        memset(network->records, 0, sizeof network->records);
        memset(network->shared_buckets, 0, sizeof network->shared_buckets);
    }
    network->weights = weights;
    network->next_bucket = NETWORK_FIRST_BUCKET;

    /* The header has the ceilings and the groups' lengths. The first group follows it. */
    BitReader reader = {.bytes = weights->bytes};
    for (int stage = 0; stage < NETWORK_STAGES; stage++)
        network->ceilings[stage] = HINT_ENDLESS - read_number(&reader, 0);
    network->groups[0] = 0;
    for (int group = 0; group < NETWORK_GROUPS; group++)
        network->groups[group + 1] = network->groups[group] + read_number(&reader, 0);
    for (int group = 0; group <= NETWORK_GROUPS; group++)
        network->groups[group] += reader.at;
}

/* Notes where each record of a group starts, without decoding any weights. */
static void scan_group(Network *network, uint32_t group) {
    uint32_t *record = &network->records[group * NETWORK_GROUP_SIZE];
    for (int i = 0; i < NETWORK_GROUP_SIZE; i++)
        record[i] = NO_RECORD;
    BitReader reader = {network->weights->bytes, network->groups[group]};
    while (reader.at < network->groups[group + 1]) {
        record += read_number(&reader, 0);
        *record++ = reader.at;
        uint32_t length = read_number(&reader, 4);
        reader.at += length;
    }
}

/* A record whose own weight has been read, and whose slots are next. */
typedef struct {
    int weight;
    unsigned shift; /* its weights are stored in units of 1 << shift */
    BitReader slots;
    uint32_t end; /* the bit after its last slot */
} RecordReader;

/* Starts to read a record. One that the file lacks reads as a weight of 0 with no slots. */
static RecordReader open_record(Network *network, uint32_t index) {
    if (network->records[index] == 0) scan_group(network, index / NETWORK_GROUP_SIZE);
    if (network->records[index] == NO_RECORD) return (RecordReader){0};
    RecordReader record = {.slots = {network->weights->bytes, network->records[index]}};
    uint32_t length = read_number(&record.slots, 4);
    record.end = record.slots.at + length;
    record.shift = read_number(&record.slots, 2);
    record.weight = read_weight(&record.slots, record.shift);
    return record;
}

/* Adds the weights in a record's slots to a bucket. */
static void add_slots(RecordReader record, int16_t *bucket) {
    for (; record.slots.at < record.end; bucket++) {
        bucket += read_number(&record.slots, 0);
        *bucket = (int16_t)(*bucket + read_weight(&record.slots, record.shift));
    }
}

/* Returns the number of a bucket that holds only the outline's weights for this head, and unpacks
 * it on first use. It is shared by all heads with the same outline and the same two tail bits. */
static uint32_t shared_bucket(Network *network, uint32_t head) {
    uint32_t *shared = &network->shared_buckets[outline_bucket(head)][head >> 16 & 3];
    if (*shared != 0) return *shared;
    int16_t outlines[BUCKET_SIZE] = {0};
    add_slots(open_record(network, HEADS + outline_bucket(head)), outlines);
    *shared = network->next_bucket++;
    for (uint32_t slot = 0; slot < BUCKET_SIZE; slot++)
        network->buckets[*shared][slot] = outlines[outline_slot(head, slot)];
    return *shared;
}

/* Returns a head's entry of `records`, and unpacks the head on first use. A head with slots in the
 * file gets a copy of the shared bucket, with those slots added. */
static uint32_t unpacked_head(Network *network, uint32_t head) {
    if (network->records[head] >= UNPACKED) return network->records[head];
    RecordReader record = open_record(network, head);
    uint32_t bucket = shared_bucket(network, head);
    if (record.slots.at < record.end) {
        int16_t *own = network->buckets[network->next_bucket];
        memcpy(own, network->buckets[bucket], sizeof *network->buckets);
        add_slots(record, own);
        bucket = network->next_bucket++;
    }
    return network->records[head] = bucket << WEIGHT_BITS | (uint32_t)(record.weight + WEIGHT_ZERO);
}

/* ---- Evaluating boards ----
 * The weights lie scattered over megabytes, so look-ups often miss the processor's cache. Each step
 * is therefore taken for many boards before the next step, which lets the misses overlap. */

enum { BOARDS_AT_ONCE = 64 };

static inline void load_records(const uint32_t *all, const Tuples *tuples, uint32_t *records) {
    UNROLLED
    for (int i = 0; i < TUPLES; i++)
        records[i] = all[tuples->heads[i]];
}

/* Returns the sum of a board's head weights, and turns each of its slots into an index into the
 * whole array of buckets. Heads are seldom still packed, so one test covers all 32. */
static inline int follow_heads(Network *network, Tuples *tuples, uint32_t *restrict records) {
    uint32_t still_packed = 0, sum = 0;
    for (int i = 0; i < TUPLES; i++)
        still_packed += records[i] / UNPACKED == 0;
    for (int i = 0; still_packed > 0 && i < TUPLES; i++)
        records[i] = unpacked_head(network, tuples->heads[i]);
    for (int i = 0; i < TUPLES; i++) {
        sum += records[i] & ((1 << WEIGHT_BITS) - 1);
        tuples->slots[i] += (records[i] >> WEIGHT_BITS) * BUCKET_SIZE;
    }
    return (int)sum - TUPLES * WEIGHT_ZERO;
}

static void weigh_at_once(Network *network, const Packed *boards, int count, int *log_odds) {
    const int16_t *slots = (const int16_t *)&network->buckets;
    Tuples tuples[BOARDS_AT_ONCE];
    uint32_t records[BOARDS_AT_ONCE][TUPLES];

    /* Step 1. Compute the tuples' indexes. */
    for (int board = 0; board < count; board++)
        tuples_find(&network->rules, ranks_rename(&network->ranks, boards[board]), &tuples[board]);

    /* Step 2. Load each head's entry, which has its weight and the number of its bucket. */
    for (int board = 0; board < count; board++)
        load_records(network->records, &tuples[board], records[board]);

    /* Step 3. Add up the heads' weights, and prefetch the slots. */
    for (int board = 0; board < count; board++) {
        log_odds[board] = follow_heads(network, &tuples[board], records[board]);
        UNROLLED
        for (int i = 0; i < TUPLES; i++)
            __builtin_prefetch(&slots[tuples[board].slots[i]]);
    }

    /* Step 4. Add the slots' weights. */
    for (int board = 0; board < count; board++) {
        int sum = 0;
        UNROLLED
        for (int i = 0; i < TUPLES; i++)
            sum += slots[tuples[board].slots[i]];
        log_odds[board] += sum;
    }
}

void network_weigh(Network *network, const Packed *boards, int count, int *log_odds) {
    for (int done = 0; done < count; done += BOARDS_AT_ONCE)
        weigh_at_once(network, boards + done,
                      count - done < BOARDS_AT_ONCE ? count - done : BOARDS_AT_ONCE,
                      log_odds + done);
}
