/* Temporal-difference learning by self-play: TD(lambda) on afterstates, with temporal coherence.
 *
 * The network plays an episode of up to 256 moves with no search, taking the move whose afterstate
 * it values most. Then, from the last move back to the first, each afterstate's value is moved
 * toward the value of what followed it. A curriculum may ask for a search of depth 1 instead.
 *
 * Whole games spend most of their moves in easy positions. So on 4x4 most episodes start elsewhere:
 * from a hard position of an earlier episode, or from a formation (see formation.h). */
#include "search/hint.h"
#include "train/formation.h"
#include "train/train.h"

#include <math.h>
#include <stdlib.h>

/* The most moves in an episode, and in one that starts from a formation. A game is also cut off
 * once its tiles add up to LAST_SUM, since a packed board cannot make a 65536. */
enum { EPISODE_MOVES = 256, FORMATION_MOVES = 160, LAST_SUM = 65536 + 256 };

#define DISCOUNT (1 - 1.0F / HINT_HORIZON)
#define LAMBDA 0.5F
#define LAMBDA_WITH_SEARCH 0.8F /* targets without luck can look further ahead */
#define CEILING_RATE 0.005F     /* the ceilings' learning rate */
#define RANDOM_MOVES 0.002F     /* the share of moves that are made at random */

void trainer_prepare(Trainer *trainer, int rows, int columns, bool for_blocks) {
    packed_build_rules(&trainer->rules, rows, columns);
    ranks_build(&trainer->ranks, for_blocks);
    chances_build(&trainer->chances);
    for (int stage = 0; stage < NETWORK_STAGES; stage++)
        trainer->ceilings[stage] = 1;

    /* Bucket 0 serves every head that has no bucket, so it must never learn. */
    for (int slot = 0; slot < BUCKET_SIZE; slot++)
        trainer->weights[FIRST_SLOT + slot].total_error = PRUNED;
}

/* ---- Evaluating boards ---- */

enum { FEATURES = 3 * TUPLES };

/* The indexes of the weights that a board selects: 32 heads, 32 outlines, and 32 slots. */
typedef struct {
    uint32_t at[FEATURES];
} Features;

/* Finds the features and the log-odds of several boards. Each step is taken for all of the boards
 * before the next step, so that their cache misses overlap. */
static void weigh(const Trainer *trainer, const Packed *boards, int count, Features *features,
                  int *log_odds) {
    /* Step 1. Compute the indexes, and prefetch the heads and the outlines. A slot's index still
     * lacks its bucket. */
    for (int i = 0; i < count; i++) {
        Tuples tuples;
        uint32_t *at = features[i].at;
        tuples_find(&trainer->rules, ranks_rename(&trainer->ranks, boards[i]), &tuples);
        for (int tuple = 0; tuple < TUPLES; tuple++) {
            uint32_t head = tuples.heads[tuple], slot = tuples.slots[tuple];
            at[tuple] = head;
            at[TUPLES + tuple] =
                FIRST_OUTLINE + outline_bucket(head) * BUCKET_SIZE + outline_slot(head, slot);
            at[2 * TUPLES + tuple] = FIRST_SLOT + slot;
        }
        for (int tuple = 0; tuple < TUPLES; tuple++) {
            __builtin_prefetch(&trainer->heads[at[tuple]]);
            __builtin_prefetch(&trainer->rounded[at[TUPLES + tuple] - FIRST_SLOT]);
        }
    }

    /* Step 2. Add up the heads' weights. Each head names its bucket, which completes the slot's
     * index, so prefetch the slot. */
    for (int i = 0; i < count; i++) {
        int sum = 0;
        for (uint32_t *at = features[i].at; at < features[i].at + TUPLES; at++) {
            sum += trainer->heads[*at].rounded;
            at[2 * TUPLES] += trainer->heads[*at].bucket * (uint32_t)BUCKET_SIZE;
            __builtin_prefetch(&trainer->rounded[at[2 * TUPLES] - FIRST_SLOT]);
        }
        log_odds[i] = sum;
    }

    /* Step 3. Add the weights of the outlines and the slots. */
    for (int i = 0; i < count; i++) {
        int sum = 0;
        UNROLLED
        for (int feature = TUPLES; feature < FEATURES; feature++)
            sum += trainer->rounded[features[i].at[feature] - FIRST_SLOT];
        log_odds[i] += sum;
    }
}

