/* The network's tables, the reading of its weights, and the weighing of boards. */
#include "search/network.h"

#include "base/compiler.h"

/* ---- Tables ---- */

static void build_chances(uint32_t *at_even_odds) {
    const uint64_t one = UINT64_C(1) << 36;
    uint64_t against = one;
    for (int log_odds = 0; log_odds <= NETWORK_MAX_LOG_ODDS; log_odds++) {
        at_even_odds[log_odds] = (uint32_t)(NETWORK_CERTAIN * one / (one + against));
        at_even_odds[-log_odds] = NETWORK_CERTAIN - at_even_odds[log_odds];
        against -= against / 1025;
    }
}

/* Large tiles are renamed by their rank on the board, so that what is learnt at one stage of the
 * game serves at all the others. The lowest gap is kept, since that is where merging will stop. */
static void build_renaming(Network *network, unsigned set) {
    unsigned names[PACKED_MAX_TILE + 1], next = 0;
    bool past_gap = false;
    for (unsigned tile = 0; tile <= PACKED_MAX_TILE; tile++) {
        bool missing = tile >= NETWORK_FIRST_LARGE && !(set << NETWORK_FIRST_LARGE >> tile & 1);
        names[tile] = next;
        next += !missing || !past_gap;
        past_gap |= missing;
    }
    for (int two = 0; two < 256; two++)
        network->renamed[set][two] = (uint8_t)(names[two & 15] | names[two >> 4] << 4);
}

void network_prepare(Network *network, int rows, int columns) {
    packed_build_rules(&network->rules, rows, columns);
    build_chances(&network->chances[NETWORK_MAX_LOG_ODDS]);
    for (unsigned set = 0; set < NETWORK_LARGE_SETS; set++)
        build_renaming(network, set);
    for (unsigned two = 0; two < 256; two++) {
        unsigned first = two & 15, second = two >> 4;
        network->large_tiles[two] = (uint16_t)((1U << first | 1U << second) >> NETWORK_FIRST_LARGE);
        network->last_two[two].head = (first / 8 + 2 * (second / 8)) << 16;
        network->last_two[two].slot = first % 8 + 8 * (second % 8);
    }
}

/* ---- Reading the weights ---- */

typedef struct {
    const uint64_t *words;
    size_t at;
} BitReader;

/* An exponential Golomb code: N zeros, a one, and then N + `order` bits of the number. */
static inline uint32_t read_number(BitReader *reader, unsigned order) {
    const uint64_t *word = &reader->words[reader->at / 64];
    uint64_t bits = word[0] >> reader->at % 64 | word[1] << 1 << (63 - reader->at % 64);
    unsigned zeros = (unsigned)__builtin_ctzll(bits), width = zeros + order;
    reader->at += zeros + 1 + width;
    return (uint32_t)(bits >> (zeros + 1) & ((1U << width) - 1)) + (1U << width) - (1U << order);
}

static inline int16_t read_weight(BitReader *reader, unsigned shift) {
    int folded = (int)read_number(reader, 3); /* 0, -1, 1, -2, 2 and so on */
    return (int16_t)((folded / 2 ^ -(folded & 1)) * (1 << shift));
}

void network_load(Network *network, const uint64_t *words) {
    BitReader reader = {.words = words};
    for (int stage = 0; stage < NETWORK_STAGES; stage++)
        network->ceilings[stage] = NETWORK_MAX_VALUE - read_number(&reader, 0);
    uint16_t blocks = 0;
    for (uint32_t index = 0; (index += read_number(&reader, 0)) < NETWORK_HEADS; index++) {
        NetworkHead *head = &network->heads[index];
        unsigned shift = read_number(&reader, 2);
        head->weight = read_weight(&reader, shift);
        uint32_t count = read_number(&reader, 0);
        if (count > 0) head->block = ++blocks;
        for (uint32_t slot = head->block * (uint32_t)NETWORK_BLOCK_SIZE; count > 0; count--) {
            slot += read_number(&reader, 0);
            network->slots[slot++] = read_weight(&reader, shift);
        }
    }
}

