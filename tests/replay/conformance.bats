# The rules suite: it asks little of an engine, passes a right one, and catches the classic faults.
load replay

RULES=$ROOT/replays/rules

# changed OLD NEW...: the example game and its adapter, with each OLD changed to NEW.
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

# finds FINDING...: the whole suite makes just these findings, and explains each broken rule once.
finds() {
    run -1 "$ENGINE" verify --engine 'python3 -B adapter.py' "$RULES"
    same "$(sed -nE 's/^(broken|differs) +(.*): [0-9]+ cases?, .*/\1: \2/p' <<<"$output")" "$(printf '%s\n' "$@")"
    same "$(grep -c '^  > ' <<<"$output")" "$(printf '%s\n' "$@" | grep -c ^broken)"
}

STOPS='differs: The game stops at the win, so later moves are unchecked'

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

# ---- Games that differ in one harmless way ----

@test "a missing field is one finding, and no rule is blamed" {
    changed ' score={game.score}' ''
    finds 'differs: The replies have no score, so it is unchecked'
    same "${#lines[@]}" 2
    changed ' moved={int(moved)}' ''
    finds 'differs: The replies have no moved, so it is unchecked'
    changed ' state={state}' ''
    finds 'differs: The replies have no state, so it is unchecked'
    changed 'self.score += points' pass
    finds 'broken: The score is always 0; if the game keeps none, leave the field out'
}

@test "so is a game that stops at the win, however it says so" {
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

@test "so is one that exits when it is over, refuses null moves or stays won, as in the audit" {
    changed 'flush=True)' 'flush=True); game.is_over() and sys.exit()'
    finds 'differs: The program exits when a game is over, so later moves are unchecked'
    changed 'print(reply' 'print("err illegal" if "move" in line and "moved=0" in reply else reply'
    finds 'differs: A null move is answered with err'
    changed '"over" if game.is_over() else "won" if game.is_won()' '"won" if game.is_won() else "over" if game.is_over()'
    finds 'differs: A game that was won stays won when no move is left'
}

@test "so is a debug line, before or after the reply, whatever it looks like" {
    local line
    for line in 'thinking' '' '{"depth": 3}' '2 0 0 4' 'merge done' 'spawn at=1,1 tile=2'; do
        changed 'print(reply' "print('$line'); print(reply"
        finds "differs: The program prints other lines, such as '$line'"
    done
    changed 'print(reply, flush=True)' 'print(reply); print("sent", flush=True)'
    finds "differs: The program prints other lines, such as 'sent'"
}

@test "a harmless difference hides no fault" {
    changed ' score={game.score}' '' 'print(reply' 'print("hm"); print(reply' 'if waiting and' 'while waiting and'
    finds "differs: The program prints other lines, such as 'hm'" \
        'differs: The replies have no score, so it is unchecked' \
        'broken: A merged tile does not merge again in the same move'
}

# ---- Games with one real fault ----

@test "a wrong merge is named for the rule that it breaks" {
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

@test "so is a wrong slide, spawn or start" {
    changed '"U": "up", "D": "down"' '"U": "down", "D": "up"'
    finds 'broken: Tiles slide all the way to the edge, in order'
    changed 'if moved:' 'if self.empty_cells():'
    finds 'broken: Tiles at the edge with no equal neighbour stay, and nothing spawns'
    changed '(int(move[3]), int(move[4]))' '(int(move[4]), int(move[3]))'
    finds 'broken: A forced spawn goes to its row and column'
    changed 'self.grid = grid' 'self.grid = grid[::-1]'
    finds 'broken: A new game has the board that was asked for'
}

@test "a wrong score, ending or count blames no rule of merging" {
    changed 'points += tile' 'points += tile // 2'
    finds 'broken: A merge scores its new tile'
    changed 'points += tile' 'points = tile'
    finds 'broken: Two merges in a line both score, here past 255'
    changed ' and not has_pair' ''
    finds 'broken: A full board with one pair is not over, and moves only along that pair'
    changed ', *zip(*self.grid, strict=True)' ''
    finds 'broken: A full board with one pair is not over, and moves only along that pair'
    changed '"over" if game.is_over() else' '"playing" if game.is_won() else "over" if game.is_over() else'
    finds 'broken: A game with a 2048 ends like any other'
    changed 'return moved

    def is_won' 'return True

    def is_won'
    finds 'broken: A move that changes nothing spawns and scores nothing, however often it is made'
}

@test "a value in another spelling blames no rule" {
    changed 'int(moved)' moved
    finds "broken: The value of 'moved' is written as in the protocol"
    changed '{game.score}' '{game.score:.1f}'
    finds "broken: The value of 'score' is written as in the protocol"
    changed '"over" if' '"lost" if'
    finds "broken: The value of 'state' is written as in the protocol"
}

@test "a crash is explained once, and --all explains every case" {
    changed 'moved = False' 'raise SystemExit(3)'
    finds 'broken: Each command gets a reply, or the rest of its file is unchecked'
    changed 'if waiting and' 'if not points and waiting and'
    run -1 "$ENGINE" verify --all --engine 'python3 -B adapter.py' "$RULES/left.replay"
    same "$(grep -c '^  # Both pairs' <<<"$output")" 4
}
