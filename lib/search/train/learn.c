/* Learning by self-play: TD(lambda) on afterstates, with temporal coherence.
 *
 * The network plays a short episode with no search. Then, from the last move back to the first,
 * each afterstate's value is moved toward what followed it. */
#include "search/train/train.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EPISODE_MOVES = 256, LAST_SUM = 65536 - 512 };
enum { FIRST_PLACED = 9 }; /* a formation has the tiles from 512 up; an episode makes the rest */

#define DISCOUNT (1 - 1.0F / NETWORK_HORIZON)
#define LAMBDA 0.5F
#define CEILING_STEP 0.005F
#define RANDOM_MOVES 0.002F /* the share of moves that are made at random */
#define WHOLE_GAMES 0.15F   /* the share of episodes that go on with a whole game */
#define FORMATIONS 0.08F    /* the share of the others that start from a formation, not a pool */

/* ---- Playing ---- */

/* The trainer's one random stream. No seed's game is ever played from its start. */
static uint64_t draw(Trainer *trainer) { return core_draw(0x7EAC4E2, ++trainer->draws); }

static bool happens(Trainer *trainer, float chance) {
    return (float)(draw(trainer) >> 40) < chance * (1 << 24);
}

static Position spawn(Trainer *trainer, Position position) {
    Packed empty = packed_empty_cells(&trainer->network.rules, position.board);
    uint64_t random = draw(trainer), four = (uint32_t)random < UINT32_MAX / 10;
    int count = empty == 0x1111111111111111 ? 16 : packed_count(empty);
    for (uint64_t skip = (random >> 32) * (uint64_t)count >> 32; skip > 0; skip--)
        empty &= empty - 1;
    return (Position){position.board | (empty & -empty) << four, position.tile_sum + (2U << four)};
}

static Position new_game(Trainer *trainer) { return spawn(trainer, spawn(trainer, (Position){0})); }

static void remember(Trainer *trainer, Position position) {
    uint32_t pool = position.tile_sum / POOL_SUM, *count = &trainer->pools[pool].count;
    uint64_t place = *count < POOL_SIZE ? (*count)++ : draw(trainer) % POOL_SIZE;
    trainer->pools[pool].positions[place] = position;
}

/* Each bit of a pool's number is a large tile, and games are lost where there are many of those.
 * So most bits are set. */
static uint64_t hard_pool(Trainer *trainer) {
    uint64_t pool = happens(trainer, 0.125F);
    for (int bit = 0; bit < 8; bit++)
        pool = 2 * pool + happens(trainer, 0.8F);
    return pool;
}

/* Left alone, the network would only know its own way to arrange large tiles. People keep them in
 * falling order from a corner, in rows of three or four, which may snake. */
static Position formation(Trainer *trainer) {
    uint64_t large_tiles = hard_pool(trainer) * POOL_SUM % LAST_SUM;
    int width = 3 + happens(trainer, 0.5F), placed = 0;
    bool snakes = happens(trainer, 0.5F);
    Position position = {0};
    for (Packed tile = PACKED_MAX_TILE; tile >= FIRST_PLACED; tile--) {
        if (!(large_tiles >> tile & 1)) continue;
        int row = placed / width, column = placed++ % width;
        if (snakes && row % 2) column = width - 1 - column;
        position.board |= tile << 4 * (PACKED_SIDE * row + column);
        position.tile_sum += 1U << tile;
    }
    return spawn(trainer, spawn(trainer, position));
}

/* Play starts at a hard pool, or just before it. */
static Position hard_position(Trainer *trainer) {
    uint64_t pool = hard_pool(trainer);
    if (pool >= 2) pool -= draw(trainer) % 3;
    while (pool > 0 && (trainer->pools[pool].count == 0 || pool * POOL_SUM >= LAST_SUM))
        pool /= 2;
    if (pool == 0) return new_game(trainer);
    return trainer->pools[pool].positions[draw(trainer) % trainer->pools[pool].count];
}

typedef struct {
    Position best;   /* the afterstate that the network preferred */
    Position played; /* another one, now and then, so that it also learns to mend mistakes */
} Turn;

typedef struct {
    Turn turns[EPISODE_MOVES + 1]; /* the last is only looked at, unless the game was lost */
    int moves;
    bool lost;
} Episode;

