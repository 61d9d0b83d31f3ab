# Tests `stop`, which interrupts the command before it. The long commands here would run for
# minutes, so a test can only finish if `stop` has worked.
load ../helpers

LONG='playout 10000000 length=1000000'

connect() {
    mkfifo to from
    "$ENGINE" "$@" <to >from &
    client=$!
    exec 7>to 8<from
}

teardown() { [ -z "${client:-}" ] || kill "$client" 2>/dev/null || true; }

hear() { read -r -t 30 reply <&8 && contains "$reply" "$@"; }

@test "stop ends a command that is computing and replies ok, and the game goes on" {
    connect --threads 2
    echo 'new 42 size=8' >&7 && hear 'ok board='
    local command
    for command in "$LONG" "$LONG"; do
        echo "$command" >&7
        sleep 0.1
        printf ' ST' >&7 && sleep 0.05 && printf 'OP # now\r\n' >&7
        hear 'err stopped line '
        hear && same "$reply" ok
    done
    echo 'hint time=3600000' >&7 && sleep 0.1 && echo stop >&7
    hear 'ok move='
    hear && same "$reply" ok
    printf 'playout 3000 length=300\nstatus\n' >&7
    hear 'playout dir=L games=3000 '
}

@test "a stop that is already waiting is obeyed, from a pipe, a file, -c or UTF-16" {
    need iconv
    printf '%s\n' 'new 42 size=8' "$LONG" stop 'move L' >script
    "$ENGINE" <script >expected || same $? 1
    same "$(cut -d ' ' -f 1,2 expected | cut -d = -f 1 | xargs)" 'ok board err stopped ok ok board'
    "$ENGINE" -c 'new 42 size=8' -c "$LONG" -c stop -c 'move L' | cmp - expected
    { printf '\xff\xfe' && iconv -f UTF-8 -t UTF-16LE script; } | "$ENGINE" | cmp - expected
    same "$(printf 'new 42 size=8\n%s\nstop' "$LONG" | "$ENGINE")" "$(head -n 3 expected)"
}

@test "stop needs no line ending, and may be the first line of the next file" {
    # This hint takes a few milliseconds, so a stop that is seen late changes its reply.
    printf 'new 42\nhint depth=5\n' >start
    printf 'stop' >end
    : >empty
    ask 'new 42' 'hint depth=5' stop >expected
    lacks "$(cat expected)" depth=5
    cat start end >whole
    "$ENGINE" whole | cmp - expected
    "$ENGINE" start end | cmp - expected
    "$ENGINE" start empty empty end empty | cmp - expected
    "$ENGINE" start - <end | cmp - expected
    "$ENGINE" -c 'new 42' -c 'hint depth=5' end | cmp - expected
    echo status >other
    same "$("$ENGINE" start empty other end)" "$(ask 'new 42' 'hint depth=5' status stop)"
}

@test "stop interrupts only as the very next line, and looking ahead for it loses no line" {
    local next work='playout 40000'
    for next in status '' 'stop it' stopped "move $(repeat 999 LD)"; do
        contains "$(ask 'new 42' "$work" "$next")" 'playout dir=L games=40000 '
        same "$({ printf 'new 42\n%s\n' "$work" && sleep 0.01 && printf '%s\nstop\n' "$next"; } | "$ENGINE")" \
            "$(ask 'new 42' "$work" "$next" && echo ok || echo ok)"
    done
    same "$(ask stop)" ok
}

@test "a recording of stopped commands holds only the work that was done, and passes verify" {
    run -1 "$ENGINE" --record stopped.replay -c 'new 42 size=8' -c "$LONG" -c stop \
        -c 'hint time=3600000' -c stop
    lacks "$(cat stopped.replay)" '> playout'
    same "$("$ENGINE" verify --exact stopped.replay)" '1 passed, 0 failed'
}