/* ---- Weighing boards ---- */

static inline Packed rename_large_tiles(const Network *network, Packed board) {
    unsigned set = 0;
    Packed renamed = 0;
    UNROLLED for (int shift = 0; shift < 64; shift += 8) set |=
        network->large_tiles[board >> shift & 0xFF];
    UNROLLED for (int shift = 0; shift < 64; shift += 8) renamed |=
        (Packed)network->renamed[set][board >> shift & 0xFF] << shift;
    return renamed;
}

static inline void list_symmetries(Packed board, int spare_rows, int spare_columns, Packed *views) {
    views[0] = board;
    views[1] = packed_mirror(board, spare_columns);
    views[2] = packed_flip(board, spare_rows);
    views[3] = packed_flip(views[1], spare_rows);
}

/* The four shapes, with H for the cells of the head and b for those of the block:
 *
 *     H H H H    . . . .    H H . .    . H H .
 *     b b . .    H H H H    H H . .    . H H .
 *     . . . .    b b . .    b b . .    . b b .
 */
static inline void find_features(const Network *network, Packed board, NetworkFeatures *features) {
    const PackedRules *rules = &network->rules;
    Packed views[8];
    board = rename_large_tiles(network, board);
    list_symmetries(board, rules->spare_rows, rules->spare_columns, views);
    list_symmetries(packed_transpose(board), rules->spare_columns, rules->spare_rows, views + 4);
    uint32_t transposed_set = rules->spare_rows == rules->spare_columns ? 0 : NETWORK_HEADS / 2;
    for (int i = 0; i < 8; i++) {
        Packed view = views[i];
        const Packed first_four[NETWORK_SHAPES] = {view & 0xFFFF, view >> 16 & 0xFFFF,
                                                   (view & 0xFF) | (view >> 8 & 0xFF00),
                                                   (view >> 4 & 0xFF) | (view >> 12 & 0xFF00)};
        const Packed last_two[NETWORK_SHAPES] = {view >> 16, view >> 32, view >> 32, view >> 36};
        UNROLLED for (int shape = 0; shape < NETWORK_SHAPES; shape++) {
            uint8_t two = (uint8_t)last_two[shape];
            uint32_t head = (i < 4 ? 0 : transposed_set) + ((uint32_t)shape << 18) +
                            network->last_two[two].head + (uint32_t)first_four[shape];
            features->heads[NETWORK_SHAPES * i + shape] = head;
            features->slots[NETWORK_SHAPES * i + shape] = network->last_two[two].slot;
            __builtin_prefetch(&network->heads[head]);
        }
    }
}

static inline int follow_heads(const Network *network, NetworkFeatures *features) {
    int sum = 0;
    for (int i = 0; i < NETWORK_TUPLES; i++) {
        NetworkHead head = network->heads[features->heads[i]];
        features->slots[i] += head.block * (uint32_t)NETWORK_BLOCK_SIZE;
        __builtin_prefetch(&network->slots[features->slots[i]]);
        sum += head.weight;
    }
    return sum;
}

void network_features(const Network *network, Packed board, NetworkFeatures *features) {
    find_features(network, board, features);
    follow_heads(network, features);
}

void network_log_odds(const Network *network, const Packed *boards, int count, int *log_odds) {
    NetworkFeatures features[CORE_DIRECTIONS];
    for (int i = 0; i < count; i++)
        find_features(network, boards[i], &features[i]);
    for (int i = 0; i < count; i++)
        log_odds[i] = follow_heads(network, &features[i]);
    for (int i = 0; i < count; i++) {
        int sum = 0;
        for (int tuple = 0; tuple < NETWORK_TUPLES; tuple++)
            sum += network->slots[features[i].slots[tuple]];
        log_odds[i] += sum;
    }
}
