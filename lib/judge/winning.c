#include "judge/winning.h"

static Tiles only(CoreTile tile) { return (Tiles)1 << tile; }
static Tiles below(CoreTile tile) { return only(tile) - 1; }
static Tiles up_to(CoreTile tile) { return 2 * only(tile) - 1; }
static Tiles least_of(Tiles tiles) { return tiles & (~tiles + 1); }

static bool was_made(Reach reach) { return reach.largest > reach.first; }

void winning_note_state(WinningEvidence *winning, Reach reach, CoreState state) {
    if (state == CORE_WON) winning->says_won |= only(reach.largest);
    if (state == CORE_OVER) winning_note_move(winning, reach, false);
    if (state != CORE_PLAYING) return;
    winning->says_playing[was_made(reach)] |= only(reach.largest);
    winning->not_goals |= up_to(reach.largest) & ~up_to(reach.first);
}

void winning_note_move(WinningEvidence *winning, Reach reach, bool played) {
    (played ? winning->plays_on : winning->stops)[was_made(reach)] |= only(reach.largest);
}

void winning_note_merge(WinningEvidence *winning, CoreTile tile, MergeOutcome outcome) {
    *(outcome == MERGE_NOT_MADE ? &winning->not_made : &winning->made) |= only(tile);
    if (outcome == MERGE_UNSPAWNED) winning->unspawned |= only(tile);
}

CoreTile winning_goal(const WinningEvidence *winning) {
    /* Step 1. The candidate is the smallest tile at which the program said `won`. If it never did,
     * the candidate is the smallest tile at which it always stopped. */
    Tiles signs = winning->says_won;
    for (int made = 0; made < 2 && !winning->says_won; made++)
        signs |= winning->stops[made] & ~winning->plays_on[made] & ~winning->says_playing[made];
    if (winning->is_told || !signs) return winning->expected;
    CoreTile least = 0;
    while (!(signs & only(least)))
        least++;

    /* Step 2. A goal is at least a 4, and the program never said `playing` after making it. */
    bool is_possible = least >= 2 && !(winning->not_goals & only(least));

    /* Step 3. A candidate above the expected goal also needs evidence that a game reached the
     * expected goal and did not win. Otherwise the replies may just have had no board between the
     * two. */
    Tiles passed = winning->not_goals | (winning->says_won ? 0 : winning->plays_on[1]);
    bool is_needed = least < winning->expected || passed & only(winning->expected);
    return is_possible && is_needed ? least : winning->expected;
}

bool winning_stops_game(const WinningEvidence *winning) {
    CoreTile goal = winning_goal(winning);
    /* A game that ends at its goal may leave out the spawn after the winning move. It may also be
     * unable to merge two winning tiles. */
    if (least_of(winning->unspawned) == only(goal)) return true;
    if (winning->made >> goal == 1 && winning->not_made & only(goal + 1)) return true;

    /* Otherwise, see whether the program never played on from a winning board. Only the smallest
     * winning tile that came up counts, since a program may test for exactly its goal and miss
     * larger tiles. */
    for (int made = 0; made < 2; made++) {
        Tiles stops = winning->stops[made], plays_on = winning->plays_on[made];
        if (least_of((stops | plays_on) & ~below(goal)) & ~plays_on) return true;
    }
    return false;
}

bool winning_stops_early(const WinningEvidence *winning) {
    return (winning->stops[0] | winning->stops[1]) & below(winning_goal(winning));
}
