#include "replay/tally.h"

#include <inttypes.h>

enum { MOST_GAMES_EXPLAINED = 10 };

bool tally_difference(Tally *tally, uint64_t line) {
    if (tally->all) tally_end_game(tally);
    if (tally->explained) {
        if (tally->followers++ == 0) tally->first_follower = line;
        return false;
    }
    tally->explained = tally->all || tally->games_explained < MOST_GAMES_EXPLAINED;
    tally->games_explained += tally->explained;
    tally->unexplained += !tally->explained;
    return tally->explained;
}

static void say_more(Buffer *out, uint64_t count) {
    buffer_printf(out, "%" PRIu64 " more difference%s", count, count == 1 ? "" : "s");
}

void tally_end_game(Tally *tally) {
    Buffer *out = tally->diff->out;
    if (tally->followers > 0) {
        buffer_add(out, text_of("  "));
        say_more(out, tally->followers);
        buffer_printf(out, " in this game, from line %" PRIu64 "\n", tally->first_follower);
    }
    if (tally->explained) buffer_add(out, text_of("\n"));
    tally->followers = 0;
    tally->explained = false;
}

void tally_end_file(Tally *tally) {
    tally_end_game(tally);
    if (tally->unexplained == 0) return;
    diff_place(tally->diff, 0);
    say_more(tally->diff->out, tally->unexplained);
    buffer_add(tally->diff->out, text_of(" in later games; --all shows them\n\n"));
}
