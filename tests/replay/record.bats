# Tests --record, which writes a conversation to a replay file. Every recording must pass `verify`,
# and must hold every reply that the user has seen.
load replay

# records OPTION... <INPUT: --record changes neither the replies nor the exit status, and the
# recording, t.replay, passes.
records() {
    local plain=0 recorded=0
    cat >input
    rm -rf t.replay "$HOME"
    "$ENGINE" "$@" <input >plain || plain=$?
    rm -rf "$HOME"
    "$ENGINE" --record t.replay "$@" <input >recorded || recorded=$?
    same "$recorded" "$plain"
    cmp plain recorded
    passes t.replay
}

# lasts <INPUT: records the input, and checks that `verify --update` leaves the recording alone. It
# also checks that --update makes a file that passes from the recording's commands alone.
lasts() {
    records
    cp t.replay recorded.replay
    grep '^> ' t.replay >listed.replay
    same "$("$ENGINE" verify --update t.replay)" '0 updated, 1 passed, 0 failed'
    cmp t.replay recorded.replay
    contains "$("$ENGINE" verify --update listed.replay)" '1 updated'
    passes listed.replay
}

@test "every command, in text and JSON, is recorded so that it passes and needs no update" {
    "$PROGRAMS/support/examples" >examples
    same "$(cut -d ' ' -f 1 examples)" "$(ask help | sed '$d' | cut -d ' ' -f 1)"
    local example format
    for format in text json; do
        while read -r example; do
            echo "$format: $example"
            printf '%s\n' "format $format" "$example x=x x=x" 'new 42 play=LDRU' 'batch 4 42' "$example" >lines
            lasts <lines
            [[ $(tail -n 1 plain) == @(ok|'{"ok":true'|*limit)* ]]
            # These three replies depend on the leaderboard or the release, so --record and --update
            # need not write the same text for them.
            [[ $example == @(submit|top|version)* ]] || cmp listed.replay recorded.replay
        done <examples
    done
}

@test "--record keeps a conversation's comments, and writes errors as their codes" {
    printf '# A game.\r\n  new 42 \n\nmove L # left\nmove X\nquit\nboard\n' | records
    holds t.replay '# A game.' '> new 42' "$NEW_42" '' '> move L # left' "$MOVE_L" \
        '> move X' 'err bad-argument' '> quit' ok
}

@test "a recording passes verify when it was made with --json, --strict or several files" {
    printf 'status\nhelp\nformat text\nnew 1\n' | records --json
    holds <(head -n 4 t.replay) '> format json' '{"ok":true}' '> status' '{"ok":false,"error":"no-game"}'
    printf 'new 42\nx\nboard\n' | records --strict
    holds t.replay '> new 42' "$NEW_42" '> x' 'err unknown-command'
    printf 'new 42' >first
    echo 'move L' | utf16 le | records first -
    holds t.replay '> new 42' "$NEW_42" '> move L' "$MOVE_L"
}

@test "--record writes random as the seed that was drawn, and the reply still shows that seed" {
    write input 'new size=3 seed="random" # random' 'move LDRU' 'batch 2 Random' 'step LR' 'new random size=1'
    run -1 "$ENGINE" --record t.replay input
    same "${#lines[@]}" 5
    contains "$(cat t.replay)" "> new size=3 seed=\"$(field seed "${lines[0]}")\" # random" \
        "> batch 2 $(field seed "${lines[2]}")" "${lines[1]}" "${lines[3]}"
    passes t.replay
}

@test "--record writes random as its seed in JSON too, and also for a command that then fails" {
    write input 'batch 2 seed=random' 'step LR' 'new random' 'move L' 'new random play=L@9,9:2' 'new 1 # random'
    run -1 "$ENGINE" --json --record t.replay input
    contains "${lines[0]}" '"seed":"'
    contains "$(cat t.replay)" "${lines[1]}" "${lines[2]}" $' play=L@9,9:2\n{"ok":false' '> new 1 # random'
    same "$(grep -c random t.replay)" 1
    passes t.replay
}

@test "--record writes a timed hint as a hint of the depth that it reached" {
    write input 'new 42' 'hint TIME=2' 'hint depth=1 # no time' 'format json' 'hint time=1'
    run -0 "$ENGINE" --record t.replay input
    contains "$(cat t.replay)" "> hint depth=$(field depth "${lines[1]}") # reached by: hint TIME=2
${lines[1]}" '> hint depth=1 # no time' '# reached by: hint time=1'
    passes t.replay
}

