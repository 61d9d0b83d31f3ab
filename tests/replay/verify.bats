# Tests `verify`, which runs replay files: the format, mistakes in a file, how files are found, and
# the report. In an expected reply, a partial line ends in `...` and names only some fields. A gap
# is `...` alone, and stands for any data lines.
load replay

# expects STATUS COMMAND LINE...: verifies the lines as the reply to a command after `new 42`.
expects() {
    write t.replay '> new 42' 'ok ...' "> $2" "${@:3}"
    run "-$1" "$ENGINE" verify t.replay
}

# json STATUS COMMAND LINE: like `expects`, but in the JSON format.
json() {
    write t.replay '> new 42' 'ok ...' '> format json' '{"ok":true}' "> $2" "$3"
    run "-$1" "$ENGINE" verify t.replay
}

# mistake LINE WORDS TEXT: verify refuses a file of that text, and names that line with those words.
mistake() {
    printf '%b' "$3" >t.replay
    run -2 "$ENGINE" verify t.replay
    contains "${lines[0]}" "t.replay:$1: " "$2"
    same "${lines[1]}" '0 passed, 1 failed'
}

@test "the stored sample of replay format 1 passes verify" {
    passes "$ROOT/tests/samples/format-1.replay"
}

@test "an exact line of a replay needs every word, in order and in its case, but any blanks do" {
    expects 0 'move L' "${MOVE_L// /$' \t\xc2\xa0'}  "
    expects 1 'move L' "${MOVE_L% *}"
    expects 1 'move L' "$MOVE_L more"
    expects 1 'move L' "${MOVE_L/score=0 moves=1/moves=1 score=0}"
    expects 1 'move L' "${MOVE_L/RD/rd}"
    expects 1 'move L' "${MOVE_L/ok /ok}"
}

@test "a partial line of a replay needs the reply's first word, and each other word whole" {
    expects 0 'move L' 'ok gain=0 moved=1 gain=0 ...'
    expects 1 'move L' 'ok gain=0 moved=2 ...'
    expects 1 'move L' 'ok legal=R ...'
    expects 1 'move L' 'ok gain ...'
    expects 1 'move L' 'ok gain=0...'
    expects 1 'move L' 'moved=1 ...'
    expects 1 'move X' 'ok ...'
}

@test "a gap in a replay stands for any data lines, and never for the closing line" {
    expects 0 'move L' ... "$MOVE_L"
    expects 0 board ... '0 0 0 0' ok
    expects 0 board '0 0 2 0' ... ... '0 0 0 2' ... ok
    expects 1 board ... '0 0 0 2' ok
    expects 1 board ... '0 0 0 2' ... '0 0 2 0' ... ok
    expects 1 board '0 0 2 0' ...
    expects 1 events ... 'merge ...' ... ok
    contains "$output" 't.replay:5: the reply lacks a line'
    expects 1 events ... 'spawn tile=8 ...' ok
    contains "$output" 'tile: expected 8, actual 2'
    expects 1 board ok
    expects 1 board '0 0 2 0' '0 0 0 0' '0 0 0 2' '0 0 0 0'
    contains "$output" 't.replay:7: the expected reply does not end in ok or err'
}

@test "verify compares an error by its code alone, in JSON too" {
    expects 0 'move X' 'err bad-argument some other words'
    expects 0 'move X' 'err ...'
    expects 1 'move X' 'err no-game ...'
    contains "$output" 'the error code differs'
    expects 1 'move X' err
    expects 1 'move L' 'err ...'
    contains "$output" 'the command did not fail'
    json 0 'move X' '{"ok":false,"error":"bad-argument","message":"other"}'
    json 1 'move X' '{"ok":false,"error":"no-game"}'
    json 1 'move X' 'err bad-argument'
}

@test "a partial JSON line of a replay needs each of its members whole" {
    json 0 'move L' '{"ok":true,"spawn":{"at":[1,0],"tile":4},"moves":1} ...'
    json 0 'move X' '{"ok":false} ...'
    json 1 'move L' '{"ok":true,"tile":4} ...'
    json 1 'move L' '{"ok":true} moves=2 ...'
    json 1 'move L' '{"ok":true,"moves":1}'
    json 1 'move L' '{"ok":true,"moves":2} ...'
    contains "$output" 'moves: expected 2, actual 1'
}

@test "verify does not take a # in a leaderboard name for a comment" {
    write t.replay '> new 42 play=L' 'ok ...' '> submit Ann' 'ok ...' '> top' \
        'entry rank=1 name=Ann #1 ...' 'ok ...'
    run -1 "$ENGINE" verify t.replay
}

