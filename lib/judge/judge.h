/* The judge checks another 2048's replies to `new` and `move` against the rules of the game. It
 * serves `verify --engine`, which takes its commands from replay files, and `audit`, which plays
 * whole games. Both call the other 2048 "the program".
 *
 * A case is one command with its reply. A case that breaks a rule is a breach. A case that differs
 * from our engine without being wrong is a harmless difference. A spawn is the tile that appears
 * after a move, and a null move is a move that changes nothing.
 *
 * Each reply is checked against the program's own previous board, so one mistake is counted once.
 * When the case comes from a replay file, only a field that differs from the file can be a breach.
 * So the judge explains why a file fails, and never fails a file that passes.
 *
 *   other_engine.h  sends a command to the program, and reads the reply
 *   judge.c         follows the game from one reply to the next
 *   checks.h        checks one reply against the rules, which rules.h lists
 *   winning.h       infers the program's goal, and whether its game stops there
 *   filing.h        records a breach or a harmless difference
 *   findings.h      keeps those records, and writes the report
 *   explain.h       explains one difference, with boards drawn by picture.h */
#ifndef JUDGE_JUDGE_H
#define JUDGE_JUDGE_H

#include "judge/findings.h"
#include "judge/other_engine.h"

/* One command, with the program's reply. */
typedef struct {
    /* The caller fills in the place, the comment, the command and both replies. It sets `expected`
     * to the closing line of the file's reply, or leaves its bytes NULL in the audit. The judge
     * fills in the rest. */
    Difference difference;
    const Rule *tests; /* the rule that the file says this case tests, or NULL */
} Case;

/* What a reply says about the game. It may be untrue. */
typedef struct {
    CoreBoard board; /* has no rows if the reply has no board */
    uint64_t score;
    CoreState state; /* CORE_PLAYING if the reply has no state */
    bool has_score, has_state;
} Claim;

typedef struct {
    /* The rules that the audit expects. A replay file gives its own board size with each `new`. A
     * goal of 0 means that no tile wins. */
    CoreRules rules;
    bool goal_is_given; /* the user gave the goal, so any other goal is a breach */
    bool colour;
} JudgeOptions;

typedef struct {
    JudgeOptions options;
    Findings findings;

    /* The current game. */
    enum {
        GAME_UNKNOWN,  /* there is no game, or the judge cannot follow it */
        GAME_JUDGED,   /* each reply is checked */
        GAME_DIVERGED, /* a wrong board made the game differ from the file's, so checking stopped */
    } game;
    Claim now;           /* from the latest reply that had a playable board */
    Buffer line;         /* the latest closing line that was not an error */
    CoreTile first_tile; /* the largest tile of a given board, or a 2 after a normal opening */
    uint64_t replies, moves_since_won;
    bool said_won;
    bool said_won_once;  /* the program said `won`, and by the next move `playing` again */
    bool has_just_grown; /* the latest move should have made a new largest tile */

    /* The rules whose fields a finding accounts for in the latest reply. RULE_SCORE stays in the
     * set for the rest of the game, because a wrong score makes every later score differ. */
    RuleSet blamed;

    const Case *current_case; /* the case that is being judged */
} Judge;

/* What the judge concludes from one reply. */
typedef struct {
    bool explains; /* the findings account for every difference from the file */
    bool goes_on;  /* the game can take another move */
    bool is_right; /* the board is one that the rules allow */

    /* For a move: the slide that it should have made, and its spawn if the board is right. */
    CoreSlide slide;
    CoreSpawn spawn;
} Ruling;

Judge *judge_create(JudgeOptions options);
void judge_destroy(Judge *judge); /* accepts NULL */

/* Removes the lines that are no part of the protocol, such as debugging output, from `reply`. Each
 * is recorded as a harmless difference. */
void judge_skip_other_lines(Judge *judge, const Case *asked, Buffer *reply);

/* Judges one case. Call it for every reply, in order. */
Ruling judge_reply(Judge *judge, const Case *asked);

/* Call this in place of judge_reply when no reply came. Returns true if the program may have exited
 * only because its game ended. The caller can then start it again for the next game. */
bool judge_no_reply(Judge *judge, const Case *asked, const OtherEngine *program);

/* Tells the judge that no game is in progress. Call it when the program is started for a file. */
void judge_forget_game(Judge *judge);

#endif
