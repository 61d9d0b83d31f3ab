/* Sorts the differences of another program by their causes. One cause, such as a wrong merge or a
 * missing score, shows in hundreds of cases under many rules. It is reported once for the whole
 * run, on its simplest case. */
#ifndef REPLAY_FINDINGS_H
#define REPLAY_FINDINGS_H

#include "replay/explain.h"

typedef struct {
    char cause[160];
    Verdict verdict;
    uint64_t cases, last_game;
    bool stands_alone; /* stopping at the win cannot explain all its cases */

    /* Of the simplest case. The first two are strings, and are escaped. */
    uint64_t rank;
    Buffer title, place, explanation;
} Finding;

/* It starts zeroed. Set `explainer` for each file; its `out` is not used. */
typedef struct {
    Explainer explainer;
    Finding list[40]; /* the last one takes all further causes */
    size_t count;
    uint64_t games, replies; /* the second counts those of the present game */
    bool scores;             /* a score was not 0 */
    bool given_win;          /* the present game began with a winning tile */
    bool plays_on[2];        /* it moved after a win that it made, or one that it was given */
    bool won, over;          /* by its latest reply */
    bool lost;               /* its board is no longer the expected one */
} Findings;

/* Takes the lines that belong to no reply out of this one. */
void findings_skip_other_lines(Findings *findings, const Exchange *exchange, Buffer *reply);

/* Call for each reply. Returns whether it shows a fault, and not only a harmless difference. */
bool findings_add(Findings *findings, const Difference *difference, bool holds);

/* For a program that has exited with status 0. Returns whether the end of a game explains that. */
bool findings_excuse_exit(Findings *findings, const Exchange *exchange);

void findings_add_no_reply(Findings *findings, const Exchange *exchange, const char *why,
                           Text lines);

/* Writes a line for each cause, and before them their cases unless `brief`. Frees the findings. */
void findings_report(Findings *findings, bool brief, Buffer *out);

#endif