static void play(Trainer *trainer, Position *position, float exploration, Episode *episode) {
    for (episode->moves = 0;; episode->moves++) {
        Packed after[CORE_DIRECTIONS];
        int log_odds[CORE_DIRECTIONS], best = 0;
        int count = packed_moves(&trainer->network.rules, position->board, after);
        episode->lost = count == 0;
        if (episode->lost) return;
        network_log_odds(&trainer->network, after, count, log_odds);
        for (int i = 1; i < count; i++)
            if (log_odds[i] > log_odds[best]) best = i;
        int played = happens(trainer, exploration) ? (int)(draw(trainer) % (unsigned)count) : best;
        uint32_t sum = position->tile_sum;
        Turn *turn = &episode->turns[episode->moves];
        *turn = (Turn){{after[best], sum}, {after[played], sum}};
        if (episode->moves == EPISODE_MOVES || sum >= LAST_SUM) return;
        *position = spawn(trainer, turn->played);
        if (position->tile_sum / POOL_SUM != sum / POOL_SUM) remember(trainer, *position);
    }
}

/* ---- Learning ---- */

static inline int rounded(float value) { return (int)(value + copysignf(0.5F, value)); }

static inline float clamp(float value, float least, float most) {
    value = value < least ? least : value;
    return value > most ? most : value;
}

/* Also asks for the weights to be fetched, while the move after this one is learnt. */
static void find_features(const Trainer *trainer, Packed board, NetworkFeatures *features) {
    network_features(&trainer->network, board, features);
    for (int i = 0; i < NETWORK_TUPLES; i++) {
        __builtin_prefetch(&trainer->heads[features->heads[i]]);
        __builtin_prefetch(&trainer->slots[features->slots[i]]);
    }
}

static float chance_of(const Trainer *trainer, const NetworkFeatures *features) {
    float heads = 0, slots = 0;
    for (int i = 0; i < NETWORK_TUPLES; i++) {
        heads += trainer->heads[features->heads[i]].value;
        slots += trainer->slots[features->slots[i]].value;
    }
    return (float)network_chance(&trainer->network, rounded(heads + slots)) / NETWORK_CERTAIN;
}

static float value_of(const Trainer *trainer, Position afterstate) {
    NetworkFeatures features;
    network_features(&trainer->network, afterstate.board, &features);
    return chance_of(trainer, &features) * trainer->ceilings[network_stage(afterstate.tile_sum)];
}

/* Returns the weight's new value, rounded for the network. */
static inline int16_t correct(Weight *weight, Lesson lesson, float error) {
    const float limit = NETWORK_MAX_LOG_ODDS;
    const float tiny = 1e-9F; /* a weight that has met no error yet learns at the full rate */
    if (weight->total_error < 0) return 0;
    float coherence = (fabsf(weight->net_error) + tiny) / (weight->total_error + tiny);
    float change = lesson.step * error * (lesson.coherence ? coherence : 1);
    *weight = (Weight){clamp(weight->value + change, -limit, limit), weight->net_error + error,
                       weight->total_error + fabsf(error)};
    return (int16_t)rounded(weight->value);
}

/* Left alone, the ceilings slowly sink while the chances rise toward 1, where the network can no
 * longer tell a safe move from a safer one. So a chance that is too high counts as an error. */
static float overconfidence(float chance) { return 0.1F * fmaxf(0, chance - 0.94F); }

/* Values here are shares of the most that a game can be worth. */
static void learn_episode(Trainer *trainer, Lesson lesson, const Episode *episode) {
    Network *network = &trainer->network;
    NetworkFeatures features[2];
    int last = episode->moves - 1;
    if (last < 0) return;
    float future = episode->lost ? 0 : value_of(trainer, episode->turns[last + 1].best);
    find_features(trainer, episode->turns[last].played.board, &features[last % 2]);
    for (int move = last; move >= 0; move--) {
        const Turn *turn = &episode->turns[move];
        const NetworkFeatures *now = &features[move % 2];
        if (move > 0) find_features(trainer, turn[-1].played.board, &features[(move - 1) % 2]);

        float *ceiling = &trainer->ceilings[network_stage(turn->played.tile_sum)];
        float chance = chance_of(trainer, now), value = chance * *ceiling;
        float target = 1 - DISCOUNT + DISCOUNT * future;
        float error = (target - value) / *ceiling - overconfidence(chance);
        *ceiling = clamp(*ceiling + CEILING_STEP * (target - value) * chance, 0.02F, 1);
        for (int i = 0; i < NETWORK_TUPLES; i++) {
            uint32_t head = now->heads[i], slot = now->slots[i];
            network->heads[head].weight = correct(&trainer->heads[head], lesson, error);
            network->slots[slot] = correct(&trainer->slots[slot], lesson, error);
        }
        /* The moves before a random one are not to blame for it. */
        future = turn->played.board != turn->best.board ? value_of(trainer, turn->best)
                                                        : LAMBDA * target + (1 - LAMBDA) * value;
    }
}