int trainer_log_odds(const Trainer *trainer, Packed board) {
    Features features;
    int log_odds;
    weigh(trainer, &board, 1, &features, &log_odds);
    return log_odds;
}

/* Returns the chance, from 0 to 1, that log-odds stand for. */
static float share_of(const Trainer *trainer, int log_odds) {
    return (float)chance_of(&trainer->chances, log_odds) / NETWORK_CERTAIN;
}

static float value_of(const Trainer *trainer, int log_odds, uint32_t tile_sum) {
    return share_of(trainer, log_odds) * trainer->ceilings[network_stage(tile_sum)];
}

/* A search of depth 1: the mean, over an afterstate's spawns, of the value of the best reply. All
 * the replies are listed first, so that they can be weighed together. */
static float mean_over_spawns(const Trainer *trainer, int fours, TrainingPosition afterstate) {
    enum {
        MOST_SPAWNS = 2 * PACKED_SIDE * PACKED_SIDE,
        MOST_REPLIES = CORE_DIRECTIONS * MOST_SPAWNS
    };
    Packed replies[MOST_REPLIES];
    int ends[MOST_SPAWNS], spawns = 0, count = 0; /* ends[i] is where the replies to spawn i end */
    for (Packed empty = packed_empty_cells(&trainer->rules, afterstate.board); empty;
         empty &= empty - 1)
        for (int is_four = 0; is_four < 2; is_four++) {
            Packed board = afterstate.board | (empty & -empty) << is_four, after[CORE_DIRECTIONS];
            packed_slide_all(&trainer->rules, board, after);
            for (int i = 0; i < CORE_DIRECTIONS; i++) {
                replies[count] = after[i];
                count += after[i] != board;
            }
            ends[spawns++] = count;
        }
    if (count == 0) return 0;
    Features features[MOST_REPLIES];
    int log_odds[MOST_REPLIES];
    weigh(trainer, replies, count, features, log_odds);

    float sum = 0;
    for (int spawn = 0, i = 0; spawn < spawns; spawn++) {
        if (i == ends[spawn]) continue; /* this spawn ends the game */
        int best = log_odds[i], is_four = spawn % 2;
        for (; i < ends[spawn]; i++)
            if (log_odds[i] > best) best = log_odds[i];
        sum += (float)(is_four ? fours : 100 - fours) *
               value_of(trainer, best, afterstate.tile_sum + (2U << is_four));
    }
    return sum / (50 * (float)spawns);
}

/* ---- Where episodes start ---- */

/* The trainer's only stream of random numbers. It never plays the game that a seed gives a user, so
 * the benchmarks' games are new to the network. */
static uint64_t draw(Trainer *trainer) { return core_draw(0x7EAC4E2, ++trainer->draws); }

static bool happens(Trainer *trainer, float chance) {
    return (float)(draw(trainer) >> 40) < chance * (1 << 24);
}

/* Adds a random tile, which is a 4 in `fours` percent of cases. */
static TrainingPosition spawn(Trainer *trainer, int fours, TrainingPosition before) {
    Packed empty = packed_empty_cells(&trainer->rules, before.board);
    uint64_t random = draw(trainer), four = (int)((random & UINT32_MAX) * 100 >> 32) < fours;
    int count = empty == 0x1111111111111111 ? 16 : packed_count(empty);
    for (uint64_t skip = (random >> 32) * (uint64_t)count >> 32; skip > 0; skip--)
        empty &= empty - 1;
    return (TrainingPosition){before.board | (empty & -empty) << four,
                              before.tile_sum + (2U << four)};
}

/* Adds two random tiles, as at the start of a game. */
static TrainingPosition opening(Trainer *trainer, int fours, TrainingPosition before) {
    return spawn(trainer, fours, spawn(trainer, fours, before));
}

static void place(TrainingPosition *position, int cell, Packed tile) {
    position->board |= tile << 4 * cell;
    position->tile_sum += 1U << tile;
}

