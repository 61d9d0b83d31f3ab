/* Move lists as text: `LLUR`, `left, up`, `L@1,2:4`. */
#ifndef GAME_MOVES_H
#define GAME_MOVES_H

#include "base/fault.h"
#include "core.h"

typedef struct {
    CoreDirection direction;
    CoreSpawn forced; /* no spawn, unless the list names one */
} Move;

#define MOVES_LETTERS "LRUD"

enum { MOVES_FORCED_SIZE = sizeof "L@1,2:4" - 1 };

typedef enum { MOVES_MOVE, MOVES_END, MOVES_BAD } MovesEvent;

/* One more than the direction that a letter stands for, or 0. */
extern const uint8_t moves_by_letter[256];

MovesEvent moves_take_spelled(Text *list, const CoreBoard *board, Move *move, Fault *fault);

/* Takes the list's next move. The board only gives the size that forced spawns must fit. */
static inline MovesEvent moves_take(Text *list, const CoreBoard *board, Move *move, Fault *fault) {
    if (list->size == 0) return MOVES_END;
    /* A letter before another, or before the end, can be nothing but a plain move. */
    unsigned letter = moves_by_letter[(uint8_t)list->bytes[0]];
    if (letter == 0 || (list->size > 1 && moves_by_letter[(uint8_t)list->bytes[1]] == 0))
        return moves_take_spelled(list, board, move, fault);
    *move = (Move){.direction = (CoreDirection)(letter - 1)};
    *list = text_from(*list, 1);
    return MOVES_MOVE;
}

/* Whether a word is one direction: a letter or its name, in any case. */
bool moves_direction(Text word, CoreDirection *direction);

/* `left`, `right`, `up` or `down`. */
const char *moves_name(CoreDirection direction);

/* Plays a stored game's letters. False unless each is a plain move that takes effect. */
bool moves_replay(CoreGame *game, Text letters);

/* Writes a move as `export` does, and returns its size. */
size_t moves_write(Move move, const CoreBoard *board, char out[MOVES_FORCED_SIZE]);

#endif