@test "--record writes a stopped command as the work that it finished" {
    printf '%s\n' 'new 42' 'hint depth=12' stop 'playout 10000000' stop 'odds games=50000' stop |
        "$ENGINE" --record t.replay >replies || true
    contains "$(cat t.replay)" "> hint depth=$(field depth "$(sed -n 2p replies)") # reached by: hint depth=12" \
        $'reply: playout 10000000\n> stop\nok'
    run -1 grep -e '^> odds games=50000' -e '^err' t.replay
    passes t.replay
}

@test "--record leaves out the parts of a reply that depend on the release or the user's scores" {
    ask 'new 1 play=LDRULDRU' 'submit Bob'
    write input 'new 42 play=L' 'submit Ann ...' top version help 'format json' top
    run -0 "$ENGINE" --record t.replay input
    contains "$output" 'name=Bob' 'name=Ann ...'
    lacks "$(cat t.replay)" Bob
    lacks "$(cat t.replay)" version=
    passes t.replay
}

@test "--record writes a comment for an error that verify could not repeat" {
    mkdir folder
    printf 'new 42 play=L\nsubmit Ann\nsubmit\n' | records --scores folder
    contains "$(cat plain)" 'err io'
    same "$(grep -c '^# Left out.*submit Ann' t.replay)" 1
    contains "$(cat t.replay)" $'> submit\nerr bad-argument'
    { head -c $((64 << 20 | 1)) /dev/zero && printf '\nnew 42\n'; } | records
    holds t.replay '# Left out: a line that was too long to keep.' '> new 42' "$NEW_42"
}

@test "--record writes a file that passes for any bytes of input, and for empty input" {
    printf '\xff\0\n\0\n> new 1\n>>>>>>> x\n<<<<<<<\n...\nok\n{\n \xef\xbb\xbfnew 1\n#\0\nquit x\nhelp' | records
    same "$(grep -ac '^> ' t.replay)" 11
    head -c 200000 "$ENGINE" | records
    records </dev/null
    holds t.replay '> quit' ok
}

@test "huge replies and long sessions are recorded whole" {
    { echo 'batch 65536 1' && echo 'new 1' && repeat 5000 'move L,move U,board,' | tr , '\n'; } | records
    grep -v '^> ' t.replay | cmp - plain
}

@test "a recording holds what was answered, even when the engine is killed" {
    local reply
    coproc LIVE { exec "$ENGINE" --record t.replay 3>&-; }
    local pid=$LIVE_PID
    echo 'new 42' >&"${LIVE[1]}"
    read -r -t 10 reply <&"${LIVE[0]}"
    kill -KILL "$pid"
    wait "$pid" || true
    same "$reply" "$NEW_42"
    holds t.replay '> new 42' "$NEW_42"
}

@test "--record never overwrites a file, and makes none if an input file is missing" {
    write old precious
    ln -s elsewhere link
    run -2 "$ENGINE" --record old <<<'new 42'
    same "$output" "2048-engine: 'old' exists already; remove it, or record to another file"
    holds old precious
    run -2 "$ENGINE" --record link <<<'new 42'
    run -2 "$ENGINE" --record no/folder <<<'new 42'
    contains "$output" "cannot record to 'no/folder': No such file"
    run -2 "$ENGINE" --record new missing
    [ ! -e new ]
}

@test "--record on a full disk stops the engine, which has answered only what the file holds" {
    need_injection
    { echo 'new 42' && repeat 3000 'status,' | tr , '\n'; } >input
    run -2 --separate-stderr failing full:100000 --record t.replay input
    # shellcheck disable=SC2154 # run sets it
    same "$stderr" "2048-engine: cannot record to 't.replay': No space left on device"
    same "$(grep -v '^> ' t.replay)" "$output"
    passes t.replay
}

recording() {
    rm -f t.replay
    run --separate-stderr "$PROGRAMS/failing-engine" --record t.replay input
    [ "$status" -le 2 ]
    [ -n "$output" ] || return 0
    passes t.replay
    same "$(grep '^ok' t.replay)" "$(grep '^ok' <<<"$output")"
}

@test "whichever allocation fails, a recording passes and holds what was answered" {
    write input 'new random' 'move LDRU' 'batch 2 1' 'step LR' export
    each_allocation recording
}