/* Adds a position to the pool for its tile sum. In a full pool it replaces a random one. */
static void remember(Trainer *trainer, TrainingPosition position) {
    uint32_t pool = position.tile_sum / POOL_SUM;
    if (pool >= POOLS) return;
    uint32_t *count = &trainer->pools[pool].count;
    uint64_t place = *count < POOL_SIZE ? (*count)++ : draw(trainer) % POOL_SIZE;
    trainer->pools[pool].positions[place] = position;
}

/* Draws an earlier position, with a bias toward hard ones.
 *
 * A pool's number is the tile sum divided by 128, so each of its bits stands for one large tile.
 * Games are lost where there are many large tiles. So each bit is set with a chance of 80%, except
 * the one for 32768, which gets 20%. Play starts in that pool or up to two before it. If the pool
 * is still empty, its number is halved until one is not, or else a new game starts. */
static TrainingPosition from_hard_pool(Trainer *trainer, int fours) {
    uint64_t pool = happens(trainer, 0.2F);
    for (int bit = 0; bit < 8; bit++)
        pool = 2 * pool + happens(trainer, 0.8F);
    if (pool >= 2) pool -= draw(trainer) % 3;
    while (pool > 0 && trainer->pools[pool].count == 0)
        pool /= 2;
    if (pool == 0) return opening(trainer, fours, (TrainingPosition){0});
    return trainer->pools[pool].positions[draw(trainer) % trainer->pools[pool].count];
}

/* Draws a position with a random formation that is not held out. Without these, the network would
 * only know its own way to arrange large tiles. The smallest tile is usually from 64 to 512. Each
 * further tile is twice the one before, but now and then a size is skipped. */
static TrainingPosition from_formation(Trainer *trainer, int fours) {
    for (;;) {
        int count = FORMATION_FEWEST + (int)(draw(trainer) % 3) + (int)(draw(trainer) % 3);
        Formation formation = formation_draw(draw(trainer), count);
        TrainingPosition position = {0};
        Packed tile = 5 + draw(trainer) % 4;
        for (int i = count - 1; i >= 0; i--) {
            tile += 1U + happens(trainer, 0.03F);
            place(&position, formation.cells[i], tile);
        }
        if (!formation.held_out && tile <= PACKED_MAX_TILE)
            return opening(trainer, fours, position);
    }
}

/* Draws a block. The first orders are the most usual, so they are drawn more often. Now and then
 * two tiles change places, which teaches the network what a bad order is worth. */
static Formation draw_block(Trainer *trainer, const Curriculum *curriculum) {
    unsigned among = (const unsigned[]){1, 7, BLOCK_ORDERS, BLOCK_ORDERS}[draw(trainer) % 4];
    if (happens(trainer, curriculum->snakes)) among = 1;
    Formation formation = formation_block((int)(draw(trainer) % among));
    if (happens(trainer, 0.1F)) {
        CoreCell *pair = &formation.cells[draw(trainer) % (BLOCK_TILES - 1)], first = pair[0];
        pair[0] = pair[1];
        pair[1] = first;
    }
    return formation;
}

/* Draws a position with a block. */
static TrainingPosition from_block(Trainer *trainer, const Curriculum *curriculum) {
    enum { SMALLEST_IN_RUN = 4 };

    /* Step 1. Choose the cells: a block, and a run of up to three more that leads away from it.
     * Without that run the network never finds out on which side the next tile belongs, and learns
     * only to put off the end. */
    Formation formation = draw_block(trainer, curriculum);
    int more = (int)(draw(trainer) % 4);
    formation_extend(&formation, draw(trainer), more);

    /* Step 2. Fill the cells with ever smaller tiles, skipping some sizes at random. */
    TrainingPosition position = {0};
    int placed = 0;
    for (Packed tile = PACKED_MAX_TILE; tile >= SMALLEST_IN_RUN && placed < formation.count;
         tile--) {
        float chance = tile == PACKED_MAX_TILE ? 0.2F
                       : placed < BLOCK_TILES  ? curriculum->unbroken
                                               : 0.6F;
        if (happens(trainer, chance)) place(&position, formation.cells[placed++], tile);
    }

    /* Step 3. Scatter small tiles. They mostly fill up the block's two rows, since otherwise the
     * network would slide the block into another shape. */
    for (int cell = 0; cell < PACKED_SIDE * PACKED_SIDE; cell++)
        if ((position.board >> 4 * cell & 15) == 0 && happens(trainer, cell < 8 ? 0.85F : 0.4F))
            place(&position, cell, 1 + draw(trainer) % 3);
    return position;
}

