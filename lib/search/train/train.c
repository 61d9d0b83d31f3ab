/* Trains the network of one board size from nothing, and prints it as a C array.
 *
 *     train RxC CHECKPOINT
 *
 * It saves the checkpoint after each round, and resumes from it. Progress goes to standard error.
 */
#include "search/train/train.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    int rows, columns;
    int rounds, million_moves; /* in each round */
    size_t kibibytes;          /* its share of the 2 MiB that the weights may take */
} Plan;

static const Plan plans[] = {
    {"4x4", 4, 4, 60, 20, 1536},
    {"3x4", 3, 4, 30, 5, 272},
    {"3x3", 3, 3, 40, 5, 200},
    {"2x4", 2, 4, 20, 3, 36},
};

/* The first rounds are short and learn at a plain rate, which finds a way to play at all. The last
 * quarter learns ever more gently, and prunes by degrees so that the other weights can adapt. */
enum { PLAIN_ROUNDS = 3 };

static bool run_round(Trainer *trainer, const Plan *plan) {
    bool plain = trainer->round < PLAIN_ROUNDS;
    float to_come = fminf(1, 4 * (float)(plan->rounds - trainer->round) / (float)plan->rounds);
    Lesson lesson = {.step = plain ? 16 : 16 + 48 * to_come,
                     .coherence = !plain,
                     .from_pools = plan->rows == PACKED_SIDE};
    uint64_t moves = (uint64_t)plan->million_moves * (plain ? 250000 : 1000000);
    Progress progress = learn(trainer, lesson, moves);
    fprintf(stderr, "%s: round %d of %d: games end with tiles that add up to %.0f\n", plan->name,
            ++trainer->round, plan->rounds, (double)progress.tile_sums / (double)progress.games);
    if (to_come < 1) {
        prune(trainer, (size_t)(1024 * (float)plan->kibibytes * (0.8F + to_come)));
        return true;
    }
    if (!assign_blocks(trainer)) return false;
    forget_errors(trainer, trainer->round == PLAIN_ROUNDS ? 1e-6F : 0.9F);
    return true;
}

static bool start(Trainer *trainer, const Plan *plan, const char *checkpoint) {
    FILE *file = fopen(checkpoint, "rb");
    if (file) {
        errno = EINVAL; /* if it is too short */
        bool whole = fread(trainer, sizeof *trainer, 1, file) == 1;
        return fclose(file) == 0 && whole;
    }
    network_prepare(&trainer->network, plan->rows, plan->columns);
    for (int stage = 0; stage < NETWORK_STAGES; stage++)
        trainer->ceilings[stage] = 1;
    return errno == ENOENT && assign_blocks(trainer);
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

static bool train(Trainer *trainer, const Plan *plan, const char *checkpoint) {
    if (!trainer || !start(trainer, plan, checkpoint)) return false;
    while (trainer->round < plan->rounds)
        if (!run_round(trainer, plan) || !save(trainer, checkpoint)) return false;
    printf("/* Written by `make tune`. */\nstatic const uint64_t weights_%s[] = {\n", plan->name);
    write_weights(trainer, 1024 * plan->kibibytes, stdout);
    return puts("};") >= 0 && fflush(stdout) == 0;
}

int main(int argc, char **argv) {
    for (size_t i = 0; argc == 3 && i < sizeof plans / sizeof *plans; i++) {
        if (strcmp(argv[1], plans[i].name) != 0) continue;
        Trainer *trainer = calloc(1, sizeof *trainer);
        bool done = train(trainer, &plans[i], argv[2]);
        if (!done) perror(argv[2]);
        free(trainer);
        return done ? 0 : 1;
    }
    fputs("usage: train 4x4|3x4|3x3|2x4 CHECKPOINT\n", stderr);
    return 2;
}
