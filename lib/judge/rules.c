#include "judge/rules.h"

const Rule rules_list[] = {
    {"answer", RULE_ANSWER, .title = "Each command gets a reply, or what follows is unchecked"},
    {"reply", RULE_REPLY,
     .title = "A reply is one line, ok board=ROWS [score=N] [moved=0|1] [state=playing|won|over]"},
    {"opening", RULE_OPENING, "A game opens with two tiles, each a 2 or a 4", .field = "board",
     .side_effect_of = RULE_SPAWN},
    {"position", RULE_POSITION, "A new game has the board that was asked for", .field = "board",
     .suite_only = true},
    {"slide", RULE_SLIDE, "A move slides and merges the tiles", .field = "board"},
    {"spawn", RULE_SPAWN, "A move spawns one 2 or 4, in a cell that it left empty",
     .field = "board", .side_effect_of = RULE_SLIDE},
    {"forced-spawn", RULE_FORCED_SPAWN,
     "A forced spawn goes to its row and column, and no other tile appears", .field = "board",
     .suite_only = true, .side_effect_of = RULE_SLIDE},
    {"null-move", RULE_NULL_MOVE, "A null move changes nothing, and spawns nothing",
     .field = "board", .side_effect_of = RULE_SLIDE},
    {"moved", RULE_MOVED, "A reply has moved=1 if the move changed the board, and else moved=0",
     .field = "moved", .suite_only = true, .side_effect_of = RULE_SLIDE},
    {"score", RULE_SCORE, "The score is the sum of the merged tiles", .field = "score",
     .side_effect_of = RULE_SLIDE},
    {"won", RULE_WON, "The state is won from the goal on, and not before", .field = "state"},
    {"over", RULE_OVER, "The state is over when no move is left, and only then", .field = "state",
     .side_effect_of = RULE_SLIDE},

    /* The parts of RULE_SLIDE. A wrong slide is reported as the part that its simplest case
     * tests. */
    {"to-the-edge", RULE_SLIDE, .title = "Tiles slide all the way to the edge, in order"},
    {"neighbours", RULE_SLIDE, .title = "Equal neighbours merge"},
    {"across-a-gap", RULE_SLIDE, .title = "Equal tiles merge across a gap"},
    {"not-through", RULE_SLIDE, .title = "Equal tiles do not merge through another tile"},
    {"three-equal", RULE_SLIDE, .title = "Of three equal tiles, the two nearest the edge merge"},
    {"two-pairs", RULE_SLIDE, .title = "Both pairs of a line merge, each once"},
    {"merge-once", RULE_SLIDE, .title = "A merged tile does not merge again in the same move"},
    {"no-ceiling", RULE_SLIDE, .title = "Tiles have no ceiling"},
};

const Rule *rules_find(Text name) {
    for (size_t i = 0; i < COUNT_OF(rules_list); i++)
        if (text_is(name, rules_list[i].name)) return &rules_list[i];
    return NULL;
}

const Harmless harmless_list[HARMLESS_COUNT] = {
    [HARMLESS_OTHER_LINES] = {"The program prints other lines", .rules = 1 << RULE_REPLY},
    [HARMLESS_REFUSES_NULL_MOVES] = {"A null move is answered with err",
                                     .rules = 1 << RULE_NULL_MOVE, .may_mean_stop_at_win = true},
    [HARMLESS_NO_MOVED] = {"The replies have no moved, so it is unchecked",
                           .rules = 1 << RULE_MOVED},
    [HARMLESS_NO_SCORE] = {"The replies have no score, so it is unchecked",
                           .rules = 1 << RULE_SCORE},
    [HARMLESS_NO_STATE] = {"The replies have no state, so it is unchecked",
                           .rules = 1 << RULE_WON | 1 << RULE_OVER},
    [HARMLESS_OTHER_GOAL] = {"The game has another goal", .rules = 1 << RULE_WON},
    [HARMLESS_STOPS_AT_WIN] = {"The game stops at the win, so later moves are unchecked",
                               .rules = 1 << RULE_WON},
    [HARMLESS_WON_ONCE] = {"The game says won once, and then playing again", .rules = 1 << RULE_WON,
                           .may_mean_stop_at_win = true},
    [HARMLESS_STAYS_WON] = {"A game that was won stays won when no move is left",
                            .rules = 1 << RULE_OVER, .may_mean_stop_at_win = true},
    [HARMLESS_EXITS] = {"The program exits when a game is over, so later moves are unchecked",
                        .rules = 1 << RULE_OVER, .may_mean_stop_at_win = true},
    [HARMLESS_REPEATS] = {"The games repeat", .rules = 0},
};
