# Tests the rules suite, the replay files in replays/rules that check someone else's 2048. The suite
# must ask little of a program, pass a correct one, and catch the classic faults. Most tests plant a
# difference in a copy of the example game in examples/adapter, and look at the findings.
load replay

RULES=$ROOT/replays/rules

# changed OLD NEW...: copies the example game and its adapter here, with each OLD changed to NEW.
changed() {
    need python3
    local game adapter
    game=$(cat "$ROOT/examples/adapter/game.py") adapter=$(cat "$ROOT/examples/adapter/adapter.py")
    while (($#)); do
        contains "$game$adapter" "$1"
        game=${game/"$1"/"$2"} adapter=${adapter/"$1"/"$2"}
        shift 2
    done
    printf '%s\n' "$game" >game.py
    printf '%s\n' "$adapter" >adapter.py
}

# finds FINDING...: the suite makes exactly these findings, and explains each broken rule once.
# Starting Python for each file would take most of the time, so the files are joined into one. Set
# FILES to the suite's folder to run them apart.
finds() {
    cat "$RULES"/* >all.replay
    run -1 "$ENGINE" verify --engine 'exec python3 -BS adapter.py' "${FILES:-all.replay}"
    same "$(sed -nE 's/: [0-9]+ (of [0-9]+ )?cases?, .*//; s/^(broken|differs) +/\1: /p' <<<"$output")" "$(printf '%s\n' "$@")"
    same "$(grep -c '^  > ' <<<"$output")" "$(printf '%s\n' "$@" | grep -c ^broken)"
}

# blames RULE COMMENT: that rule alone is broken, and the case that explains it has that comment.
blames() {
    finds "broken: $1"
    contains "$output" "# $2"
}

SCORE='The score is the sum of the merged tiles'
OVER='The state is over when no move is left, and only then'
STOPS='differs: The game stops at the win, so later moves are unchecked'

@test "the rules suite passes on this engine and on the example game" {
    same "$("$ENGINE" verify "$RULES")" '8 passed, 0 failed'
    need python3
    run -0 "$ENGINE" verify --engine "python3 -B '$ROOT/examples/adapter/adapter.py'" "$RULES"
}

@test "the rules suite is exactly what write_rules.py writes" {
    need python3
    mkdir rules
    python3 "$ROOT/tests/scripts/write_rules.py" rules
    diff -r rules "$RULES"
}

@test "the rules suite needs only 4x4 boards and forced spawns, and expects only four fields" {
    local row='[0-9]+(,[0-9]+){3}'
    local board="board=$row(/$row){3}"
    run -1 grep -rvE -e '^(#.*)?$' -e "^> new $board\$" -e '^> move [LRUD](@[0-3],[0-3]:[24])?$' \
        -e "^ok $board score=[0-9]+( moved=[01])?( state=(playing|over))? \.\.\.\$" "$RULES"
    lacks "$(grep -hA1 '^> move .$' "$RULES"/*)" moved=1
    run -1 grep -rE '[=,/](2048|4096|8192|[0-9]{5,})[,/ ].*score=.*state=playing' "$RULES"
    same "$(grep -lE 'board=[^ ]*(65536|131072)' "$RULES"/*)" "$RULES/large-tiles.replay"
}

@test "each case of the rules suite names a rule that the judge knows" {
    same "$(cat "$RULES"/* | grep -c '^# rule=')" "$(cat "$RULES"/* | grep -c '^> new')"
    local name
    while read -r name; do
        grep -F "{\"$name\", RULE_" "$ROOT/lib/judge/rules.c"
    done < <(sed -n 's/^# rule=//p' "$RULES"/* | sort -u)
}

@test "the rules suite has all 51 patterns of empty, equal and unequal cells in each direction" {
    local name
    for name in left right up down; do
        same "$(sed -n 's/.*from the edge, \(.*\) gives.*/\1/p' "$RULES/$name.replay" | awk '{
            for (i = 1; i <= 4; i++) { for (j = 1; $j != $i; j++); printf "%s", $i == "." ? 0 : j }
            print "" }' | sort -u | wc -l)" 51
    done
}

# ---- Games that differ in one harmless way ----

@test "the rules suite reports a missing field as one finding, and blames no rule for it" {
    changed ' score={game.score}' ''
    finds 'differs: The replies have no score, so it is unchecked'
    same "${#lines[@]}" 2
    changed ' moved={int(moved)}' ''
    finds 'differs: The replies have no moved, so it is unchecked'
    changed ' state={state}' ''
    finds 'differs: The replies have no state, so it is unchecked'
    changed 'self.score += points' pass
    finds "broken: $SCORE: it is always 0; if the game keeps none, leave the field out"
}

@test "the rules suite reports a game that stops at the win as one finding, however it stops" {
    local play='moved = self.push(direction)'
    changed "$play" 'moved = not self.is_won() and self.push(direction)'
    finds "$STOPS"
    changed "$play" 'moved = not (self.score and self.is_won()) and self.push(direction)'
    finds "$STOPS"
    changed "$play" 'moved = not self.is_won() and self.push(direction)' \
        '"over" if game.is_over() else "won" if game.is_won()' '"won" if game.is_won() else "over" if game.is_over()'
    finds "$STOPS"
    changed 'elif game and (' 'elif game and not game.is_won() and ('
    finds "$STOPS"
    changed 'flush=True)' 'flush=True); "move" in line and game.is_won() and sys.exit()'
    finds "$STOPS"
    changed 'if moved:' 'if moved and self.is_won(): raise SystemExit
        if moved:'
    finds "$STOPS"
}

@test "the rules suite reports another goal as one finding, which hides no fault in endings" {
    changed 'GOAL = 2048' 'GOAL = 128'
    finds 'differs: The game has another goal, 128'
    changed 'GOAL = 2048' 'GOAL = 128' ' and not has_pair' ''
    finds "broken: $OVER" 'differs: The game has another goal, 128'
}

@test "the rules suite takes a ceiling of 2048 as stopping at the win, even if the game crashes" {
    changed 'waiting[0] == tile' 'waiting[0] == tile < 2048'
    finds "$STOPS"
    changed 'done.append(tile)' 'assert tile <= 2048; done.append(tile)'
    FILES=$RULES finds "$STOPS"
}

@test "the rules suite lets a game exit when it is over, refuse null moves, or stay won" {
    changed 'flush=True)' 'flush=True); game.is_over() and sys.exit()'
    finds 'differs: The program exits when a game is over, so later moves are unchecked'
    changed 'print(reply' 'print("err illegal" if "move" in line and "moved=0" in reply else reply'
    finds 'differs: A null move is answered with err'
    changed '"over" if game.is_over() else "won" if game.is_won()' '"won" if game.is_won() else "over" if game.is_over()'
    finds 'differs: A game that was won stays won when no move is left'
}

@test "the rules suite reports any debug line as one finding, before or after the reply" {
    local line
    for line in 'thinking' '' '{"depth": 3}' '2 0 0 4' 'merge done' 'spawn at=1,1 tile=2'; do
        changed 'print(reply' "print('$line'); print(reply"
        finds "differs: The program prints other lines, such as '$line'"
    done
    changed 'print(reply, flush=True)' 'print(reply); print("sent", flush=True)'
    finds "differs: The program prints other lines, such as 'sent'"
}

@test "a harmless difference hides no fault from the rules suite" {
    changed ' score={game.score}' '' 'print(reply' 'print("hm"); print(reply' 'if waiting and' 'while waiting and'
    finds 'broken: A merged tile does not merge again in the same move' \
        "differs: The program prints other lines, such as 'hm'" \
        'differs: The replies have no score, so it is unchecked'
}

# ---- Games with one real fault ----

@test "the rules suite names the rule that a wrong merge breaks" {
    changed 'if waiting and' 'while waiting and'
    finds 'broken: A merged tile does not merge again in the same move'
    changed 'if waiting and' 'if not points and waiting and'
    finds 'broken: Both pairs of a line merge, each once'
    changed 'waiting[0] == tile' 'waiting[0] == tile and (waiting.count(tile) % 2 or waiting[1:2] != [tile])'
    finds 'broken: Of three equal tiles, the two nearest the edge merge'
    changed 'waiting[0] == tile' 'waiting[0] == tile < 32768'
    finds 'broken: Tiles have no ceiling'
    changed 'waiting[0] == tile' False
    finds 'broken: Equal neighbours merge'
}

@test "the rules suite names the rule that a wrong slide, spawn or start breaks" {
    changed '"U": "up", "D": "down"' '"U": "down", "D": "up"'
    finds 'broken: Tiles slide all the way to the edge, in order'
    changed 'if moved:' 'if self.empty_cells():'
    blames 'A null move changes nothing, and spawns nothing' 'Tiles at the edge with no equal neighbour stay'
    changed '(int(move[3]), int(move[4]))' '(int(move[4]), int(move[3]))'
    finds 'broken: A forced spawn goes to its row and column, and no other tile appears'
    changed 'self.grid = grid' 'self.grid = grid[::-1]'
    finds 'broken: A new game has the board that was asked for'
}

@test "the rules suite blames no rule of merging for a wrong score, ending or moved field" {
    changed 'points += tile' 'points += tile // 2'
    blames "$SCORE" 'A merge scores its new tile: 2 and 2 score 4'
    changed 'points += tile' 'points = tile'
    blames "$SCORE" 'Two merges in a line both score'
    changed ' and not has_pair' ''
    blames "$OVER" 'A full board with one pair is not over'
    changed ', *zip(*self.grid, strict=True)' ''
    blames "$OVER" 'A full board with one pair is not over'
    changed '"over" if game.is_over() else' '"playing" if game.is_won() else "over" if game.is_over() else'
    blames "$OVER" 'A game with a 2048 ends like any other'
    changed 'return moved

    def is_won' 'return True

    def is_won'
    finds 'broken: A reply has moved=1 if the move changed the board, and else moved=0'
}

@test "the rules suite blames a value in another spelling on the reply's form, not on play" {
    local form='broken: A reply is one line, ok board=ROWS [score=N] [moved=0|1] [state=playing|won|over]'
    changed 'int(moved)' moved
    finds "$form"
    contains "$output" 'moved: expected '
    changed '{game.score}' '{game.score:.1f}'
    finds "$form"
    contains "$output" 'score: expected '
    changed '"over" if' '"lost" if'
    finds "$form"
    contains "$output" 'state: expected '
}

@test "the rules suite explains a crash once, and --all explains every failing case" {
    changed 'moved = False' 'raise SystemExit(3)'
    FILES=$RULES finds 'broken: Each command gets a reply, or what follows is unchecked'
    changed 'if waiting and' 'if not points and waiting and'
    run -1 "$ENGINE" verify --all --engine 'python3 -B adapter.py' "$RULES/left.replay"
    same "$(grep -c '^  # Both pairs' <<<"$output")" 4
}
