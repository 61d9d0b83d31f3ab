/* Tests whether something happened about as often as its chances say. */
#ifndef AUDIT_SIGNIFICANCE_H
#define AUDIT_SIGNIFICANCE_H

#include <stdbool.h>
#include <stdint.h>

/* How often something happened, and how often it should have: the sum of its chances. */
typedef struct {
    uint64_t trials, seen;
    double expected;
} Frequency;

static inline void frequency_count(Frequency *frequency, bool happened, double chance) {
    frequency->trials++;
    frequency->seen += happened;
    frequency->expected += chance;
}

/* How strongly the count speaks against its chances, or 0 if that is no more than `proof`. If the
 * chances are right, this is not 0 in at most 14 of e^proof runs, even where each trial's chance
 * depends on how the earlier ones came out. */
double frequency_evidence(Frequency frequency, double proof);

#endif
