# The rules suite: it asks little of an engine, passes a right one, and catches the classic faults.
load replay

RULES=$ROOT/replays/rules

# catches FILE RULE OLD NEW: with OLD changed to NEW in the example game, that file of the suite
# fails, and names the rule.
catches() {
    need python3
    cp "$ROOT"/examples/adapter/*.py .
    local game
    game=$(cat game.py)
    contains "$game" "$3"
    printf '%s\n' "${game/"$3"/"$4"}" >game.py
    run -1 "$ENGINE" verify --all --engine 'python3 -B adapter.py' "$RULES/$1.replay"
    contains "$output" "# $2"
    lacks "$output" crashed
}

@test "the suite passes on this engine and on the example game" {
    same "$("$ENGINE" verify "$RULES")" '8 passed, 0 failed'
    need python3
    run -0 "$ENGINE" verify --engine "python3 -B '$ROOT/examples/adapter/adapter.py'" "$RULES"
}

@test "the suite is what its generator writes" {
    need python3
    mkdir rules
    python3 "$ROOT/tests/scripts/write_rules.py" rules
    diff -r rules "$RULES"
}

@test "it needs only 4x4 boards and forced spawns, and expects only four fields" {
    local row='[0-9]+(,[0-9]+){3}'
    local board="board=$row(/$row){3}"
    run -1 grep -rvE -e '^(#.*)?$' -e "^> new $board\$" -e '^> move [LRUD](@[0-3],[0-3]:[24])?$' \
        -e "^ok $board score=[0-9]+( moved=[01])?( state=(playing|over))? \.\.\.\$" "$RULES"
    lacks "$(grep -hA1 '^> move .$' "$RULES"/*)" moved=1
    run -1 grep -rE '[=,/](2048|4096|8192|[0-9]{5,})[,/ ].*score=.*state=playing' "$RULES"
    same "$(grep -lE 'board=[^ ]*(65536|131072)' "$RULES"/*)" "$RULES/large-tiles.replay"
}

@test "each direction has all 51 ways for a line's cells to be empty, equal or unequal" {
    local name
    for name in left right up down; do
        same "$(sed -n 's/.*from the edge, \(.*\) gives.*/\1/p' "$RULES/$name.replay" | awk '{
            for (i = 1; i <= 4; i++) { for (j = 1; $j != $i; j++); printf "%s", $i == "." ? 0 : j }
            print "" }' | sort -u | wc -l)" 51
    done
}

@test "it catches a double merge" {
    catches left 'A merged tile does not merge again' 'if waiting and' 'while waiting and'
}

@test "it catches one merge a line" {
    catches right 'Both pairs of a line merge' 'if waiting and' 'if not points and waiting and'
}

@test "it catches the wrong pair of three" {
    catches up 'Of three equal tiles' 'waiting[0] == tile' \
        'waiting[0] == tile and (waiting.count(tile) % 2 or waiting[1:2] != [tile])'
}

@test "it catches a full board called over" {
    catches endings 'A full board with one pair is not over' ' and not has_pair' ''
}

@test "it catches an ending that looks along rows only" {
    catches endings 'A full board with one pair is not over' ', *zip(*self.grid, strict=True)' ''
}

@test "it catches a wrong score" {
    catches scoring 'A merge scores its new tile' 'points += tile' 'points += tile // 2'
    catches scoring 'Two merges in a line both score' 'points += tile' 'points = tile'
}

@test "it catches a spawn after a move that changes nothing" {
    catches null-moves 'A move that changes nothing' 'if moved:' 'if self.empty_cells():'
}

@test "it catches a ceiling at 32768" {
    catches large-tiles 'Tiles have no ceiling' 'waiting[0] == tile' 'waiting[0] == tile < 32768'
}
