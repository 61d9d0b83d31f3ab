/* Trains one network, and writes its file of weights to standard output.
 *
 *     train NETWORK CHECKPOINT [PARENT]
 *
 * NETWORK names one of the plans below. The file CHECKPOINT is saved after each round, and a run
 * resumes from it if it exists. Otherwise training starts from nothing, or from PARENT, which is
 * the last checkpoint of another network for the same size of board. Progress goes to standard
 * error. */
#include "train/train.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* How to train one network. run_round explains the plain rounds and the pruning rounds. */
typedef struct {
    const char *name;
    const Curriculum *curriculum;
    int rows, columns, four;
    int rounds, million_moves; /* the number of rounds, and the millions of moves in each */
    int plain_rounds, pruning_rounds;
    float errors_kept; /* the share of errors kept after the plain rounds; less learns faster */
    size_t kibibytes;  /* its share of the 6 MiB that the weights may take */
} TrainingPlan;

/* A 4x4 network first meets all kinds of formation (`broad`). The main network then concentrates on
 * the positions of its own games (`own_play`), where it has to tell safe moves from safer ones. */
static const Curriculum broad = {
    .whole_games = 0.12F, .formations = 0.4F, .adopted = 0.1F, .surest = 0.94F};
static const Curriculum own_play = {.whole_games = 0.3F, .formations = 0.2F, .surest = 0.985F};

/* The network for blocks starts every episode from a block, and learns in four stages:
 *
 * 1. The snake order alone. In the snake, the next tile belongs on a different side of the block
 * than in most orders, and the network would be slow to find that out if it met them all together.
 * 2. All the orders.
 * 3. The same with a search. Without one the network wins so few of these endgames that it mostly
 *    learns how to put off the end.
 * 4. Mostly the hardest case, which is the snake from 16384 down to 512. */
#define BLOCKS .formations = 1, .surest = 1, .for_blocks = true
static const Curriculum snake = {BLOCKS, .unbroken = 0.8F, .snakes = 1};
static const Curriculum all_orders = {BLOCKS, .unbroken = 0.8F};
static const Curriculum with_search = {BLOCKS, .unbroken = 0.8F, .searches = true};
static const Curriculum hard_blocks = {BLOCKS, .unbroken = 0.92F, .snakes = 0.45F,
                                       .searches = true};

/* 4x4-stem and the numbered stages are only parents, and are not built into the engine. train.mk
 * says which network continues from which. */
static const TrainingPlan plans[] = {
    {"4x4-stem", &broad, 4, 4, 10, 23, 20, 3, 0, 1e-6F, 2400},
    {"4x4", &own_play, 4, 4, 10, 30, 20, 0, 8, 1, 2400},
    {"4x4-fours", &broad, 4, 4, 50, 16, 20, 0, 6, 0.03F, 920},
    {"4x4-block-1", &snake, 4, 4, 10, 8, 10, 3, 0, 1e-6F, 2040},
    {"4x4-block-2", &all_orders, 4, 4, 10, 11, 20, 0, 0, 1, 2040},
    {"4x4-block-3", &with_search, 4, 4, 10, 12, 3, 0, 5, 1, 2040},
    {"4x4-block", &hard_blocks, 4, 4, 10, 12, 3, 0, 5, 0.03F, 2040},
    {"3x4", &broad, 3, 4, 10, 60, 10, 3, 20, 1e-6F, 480},
    {"3x3", &broad, 3, 3, 10, 50, 10, 3, 10, 1e-6F, 290},
};

/* Runs the next round. Returns false when out of memory. A plan has up to three phases:
 *
 * 1. Plain rounds are a quarter as long as the others, and use one fixed learning rate. They find a
 *    way to play at all.
 * 2. The main rounds use temporal coherence. After each of these, and each plain round, old errors
 *    fade a little and the buckets are assigned anew.
 * 3. Pruning rounds lower the learning rate step by step. Each prunes to a smaller size than the
 *    one before, so that the remaining weights can adapt. */
