/* The verdicts on the two rules of chance, which only the audit can test. */
#ifndef AUDIT_CHANCE_H
#define AUDIT_CHANCE_H

#include "audit/spawns.h"
#include "judge/findings.h"

/* Writes a line for each, after the findings are settled. Returns how many are broken. */
int chance_write_verdicts(const Spawns *spawns, int four, const Findings *findings,
                          const Explainer *explainer);

#endif
