# Tests `verify --engine`, which runs replay files against another program. Each way in which that
# program can fail gets its own message, and none of its processes outlives verify.
# shellcheck disable=SC2016 # the quoted commands are for the engine's shell
load replay

setup() {
    isolate
    write t.replay '> one' 'ok 1' '> two' 'ok 2'
}

# blamed WORDS COMMAND [OPTION...]: the program fails t.replay, and the report has those words.
blamed() {
    run -1 "$ENGINE" verify --engine "$2" "${@:3}" t.replay
    contains "$output" "$1"
    same "${lines[-1]}" '0 passed, 1 failed'
}

# gone FILE: waits until the process whose id is in the file has ended, or is a zombie.
gone() { eventually has_ended "$(cat "$1")"; }
has_ended() { [[ $(ps -o stat= -p "$1") != *[RSD]* ]]; }

@test "this engine passes the golden replays under verify --engine, started afresh for each" {
    run -0 "$ENGINE" verify --engine '"$ENGINE"' "$ROOT"/replays/{errors,json,events,rules}*
    same "$output" '11 passed, 0 failed'
}

@test "verify --engine sends only the commands, and accepts replies that end in CRLF" {
    run -0 "$ENGINE" verify --engine 'n=0; while read -r c; do echo "$c" >>sent; printf "ok $((n += 1))\r\n"; done' t.replay
    holds sent one two
}

@test "verify --engine shows a wrong reply, with the program's control characters escaped" {
    blamed 't.replay:4: the reply differs' 'while read -r c; do echo ok 1; done'
    blamed "other lines, such as '\\x1b[2J'" 'printf "\033[2J\nok 1\nok 2\n"; printf "\033[1mtrace\n" >&2'
    contains "$output" '\x1b[1mtrace'
    lacks "$output" $'\e'
}

@test "verify --engine gives each file an empty leaderboard, and leaves the user's alone" {
    ask 'new 1 play=LDRU' 'submit Bob'
    cp -R "$HOME" before
    mkdir temporary
    write t.replay '> top' 'ok entries=0 ...' '> new 42 play=L' 'ok ...' '> submit Ann' 'ok rank=1 added=1 ...'
    TMPDIR=$PWD/temporary run -0 "$ENGINE" verify --engine '"$ENGINE"' t.replay t.replay
    diff -r before "$HOME"
    same "$(ls -A temporary)" ''
    write plain.replay '> one' 'ok mine'
    XDG_DATA_HOME=mine run -0 "$ENGINE" verify --engine '[ "$XDG_DATA_HOME" = mine ] && echo ok mine || "$ENGINE"' t.replay plain.replay
}

@test "verify --engine reports a crash with its signal or exit status" {
    blamed 't.replay:3: the engine was killed by signal 9' 'read -r c; echo ok 1; read -r c; kill -9 $$'
    blamed 't.replay:1: the engine exited with status 3' 'echo oops; exit 3'
    contains "$output" '> one' 'printed: oops'
    blamed 'the engine exited with status 0 before it replied' true
    blamed 'the engine closed its output' 'exec sleep 300 >&-'
}

@test "verify --engine reports a hang, and ends the program's processes" {
    need ps
    blamed 't.replay:1: the engine hangs: no reply in 50 ms' 'sleep 300 & echo $! >pid; wait' --timeout 50
    [ ! -s pid ] || gone pid
}

# Verdicts that depend on when a reply comes are tested with a fake clock, in
# tests/unit/other_engine_test.c.

@test "verify --engine reports an endless reply, whether of many lines or of one" {
    blamed 'the reply is endless' 'yes 2>&-'
    [ "${#output}" -lt 500 ]
    blamed 'the reply is endless' 'cat /dev/zero'
}

@test "verify --engine reports a null move that is refused after the win, even as the only case" {
    write t.replay '> new board=2048,0/0,0' 'ok board=2048,0/0,0 ...' '> move L' 'ok moved=0 ...'
    run -1 "$ENGINE" verify --engine "'$ENGINE' | sed -u 's/.*moved=0.*/err refused/'" t.replay
    contains "$output" 'differs   A null move is answered with err: 1 case'
}

@test "verify --engine ends a program that passes but will not exit, and its children" {
    need ps
    run -0 "$ENGINE" verify --engine 'sleep 300 & echo $! >pid; echo ok 1; echo ok 2; wait' t.replay
    same "$output" '1 passed, 0 failed'
    gone pid
}

@test "a signal that ends verify --engine also ends the other program" {
    need ps
    run -143 "$ENGINE" verify --engine 'sleep 300 & echo $! >pid; kill $PPID; wait' t.replay
    same "$output" ''
    gone pid
}

@test "verify --engine is status 2 for a program that cannot run, or a file with a mistake" {
    run -2 "$ENGINE" verify --engine ./missing t.replay
    contains "$output" 'cannot run the command given to --engine'
    run -2 "$ENGINE" verify --engine 'touch started' - <<<$'> one\nok\n> two'
    [ ! -e started ]
    run -2 "$ENGINE" verify --timeout 5 t.replay
    contains "$output" '--timeout goes only with --engine'
}

