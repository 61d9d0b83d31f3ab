# Tests that the rules suite (replays/rules, run by `verify --engine`) and the audit say the same of
# the same game. Both get their findings from lib/judge. The game is tests/support/quirky_game.c,
# whose arguments name the ways in which it differs from the rules.
load ../helpers

GAME=$PROGRAMS/support/quirky_game

GOAL='differs The game has another goal, 128'
NO_SCORE='differs The replies have no score, so it is unchecked'
STOPS='differs The game stops at the win, so later moves are unchecked'
REPEATS="differs The games repeat, so only 1 of 3 count as distinct; the program may seed its random numbers at each 'new', from the clock or with a constant"

findings() { sed -nE 's/^(broken|differs) +([^:]*).*/\1 \2/p'; }
suite() { "$ENGINE" verify --engine "exec '$GAME' $1" "$ROOT/replays/rules" | findings; }
audit() { "$ENGINE" audit --games 3 "${@:2}" "exec '$GAME' $1" | findings; }

# finds FAULT IN-THE-AUDIT [IN-THE-SUITE]: the game with that fault breaks the given rule and no
# other, alone and together with each harmless difference. The third argument is for a rule that the
# suite words differently.
finds() {
    local difference
    for difference in '' goal-128 no-score stops-at-win clock-seed; do
        [[ $1 != *score* || $difference != no-score ]] || continue
        echo "$1 $difference"
        same "$(audit "$1 $difference" | sed "$(without "$difference")")" "broken $2"
        same "$(suite "$1 $difference" | sed "$(without "$difference")")" "broken ${3:-$2}"
    done
}

# without DIFFERENCE: prints a sed script that deletes the finding for that harmless difference.
without() {
    case $1 in
    goal-128) echo "/^$GOAL/d" ;;
    no-score) echo "/^$NO_SCORE/d" ;;
    stops-at-win) echo "/^$STOPS/d" ;;
    clock-seed) echo "/^differs The games repeat/d" ;;
    esac
}

# both QUIRKS FINDING...: the suite and the audit each make exactly these findings.
both() {
    same "$(suite "$1")" "$(printf '%s\n' "${@:2}")"
    same "$(audit "$1")" "$(printf '%s\n' "${@:2}")"
}

@test "suite and audit give a harmless difference one line, and blame no rule for it" {
    both goal-128 "$GOAL"
    both no-score "$NO_SCORE"
    both stops-at-win "$STOPS"
    same "$(suite clock-seed)$(audit clock-seed)" "$REPEATS"
}

@test "suite and audit blame no rule for several harmless differences together" {
    both 'goal-128 no-score stops-at-win' "$NO_SCORE" "$GOAL" "$STOPS"
    both 'goal-128 exits-at-win' "$GOAL" "$STOPS"
    both 'goal-128 over-at-win' "$GOAL" "$STOPS"
    both 'goal-128 stays-won' "$GOAL" 'differs A game that was won stays won when no move is left'
}

@test "suite and audit let a game stop in its last move, or win only by merging to the goal" {
    both 'goal-128 won-by-merge stops-at-win' "$GOAL" "$STOPS"
    both 'goal-128 won-by-merge exits-in-winning-move' "$GOAL" "$STOPS"
    both 'goal-128 no-state stops-at-win' 'differs The replies have no state, so it is unchecked' "$GOAL" "$STOPS"
    both 'won-by-merge no-last-spawn stops-at-win' "$STOPS"
    both exits-in-losing-move 'differs The program exits when a game is over, so later moves are unchecked'
}

@test "suite and audit count a legal move that is refused as a wrong slide" {
    same "$(audit 'mirrored refuses-null-moves' | grep broken)" 'broken A move slides and merges the tiles'
    same "$(suite 'mirrored refuses-null-moves')" 'broken Tiles slide all the way to the edge, in order
differs A null move is answered with err'
}

@test "the rules suite does not ask a game that ends at 2048 to merge two 2048s" {
    same "$(suite ends-at-goal)" "$STOPS"
}

@test "the audit plays on to find a larger goal, and holds a game to the goal that it is given" {
    same "$(suite goal-4096)$(audit goal-4096)" 'differs The game has another goal, 4096'
    same "$(audit goal-128 --goal 2048)" 'broken The state is won from the goal on, and not before'
    same "$(audit goal-128 --goal 128)" ''
}

@test "suite and audit find a wrong slide, beside each harmless difference" {
    local slide='A move slides and merges the tiles'
    finds double-merge "$slide" 'A merged tile does not merge again in the same move'
    finds mirrored "$slide" 'Tiles slide all the way to the edge, in order'
}

@test "suite and audit find a wrong spawn, beside each harmless difference" {
    local spawn='A move spawns one 2 or 4, in a cell that it left empty'
    local forced='A forced spawn goes to its row and column, and no other tile appears'
    finds no-spawn "$spawn" "$forced"
    finds two-spawns "$spawn" "$forced"
    finds null-spawn 'A null move changes nothing, and spawns nothing'
}

@test "suite and audit find a wrong score, beside each harmless difference" {
    finds half-score 'The score is the sum of the merged tiles'
    finds score-carries-over 'The score is the sum of the merged tiles'
}

@test "suite and audit find a wrong ending, beside each harmless difference" {
    local fault
    for fault in over-when-full never-over won-when-lost; do
        finds $fault 'The state is over when no move is left, and only then'
    done
}

@test "the audit counts games that repeat only once, and still finds too many 4s in them" {
    run -0 "$ENGINE" audit "'$GAME' clock-seed"
    contains "$output" 'only 3 of 150 count as distinct' 'each a 2 or a 4: 3 cases' '0 rules broken'
    same "$(audit 'clock-seed 25-percent')" "$REPEATS"$'\nbroken 10% of spawns are 4s'
}

@test "the words of a comment in a replay file do not decide which rule is blamed" {
    local comment
    for comment in 'Equal neighbours merge' 'Equal neighbours merge at the far end' 'A move adds up the score' 'rule=of thumb'; do
        printf '%s\n' "# $comment" '> new board=2,2,4,0/0,0,0,0/0,0,0,0/0,0,0,0' 'ok score=0 ...' \
            '> move L@3,3:2' 'ok board=4,4,0,0/0,0,0,0/0,0,0,0/0,0,0,2 score=4 ...' >t.replay
        run -1 "$ENGINE" verify --engine "'$GAME' double-merge" t.replay
        contains "$output" "# $comment"
        same "$(findings <<<"$output")" 'broken A move slides and merges the tiles'
    done
}

@test "verify --engine explains a difference that breaks no rule, and blames none" {
    printf 'new 42\nmove L\n' | "$ENGINE" --record t.replay
    run -1 "$ENGINE" verify --engine "'$GAME'" t.replay
    contains "$output" 't.replay:2: board, ' '1 more difference in this game'
    same "$(findings <<<"$output")" ''
}

@test "a game with rules of its own passes the replay files that were written from it" {
    printf '> %s\n' 'new board=2,2,4,0/0,0,0,0/0,0,0,0/0,0,0,0' 'move L@3,3:2' 'move R@0,0:2' >t.replay
    "$ENGINE" verify --update --engine "'$GAME' double-merge" t.replay
    same "$("$ENGINE" verify --engine "'$GAME' double-merge" t.replay)" '1 passed, 0 failed'
    run -1 "$ENGINE" verify --engine "'$GAME' double-merge half-score" t.replay
    contains "$output" 'score: expected 12, actual 6'
    same "$(findings <<<"$output")" ''
}
