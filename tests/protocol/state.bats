# Tests --state, which keeps a game in a file from one run of the engine to the next. Separate runs
# must give the replies that one unbroken conversation would give.
load ../helpers

# turn COMMAND...: sends the commands to one run of the engine, on the state file `game`.
turn() { printf '%s\n' "$@" | "$ENGINE" --state game; }

moves() { "$ENGINE" --state "${1:-game}" -c status --fields moves; }

# as_one_run COMMAND...: running the engine once for each command gives the same replies as running
# it once for all of them.
as_one_run() {
    local command
    rm -f game
    for command; do "$ENGINE" --state game -c "$command"; done >replies
    same "$(grep -c '^ok' replies)" $#
    same "$(cat replies)" "$(ask "$@")"
}

# Starts an engine on the state file `game` and leaves it running. `say` sends it a line, and puts
# the reply in $reply.
connect() {
    mkfifo to from
    "$ENGINE" --state game "$@" <to >from 2>message &
    client=$!
    exec 7>to 8<from
}

say() { echo "$1" >&7 && read -r -t 20 reply <&8; }

@test "--state carries a game from one run of the engine to the next" {
    "$ENGINE" --state game -c 'new 42' >/dev/null
    same "$("$ENGINE" --state game -c 'move LDRU' --fields score,moves)" '8 4'
}

@test "--state keeps undo, redo and events, on both sides of a page boundary in the history" {
    as_one_run 'new 7 size=8 four=50 goal=64' events "move $(repeat 64 LDRU)" events status undo \
        events 'undo 127' events export undo 'redo 200' 'undo 129' 'move U' redo 'undo 999' events \
        'redo 999' export
}

@test "--state keeps a given board, forced spawns and the largest tile" {
    as_one_run "new 3 cells=$(repeat 64 u) score=5" 'move LLLUUU' 'move R@7,0:4' \
        "move $(repeat 70 LDRU)" status 'undo 20' export 'undo 999' 'redo 7' events
    grep -q '{' game
}

@test "a missing or empty state file is no game, and a run that changes nothing writes nothing" {
    run -1 turn status 'new oops' 'batch 1 1'
    contains "${lines[0]}" 'err no-game'
    same "$(find . -mindepth 1)" ''
    : >game
    run -1 turn status
    contains "$output" 'err no-game'
    turn 'new 42 play=L'
    ln game before
    run -1 turn status 'move L' 'move DX' redo 'format json' 'batch 1 1'
    [ game -ef before ]
    run -1 turn 'step L' status
    contains "${lines[0]}" 'err no-game'
    contains "${lines[1]}" 'ok board='
}

@test "twenty runs at once on one state file lose no move, and their commands never interleave" {
    local run pids=()
    turn "new 1 size=8 play=$(repeat 50 LDRU)" 'undo 200'
    for run in {1..20}; do
        "$ENGINE" --state game -c redo -c redo --fields moves >"run$run" &
        pids+=($!)
    done
    wait "${pids[@]}"
    same "$(for run in run*; do xargs <"$run"; done | sort -n)" "$(seq 40 | xargs -n 2)"
    same "$(moves)" 40
}

@test "an idle engine on a state file blocks nobody, and sees and records what others play" {
    connect --record client.replay
    say 'new 42 play=L'
    same "$(moves)" 1
    turn 'move DRU' undo
    say 'format json'
    say redo
    contains "$reply" '"score":8,"moves":4,'
    same "$(moves)" 4
    turn undo
    say status
    contains "$reply" '"moves":3,'
    exec 7>&-
    wait "$client"
    "$ENGINE" verify client.replay
}

@test "a --state run that waits for its output to be read has saved, and blocks nobody" {
    local count reader
    for count in 3000 90000; do
        { echo "new $count play=L" && yes status | head -n $count; } >script
        rm -f game pipe && mkfifo pipe
        "$ENGINE" --state game script >pipe 3>&- &
        exec {reader}<pipe
        read -r -u "$reader"
        run -0 timeout 20 "$ENGINE" --state game -c 'move RD' --fields moves
        same "$output" 3
        same "$(grep -c '^ok' <&"$reader")" $count
        exec {reader}<&-
    done
}

@test "--state writes at most 25 times the final file's size during a long script" {
    need_injection
    { echo 'new 1 size=8' && yes $'move L\nmove D\nmove R\nmove U' | head -n 200000; } >script
    # The disk fills after 25 times the size of the last file.
    INJECT=full:$((25 * 350000)) "$PROGRAMS/failing-engine" --state game script | cksum >replies
    "$ENGINE" script | cksum | cmp - replies
    run -0 "$ENGINE" --state game -c status
    contains "$output" 'size=8x8'
    same "$output" "$("$ENGINE" script - <<<status | tail -n 1)"
}

@test "with --state and --fields, errors keep their place among the values" {
    run -1 "$ENGINE" --state game --fields moves -c 'new 42' -c oops -c 'move L'
    same "${lines[0]} ${lines[1]%% *} ${lines[2]}" '0 err 1'
}

