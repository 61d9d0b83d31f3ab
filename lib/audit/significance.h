/* A likelihood-ratio test of whether an event happened about as often as it should. Each trial may
 * have its own probability, as the chance of a spawn in a corner depends on the board. */
#ifndef AUDIT_SIGNIFICANCE_H
#define AUDIT_SIGNIFICANCE_H

#include <stdbool.h>
#include <stdint.h>

/* The counts for one event. */
typedef struct {
    uint64_t trials;
    uint64_t seen;   /* the trials in which the event happened */
    double expected; /* the sum of its probabilities over all the trials */
} Frequency;

/* Adds one trial, in which the event should have had the probability `chance`. */
static inline void frequency_count(Frequency *frequency, bool happened, double chance) {
    frequency->trials++;
    frequency->seen += happened;
    frequency->expected += chance;
}

/* Returns the evidence that the probabilities are wrong, as a log-likelihood ratio. Returns 0
 * unless the evidence is above `threshold`.
 *
 * If the probabilities are right, the chance of a false positive is at most 14 * e^-threshold. That
 * holds even if each trial's probability depends on the outcomes of earlier trials. */
double frequency_evidence(Frequency frequency, double threshold);

#endif
