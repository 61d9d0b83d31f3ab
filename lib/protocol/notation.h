/* The notation of boards and moves in commands. Users paste boards and move lists from many
 * sources, so the engine reads many forms of each. notation_board.c reads boards, and
 * notation_move.c reads and writes moves. */
#ifndef PROTOCOL_NOTATION_H
#define PROTOCOL_NOTATION_H

#include "base/fault.h"
#include "core.h"

/* ---- Boards ---- */

/* The largest tile that a user may give in a board or as a goal is 2^30. Play can go beyond it. */
enum { NOTATION_MAX_TILE = 30 };

/* The exponent of a tile's value: 11 for 2048. Returns 0 unless the value is a power of two from 2
 * to 2^NOTATION_MAX_TILE. */
CoreTile notation_tile(uint64_t value);

/* Writes a cell as one character, which is its exponent in base 36. A game of 64 cells can reach
 * the exponent 36, which has no such digit. It is written as `{`, the character after `z`. */
static inline char notation_digit(CoreTile tile) {
    return (char)(tile < 10 ? '0' + tile : 'a' + tile - 10);
}

/* Reads a base-36 digit, in upper or lower case. Every other byte, `{` included, gives 36. The
 * function has no branch and no table, so that the compiler can vectorise a loop that calls it. */
static inline CoreTile notation_digit_value(char digit) {
    uint8_t number = (uint8_t)(digit - '0'), letter = (uint8_t)((digit | ('a' - 'A')) - 'a');
    uint8_t as_number = number < 10 ? number : 0xFF;
    uint8_t as_letter = (uint8_t)((letter < 26 ? letter : 26) + 10);
    return as_number < as_letter ? as_number : as_letter;
}

/* Reads a board of tile values, such as `2,0/0,4`, `2,0,0,4`, `[[2, 0], [0, 4]]` or `tensor([[2.,
 * 0.], [0., 4.]])`. Before the call, set the board's rows and columns to the size that the user
 * asked for, or to 0 to accept any size. */
bool notation_read_board(Text text, CoreBoard *board, Fault *fault);

/* Reads a board of exponents, in the same forms. It may also be one word with a base-36 digit for
 * each cell, such as `1002`. */
bool notation_read_cells(Text text, CoreBoard *board, Fault *fault);

/* ---- Moves: `LLUR`, `left, up`, `L@1,2:4` ---- */

/* A move may name its own spawn, which is then called forced. `L@1,2:4` moves left, and puts a 4 in
 * row 1, column 2. */
typedef struct {
    CoreDirection direction;
    CoreSpawn forced; /* its tile is 0 for the usual random spawn */
} Move;

#define NOTATION_LETTERS "LRUD"

enum { NOTATION_MAX_MOVE_SIZE = sizeof "L@1,2:4" - 1 };

typedef enum {
    LIST_MOVE,
    LIST_END,
    LIST_NO_MOVE,   /* the text is not a move; call notation_reject_move to fill in the fault */
    LIST_BAD_SPAWN, /* a forced spawn is wrong, and the fault says why */
} ListEvent;

/* Maps the letters L, R, U and D, in either case, to 1 + their direction. Other bytes map to 0. */
extern const uint8_t notation_letter_codes[256];

/* The general case of notation_take_move. */
ListEvent notation_take_any_move(Text *list, const CoreBoard *board, Move *move, Fault *fault);

/* Takes the next move off the front of a list. The board is needed only for its size, which a
 * forced spawn must fit. */
static inline ListEvent notation_take_move(Text *list, const CoreBoard *board, Move *move,
                                           Fault *fault) {
    if (list->size == 0) return LIST_END;

    /* The fast path: nearly every move is a letter, followed by another such letter or by the
     * end. */
    unsigned code = notation_letter_codes[(uint8_t)list->bytes[0]];
    if (code == 0 || (list->size > 1 && notation_letter_codes[(uint8_t)list->bytes[1]] == 0))
        return notation_take_any_move(list, board, move, fault);
    *move = (Move){.direction = (CoreDirection)(code - 1)};
    *list = text_from(*list, 1);
    return LIST_MOVE;
}

/* Fills in the fault after LIST_NO_MOVE, and returns false. `list` is the whole list, and `rest` is
 * what notation_take_move left of it. */
bool notation_reject_move(Text list, Text rest, Fault *fault);

/* Reads a word that is exactly one direction: a letter or a name, in any case, or an arrow. */
bool notation_read_direction(Text word, CoreDirection *direction);

/* `left`, `right`, `up` or `down`. */
const char *notation_direction_name(CoreDirection direction);

/* Writes a move as `export` does, and returns its size. */
size_t notation_write_move(Move move, const CoreBoard *board, char out[NOTATION_MAX_MOVE_SIZE]);

#endif
