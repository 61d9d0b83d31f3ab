/* Trains one network, and prints its weights.
 *
 *     train NETWORK CHECKPOINT [PARENT]
 *
 * It saves the checkpoint after each round, and resumes from it. It starts from nothing, or from
 * the last checkpoint of a parent network of the same size. Progress goes to standard error. */
#include "train/train.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    const Course *course;
    int rows, columns, four;
    int rounds, million_moves; /* in each round */
    int plain_rounds, pruning_rounds;
    float errors_kept; /* once the plain rounds are over; the fewer, the faster it then learns */
    size_t kibibytes;  /* its share of the 6 MiB that the weights may take */
} Plan;

/* A network first meets every formation. The main one then dwells on its own way to play, in which
 * it has to tell safe moves from safer ones. */
static const Course broad = {
    .whole_games = 0.12F, .formations = 0.4F, .adopted = 0.1F, .surest = 0.94F};
static const Course own_play = {.whole_games = 0.3F, .formations = 0.2F, .surest = 0.985F};

/* The network for blocks sees nothing else, and learns in four stages. It begins with the snake
 * alone, whose next tile belongs on another side than that of most orders. Then it meets every
 * order. Without a search it wins few of these endgames, and learns mostly how to put off the end,
 * so the last two stages search. The very last dwells on the hardest case, which is the snake from
 * 16384 to 512. */
#define BLOCKS .formations = 1, .surest = 1, .for_blocks = true
static const Course snake = {BLOCKS, .unbroken = 0.8F, .snakes = 1};
static const Course all_orders = {BLOCKS, .unbroken = 0.8F};
static const Course with_search = {BLOCKS, .unbroken = 0.8F, .searches = true};
static const Course hard_blocks = {BLOCKS, .unbroken = 0.92F, .snakes = 0.45F, .searches = true};

/* train.mk says which of these goes on from which. */
static const Plan plans[] = {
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

/* The first rounds are short and learn at a plain rate, which finds a way to play at all. The last
 * learn ever more gently, and prune by degrees so that the other weights can adapt. */
static bool run_round(Trainer *trainer, const Plan *plan, Progress *progress) {
    bool plain = trainer->round < plan->plain_rounds;
    int left = plan->rounds - trainer->round;
    float to_come = left < plan->pruning_rounds ? (float)left / (float)plan->pruning_rounds : 1;
    Lesson lesson = {plan->course, plan->four, plain ? 11 : 11 + 37 * to_come, !plain};
    if (trainer->round == plan->plain_rounds) forget_errors(trainer, plan->errors_kept);
    *progress = learn(trainer, lesson, (uint64_t)plan->million_moves * (plain ? 250000 : 1000000));
    trainer->round++;
    if (to_come < 1) {
        prune(trainer, (size_t)(1024 * (float)plan->kibibytes * (0.8F + to_come)));
        return true;
    }
    forget_errors(trainer, 0.9F);
    return assign_blocks(trainer);
}

static void report(const Plan *plan, int round, Progress progress) {
    fprintf(stderr, "%s: round %d of %d", plan->name, round, plan->rounds);
    if (progress.games > 0)
        fprintf(stderr, "; games end with tiles that add up to %.0f",
                (double)progress.tile_sums / (double)progress.games);
    if (progress.formations > 0)
        fprintf(stderr, "; %.1f%% of formations survive",
                100 * (double)progress.survived / (double)progress.formations);
    fputc('\n', stderr);
}

static bool load(Trainer *trainer, const char *checkpoint) {
    FILE *file = fopen(checkpoint, "rb");
    if (!file) return false;
    errno = EINVAL; /* if it is too short */
    bool whole = fread(trainer, sizeof *trainer, 1, file) == 1;
    return fclose(file) == 0 && whole;
}

/* The new checkpoint takes the old one's name only once it is whole. */
static bool save(const Trainer *trainer, const char *checkpoint) {
    char draft[FILENAME_MAX];
    snprintf(draft, sizeof draft, "%s.new", checkpoint);
    FILE *file = fopen(draft, "wb");
    if (!file) return false;
    bool whole = fwrite(trainer, sizeof *trainer, 1, file) == 1;
    return fclose(file) == 0 && whole && rename(draft, checkpoint) == 0;
}

/* Returns what failed, or NULL. */
static const char *train(Trainer *trainer, const Plan *plan, const char *checkpoint,
                         const char *parent) {
    if (!trainer) return plan->name;
    if (!load(trainer, checkpoint)) {
        if (errno != ENOENT) return checkpoint;
        if (!parent) trainer_prepare(trainer, plan->rows, plan->columns, plan->course->for_blocks);
        if (parent && !load(trainer, parent)) return parent;
        trainer->round = 0;
    }
    for (Progress progress; trainer->round < plan->rounds; report(plan, trainer->round, progress))
        if (!run_round(trainer, plan, &progress) || !save(trainer, checkpoint)) return checkpoint;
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
