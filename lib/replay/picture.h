/* Boards as replies write them, drawn side by side with their differences marked. Cells stay
 * text, since a wrong reply may hold anything. */
#ifndef REPLAY_PICTURE_H
#define REPLAY_PICTURE_H

#include "base/buffer.h"
#include "core.h"

#define PICTURE_GREEN "\033[32m"
#define PICTURE_RED "\033[31m"
#define PICTURE_BOLD "\033[1m"
#define PICTURE_PLAIN "\033[0m"

/* Zeroed, it is empty. */
typedef struct {
    Text cells[CORE_MAX_SIDE][CORE_MAX_SIDE];
    int rows, columns;
    bool spoilt; /* it was given something that is no board */
} Picture;

/* Adds rows written as `2,0/0,4` or `[[2,0],[0,4]]`, or one written as `2 0`. */
void picture_add_rows(Picture *picture, Text rows);

/* Draws, and is true, if `expected` and `actual` are boards that differ. `before` may be empty. */
bool picture_draw(const Picture *before, const Picture *expected, const Picture *actual,
                  bool colour, Buffer *out);

#endif
