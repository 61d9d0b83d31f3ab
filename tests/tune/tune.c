/* Tunes the 4x4 evaluation by self-play, and prints lib/search/weights.h.
 *
 * A large teacher learns by temporal differences. The few weights that the
 * engine keeps then learn to make its choices. No libm is used, so that any machine with IEEE
 * arithmetic and no fused multiply-add prints the same. */
#include "pupil.h"
#include "teacher.h"

#include <stdio.h>
#include <stdlib.h>

enum { WEIGHT_OF_ONE = 8192, WEIGHTS_A_LINE = 14 };

static void print_weights(const float weights[TRAITS]) {
    puts("/* The weight of each trait. Made by `make tune`: do not edit. */\n"
         "#ifndef SEARCH_WEIGHTS_H\n#define SEARCH_WEIGHTS_H\n\n"
         "#include \"search/traits.h\"\n\n"
         "/* clang-format off */\nstatic const int16_t trait_weights[TRAITS] = {");
    for (int i = 0; i < TRAITS; i++) {
        int rounded = (int)(weights[i] * WEIGHT_OF_ONE + (weights[i] < 0 ? -0.5F : 0.5F));
        bool ends_line = (i + 1) % WEIGHTS_A_LINE == 0 || i + 1 == TRAITS;
        printf("%6d,%s", rounded, ends_line ? "\n" : "");
    }
    puts("};\n/* clang-format on */\n\n#endif");
}

int main(void) {
    static Trainer trainer;
    static Teacher teacher;
    static Model pupil;
    packed_build_slides(&trainer.slides);
    fputs("tune: training the teacher\n", stderr);
    teacher_train(&teacher, &trainer);
    fputs("tune: training the weights\n", stderr);
    pupil_train(&pupil, &teacher.model, &trainer);
    print_weights(pupil.weights);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
