/* One line of the scores file:
 *
 *     score=8 time=1767225600 seed=42 size=4x4 four=10 goal=2048 play=LDRU name=Ann check=0123abcd
 *
 * The check covers what comes before the name. It finds torn and damaged lines without the cost of
 * playing them. Anyone can compute it, so what is shown is played too. */
#ifndef SCORES_ENTRY_H
#define SCORES_ENTRY_H

#include "base/buffer.h"
#include "core.h"
#include "scores/calendar.h"

enum { ENTRY_MAX_NAME = 64 }; /* characters */

typedef struct {
    uint64_t score;
    Seconds time;
    uint64_t seed;
    CoreRules rules;
    Text play, name;
} Entry;

bool entry_check_name(Text name, Fault *fault);

/* Adds the line, with its ending. */
void entry_write(const Entry *entry, Buffer *out);

/* False for a damaged line. The entry points into the line. */
bool entry_read(Text line, Entry *entry);

/* Whether each move of the entry takes effect, and they come to its score. */
bool entry_replay(const Entry *entry, CoreGame *end);

#endif
