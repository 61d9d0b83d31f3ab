/* How boards and moves are written as text, in all the forms that the engine reads. */
#ifndef PROTOCOL_NOTATION_H
#define PROTOCOL_NOTATION_H

#include "base/fault.h"
#include "core.h"

/* ---- Boards ---- */

/* The largest tile that a board or a goal may be given is 2^30. Play can go past it. */
enum { NOTATION_MAX_TILE = 30 };

/* The tile that shows this number, or 0 if none up to NOTATION_MAX_TILE does. */
CoreTile notation_tile(uint64_t value);

/* A cell as one character is its exponent in base 36. The one exponent past `z`, which a game of
 * 64 cells can reach, is the next character, `{`. */
static inline char notation_digit(CoreTile tile) {
    return (char)(tile < 10 ? '0' + tile : 'a' + tile - 10);
}

/* Reads such a digit, in either case. Any other byte gives 36 too. This has no branch and no table,
 * so that the compiler can vectorise a loop over it. */
static inline CoreTile notation_digit_value(char digit) {
    uint8_t number = (uint8_t)(digit - '0'), letter = (uint8_t)((digit | ('a' - 'A')) - 'a');
    uint8_t as_number = number < 10 ? number : 0xFF;
    uint8_t as_letter = (uint8_t)((letter < 26 ? letter : 26) + 10);
    return as_number < as_letter ? as_number : as_letter;
}

/* Reads tile values: `2,0/0,4`, `2,0,0,4`, `[[2, 0], [0, 4]]`, `tensor([[2., 0.], [0., 4.]])`.
 * On entry the board's rows and columns hold the size that was asked for, or 0 for any. */
bool notation_read_board(Text text, CoreBoard *board, Fault *fault);

/* The same for exponents, which may also be one word with a base-36 digit a cell: `1002`. */
bool notation_read_cells(Text text, CoreBoard *board, Fault *fault);

/* ---- Moves: `LLUR`, `left, up`, `L@1,2:4` ---- */

typedef struct {
    CoreDirection direction;
    CoreSpawn forced; /* no spawn, unless the list names one */
} Move;

#define NOTATION_LETTERS "LRUD"

enum { NOTATION_MAX_MOVE_SIZE = sizeof "L@1,2:4" - 1 };

typedef enum {
    LIST_MOVE,
    LIST_END,
    LIST_NO_MOVE,   /* notation_reject_move says why */
    LIST_BAD_SPAWN, /* the fault says why */
} ListEvent;

/* For each byte, one more than the direction that it stands for, or 0. */
extern const uint8_t notation_letter_codes[256];

/* notation_take_move without its short cut. */
ListEvent notation_take_any_move(Text *list, const CoreBoard *board, Move *move, Fault *fault);

/* Takes the list's next move. The board only gives the size that forced spawns must fit. */
static inline ListEvent notation_take_move(Text *list, const CoreBoard *board, Move *move,
                                           Fault *fault) {
    if (list->size == 0) return LIST_END;
    /* Nearly every move is a letter that is followed by another or by the end. */
    unsigned code = notation_letter_codes[(uint8_t)list->bytes[0]];
    if (code == 0 || (list->size > 1 && notation_letter_codes[(uint8_t)list->bytes[1]] == 0))
        return notation_take_any_move(list, board, move, fault);
    *move = (Move){.direction = (CoreDirection)(code - 1)};
    *list = text_from(*list, 1);
    return LIST_MOVE;
}

/* Fails after LIST_NO_MOVE, which left `rest` of the `list`. */
bool notation_reject_move(Text list, Text rest, Fault *fault);

/* Whether a word is one direction: a letter or its name, in any case, or an arrow. */
bool notation_read_direction(Text word, CoreDirection *direction);

/* `left`, `right`, `up` or `down`. */
const char *notation_direction_name(CoreDirection direction);

/* Writes a move as `export` does, and returns its size. */
size_t notation_write_move(Move move, const CoreBoard *board, char out[NOTATION_MAX_MOVE_SIZE]);

#endif