@test "the next run removes the temporary file of a killed --state or verify --update" {
    need_injection
    mkdir kept
    "$ENGINE" --state kept/game -c 'new 42'
    printf '> new 42\n' >kept/a.replay
    for _ in 1 2 3; do
        INJECT=kill:9 run -137 "$PROGRAMS/failing-engine" --state kept/game -c 'move L'
        INJECT=kill:9 run -137 "$PROGRAMS/failing-engine" verify --update kept/a.replay
    done
    same "$(moves kept/game)" 0
    "$ENGINE" verify --update kept/a.replay
    same "$(ls -A kept)" $'a.replay\ngame'
}

@test "a running engine finds no game if its state file is removed, and stops if it is damaged" {
    connect
    say 'new 42'
    rm game
    say status
    contains "$reply" 'err no-game'
    echo notes >game
    run -1 say 'new 1'
    wait "$client" || same $? 2
    contains "$(cat game message)" notes 'first line'
}

@test "a recording under --state starts by restoring the game, so it passes without the file" {
    turn 'new 42 play=LDRU' 'undo 2'
    run -0 "$ENGINE" --state game --record turn.replay -c redo --fields moves
    same "$output" 3
    same "$(grep '^> ' turn.replay)" \
        $'> new seed=42 size=4x4 four=10 goal=2048 play=LDRU\n> undo 2\n> redo'
    "$ENGINE" --state game --record json.replay --json -c redo
    rm game
    "$ENGINE" verify turn.replay json.replay
}

@test "a state file keeps its mode, and a symbolic link stays one, even if it dangles at first" {
    mkdir saves
    ln -s saves/real game
    turn 'new 42'
    chmod 640 saves/real
    turn 'move L'
    [ -L game ]
    same "$(find saves -type f -perm 640) $(moves saves/real)" 'saves/real 1'
}

@test "a full disk or a kill leaves the state file's old game whole, and the move gets no reply" {
    need_injection
    local fault
    turn "new 1 size=8 play=$(repeat 50 LDRU)"
    cp game before
    for fault in full:0 full:200 sync kill:0 kill:200; do
        INJECT=$fault run --separate-stderr "$PROGRAMS/failing-engine" --state game -c undo
        same "$output" ''
        cmp game before
        [[ $fault == kill* ]] && continue
        same "$status" 2
        # shellcheck disable=SC2154 # run sets it
        contains "$stderr" "cannot save the game in 'game'"
        same "$(find . -type f ! -name 'separate-stderr*' | sort | xargs)" './before ./game'
    done
    contains "$(turn undo)" ' moves=199 '
}

undoing() {
    cp before game
    run --separate-stderr "$PROGRAMS/failing-engine" --state game -c undo
    if [ -e fired ]; then same "$status $output $(moves)" '2  800'; else same "$(moves)" 799; fi
}

@test "when memory runs out, the state file keeps the old game, and the move gets no reply" {
    turn "new 1 size=8 play=$(repeat 200 LDRU)"
    cp game before
    each_allocation undoing
}

# refused WORDS: the file `game` gives status 2 and those words, and is left as it is.
refused() {
    cp game before
    run -2 "$ENGINE" --state game --record never.replay -c 'new 1'
    contains "$output" "2048-engine: cannot use the state file 'game': " "$1"
    cmp game before
    [ ! -e never.replay ]
}

@test "--state refuses another kind of file, a damaged one or a newer one, and leaves it alone" {
    local sample=$ROOT/tests/samples/state-1.txt edit
    echo 'new 42' >game && refused 'its first line is not'
    sed '1s/1$/2/' "$sample" >game && refused 'needs a newer'
    # shellcheck disable=SC2016 # sed's last line
    for edit in '$d' 3d '2,$d' 's/undone=/undone=1/' '4s/L/R/' '3s/score=/score=1/' '$s/$/0/' '$p'; do
        sed "$edit" "$sample" >game && refused 'it is damaged'
    done
    rm game && mkfifo game
    run -2 turn status
    contains "$output" 'not an ordinary file'
    run -2 "$ENGINE" --state no/such/folder -c 'new 1'
    contains "$output" 'No such file'
}

@test "a state file of format 1 opens, also as editors save it, and reading does not rewrite it" {
    need iconv
    local sample=$ROOT/tests/samples/state-1.txt form probes=(status export 'redo 999' export 'undo 200')
    ask "new 9 board=2,0,0,0,0/0,0,0,0,0/0,0,0,0,0/0,0,0,0,0/0,0,0,0,2048 score=20 four=25 goal=4096" \
        "move L@1,1:4 $(repeat 70 DRUL)" 'undo 30' "${probes[@]}" | tail -n 5 >expected
    same "$(grep -c '^ok' expected)" 5
    mkdir forms
    cp "$sample" forms/plain
    { printf '\xef\xbb\xbf\n' && sed $'s/$/ \r/' "$sample" && echo; } >forms/windows
    printf %s "$(cat "$sample")" >forms/unended
    { printf '\xff\xfe' && iconv -f UTF-8 -t UTF-16LE "$sample"; } >forms/utf16
    for form in forms/*; do
        cp "$form" game
        turn status
        cmp "$form" game
        turn "${probes[@]}" | cmp - expected
    done
}

@test "--state, --record, --fields and -c together are clean under Valgrind" {
    need valgrind
    cp "$ROOT/tests/samples/state-1.txt" game
    run -0 checked "$ENGINE" --state game --record all.replay --fields undone -c 'undo 129'
    same "$output" 129
}
