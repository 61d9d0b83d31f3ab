/* Reads a board in each notation that people paste.
 *
 * On entry the board's rows and columns hold the size that was asked for, or 0 for none. */
#ifndef PROTOCOL_NOTATION_H
#define PROTOCOL_NOTATION_H

#include "base/fault.h"
#include "core.h"

/* Tile values: `2,0/0,4`, `[[2, 0], [0, 4]]`, `[[2 0] [0 4]]`, `array([[2., 0.], ...])`, `2,0,0,4`.
 */
bool notation_read_values(Text text, CoreBoard *board, Fault *fault);

/* A base-36 exponent for each cell: `1002`. */
bool notation_read_exponents(Text text, CoreBoard *board, Fault *fault);

#endif
