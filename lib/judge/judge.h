/* Judges another 2048's replies to `new` and `move` by the rules, for `verify --engine` and
 * `audit`.
 *
 * Each reply is judged against the program's own previous board, so one mistake is counted once.
 * Where a replay file says what it expects, only a field that differs from that is held against the
 * program. So the judge finds out why a file fails, and never fails one that passes. */
#ifndef JUDGE_JUDGE_H
#define JUDGE_JUDGE_H

#include "judge/findings.h"
#include "judge/other_engine.h"

/* A command and its reply. */
typedef struct {
    /* The place, the comment, the command and both replies. `expected` is the closing line of the
     * file's reply, and has NULL bytes in the audit. The judge fills in the other lines. */
    Difference difference;
    const Rule *tests; /* the rule that the file says this tests, or NULL */
} Case;

/* What the program said of its game. */
typedef struct {
    CoreBoard board; /* it has no rows if there is none */
    uint64_t score;
    CoreState state; /* CORE_PLAYING if it gave none */
    bool has_score, has_state;
} Claim;

typedef struct {
    /* The audit's rules; a file gives its own with `new`. A goal of 0 means that no tile wins. */
    CoreRules rules;
    bool goal_is_told;
    bool colour;
} JudgeOptions;

typedef struct {
    JudgeOptions options;
    Findings findings;

    /* The present game. */
    enum {
        GAME_UNKNOWN,
        GAME_JUDGED,
        GAME_ASTRAY, /* a wrong board has left the file's game */
    } game;
    Claim now;
    Buffer line; /* that made this claim */
    CoreTile first_tile;
    uint64_t replies, moves_since_won;
    bool said_won, said_won_once;
    bool has_just_grown; /* the latest move should have made a new largest tile */
    RuleSet blamed; /* for the latest reply; a wrong score stays wrong for the rest of the game */

    const Case *in_hand;
} Judge;

typedef struct {
    bool explains; /* the findings account for all that differs from the file */
    bool goes_on;  /* the game can take another move */
    bool is_right; /* the board is one that the rules allow */

    /* Of a move: what it should have done, and if the board is right, what it spawned. */
    CoreSlide slide;
    CoreSpawn spawn;
} Ruling;

Judge *judge_create(JudgeOptions options);
void judge_destroy(Judge *judge); /* takes NULL */

/* Takes the program's own lines, such as those that it prints to debug itself, out of a reply. */
void judge_skip_other_lines(Judge *judge, const Case *asked, Buffer *reply);

/* Call for every reply, in order. */
Ruling judge_reply(Judge *judge, const Case *asked);

/* Call instead when none came. Returns whether the program has only exited because its game ended,
 * so that it can be started again for the next. */
bool judge_no_reply(Judge *judge, const Case *asked, const OtherEngine *program);

/* Call when a program is started for a file, since it then has no game. */
void judge_forget_game(Judge *judge);

#endif
