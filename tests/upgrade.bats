# Golden files outlive an upgrade: whole lines of advice hold by their shape, unless --exact.
load replay

# judged STATUS FORMAT COMMAND LINE...: verifies the lines as the reply on a board where only R and
# D are legal. Whatever passes here has other values, so --exact fails it and --update leaves it.
judged() {
    write t '> new board=2,4/8,0' 'ok ...' "> format $2" "$([ "$2" = text ] && echo ok || echo '{"ok":true}')" "> $3" "${@:4}"
    run "-$1" "$ENGINE" verify t
    [ "$1" = 0 ] || { contains "$output" '0 passed, 1 failed' && return; }
    same "$output" 't:5: other values in 1 reply that may change between releases; --exact compares them
1 passed, 0 failed'
    run -1 "$ENGINE" verify --exact t
    contains "$("$ENGINE" verify --update t)" '0 updated, 1 passed'
}

@test "a recording of the first release passes, and is left alone" {
    cp "$ROOT/tests/samples/advice-1.replay" t
    run -0 "$ENGINE" verify t
    same "${lines[-1]}" '1 passed, 0 failed'
    run -0 "$ENGINE" verify --update t
    cmp t "$ROOT/tests/samples/advice-1.replay"
}

@test "a whole hint needs its fields, and - in the same places" {
    judged 0 text hint 'ok move=L depth=99 left=- right=1 up=- down=2'
    judged 0 text hint 'ok down=0 move=U'
    judged 1 text hint 'ok move=R depth=1 left=7 right=1 up=- down=2'
    judged 1 text hint 'ok move=R depth=1 left=- right=- up=- down=2'
    judged 1 text hint 'ok move=- depth=1'
    judged 1 text hint 'ok move=R gone=1'
    judged 1 text hint 'ok words'
    judged 1 text hint 'err no-game'
    judged 1 text 'hint x' 'ok move=R'
    judged 0 json hint '{"ok":true,"move":"L","depth":99,"left":null,"right":1,"up":null,"down":2}'
    judged 1 json hint '{"ok":true,"move":"R","left":0}'
    judged 1 json hint '{"ok":true,"move":""}'
}

@test "a whole playout needs the same directions" {
    judged 0 text 'playout 2' 'playout dir=R gain=1' 'playout dir=D gain=3' 'ok move=L'
    judged 1 text 'playout 2' 'playout dir=L gain=1' 'playout dir=D gain=3' 'ok move=R'
    judged 1 text 'playout 2' 'playout dir=R gain=1' 'ok move=R'
    local r='{"kind":"playout","dir":"R","gain":1}' d='{"kind":"playout","dir":"D","gain":3}'
    judged 0 json 'playout 2' '{"ok":true,"lines":['"$r,$d"'],"move":"L"}'
    judged 1 json 'playout 2' '{"ok":true,"lines":['"$d,$r"'],"move":"R"}'
    judged 1 json 'playout 2' '{"ok":true,"lines":['"$r"'],"move":"R"}'
    judged 1 json 'playout 2' '{"ok":true,"lines":['"$r,$d,$d"'],"move":"R"}'
    judged 1 json 'playout 2' '{"ok":true,"lines":['"$r,${d/gain/gone}"'],"move":"R"}'
}

@test "partial lines, and other commands, are compared exactly" {
    judged 1 text hint 'ok move=L ...'
    judged 1 json hint '{"ok":true,"move":"L"} ...'
    judged 1 text 'playout 2' 'playout dir=R gain=1 ...' 'playout dir=D gain=3' 'ok move=R'
    judged 1 text peek 'after dir=R board=2,4/0,8 gain=1' ... ok
}

@test "a file that holds an older text of help passes" {
    judged 0 text help 'new SEED    an older wording' 'gone        a line that is no more' ok
    judged 0 json 'help new' '{"ok":true,"lines":[{"kind":"old"}]}'
    judged 1 text help 'gone ...' ... ok
}

@test "--update mends a partial line beside whole ones, and rewrites those only with --exact" {
    local start=('> new board=2,4/8,0' 'ok ...' '> playout 2 length=1')
    write t "${start[@]}" 'playout dir=R gain=1' 'playout dir=D gain=3 ...' 'ok move=L'
    run -0 "$ENGINE" verify --update t
    holds t "${start[@]}" 'playout dir=R gain=1' 'playout dir=D gain=0 ...' 'ok move=L'
    run -0 "$ENGINE" verify --update --exact t
    holds t "${start[@]}" 'playout dir=R games=2 gain=0 moves=2' 'playout dir=D gain=0 ...' 'ok move=R'
}

# reviewed STATUS ACTUAL EXPECTED: verifies a review against a stand-in for another release.
reviewed() {
    write actual "$2"
    write t '> review' "$3"
    run "-$1" "$ENGINE" verify --engine 'cat actual' t
    contains "$output" " passed, $1 failed"
}

@test "a review may come to find other mistakes, more of them, or none" {
    local one=$'mistake move=3 played=L best=U loss=9\n' two=$'mistake move=5 played=D best=R loss=2\n'
    reviewed 0 "$two${one}ok loss=11" "${one}ok loss=9"
    reviewed 0 "${two}ok loss=2" "$one$one${one}ok loss=27"
    reviewed 0 'ok loss=0' "${one}ok loss=9"
    reviewed 0 "${one}ok loss=9" 'ok loss=0'
    reviewed 0 "$two${one}ok loss=11" "${two}mistake move=3 ..."$'\nok loss=1'
    reviewed 1 "${two}ok loss=2" "${two}mistake move=3 ..."$'\nok loss=1'
    reviewed 1 "${one}ok loss=9" "${one/best/gone}ok loss=9"
    reviewed 1 "${one}ok loss=9" 'ok loss=9 ...'
    reviewed 1 'err no-game' "${one}ok loss=9"
    one='{"kind":"mistake","move":3,"board":[[2,0],[0,4]]}' two='{"kind":"mistake","move":5,"board":[[4,0],[0,4]]}'
    reviewed 0 '{"ok":true,"lines":['"$two,$one"'],"loss":1}' '{"ok":true,"lines":[],"loss":0}'
    reviewed 0 '{"ok":true,"lines":[],"loss":0}' '{"ok":true,"lines":['"$two,$one"'],"loss":1}'
    reviewed 0 '{"ok":true,"lines":['"$one"'],"loss":0}' '{"ok":true,"lines":['"$two,$two"'],"loss":1}'
    reviewed 1 '{"ok":true,"lines":['"$one"']}' '{"ok":true,"lines":['"${two/move/gone}"']}'
}
