/* Holds one reply to the rules of 2048, and files what it finds. */
#ifndef JUDGE_CHECKS_H
#define JUDGE_CHECKS_H

#include "judge/judge.h"
#include "protocol/notation.h"

/* The command that was sent, as far as the judge understands it. */
typedef struct {
    enum { SENT_OTHER, SENT_OPENING, SENT_POSITION, SENT_MOVE } kind;
    bool starts_game;
    const LineSchema *schema;
    CoreGame start; /* for a new game */
    Move move;
    CoreSlide slide; /* what that move should do, before its spawn */
} Instruction;

/* These two check all but the state. `claim` comes with the reply's board, if it has one, and they
 * read the rest into it. */
Ruling check_new(Judge *judge, const Instruction *sent, Fields reply, Claim *claim);
Ruling check_move(Judge *judge, const Instruction *sent, Fields reply, Claim *claim);

/* A state is judged by the program's own board, so call this once the claim is the judge's `now`.
 * Returns whether the game goes on. */
bool check_state(Judge *judge);

/* The state that a word names; CORE_PLAYING if it names none. */
CoreState claim_state(Text word);

/* Whether play can go on from the board: it has only tiles, and they have room to merge. */
static inline bool claim_is_playable(const CoreBoard *board) {
    return board->rows > 0 && core_max_tile(board) < NOT_A_TILE - 1;
}

static inline Reach claim_reach(const Judge *judge, const CoreBoard *board) {
    return (Reach){judge->first_tile, core_max_tile(board)};
}

#endif