/* ---- Playing ---- */

/* What learning needs to know about one move of an episode. */
typedef struct {
    uint32_t tile_sum;
    int best_log_odds; /* of the best afterstate, whether or not it was played */
    float expected;    /* with a search: the mean of the next turn's best value, over all spawns */
    bool explored;     /* a random move was played in place of the best */
    Features features; /* of the afterstate that was played */
} EpisodeTurn;

typedef struct {
    /* The caller sets these. */
    int four, most_moves;
    float exploration; /* the share of random moves, which teach the network to mend mistakes */
    bool feeds_pools, searches;

    /* `play` sets these. Unless the game was lost, turns[moves] is a move that was evaluated but
     * not played. Its value stands for the rest of the game. */
    EpisodeTurn turns[EPISODE_MOVES + 1];
    int moves;
    bool lost;
} Episode;

/* Searches the network's favourite afterstate and its close rivals. Returns the best of those, and
 * sets `expected` to its value. */
static int choose_by_search(const Trainer *trainer, int fours, const Packed *after,
                            const int *log_odds, int count, int favourite, uint32_t tile_sum,
                            float *expected) {
    enum { PRUNING_MARGIN = 400 }; /* in log-odds; the odds are then a third lower */
    int best = favourite;
    *expected = mean_over_spawns(trainer, fours, (TrainingPosition){after[favourite], tile_sum});
    for (int i = 0; i < count; i++) {
        if (i == favourite || log_odds[i] + PRUNING_MARGIN < log_odds[favourite]) continue;
        float value = mean_over_spawns(trainer, fours, (TrainingPosition){after[i], tile_sum});
        if (value > *expected) *expected = value, best = i;
    }
    return best;
}

/* Plays one episode by a search or an epsilon-greedy policy, and leaves `position` where the
 * episode ended. If the episode feeds the pools, a position is saved each time the tile sum enters
 * a new pool. */
static void play(Trainer *trainer, TrainingPosition *position, Episode *episode) {
    for (episode->moves = 0;; episode->moves++) {
        Packed after[CORE_DIRECTIONS];
        Features features[CORE_DIRECTIONS];
        int log_odds[CORE_DIRECTIONS], best = 0, count = 0;
        packed_slide_all(&trainer->rules, position->board, after);
        for (int i = 0; i < CORE_DIRECTIONS; i++) {
            after[count] = after[i];
            count += after[i] != position->board;
        }
        episode->lost = count == 0;
        if (episode->lost) return;
        weigh(trainer, after, count, features, log_odds);
        for (int i = 1; i < count; i++)
            if (log_odds[i] > log_odds[best]) best = i;
        uint32_t sum = position->tile_sum;
        EpisodeTurn *turn = &episode->turns[episode->moves];
        *turn = (EpisodeTurn){.tile_sum = sum, .best_log_odds = log_odds[best]};
        int played = best;
        if (episode->searches) {
            played = choose_by_search(trainer, episode->four, after, log_odds, count, best, sum,
                                      &turn->expected);
        } else if (happens(trainer, episode->exploration)) {
            played = (int)(draw(trainer) % (unsigned)count);
            turn->explored = played != best;
        }
        turn->features = features[played];
        if (episode->moves == episode->most_moves || sum >= LAST_SUM) return;
        *position = spawn(trainer, episode->four, (TrainingPosition){after[played], sum});
        if (episode->feeds_pools && position->tile_sum / POOL_SUM != sum / POOL_SUM)
            remember(trainer, *position);
    }
}

/* ---- Learning ---- */

static inline int rounded(float value) { return (int)(value + copysignf(0.5F, value)); }

static inline float clamp(float value, float least, float most) {
    value = value < least ? least : value;
    return value > most ? most : value;
}

/* Returns the value of a turn's best afterstate, by the log-odds that it had during play. */
static float best_value(const Trainer *trainer, const EpisodeTurn *turn) {
    return value_of(trainer, turn->best_log_odds, turn->tile_sum);
}

/* Returns an afterstate's chance by the exact weights as they are at this moment. They may have
 * changed since the move was played, because later moves are learnt first. */
