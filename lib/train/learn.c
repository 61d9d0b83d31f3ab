/* Learning by self-play: TD(lambda) on afterstates, with temporal coherence.
 *
 * The network plays a short episode with no search. Then, from the last move back to the first,
 * each afterstate's value is moved toward what followed it. */
#include "search/hint.h"
#include "train/formation.h"
#include "train/train.h"

#include <math.h>
#include <stdlib.h>

enum { EPISODE_MOVES = 256, FORMATION_MOVES = 160, LAST_SUM = 65536 + 256 };

#define DISCOUNT (1 - 1.0F / HINT_HORIZON)
#define LAMBDA 0.5F
#define LAMBDA_WITH_SEARCH 0.8F /* targets without luck can look further ahead */
#define CEILING_STEP 0.005F
#define RANDOM_MOVES 0.002F /* the share of moves that are made at random */

void trainer_prepare(Trainer *trainer, int rows, int columns, bool for_blocks) {
    packed_build_rules(&trainer->rules, rows, columns);
    ranks_build(&trainer->ranks, for_blocks);
    chances_build(&trainer->chances);
    for (int stage = 0; stage < NETWORK_STAGES; stage++)
        trainer->ceilings[stage] = 1;
    for (int slot = 0; slot < BLOCK_SIZE; slot++)
        trainer->weights[FIRST_SLOT + slot].total_error = PRUNED;
}

/* ---- Weighing boards ---- */

enum { FEATURES = 3 * TUPLES };

/* The weights that a board selects. */
typedef struct {
    uint32_t at[FEATURES];
} Features;

