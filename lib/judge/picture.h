/* Finds the boards in replies, and draws them side by side with the differing cells in brackets:
 *
 *    before         expected       actual
 *     2  2  4       [4][4] .       [8][.] .
 *
 * The cells are kept as text, because a wrong reply may hold numbers that are not tiles. */
#ifndef JUDGE_PICTURE_H
#define JUDGE_PICTURE_H

#include "base/buffer.h"
#include "protocol/fields.h"

#define COLOUR_EXPECTED "\033[32m"
#define COLOUR_ACTUAL "\033[31m"
#define COLOUR_PLAIN "\033[0m"

typedef struct {
    BoardText board; /* has no rows if no board was found */
    Text name;       /* the name of the field that held the board */
} Picture;

/* Finds the first field of a line that holds a board. */
Picture picture_of_line(Text line);

/* Reads a board from a reply that starts with rows of numbers, as the reply to `board` does. The
 * rows may have comments, as in a replay file. */
Picture picture_of_grid(Text reply);

/* Draws the boards, and leaves out `before` if it has no rows. Draws nothing and returns false
 * unless `expected` and `actual` are two boards that differ. */
bool picture_draw(const BoardText *before, const BoardText *expected, const BoardText *actual,
                  bool colour, Buffer *out);

#endif
