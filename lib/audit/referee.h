/* Judges a program's replies against the rules, and keeps the findings.
 *
 * Each reply is judged against the program's own previous board, so one mistake is counted once
 * and the game goes on. A field that a reply leaves out is not judged. */
#ifndef AUDIT_REFEREE_H
#define AUDIT_REFEREE_H

#include "audit/spawns.h"
#include "base/buffer.h"

typedef enum {
    RULE_REPLY,
    RULE_OPENING,
    RULE_SLIDE,
    RULE_SPAWN,
    RULE_NULL_MOVE,
    RULE_SCORE,
    RULE_WON,
    RULE_OVER,
    RULE_COUNT
} Rule;

extern const char *const referee_rule_names[RULE_COUNT];

typedef struct {
    uint64_t checks, breaches;
    Buffer first_breach;  /* explained, for a person */
    char difference[160]; /* a harmless way in which the program differs from ours, or empty */
} RuleRecord;

/* What the program said of its game. */
typedef struct {
    CoreBoard board;
    uint64_t score;
    CoreState state; /* CORE_PLAYING if it gave none */
    bool has_score, has_state;
} Claim;

/* A command, where in the audit it was sent, and all that was printed in reply. */
typedef struct {
    char place[96], command[32];
    Buffer reply;
} Turn;

/* To start, set the first group of fields and zero the rest. */
typedef struct {
    CoreRules rules; /* with a goal of 0 if no tile wins */
    Spawns *spawns;
    bool colour;

    /* The present game. */
    Claim now;
    Buffer line, previous_line; /* of the replies that gave this board and the one before */
    uint64_t moves_since_win;
    bool said_won, dropped_won;

    /* All games. */
    RuleRecord records[RULE_COUNT];
    uint64_t boards, games;
    CoreTile largest;
    bool any_score, any_points, any_state, any_end, played_past_win;
    bool restarted; /* its spawns no longer count: it may seed them from the same second again */
} Referee;

/* These judge the reply to `new` and to `move`, and return whether the game can go on. */
bool referee_opening(Referee *referee, const Turn *turn);
bool referee_move(Referee *referee, const Turn *turn, CoreDirection direction);

/* Whether a program may exit on reaching this board, because the game is won or lost. */
bool referee_excuse_exit(Referee *referee, const CoreBoard *board);

/* Frees its buffers and its spawns. False if memory ran out, so that a finding may be cut short. */
bool referee_free(Referee *referee);

/* Writes the first breach of each rule that is blamed. */
void verdicts_write_breaches(const Referee *referee, Buffer *out);

/* Writes a line for each rule, and returns how many are broken. */
int verdicts_write(const Referee *referee, Buffer *out);

#endif
