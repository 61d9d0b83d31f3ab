/* What a batch must show for one game, worked out with the core. */
#ifndef TESTS_LANE_CHECK_H
#define TESTS_LANE_CHECK_H

#include "check.h"

typedef struct {
    const char *cells, *legal, *gain;
} Fields;

static inline void check_lane(Fields fields, size_t lane, const CoreBoard *board,
                              CoreDirections legal, uint64_t gain) {
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyz";
    size_t area = (size_t)core_cell_count(board);
    for (size_t cell = 0; cell < area; cell++)
        CHECK(fields.cells[lane * area + cell] == digits[board->cells[cell]]);
    CHECK(fields.legal[lane] == digits[legal]);
    for (size_t digit = 8; digit-- > 0; gain /= 16)
        CHECK(fields.gain[lane * 8 + digit] == digits[gain % 16]);
    CHECK(gain == 0);
}

#endif
