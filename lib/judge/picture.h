/* Finds the boards in replies, and draws them side by side. */
#ifndef JUDGE_PICTURE_H
#define JUDGE_PICTURE_H

#include "base/buffer.h"
#include "protocol/fields.h"

#define COLOUR_EXPECTED "\033[32m"
#define COLOUR_ACTUAL "\033[31m"
#define COLOUR_PLAIN "\033[0m"

typedef struct {
    BoardText board; /* it has no rows if there is none */
    Text name;       /* of the field that held it */
} Picture;

/* The first field of a line that holds a board. */
Picture picture_of_line(Text line);

/* The rows of numbers that a reply starts with. As in a replay file, they may have comments. */
Picture picture_of_grid(Text reply);

/* Draws nothing, and is false, unless `expected` and `actual` are boards that differ. */
bool picture_draw(const BoardText *before, const BoardText *expected, const BoardText *actual,
                  bool colour, Buffer *out);

#endif