@test "verify refuses a malformed replay file, or a check that cannot fail, and names the line" {
    mistake 2 'no expected reply' '# first\n> new 42\n> move L\nok ...\n'
    mistake 3 'no expected reply' '> new 42\nok wrong\n> move L\n# ok\n'
    mistake 1 'no expected reply' '> help\n...\n'
    mistake 1 'a reply with no command' 'ok\n> new 42\nok ...\n'
    mistake 4 'a reply with no command' '> new 42\r\nok ...\r\n\r\nok ...\r\n'
    mistake 1 'no command in the file' ''
    mistake 1 'no command in the file' '# only\n\n# comments\n'
    mistake 1 "no command after the '>'" '> # nothing\nok\n'
    mistake 3 "after 'quit'" '> QUIT # bye\nok\n> help\n...\nok\n'
    mistake 1 'colour code' '\033[32m> quit\033[0m\nok\n'
    mistake 1 'no byte-order mark' '>\0 \0q\0'
}

@test "verify refuses a replay file with a merge-conflict marker, and names the line" {
    mistake 2 merge-conflict '> new 42\n<<<<<<< HEAD\nok ...\n'
    mistake 3 merge-conflict '> new 42\nok ...\n=======\n'
    mistake 3 merge-conflict '> new 42\nok ...\n>>>>>>> other\nok\n'
    mistake 1 merge-conflict '||||||| base\n'
}

@test "verify gives the same report for a file from Windows or an editor as for a clean one" {
    write clean '# A game.' '> new 42' "$NEW_42" '' '> move L' "${MOVE_L/gain=0/gain=4}"
    run -1 "$ENGINE" verify - <clean
    local form report=$output
    contains "$report" '-:6: gain differs'
    sed 's/$/\r/' clean >crlf
    tr '\n' '\r' <clean >cr
    sed 's/$/ \t /' clean >spaces
    printf '\xef\xbb\xbf%s' "$(cat clean)" >marked
    utf16 le <crlf >little
    utf16 be <clean >big
    for form in crlf cr spaces marked little big; do
        run -1 "$ENGINE" verify - <"$form"
        same "$output" "$report"
    done
}

@test "verify names the line and the fields of a difference, and draws the boards" {
    write t.replay '# Both pairs merge.' '> new board=2,2,8,8/0,0,0,0' 'ok board=2,2,8,8/0,0,0,0 ...' \
        '> move L@1,3:2' '' 'ok board=4,8,8,0/0,0,0,2 score=4 moved=1 colour=red ...'
    run -1 "$ENGINE" verify t.replay
    same "$output" "t.replay:6: board, score and colour differ
  # Both pairs merge.
  > move L@1,3:2
  expected: ok board=4,8,8,0/0,0,0,2 score=4 moved=1 colour=red ...
    actual: ok board=4,16,0,0/0,0,0,2 score=20 moves=1 state=playing legal=LRUD moved=1 gain=20 spawn=1,3:2

   before             expected           actual
    2   2   8   8      4  [8] [8]  .      4 [16] [.]  .
    .   .   .   .      .   .   .   2      .   .   .   2

  score: expected 4, actual 20
  colour: expected red, actual (none)

0 passed, 1 failed"
}

@test "verify draws the boards of a difference in a grid, and in JSON" {
    expects 1 board '0 0 2 0' '0 0 0 0' '0 0 0 4' '0 0 0 0' ok
    contains "$output" t.replay:6: '   .  .  . [4]    .  .  . [2]'
    json 1 board '{"ok":true,"board":[[0,0,2,0],[0,0,0,0],[0,0,0,4],[0,0,0,0]]}'
    contains "$output" 't.replay:6: board differs' '   .  .  . [4]    .  .  . [2]'
}

@test "verify shows a game's first difference and counts the others, unless --all is given" {
    local game
    for game in {1..12}; do printf '> %s\nok x\n' "new $game" status status; done >t.replay
    run -1 "$ENGINE" verify t.replay
    contains "$output" t.replay:2: '2 more differences in this game, from line 3' t.replay:56: \
        't.replay: 6 more differences in later games'
    same "$(grep -c expected: <<<"$output")" 10
    run -1 "$ENGINE" verify --all t.replay
    same "$(grep -c expected: <<<"$output")" 36
    lacks "$output" more
}

