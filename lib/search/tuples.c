/* Builds the tables that rename large tiles by rank, which tuples.h describes. */
#include "search/tuples.h"

/* Fills the table for boards that have this set of large tiles. Going up from the smallest, each
 * tile takes the next name. The first missing large tile uses up a name too, but later ones do not.
 * With `whole_gap`, so do the missing tiles that follow the first without a break. */
static void build_renaming(uint8_t *renamed, unsigned set, bool whole_gap) {
    uint8_t names[PACKED_MAX_TILE + 1], next = 0;
    bool in_gap = false, past_gap = false;
    for (unsigned tile = 0; tile <= PACKED_MAX_TILE; tile++) {
        bool missing = tile >= FIRST_LARGE && !(set << FIRST_LARGE >> tile & 1);
        names[tile] = next;
        next = (uint8_t)(next + (!missing || !past_gap));
        past_gap |= whole_gap ? in_gap && !missing : missing;
        in_gap = missing;
    }
    for (int second = 0; second < 16; second++)
        for (int first = 0; first < 16; first++)
            renamed[16 * second + first] = (uint8_t)(names[first] | names[second] << 4);
}

void ranks_build(Ranks *ranks, bool whole_gap) {
    for (unsigned set = 0; set < LARGE_SETS; set++)
        build_renaming(ranks->renamed[set], set, whole_gap);
    for (unsigned two = 0; two < 256; two++)
        ranks->large_tiles[two] = (uint16_t)((1U << (two & 15) | 1U << (two >> 4)) >> FIRST_LARGE);
}