/* Boards cost less together, as their cache misses overlap. */
static void weigh(const Trainer *trainer, const Packed *boards, int count, Features *features,
                  int *log_odds) {
    for (int i = 0; i < count; i++) {
        Tuples tuples;
        uint32_t *at = features[i].at;
        tuples_find(&trainer->rules, ranks_rename(&trainer->ranks, boards[i]), &tuples);
        for (int tuple = 0; tuple < TUPLES; tuple++) {
            uint32_t head = tuples.heads[tuple], slot = tuples.slots[tuple];
            at[tuple] = head;
            at[TUPLES + tuple] =
                FIRST_OUTLINE + outline_block(head) * BLOCK_SIZE + outline_slot(head, slot);
            at[2 * TUPLES + tuple] = FIRST_SLOT + slot;
        }
        for (int tuple = 0; tuple < TUPLES; tuple++) {
            __builtin_prefetch(&trainer->heads[at[tuple]]);
            __builtin_prefetch(&trainer->rounded[at[TUPLES + tuple] - FIRST_SLOT]);
        }
    }
    for (int i = 0; i < count; i++) {
        int sum = 0;
        for (uint32_t *at = features[i].at; at < features[i].at + TUPLES; at++) {
            sum += trainer->heads[*at].rounded;
            at[2 * TUPLES] += trainer->heads[*at].block * (uint32_t)BLOCK_SIZE;
            __builtin_prefetch(&trainer->rounded[at[2 * TUPLES] - FIRST_SLOT]);
        }
        log_odds[i] = sum;
    }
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

static float share_of(const Trainer *trainer, int log_odds) {
    return (float)chance_of(&trainer->chances, log_odds) / NETWORK_CERTAIN;
}

static float value_of(const Trainer *trainer, int log_odds, uint32_t tile_sum) {
    return share_of(trainer, log_odds) * trainer->ceilings[network_stage(tile_sum)];
}

/* A search of depth 1: the mean, over an afterstate's spawns, of the value of the best reply. All
 * the replies are listed first, so that they can be weighed together. */
static float mean_over_spawns(const Trainer *trainer, int fours, Situation afterstate) {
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

/* The trainer's one random stream. No seed's game is ever played from its start. */
static uint64_t draw(Trainer *trainer) { return core_draw(0x7EAC4E2, ++trainer->draws); }

static bool happens(Trainer *trainer, float chance) {
    return (float)(draw(trainer) >> 40) < chance * (1 << 24);
}

static Situation spawn(Trainer *trainer, int fours, Situation before) {
    Packed empty = packed_empty_cells(&trainer->rules, before.board);
    uint64_t random = draw(trainer), four = (int)((random & UINT32_MAX) * 100 >> 32) < fours;
    int count = empty == 0x1111111111111111 ? 16 : packed_count(empty);
    for (uint64_t skip = (random >> 32) * (uint64_t)count >> 32; skip > 0; skip--)
        empty &= empty - 1;
    return (Situation){before.board | (empty & -empty) << four, before.tile_sum + (2U << four)};
}

static Situation opening(Trainer *trainer, int fours, Situation before) {
    return spawn(trainer, fours, spawn(trainer, fours, before));
}

static void place(Situation *situation, int cell, Packed tile) {
    situation->board |= tile << 4 * cell;
    situation->tile_sum += 1U << tile;
}

static void remember(Trainer *trainer, Situation situation) {
    uint32_t pool = situation.tile_sum / POOL_SUM;
    if (pool >= POOLS) return;
    uint32_t *count = &trainer->pools[pool].count;
    uint64_t place = *count < POOL_SIZE ? (*count)++ : draw(trainer) % POOL_SIZE;
    trainer->pools[pool].situations[place] = situation;
}

/* Each bit of a pool's number is a large tile, and games are lost where there are many of those.
 * So most bits are set, and play starts there or just before. */
static Situation from_hard_pool(Trainer *trainer, int fours) {
    uint64_t pool = happens(trainer, 0.2F);
    for (int bit = 0; bit < 8; bit++)
        pool = 2 * pool + happens(trainer, 0.8F);
    if (pool >= 2) pool -= draw(trainer) % 3;
    while (pool > 0 && trainer->pools[pool].count == 0)
        pool /= 2;
    if (pool == 0) return opening(trainer, fours, (Situation){0});
    return trainer->pools[pool].situations[draw(trainer) % trainer->pools[pool].count];
}

/* Left alone, the network would only know its own way to arrange large tiles. The smallest is from
 * 64 to 512, and now and then one is missing from the run. */
static Situation from_formation(Trainer *trainer, int fours) {
    for (;;) {
        int count = FORMATION_FEWEST + (int)(draw(trainer) % 3) + (int)(draw(trainer) % 3);
        Formation formation = formation_draw(draw(trainer), count);
        Situation situation = {0};
        Packed tile = 5 + draw(trainer) % 4;
        for (int i = count - 1; i >= 0; i--) {
            tile += 1U + happens(trainer, 0.03F);
            place(&situation, formation.cells[i], tile);
        }
        if (!formation.held_out && tile <= PACKED_MAX_TILE)
            return opening(trainer, fours, situation);
    }
}

/* The first orders are the most usual, so they are drawn more often. Now and then two tiles change
 * places, which teaches the network what a bad order is worth. */
static Formation draw_block(Trainer *trainer, const Course *course) {
    unsigned among = (const unsigned[]){1, 7, BLOCK_ORDERS, BLOCK_ORDERS}[draw(trainer) % 4];
    if (happens(trainer, course->snakes)) among = 1;
    Formation formation = formation_block((int)(draw(trainer) % among));
    if (happens(trainer, 0.1F)) {
        CoreCell *pair = &formation.cells[draw(trainer) % (BLOCK_TILES - 1)], first = pair[0];
        pair[0] = pair[1];
        pair[1] = first;
    }
    return formation;
}

/* A block, and a run of up to three smaller tiles that leads away from it. Without that run the
 * network never finds out on which side the next tile belongs, and learns only to put off the end.
 * Small tiles mostly fill the block's two rows, or it would slide the block into another shape. */
static Situation from_block(Trainer *trainer, const Course *course) {
    enum { SMALLEST_IN_RUN = 4 };
    Formation formation = draw_block(trainer, course);
    int more = (int)(draw(trainer) % 4);
    formation_extend(&formation, draw(trainer), more);

    Situation situation = {0};
    int placed = 0;
    for (Packed tile = PACKED_MAX_TILE; tile >= SMALLEST_IN_RUN && placed < formation.count;
         tile--) {
        float chance = tile == PACKED_MAX_TILE ? 0.2F
                       : placed < BLOCK_TILES  ? course->unbroken
                                               : 0.6F;
        if (happens(trainer, chance)) place(&situation, formation.cells[placed++], tile);
    }
    for (int cell = 0; cell < PACKED_SIDE * PACKED_SIDE; cell++)
        if ((situation.board >> 4 * cell & 15) == 0 && happens(trainer, cell < 8 ? 0.85F : 0.4F))
            place(&situation, cell, 1 + draw(trainer) % 3);
    return situation;
}

/* ---- Playing ---- */

typedef struct {
    uint32_t tile_sum;
    int best_log_odds;
    float expected;    /* with a search: the mean of the next turn's best value, over all spawns */
    bool explored;     /* a random move was played, so that it also learns to mend mistakes */
    Features features; /* of the afterstate that was played */
} Turn;

typedef struct {
    int four, most_moves;
    float exploration;
    bool feeds_pools, searches;

    Turn turns[EPISODE_MOVES + 1]; /* the last is only looked at, unless the game was lost */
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
    *expected = mean_over_spawns(trainer, fours, (Situation){after[favourite], tile_sum});
    for (int i = 0; i < count; i++) {
        if (i == favourite || log_odds[i] + PRUNING_MARGIN < log_odds[favourite]) continue;
        float value = mean_over_spawns(trainer, fours, (Situation){after[i], tile_sum});
        if (value > *expected) *expected = value, best = i;
    }
    return best;
}

static void play(Trainer *trainer, Situation *situation, Episode *episode) {
    for (episode->moves = 0;; episode->moves++) {
        Packed after[CORE_DIRECTIONS];
        Features features[CORE_DIRECTIONS];
        int log_odds[CORE_DIRECTIONS], best = 0, count = 0;
        packed_slide_all(&trainer->rules, situation->board, after);
        for (int i = 0; i < CORE_DIRECTIONS; i++) {
            after[count] = after[i];
            count += after[i] != situation->board;
        }
        episode->lost = count == 0;
        if (episode->lost) return;
        weigh(trainer, after, count, features, log_odds);
        for (int i = 1; i < count; i++)
            if (log_odds[i] > log_odds[best]) best = i;
        uint32_t sum = situation->tile_sum;
        Turn *turn = &episode->turns[episode->moves];
        *turn = (Turn){.tile_sum = sum, .best_log_odds = log_odds[best]};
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
        *situation = spawn(trainer, episode->four, (Situation){after[played], sum});
        if (episode->feeds_pools && situation->tile_sum / POOL_SUM != sum / POOL_SUM)
            remember(trainer, *situation);
    }
}

/* ---- Learning ---- */

static inline int rounded(float value) { return (int)(value + copysignf(0.5F, value)); }

static inline float clamp(float value, float least, float most) {
    value = value < least ? least : value;
    return value > most ? most : value;
}

static float best_value(const Trainer *trainer, const Turn *turn) {
    return value_of(trainer, turn->best_log_odds, turn->tile_sum);
}

static float present_chance(const Trainer *trainer, const Features *features) {
    float sums[4] = {0};
    for (int feature = 0; feature < FEATURES; feature += 4) {
        UNROLLED
        for (int i = 0; i < 4; i++)
            sums[i] += trainer->weights[features->at[feature + i]].value;
    }
    return share_of(trainer, rounded(sums[0] + sums[1] + sums[2] + sums[3]));
}

static inline void correct(Trainer *trainer, uint32_t index, Lesson lesson, float error) {
    const float limit = NETWORK_MAX_WEIGHT;
    const float tiny = 1e-9F; /* a weight that has met no error yet learns at the full rate */
    Weight *weight = &trainer->weights[index];
    if (weight->total_error < 0) return;
    float coherence = (fabsf(weight->net_error) + tiny) / (weight->total_error + tiny);
    float change = lesson.step * error * (lesson.coherence ? coherence : 1);
    *weight = (Weight){clamp(weight->value + change, -limit, limit), weight->net_error + error,
                       weight->total_error + fabsf(error)};
    *rounded_weight(trainer, index) = (int16_t)rounded(weight->value);
}

/* Left alone, the ceilings slowly sink while the chances rise toward 1, where the network can no
 * longer tell a safe move from a safer one. So a chance that is too high counts as an error. */
static float overconfidence(Lesson lesson, float chance) {
    return 0.1F * fmaxf(0, chance - lesson.course->surest);
}

/* Values here are shares of the most that a game can be worth. */
static void learn_episode(Trainer *trainer, Lesson lesson, const Episode *episode) {
    const float lambda = episode->searches ? LAMBDA_WITH_SEARCH : LAMBDA;
    float future = episode->lost ? 0 : best_value(trainer, &episode->turns[episode->moves]);
    for (int move = episode->moves - 1; move >= 0; move--) {
        const Turn *turn = &episode->turns[move], *soon = move > 1 ? turn - 2 : turn;
        float *ceiling = &trainer->ceilings[network_stage(turn->tile_sum)];
        float chance = present_chance(trainer, &turn->features), value = chance * *ceiling;
        /* A search has seen all the spawns, so the luck of the real one can be taken out. That is a
         * control variate: it leaves the mean of the targets as it is, and lowers their variance.
         */
        if (episode->searches) {
            bool ended_game = episode->lost && move == episode->moves - 1;
            future += turn->expected - (ended_game ? 0 : best_value(trainer, turn + 1));
        }
        float target = 1 - DISCOUNT + DISCOUNT * future;
        float error = (target - value) / *ceiling - overconfidence(lesson, chance);
        /* The ceilings of the network for blocks stay at 1; docs/player.md says why. */
        if (!lesson.course->for_blocks)
            *ceiling = clamp(*ceiling + CEILING_STEP * (target - value) * chance, 0.02F, 1);
        for (int feature = 0; feature < FEATURES; feature++) {
            __builtin_prefetch(&trainer->weights[soon->features.at[feature]]);
            correct(trainer, turn->features.at[feature], lesson, error);
        }
        /* The moves before a random one are not to blame for it. */
        future =
            turn->explored ? best_value(trainer, turn) : lambda * target + (1 - lambda) * value;
    }
}

Progress learn(Trainer *trainer, Lesson lesson, uint64_t moves) {
    bool is_4x4 = trainer->rules.spare_rows == 0;
    Progress progress = {0};
    Episode episode = {.four = lesson.four, .searches = lesson.course->searches};
    for (uint64_t played = 0; played < moves; played += (uint64_t)episode.moves) {
        episode.most_moves = EPISODE_MOVES;
        episode.exploration = RANDOM_MOVES;
        episode.feeds_pools = true;
        if (!is_4x4 || happens(trainer, lesson.course->whole_games)) {
            Situation *game = &trainer->whole_game;
            if (game->board == 0) *game = opening(trainer, lesson.four, (Situation){0});
            if (is_4x4) episode.exploration = 0;
            play(trainer, game, &episode);
            if (episode.moves < EPISODE_MOVES || episode.lost) {
                progress.games++;
                progress.tile_sums += game->tile_sum;
                game->board = 0;
            }
        } else if (happens(trainer, lesson.course->formations)) {
            Situation start = lesson.course->for_blocks ? from_block(trainer, lesson.course)
                                                        : from_formation(trainer, lesson.four);
            episode.most_moves = FORMATION_MOVES;
            episode.feeds_pools = happens(trainer, lesson.course->adopted);
            play(trainer, &start, &episode);
            progress.formations++;
            progress.survived += !episode.lost;
        } else {
            Situation start = from_hard_pool(trainer, lesson.four);
            play(trainer, &start, &episode);
        }
        learn_episode(trainer, lesson, &episode);
    }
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
    enum { SLOTS = FIRST_OUTLINE - FIRST_SLOT };
    Claim *claims = malloc(HEADS * sizeof *claims);
    Weight *slots = calloc(SLOTS, sizeof *slots);
    bool ready = claims && slots;
    if (ready) {
        size_t count = 0;
        for (uint32_t head = 0; head < HEADS; head++)
            if (trainer->weights[head].total_error > 0 || trainer->heads[head].block != 0)
                claims[count++] = (Claim){trainer->weights[head].total_error, head};
        qsort(claims, count, sizeof *claims, by_most_error);
        for (size_t rank = 1; rank <= count; rank++) {
            uint16_t *block = &trainer->heads[claims[rank - 1].head].block;
            if (rank < NETWORK_OWN_BLOCKS && *block != 0)
                memcpy(&slots[rank * BLOCK_SIZE],
                       &trainer->weights[FIRST_SLOT + *block * BLOCK_SIZE],
                       BLOCK_SIZE * sizeof *slots);
            *block = (uint16_t)(rank < NETWORK_OWN_BLOCKS ? rank : 0);
        }
        for (int slot = BLOCK_SIZE; slot < SLOTS; slot++) {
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
        if (index / BLOCK_SIZE == FIRST_SLOT / BLOCK_SIZE) continue;
        weight->net_error *= kept;
        weight->total_error = fmaxf(0, weight->total_error) * kept;
    }
}
