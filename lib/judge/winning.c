#include "judge/winning.h"

static Tiles only(CoreTile tile) { return (Tiles)1 << tile; }
static Tiles up_to(CoreTile tile) { return 2 * only(tile) - 1; }

void winning_note_state(Winning *winning, Reach reach, CoreState state) {
    if (state == CORE_PLAYING) winning->not_goals |= up_to(reach.largest) & ~up_to(reach.first);
    if (state == CORE_WON) winning->says_won |= only(reach.largest);
    if (state == CORE_OVER) {
        winning->says_over |= only(reach.largest);
        winning_note_move(winning, reach, false);
    }
}

void winning_note_move(Winning *winning, Reach reach, bool played) {
    (played ? winning->plays_on : winning->stops)[reach.largest > reach.first] |=
        only(reach.largest);
}

void winning_note_merge(Winning *winning, CoreTile tile, bool made) {
    *(made ? &winning->made : &winning->not_made) |= only(tile);
}

CoreTile winning_goal(const Winning *winning) {
    /* A game that never says `won` may say `over` when it is. */
    Tiles signs = winning->says_won ? winning->says_won : winning->says_over;
    if (winning->is_told || !signs) return winning->expected;
    CoreTile least = 0;
    while (!(signs & only(least)))
        least++;
    bool is_possible = least >= 2 && !(winning->not_goals & only(least));
    /* The replies may just have had no board between the expected goal and that tile. */
    bool is_needed = least < winning->expected || winning->not_goals & only(winning->expected);
    return is_possible && is_needed ? least : winning->expected;
}

bool winning_stops_game(const Winning *winning) {
    CoreTile goal = winning_goal(winning);
    /* A game that ends at its goal may not know how to merge two such tiles. */
    if (winning->made >> goal == 1 && winning->not_made & only(goal + 1)) return true;

    /* One that stops before the win, and never plays at all, is only broken. */
    bool ever_plays = winning->plays_on[0] || winning->plays_on[1];
    if (!ever_plays && (winning->stops[0] | winning->stops[1]) & (only(goal) - 1)) return false;
    for (int made = 0; made < 2; made++)
        if (winning->stops[made] >> goal && !(winning->plays_on[made] >> goal)) return true;
    return false;
}