Progress learn(Trainer *trainer, Lesson lesson, uint64_t moves) {
    Progress progress = {0};
    Episode episode;
    for (uint64_t played = 0; played < moves; played += (uint64_t)episode.moves) {
        Position *game = &trainer->whole_game;
        if (lesson.from_pools && !happens(trainer, WHOLE_GAMES)) {
            Position position =
                happens(trainer, FORMATIONS) ? formation(trainer) : hard_position(trainer);
            play(trainer, &position, RANDOM_MOVES, &episode);
        } else {
            if (game->board == 0) *game = new_game(trainer);
            play(trainer, game, lesson.from_pools ? 0 : RANDOM_MOVES, &episode);
            if (episode.moves < EPISODE_MOVES || episode.lost) {
                progress.games++;
                progress.tile_sums += game->tile_sum;
                game->board = 0;
            }
        }
        learn_episode(trainer, lesson, &episode);
    }
    for (int stage = 0; stage < NETWORK_STAGES; stage++)
        trainer->network.ceilings[stage] = (uint32_t)(trainer->ceilings[stage] * NETWORK_MAX_VALUE);
    return progress;
}

/* ---- Between rounds ---- */

typedef struct {
    float error;
    uint32_t head;
} Claim;

static int by_most_error(const void *first, const void *second) {
    const Claim *a = first, *b = second;
    if (a->error != b->error) return a->error > b->error ? -1 : 1;
    return a->head < b->head ? -1 : 1;
}

/* The busiest blocks come first, and lie on few pages, which also makes learning faster. */
bool assign_blocks(Trainer *trainer) {
    Claim *claims = malloc(NETWORK_HEADS * sizeof *claims);
    Weight *slots = calloc(NETWORK_SLOTS, sizeof *slots);
    bool ready = claims && slots;
    if (ready) {
        Network *network = &trainer->network;
        size_t count = 0;
        for (uint32_t head = 0; head < NETWORK_HEADS; head++)
            if (trainer->heads[head].total_error > 0 || network->heads[head].block != 0)
                claims[count++] = (Claim){trainer->heads[head].total_error, head};
        qsort(claims, count, sizeof *claims, by_most_error);
        for (size_t rank = 1; rank <= count; rank++) {
            uint16_t *block = &network->heads[claims[rank - 1].head].block;
            if (rank < NETWORK_BLOCKS && *block != 0)
                memcpy(&slots[rank * NETWORK_BLOCK_SIZE],
                       &trainer->slots[*block * NETWORK_BLOCK_SIZE],
                       NETWORK_BLOCK_SIZE * sizeof *slots);
            *block = (uint16_t)(rank < NETWORK_BLOCKS ? rank : 0);
        }
        for (int slot = 0; slot < NETWORK_SLOTS; slot++) {
            trainer->slots[slot] = slots[slot];
            if (slot < NETWORK_BLOCK_SIZE) trainer->slots[slot].total_error = PRUNED;
            network->slots[slot] = (int16_t)rounded(slots[slot].value);
        }
    }
    free(claims);
    free(slots);
    return ready;
}

static void forget(Weight *weights, int count, float kept) {
    for (Weight *weight = weights; weight < weights + count; weight++) {
        if (weight->total_error <= 0) continue;
        weight->net_error *= kept;
        weight->total_error *= kept;
    }
}

void forget_errors(Trainer *trainer, float kept) {
    forget(trainer->heads, NETWORK_HEADS, kept);
    forget(trainer->slots, NETWORK_SLOTS, kept);
}
