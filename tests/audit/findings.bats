# Tests that the audit names the right cause. Each test audits tests/support/quirky_game.c with a
# quirk, which is one way to differ from the rules, and expects a finding for that quirk alone.
load ../helpers

GAME=$PROGRAMS/support/quirky_game

# differs QUIRK FINDING [OPTION...]: the game passes, and FINDING is the only remark in the report.
differs() {
    run -0 "$ENGINE" audit --games 30 "${@:3}" "'$GAME' $1"
    contains "$output" "$2"
    same "$(grep -v -e '^ok ' -e "$2" -e '^$' -e '^0 rules broken' <<<"$output")" ''
}

# finds GAMES QUIRK FINDING [OPTION...]: an audit of that many games finds exactly one broken rule,
# whose line contains FINDING.
finds() {
    run -1 "$ENGINE" audit --games "$1" "${@:4}" "'$GAME' $2"
    contains "$(grep '^broken' <<<"$output")" "$3"
    contains "${lines[-1]}" '1 rule broken'
    [ "$(grep -c '^game [0-9]' <<<"$output")" -le 1 ]
}

@test "the audit checks all else in a game that reports no score or no state" {
    differs no-score 'The replies have no score'
    differs no-state 'The replies have no state'
}

@test "a game that stops at the win passes the audit, whichever way it stops" {
    local quirk
    for quirk in stops-at-win over-at-win refuses-after-win exits-at-win; do
        differs $quirk 'The game stops at the win'
    done
}

@test "the audit restarts a program that exits at game over, but fails one that crashes there" {
    need python3
    cp "$ROOT/examples/adapter/game.py" .
    sed 's/^        print(reply.*/&\n        if game.is_over(): sys.exit(int(sys.argv[1]))/; s/seed(int(new.1.))/seed(7)/' \
        "$ROOT/examples/adapter/adapter.py" >adapter.py
    run -0 "$ENGINE" audit --games 8 'python3 -B adapter.py 0'
    contains "$output" 'The program exits when a game is over' '0 rules broken in 8 games'
    run -1 "$ENGINE" audit --games 5 'python3 -B adapter.py 3'
    contains "$output" 'exited with status 3'
}

@test "the audit passes debug lines, refused null moves and other ways to report a win" {
    differs debug-line "The program prints other lines, such as 'debug: got new "
    differs refuses-null-moves 'A null move is answered with err'
    differs won-once 'The game says won once'
    differs stays-won 'A game that was won stays won'
    differs 'crlf goal-64' '0 rules broken' --goal 64
}

@test "a harmless difference hides no real mistake from the audit" {
    finds 3 'no-score no-state debug-line double-merge' 'A move slides'
    finds 3 'no-score empty-before' 'Every empty cell'
}

@test "the audit blames a wrong slide on sliding alone, not on the rules that rest on it" {
    local quirk
    for quirk in double-merge mirrored ceiling; do finds 50 $quirk 'A move slides and merges'; done
}

@test "the audit blames a wrong spawn on spawning alone, not on the opening or on chance" {
    finds 50 eights 'A move spawns one 2 or 4'
    finds 50 on-tiles 'A move spawns one 2 or 4'
}

@test "the audit finds a wrong score, and a win that is reported wrongly" {
    finds 1 score-0 'it is always 0'
    finds 3 score-carries-over 'The score is the sum of the merged tiles: 2 of'
    finds 1 goal-64 'The state is won' --goal 2048
    finds 1 never-won 'The state is won'
    finds 1 'goal-64 won-only-with-goal' 'The state is won' --goal 64
    finds 1 'goal-64 won-only-with-goal' 'The state is won'
}

@test "the audit reports two mistakes in one program as two findings" {
    run -1 "$ENGINE" audit --games 20 "'$GAME' double-merge null-spawn"
    contains "$output" 'broken    A move slides' 'broken    A null move' '2 rules broken'
    run -1 "$ENGINE" audit --games 50 "'$GAME' first-cell 15-percent"
    contains "$output" 'broken    10% of spawns' 'broken    Every empty cell' '2 rules broken'
}

@test "the audit finds 4s that come too often, or that depend on the game so far" {
    finds 30 15-percent '10% of spawns are 4s: a 4 came'
    finds 3 every-tenth 'after nine or more 2s in a row, a 4 came'
    finds 50 no-two-fours 'after a 4, a 4 came 0 times'
    finds 50 merges-bring-fours 'after a move with no merge, a 4 came'
    finds 20 mercy 'where only a 4 could merge in the last cell, a 4 came'
}

@test "the audit finds spawns that favour some cells" {
    finds 3 not-1,2 'Every empty cell is equally likely: the cell 1,2 came 0 times'
    finds 1 first-cell ': the first empty cell'
    finds 40 search-on ': a cell just after a tile'
}

@test "the audit finds a spawn whose cell depends on the move or on the board" {
    finds 3 empty-before ': a cell that the move emptied came 0 times'
    finds 3 far-edge ': a cell on the edge that the tiles slid away from'
    finds 3 up-avoids-corners ': after a move up, a corner came 0 times'
    finds 10 null-move-tell ': after a null move, the first empty cell'
    finds 30 spite ': a cell beside a 2'
    finds 2 late-spite 'a cell beside the largest tile'
}

@test "the audit finds a spawn whose cell depends on the last spawn or on its own tile" {
    finds 3 not-twice ': the cell of the last spawn came 0 times'
    finds 3 in-turn ': the cell 1 on from that of the last spawn'
    finds 3 drift ': after a spawn in the '
    finds 3 one-number ': for a 4, the first empty cell'
    finds 10 one-remainder ': for a 4, the first, third or other odd empty cell'
    finds 20 fours-on-edges ': for a 4, a cell on an edge'
}

@test "the audit finds a random generator that is seeded again for each spawn" {
    finds 20 clock 'the same choice as last time among that many empty cells'
    finds 3 by-score 'the same choice as last time at that score'
    finds 150 by-board 'the same choice as last time on that board'
    finds 20 by-move 'the same choice as at that move of an earlier game'
}

@test "the audit finds openings that are not random" {
    finds 150 opens-with-twos '4s: in the opening, a 4 came 0 times in 300'
    finds 150 fixed-opening 'in the opening, the cell 0,0 came 150 times in 150'
    finds 150 opens-apart 'in the opening, two tiles in one row came 0 times'
}
