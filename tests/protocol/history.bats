# Tests a game's history through `undo`, `redo` and `export`. The last test covers --json.
load ../helpers

@test "a move list with a bad last move changes neither the game nor what can be redone" {
    local bad start=('new 7 size=6' "move $(repeat 100 LDRU)" 'undo 150')
    for bad in "move $(repeat 100 RULD)X" 'move RULD L@0,0:2 L@0,0:2 L@0,0:2' 'new 1 play=LLX'; do
        ask "${start[@]}" "$bad" status 'redo 999' export >replies || true
        contains "$(sed -n 4p replies)" 'err bad-argument'
        same "$(sed 4d replies)" "$(ask "${start[@]}" status 'redo 999' export)"
    done
}

@test "a move that changes nothing keeps what could be redone" {
    contains "$(last 'new 42' 'move LD' undo 'move L' redo)" 'moves=2 ' 'redone=1'
}

@test "undo goes back across a game over, and a long game undoes to its start" {
    contains "$(last 'new 1 size=2' "move $(repeat 50 LDRU)")" state=over
    lacks "$(last 'new 1 size=2' "move $(repeat 50 LDRU)" undo)" state=over
    { printf 'new 3 size=8 play=' && repeat 25000 LDRU && echo && yes undo | head -n 100000; } >input
    run -0 last 'new 3 size=8' undo
    same "$("$ENGINE" input <<<'' | tail -n 1 | sed 's/undone=1/undone=0/')" "$output"
}

@test "undo and redo take a count, or nothing" {
    contains "$(last 'new 1 play=LDR' 'undo 0')" 'moves=3 ' undone=0
    contains "$(last 'new 1 play=LDR' 'undo 18446744073709551615')" 'moves=0 ' undone=3
    fails bad-argument "not '-1'" 'new 1' 'undo -1'
    fails bad-argument 'too many' 'new 1' 'redo 1 2'
}

@test "export leaves out null moves and undone moves, however play= spelt them" {
    local play
    for play in LLD left,left,down '"l l d"' '[L, L, D]'; do
        same "$(last "new 42 play=$play" 'move R' undo export)" \
            'ok seed=42 size=4x4 four=10 goal=2048 play=LD'
    done
}

@test "each stored export of protocol 1 opens, and exports unchanged" {
    local game
    while read -r game; do
        same "$(last "new $game" export)" "ok $game"
    done <"$ROOT/tests/samples/exports-1.txt"
    contains "$(ask "new $(head -n 1 "$ROOT/tests/samples/exports-1.txt")")" \
        'board=2,0,2,8/0,0,0,2/0,0,0,0/0,0,2,0 score=8 '
}

@test "--json makes every command's reply one JSON object, and keeps users' text whole" {
    need jq
    local name='"a\b" </x> #é'
    printf '%s\n' 'new 1 play=LDRU' "submit $name" top 'batch 1 1' 'step L' 'playout 1' 'help new' \
        $'\xff"\\\001' >input
    ask help | awk '$1 != "ok" { print $1 }' >>input
    "$ENGINE" --json input >replies || true
    same "$(jq -c '.ok | booleans' replies | wc -l) $(wc -l <replies)" "$(wc -l <input) $(wc -l <input)"
    same "$(sed -n 3p replies | jq -r '.lines[0].name')" "$name"
}