@test "verify --engine works when its own standard input and standard error are closed" {
    run -0 sh -c '"$ENGINE" verify --engine "echo noise >&2; echo ok 1; echo ok 2" t.replay <&- 2>&-'
    same "$output" '1 passed, 0 failed'
}

# ---- --update ----

# program LINE...: writes program.sh, which answers each command with those lines. In them, $c
# stands for the command.
program() { printf '%s\n' 'while read -r c; do cat <<END' "$@" END 'done' >program.sh; }

# written: --update rewrites t.replay from program.sh, and the result passes.
written() {
    run -0 "$ENGINE" verify --update --engine 'sh program.sh' t.replay
    same "${lines[-1]}" '1 updated, 0 passed, 0 failed'
    same "$("$ENGINE" verify --exact --engine 'sh program.sh' t.replay)" '1 passed, 0 failed'
}

# left_alone STATUS WORDS: --update exits with that status and those words, and changes nothing.
left_alone() {
    cp t.replay before
    run "-$1" "$ENGINE" verify --update --engine 'sh program.sh' t.replay
    contains "$output" "$2" '0 updated, 0 passed, 1 failed'
    cmp t.replay before
}

@test "verify --update --engine writes a program's replies, and later rewrites changed ones" {
    write t.replay '# Mine.' '> one' '> two' 'ok said=? ...'
    program 'heard $c' 'ok said=$c version=1'
    written
    holds t.replay '# Mine.' '> one' 'heard one' 'ok said=one version=1' '> two' 'heard two' 'ok said=two ...'
    program 'got $c' 'ok said=$c$c 2'
    written
    holds t.replay '# Mine.' '> one' 'got one' 'ok said=oneone 2' '> two' 'got two' 'ok said=twotwo ...'
    program 'err my-code # and words'
    written
    holds t.replay '# Mine.' '> one' 'err my-code' '> two' 'err my-code'
}

@test "verify --update --engine keeps a comment with its line when a line is added before it" {
    write t.replay '> list' 'a # first' 'b # second' ok
    program z a b ok
    written
    holds t.replay '> list' z 'a # first' 'b # second' ok
}

@test "verify --update --engine writes a program's own lines whole, even for a command like top" {
    write t.replay '> top'
    program '1 Ann' ok
    written
    holds t.replay '> top' '1 Ann' 'ok ...'
}

@test "verify --update --engine cuts a JSON error to its code, even if the JSON has spaces" {
    write t.replay '> one'
    program '{"ok": false, "error": "mine", "message": "why"}'
    written
    holds t.replay '> one' '{"ok": false, "error": "mine"}'
}

@test "verify --update writes the same file with this engine as --engine, and without --engine" {
    "$PROGRAMS/support/examples" | grep -vE '^(new|quit)' | sed 's/^/> /' >commands
    { printf '> %s\n' 'new 42 size=2x3' 'batch 4 42' && cat commands && echo '> format json' && grep -v format commands; } | tee ours >t.replay
    "$ENGINE" verify --update ours
    run -0 "$ENGINE" verify --update --engine '"$ENGINE"' t.replay
    cmp ours t.replay
}

@test "verify --update --engine sends the program a seed in place of random" {
    write t.replay '> new random'
    program 'ok $c'
    written
    grep -xE '> new [0-9]+' t.replay
}

@test "verify --update --engine writes a gap for a line that would be misread, or else refuses" {
    write t.replay '> one'
    program '> quit' 'kept' '' '# note' 'a # b' '=======' 'wait ...' '{"item": 1}' ok
    written
    holds t.replay '> one' ... kept ... ... ... ... ... ... ok
    program '' 'changed' '' ok
    written
    holds t.replay '> one' ... changed ... ok
    program 'ok 5 # five'
    left_alone 2 'cannot hold the reply'
}

@test "verify --update --engine leaves a file alone if the program fails or a line would be lost" {
    write t.replay '> one' '> two'
    echo 'read -r c; echo ok; exit 3' >program.sh
    left_alone 1 't.replay:2: the engine exited with status 3'
    program 'ok gain=1'
    write t.replay '> one' 'two'
    left_alone 2 "t.replay:2: the reply cannot hold 'two'"
    write t.replay '> one' 'move L' 'ok'
    left_alone 2 "t.replay:2: a command with no '> '"
    write t.replay '> one' 'ok gian=1 ...'
    left_alone 2 "cannot hold 'gian=1'"
}

@test "verify --update --engine does not write a program's mistakes into the rules suite" {
    cp "$ROOT/replays/rules/left.replay" t.replay
    program ok
    left_alone 2 'this case tests a rule'
}

checking() {
    run "$PROGRAMS/failing-engine" verify --engine 'printf "ok 1\nok 3"' t.replay
    same "$status" "$([ -e fired ] && echo 2 || echo 1)"
}

@test "whichever allocation fails, verify --engine never passes a wrong reply" {
    each_allocation checking
}