static float present_chance(const Trainer *trainer, const Features *features) {
    float sums[4] = {0};
    for (int feature = 0; feature < FEATURES; feature += 4) {
        UNROLLED
        for (int i = 0; i < 4; i++)
            sums[i] += trainer->weights[features->at[feature + i]].value;
    }
    return share_of(trainer, rounded(sums[0] + sums[1] + sums[2] + sums[3]));
}

/* Moves one weight in the direction of the error, unless it is pruned.
 *
 * Temporal coherence gives each weight its own learning rate, by the factor |net_error| /
 * total_error. That is near 1 while the errors point one way, and falls toward 0 once they cancel,
 * which means that the weight has settled. */
static inline void correct(Trainer *trainer, uint32_t index, RoundSettings settings, float error) {
    const float limit = NETWORK_MAX_WEIGHT;
    const float tiny = 1e-9F; /* a weight that has met no error yet learns at the full rate */
    Weight *weight = &trainer->weights[index];
    if (weight->total_error < 0) return;
    float coherence = (fabsf(weight->net_error) + tiny) / (weight->total_error + tiny);
    float change = settings.learning_rate * error * (settings.coherence ? coherence : 1);
    *weight = (Weight){clamp(weight->value + change, -limit, limit), weight->net_error + error,
                       weight->total_error + fabsf(error)};
    *rounded_weight(trainer, index) = (int16_t)rounded(weight->value);
}

/* Returns a penalty for a chance that is too high. A value is a ceiling times a chance, so the two
 * can drift in opposite directions. Without the penalty the ceilings slowly sink while the chances
 * rise toward 1, where the network cannot tell a safe move from a safer one. */
static float overconfidence(RoundSettings settings, float chance) {
    return 0.1F * fmaxf(0, chance - settings.curriculum->surest);
}

/* Updates the weights and the ceilings from one episode, working back from its last move.
 *
 * Values here are shares of the most that a game can be worth, so one move is worth 1 - DISCOUNT.
 * `future` is the lambda-return: the estimate of all that follows the move at hand. */
static void learn_episode(Trainer *trainer, RoundSettings settings, const Episode *episode) {
    const float lambda = episode->searches ? LAMBDA_WITH_SEARCH : LAMBDA;
    float future = episode->lost ? 0 : best_value(trainer, &episode->turns[episode->moves]);
    for (int move = episode->moves - 1; move >= 0; move--) {
        const EpisodeTurn *turn = &episode->turns[move], *soon = move > 1 ? turn - 2 : turn;
        float *ceiling = &trainer->ceilings[network_stage(turn->tile_sum)];
        float chance = present_chance(trainer, &turn->features), value = chance * *ceiling;

        /* A search has seen all the spawns, so the luck of the real one can be taken out. That is a
         * control variate: it leaves the mean of the targets as it is, and lowers their variance.
         */
        if (episode->searches) {
            bool ended_game = episode->lost && move == episode->moves - 1;
            future += turn->expected - (ended_game ? 0 : best_value(trainer, turn + 1));
        }

        /* Step 1. The TD target is this move plus the discounted future. The error is divided by
         * the ceiling, since the weights only decide the chance. */
        float target = 1 - DISCOUNT + DISCOUNT * future;
        float error = (target - value) / *ceiling - overconfidence(settings, chance);

        /* Step 2. Move the ceiling and all 96 weights toward the target. Meanwhile, prefetch the
         * weights that will be needed two moves from here. The ceilings of the network for
         * blocks stay at 1, for the reason that docs/player.md gives. */
        if (!settings.curriculum->for_blocks)
            *ceiling = clamp(*ceiling + CEILING_RATE * (target - value) * chance, 0.02F, 1);
        for (int feature = 0; feature < FEATURES; feature++) {
            __builtin_prefetch(&trainer->weights[soon->features.at[feature]]);
            correct(trainer, turn->features.at[feature], settings, error);
        }
        /* Step 3. Blend the target with the network's own value, to make the future of the move
         * before. Earlier moves are not to blame for a random one, so in that case their future is
         * the value of the move that should have been played. */
        future =
            turn->explored ? best_value(trainer, turn) : lambda * target + (1 - lambda) * value;
    }
}

/* Each episode continues the whole game, starts from a formation, or starts from a pool, in the
 * shares that the curriculum gives. */
