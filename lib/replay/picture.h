/* Boards as they stand in replies, and drawing them side by side. */
#ifndef REPLAY_PICTURE_H
#define REPLAY_PICTURE_H

#include "base/buffer.h"
#include "core.h"

#define COLOUR_EXPECTED "\033[32m"
#define COLOUR_ACTUAL "\033[31m"
#define COLOUR_PLAIN "\033[0m"

/* Its cells stay text, since a wrong reply may hold any number. */
typedef struct {
    Text cells[CORE_MAX_SIDE][CORE_MAX_SIDE];
    int rows, columns;
    bool invalid; /* it was given something that is not a board */
} Picture;

/* The `board` field of a line. */
Picture picture_of_field(Text line);

/* The data lines of a reply, as rows of numbers. */
Picture picture_of_grid(Text reply);

/* Draws nothing, and is false, unless `expected` and `actual` are boards that differ. */
bool picture_draw(const Picture *before, const Picture *expected, const Picture *actual,
                  bool colour, Buffer *out);

#endif
