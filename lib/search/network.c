/* The unpacking of weights, and the weighing of boards. */
#include "search/network.h"

#include "base/bytes.h"
#include "search/hint.h"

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
 * An entry of `records` is 0 until its group has been scanned. Then it is the bit at which its
 * record starts, or NO_RECORD. Once a head is unpacked, it is the head's block above its weight. */

enum { NO_RECORD = 1, WEIGHT_BITS = 14, WEIGHT_ZERO = 1 << (WEIGHT_BITS - 1) };
enum { UNPACKED = NETWORK_FIRST_BLOCK << WEIGHT_BITS }; /* more than the bits in 4 MiB */

typedef struct {
    const uint8_t *bytes;
    uint32_t at;
} BitReader;

static inline uint64_t peek(const BitReader *reader) {
    return bytes_load(reader->bytes + reader->at / 8) >> reader->at % 8;
}

/* An exponential Golomb code: N zeros, a one, and then N + `order` bits of the number. */
static inline uint32_t read_number(BitReader *reader, unsigned order) {
    uint64_t bits = peek(reader);
    unsigned zeros = (unsigned)__builtin_ctzll(bits), width = zeros + order;
    reader->at += zeros + 1 + width;
    return (uint32_t)(bits >> (zeros + 1) & ((1U << width) - 1)) + (1U << width) - (1U << order);
}

static inline int read_weight(BitReader *reader, unsigned shift) {
    int folded = (int)read_number(reader, 3); /* 0, -1, 1, -2, 2 and so on */
    return (folded / 2 ^ -(folded & 1)) * (1 << shift);
}

void network_open(Network *network, const Weights *weights) {
    packed_build_rules(&network->rules, weights->rows, weights->columns);
    ranks_build(&network->ranks, weights->for_blocks);
    chances_build(&network->chances);
    if (network->weights) {
        memset(network->records, 0, sizeof network->records);
        memset(network->plain_blocks, 0, sizeof network->plain_blocks);
    }
    network->weights = weights;
    network->next_block = NETWORK_FIRST_BLOCK;

    BitReader reader = {.bytes = weights->bytes};
    for (int stage = 0; stage < NETWORK_STAGES; stage++)
        network->ceilings[stage] = HINT_ENDLESS - read_number(&reader, 0);
    network->groups[0] = 0;
    for (int group = 0; group < NETWORK_GROUPS; group++)
        network->groups[group + 1] = network->groups[group] + read_number(&reader, 0);
    for (int group = 0; group <= NETWORK_GROUPS; group++)
        network->groups[group] += reader.at;
}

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

typedef struct {
    int weight;
    unsigned shift;
    BitReader slots;
    uint32_t end;
} Record;

static Record open_record(Network *network, uint32_t index) {
    if (network->records[index] == 0) scan_group(network, index / NETWORK_GROUP_SIZE);
    if (network->records[index] == NO_RECORD) return (Record){0};
    Record record = {.slots = {network->weights->bytes, network->records[index]}};
    uint32_t length = read_number(&record.slots, 4);
    record.end = record.slots.at + length;
    record.shift = read_number(&record.slots, 2);
    record.weight = read_weight(&record.slots, record.shift);
    return record;
}

static void add_slots(Record record, int16_t *block) {
    for (; record.slots.at < record.end; block++) {
        block += read_number(&record.slots, 0);
        *block = (int16_t)(*block + read_weight(&record.slots, record.shift));
    }
}

/* The block that holds only the weights of a head's outlines. */
static uint32_t plain_block(Network *network, uint32_t head) {
    uint32_t *plain = &network->plain_blocks[outline_block(head)][head >> 16 & 3];
    if (*plain != 0) return *plain;
    int16_t outlines[BLOCK_SIZE] = {0};
    add_slots(open_record(network, HEADS + outline_block(head)), outlines);
    *plain = network->next_block++;
    for (uint32_t slot = 0; slot < BLOCK_SIZE; slot++)
        network->blocks[*plain][slot] = outlines[outline_slot(head, slot)];
    return *plain;
}

static uint32_t unpacked_head(Network *network, uint32_t head) {
    if (network->records[head] >= UNPACKED) return network->records[head];
    Record record = open_record(network, head);
    uint32_t block = plain_block(network, head);
    if (record.slots.at < record.end) {
        int16_t *own = network->blocks[network->next_block];
        memcpy(own, network->blocks[block], sizeof *network->blocks);
        add_slots(record, own);
        block = network->next_block++;
    }
    return network->records[head] = block << WEIGHT_BITS | (uint32_t)(record.weight + WEIGHT_ZERO);
}

/* ---- Weighing boards ----
 * The weights lie scattered over megabytes. Each step is taken for many boards before the next, so
 * that their cache misses overlap. */

enum { BOARDS_AT_ONCE = 64 };

static inline void load_records(const uint32_t *all, const Tuples *tuples, uint32_t *records) {
    UNROLLED
    for (int i = 0; i < TUPLES; i++)
        records[i] = all[tuples->heads[i]];
}

/* Returns the sum of the heads' weights, and makes each slot an index into all the blocks. */
static inline int follow_heads(Network *network, Tuples *tuples, uint32_t *restrict records) {
    uint32_t still_packed = 0, sum = 0;
    for (int i = 0; i < TUPLES; i++)
        still_packed += records[i] / UNPACKED == 0;
    for (int i = 0; still_packed > 0 && i < TUPLES; i++)
        records[i] = unpacked_head(network, tuples->heads[i]);
    for (int i = 0; i < TUPLES; i++) {
        sum += records[i] & ((1 << WEIGHT_BITS) - 1);
        tuples->slots[i] += (records[i] >> WEIGHT_BITS) * BLOCK_SIZE;
    }
    return (int)sum - TUPLES * WEIGHT_ZERO;
}

static void weigh_at_once(Network *network, const Packed *boards, int count, int *log_odds) {
    const int16_t *slots = (const int16_t *)&network->blocks;
    Tuples tuples[BOARDS_AT_ONCE];
    uint32_t records[BOARDS_AT_ONCE][TUPLES];
    for (int board = 0; board < count; board++)
        tuples_find(&network->rules, ranks_rename(&network->ranks, boards[board]), &tuples[board]);
    for (int board = 0; board < count; board++)
        load_records(network->records, &tuples[board], records[board]);
    for (int board = 0; board < count; board++) {
        log_odds[board] = follow_heads(network, &tuples[board], records[board]);
        UNROLLED
        for (int i = 0; i < TUPLES; i++)
            __builtin_prefetch(&slots[tuples[board].slots[i]]);
    }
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