RoundStats learn(Trainer *trainer, RoundSettings settings, uint64_t moves) {
    bool is_4x4 = trainer->rules.spare_rows == 0;
    RoundStats stats = {0};
    Episode episode = {.four = settings.four, .searches = settings.curriculum->searches};
    for (uint64_t played = 0; played < moves; played += (uint64_t)episode.moves) {
        episode.most_moves = EPISODE_MOVES;
        episode.exploration = RANDOM_MOVES;
        episode.feeds_pools = true;
        if (!is_4x4 || happens(trainer, settings.curriculum->whole_games)) {
            TrainingPosition *game = &trainer->whole_game;
            if (game->board == 0) *game = opening(trainer, settings.four, (TrainingPosition){0});
            if (is_4x4) episode.exploration = 0;
            play(trainer, game, &episode);
            if (episode.moves < EPISODE_MOVES || episode.lost) {
                stats.games++;
                stats.tile_sums += game->tile_sum;
                game->board = 0;
            }
        } else if (happens(trainer, settings.curriculum->formations)) {
            TrainingPosition start = settings.curriculum->for_blocks
                                         ? from_block(trainer, settings.curriculum)
                                         : from_formation(trainer, settings.four);
            episode.most_moves = FORMATION_MOVES;
            episode.feeds_pools = happens(trainer, settings.curriculum->adopted);
            play(trainer, &start, &episode);
            stats.formations++;
            stats.survived += !episode.lost;
        } else {
            TrainingPosition start = from_hard_pool(trainer, settings.four);
            play(trainer, &start, &episode);
        }
        learn_episode(trainer, settings, &episode);
    }
    return stats;
}

/* ---- Between rounds ---- */

/* A head that competes for a bucket, with the total error that it has met. */
typedef struct {
    float error;
    uint32_t head;
} BucketClaim;

static int by_most_error(const void *first, const void *second) {
    const BucketClaim *a = first, *b = second;
    if (a->error != b->error) return a->error > b->error ? -1 : 1;
    return a->head < b->head ? -1 : 1;
}

/* Ranks the heads by their total error, and gives bucket N to the head of rank N. A head that had a
 * bucket takes its weights along, and a head that had none starts from zeros. The busiest buckets
 * thus lie together on few pages of memory, which also makes learning faster. */
bool assign_buckets(Trainer *trainer) {
    enum { SLOTS = FIRST_OUTLINE - FIRST_SLOT };
    BucketClaim *claims = malloc(HEADS * sizeof *claims);
    Weight *slots = calloc(SLOTS, sizeof *slots);
    bool ready = claims && slots;
    if (ready) {
        size_t count = 0;
        for (uint32_t head = 0; head < HEADS; head++)
            if (trainer->weights[head].total_error > 0 || trainer->heads[head].bucket != 0)
                claims[count++] = (BucketClaim){trainer->weights[head].total_error, head};
        qsort(claims, count, sizeof *claims, by_most_error);
        for (size_t rank = 1; rank <= count; rank++) {
            uint16_t *bucket = &trainer->heads[claims[rank - 1].head].bucket;
            if (rank < NETWORK_OWN_BUCKETS && *bucket != 0)
                memcpy(&slots[rank * BUCKET_SIZE],
                       &trainer->weights[FIRST_SLOT + *bucket * BUCKET_SIZE],
                       BUCKET_SIZE * sizeof *slots);
            *bucket = (uint16_t)(rank < NETWORK_OWN_BUCKETS ? rank : 0);
        }
        for (int slot = BUCKET_SIZE; slot < SLOTS; slot++) {
            trainer->weights[FIRST_SLOT + slot] = slots[slot];
            trainer->rounded[slot] = (int16_t)rounded(slots[slot].value);
        }
    }
    free(claims);
    free(slots);
    return ready;
}

void forget_errors(Trainer *trainer, float kept) {
    for (int index = 0; index < WEIGHTS; index++) {
        Weight *weight = &trainer->weights[index];
        if (index / BUCKET_SIZE == FIRST_SLOT / BUCKET_SIZE) continue; /* bucket 0 stays pruned */
        weight->net_error *= kept;
        weight->total_error = fmaxf(0, weight->total_error) * kept;
    }
}