@test "verify cuts long lines short, and shows a long field at the place where it differs" {
    expects 1 'batch 10000 1' "ok gain=$(repeat 50000 0)1$(repeat 29999 0) ..."
    contains "$output" 'gain, after 49990 equal bytes: expected 000000000010' 'more bytes]'
    [ "${#output}" -lt 1200 ]
}

@test "a command past the line limit gets err limit in verify, as it does from the engine" {
    { printf '> help #' && head -c $((64 << 20)) /dev/zero && printf '\nerr limit\n'; } >t.replay
    passes t.replay
}

@test "verify escapes the control characters in a replay file and in its name" {
    write $'\e[2J\n.replay' $'# \e]0;x\a' $'> new 1 \e[1m' $'ok \e=\xff ...' '> new 1' $'ok \e=\xff ...'
    run -1 "$ENGINE" verify .
    contains "$output" './\x1b[2J\x0a.replay:3:' '# \x1b]0;x\x07' '\x1b: expected \xff'
    lacks "$output" $'\e'
}

@test "verify uses colour on a terminal, except with NO_COLOR or --tap" {
    need script
    write t.replay '> new 42' 'ok score=1 ...'
    export TERM=xterm SHELL=/bin/sh
    # shellcheck disable=SC2016 # for the inner shell
    local command='"$ENGINE" verify t.replay'
    contains "$(script -qc "$command" /dev/null)" $'\e[32m1\e[0m'
    lacks "$(NO_COLOR=1 script -qc "$command" /dev/null)" $'\e'
    lacks "$(script -qc "$command --tap" /dev/null)" $'\e'
}

@test "verify walks a folder once in byte order, and takes a named file of any extension" {
    mkdir -p 'my games/é' 'my games/a.replay'
    local name
    for name in é/c.replay b.replay Z.replay a.replay/d.replay notes.txt .hidden.replay; do
        write "my games/$name" '> new 42' "$NEW_42"
    done
    ln -s .. 'my games/é/loop'
    run -0 "$ENGINE" verify --tap 'my games/' 'my games/notes.txt'
    same "$output" 'ok 1 - my games/Z.replay
ok 2 - my games/a.replay/d.replay
ok 3 - my games/b.replay
ok 4 - my games/é/c.replay
ok 5 - my games/notes.txt
1..5
# 5 passed, 0 failed'
}

@test "verify goes on after a bad path, and exits with 2 even if another file differs" {
    mkdir empty odd
    mkfifo odd/pipe.replay
    ln -s nowhere odd/link.replay
    write good '> new 42' "$NEW_42"
    write wrong '> new 43' "$NEW_42"
    run -2 "$ENGINE" verify missing empty odd wrong good
    contains "$output" 'missing: cannot read: No such file' 'empty: no *.replay file' \
        'odd/link.replay: No such file' 'odd/pipe.replay: not an ordinary file' wrong:2:
    same "${lines[-1]}" '1 passed, 5 failed'
    run -2 "$ENGINE" verify
    contains "$output" 'needs a replay file'
}

@test "prove reads verify --tap, and takes no file name or reply for a TAP directive" {
    need prove
    write 'a # TODO.replay' '> new 42' 'ok 2 ...'
    write good.replay '> new 42' "$NEW_42"
    run -2 --separate-stderr "$ENGINE" verify --tap . missing
    same "$(grep -v '^#' <<<"$output")" $'not ok 1 - ./a \\# TODO.replay\nok 2 - ./good.replay\nnot ok 3 - missing\n1..3'
    contains "$output" $'missing\n# cannot read: No such file'
    echo "$output" >report
    run -1 prove --exec cat report
    contains "$output" 'Failed tests:  1, 3'
    lacks "$output" 'Parse errors'
}

@test "verify gives each file a fresh engine and an empty leaderboard, and spares the user's" {
    ask 'new 1 play=LDRU' 'submit Bob'
    cp -R "$HOME" before
    write t.replay '> status' 'err no-game' '> top' 'ok entries=0 ...' '> new 42 play=L' 'ok ...' \
        '> submit Ann' 'ok rank=1 entries=1 ...' '> format json' '{"ok":true}'
    passes t.replay t.replay
    diff -r before "$HOME"
}

@test "verify exits with status 2 if it cannot write its report" {
    write t.replay '> new 42' "$NEW_42"
    # shellcheck disable=SC2016 # for the inner shell
    run -2 sh -c '"$ENGINE" verify t.replay >&-'
    contains "$output" 'cannot write to standard output'
}
