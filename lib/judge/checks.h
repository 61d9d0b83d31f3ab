/* Checks one reply against the rules of 2048. What the checks find is recorded through filing.h. */
#ifndef JUDGE_CHECKS_H
#define JUDGE_CHECKS_H

#include "judge/judge.h"
#include "protocol/notation.h"

/* The command that was sent, as far as the judge understands it. */
typedef struct {
    /* SENT_OPENING is a `new` that spawns two tiles, and SENT_POSITION is a `new` that gives the
     * board. SENT_OTHER is any command that the judge cannot follow. */
    enum { SENT_OTHER, SENT_OPENING, SENT_POSITION, SENT_MOVE } kind;
    bool starts_game;         /* it is a `new`, even if its kind is SENT_OTHER */
    const LineSchema *schema; /* describes its reply */
    CoreGame start;           /* for `new`: the game that our engine would start */
    Move move;                /* for `move` */
    CoreSlide slide;          /* for `move`: what it should do, before its spawn */
} SentCommand;

/* These two check everything in a reply but its state. The caller puts the reply's board in
 * `claim`, if there is one. They add the reply's score and state. */
Ruling check_new(Judge *judge, const SentCommand *sent, Fields reply, Claim *claim);
Ruling check_move(Judge *judge, const SentCommand *sent, Fields reply, Claim *claim);

/* Checks `state=` against the program's own board. Call it after the claim has become `judge->now`.
 * Returns whether the game goes on. */
bool check_state(Judge *judge);

/* Returns the state that a word names, or CORE_PLAYING if it names none. */
CoreState claim_state(Text word);

/* Whether play can go on from this board. Every cell must be empty or hold a tile, and merging the
 * largest tile must give a tile too. */
static inline bool claim_is_playable(const CoreBoard *board) {
    return board->rows > 0 && core_max_tile(board) < NOT_A_TILE - 1;
}

/* How far the current game has come, if this is its board. */
static inline Reach claim_reach(const Judge *judge, const CoreBoard *board) {
    return (Reach){judge->first_tile, core_max_tile(board)};
}

#endif