static bool run_round(Trainer *trainer, const TrainingPlan *plan, RoundStats *stats) {
    bool plain = trainer->round < plan->plain_rounds;
    int left = plan->rounds - trainer->round;
    float to_come = left < plan->pruning_rounds ? (float)left / (float)plan->pruning_rounds : 1;
    RoundSettings settings = {plan->curriculum, plan->four, plain ? 11 : 11 + 37 * to_come, !plain};
    if (trainer->round == plan->plain_rounds) forget_errors(trainer, plan->errors_kept);
    *stats = learn(trainer, settings, (uint64_t)plan->million_moves * (plain ? 250000 : 1000000));
    trainer->round++;
    if (to_come < 1) {
        prune(trainer, (size_t)(1024 * (float)plan->kibibytes * (0.8F + to_come)));
        return true;
    }
    forget_errors(trainer, 0.9F);
    return assign_buckets(trainer);
}

static void report(const TrainingPlan *plan, int round, RoundStats stats) {
    fprintf(stderr, "%s: round %d of %d", plan->name, round, plan->rounds);
    if (stats.games > 0)
        fprintf(stderr, "; games end with tiles that add up to %.0f",
                (double)stats.tile_sums / (double)stats.games);
    if (stats.formations > 0)
        fprintf(stderr, "; %.1f%% of formations survive",
                100 * (double)stats.survived / (double)stats.formations);
    fputc('\n', stderr);
}

static bool load(Trainer *trainer, const char *checkpoint) {
    FILE *file = fopen(checkpoint, "rb");
    if (!file) return false;
    errno = EINVAL; /* if it is too short */
    bool whole = fread(trainer, sizeof *trainer, 1, file) == 1;
    return fclose(file) == 0 && whole;
}

/* Writes to a temporary file and renames it, so that an interrupted run keeps a whole
 * checkpoint. */
static bool save(const Trainer *trainer, const char *checkpoint) {
    char draft[FILENAME_MAX];
    snprintf(draft, sizeof draft, "%s.new", checkpoint);
    FILE *file = fopen(draft, "wb");
    if (!file) return false;
    bool whole = fwrite(trainer, sizeof *trainer, 1, file) == 1;
    return fclose(file) == 0 && whole && rename(draft, checkpoint) == 0;
}

/* Runs the plan's remaining rounds and prints the weights. Returns NULL on success, or else a name
 * for what failed, to be passed to perror. */
static const char *train(Trainer *trainer, const TrainingPlan *plan, const char *checkpoint,
                         const char *parent) {
    if (!trainer) return plan->name;
    if (!load(trainer, checkpoint)) {
        if (errno != ENOENT) return checkpoint;
        if (!parent)
            trainer_prepare(trainer, plan->rows, plan->columns, plan->curriculum->for_blocks);
        if (parent && !load(trainer, parent)) return parent;
        trainer->round = 0;
    }
    for (RoundStats stats; trainer->round < plan->rounds; report(plan, trainer->round, stats))
        if (!run_round(trainer, plan, &stats) || !save(trainer, checkpoint)) return checkpoint;
    write_weights(trainer, 1024 * plan->kibibytes, stdout);
    return fflush(stdout) == 0 && !ferror(stdout) ? NULL : "standard output";
}

int main(int argc, char **argv) {
    for (size_t i = 0; (argc == 3 || argc == 4) && i < COUNT_OF(plans); i++) {
        if (strcmp(argv[1], plans[i].name) != 0) continue;
        Trainer *trainer = calloc(1, sizeof *trainer);
        const char *failed = train(trainer, &plans[i], argv[2], argv[3]);
        if (failed) perror(failed);
        free(trainer);
        return failed ? 1 : 0;
    }
    fputs("usage: train NETWORK CHECKPOINT [PARENT]\nThe networks are:", stderr);
    for (size_t i = 0; i < COUNT_OF(plans); i++)
        fprintf(stderr, " %s", plans[i].name);
    fputc('\n', stderr);
    return 2;
}
