# Tests the engine on a machine that fails: no memory, a full disk, short writes, closed streams and
# kills. tests/system/inject.c and the shell cause the failures. tests/replay has more such tests
# for --record and `verify --update`.
load ../helpers

setup() {
    isolate
    FAILING=$PROGRAMS/failing-engine
    need_injection
    export SOURCE_DATE_EPOCH=1
    printf '%s\n' 'new 42' 'move LDRU' 'submit Ann' top 'batch 2 1' 'step LR' 'hint depth=1' \
        "new 1 size=8 play=$(repeat 150 LDRU)" 'undo 9' "move $(repeat 300 RULD)" 'playout 900 length=3' \
        'redo 999' export >commands
    printf '%s\n' '> new 42' '> move L' 'ok score=1 ...' '> peek' '> submit Ann' '> top' >stale.replay
    MATCH=(match --games 3 --size 2 --out results.csv builtin:random builtin:hint:1)
}

# attempt ARGUMENT...: runs the failing engine. Its output goes to the file `out`, its standard
# error to `message`, and its exit status to $status.
attempt() {
    status=0
    "$FAILING" "$@" >out 2>message || status=$?
}

said_why() {
    same "$status" 2
    grep -iE "${1:-memory|thread|unavailable}" message
}

conversation() {
    rm -f scores other
    attempt --threads 2 --scores scores <commands
    if [ "$status" -eq 2 ]; then said_why && return; fi
    local failed
    failed=$(sed -n 's/^err limit line \([0-9]*\): .*memory$/\1/p' out)
    # The rest must be as if the failed command had not been sent.
    same "$(grep -v '^err limit' out)" "$(sed "${failed:-999}s/.*//" commands | "$ENGINE" --scores other)"
}

@test "a command that runs out of memory is err limit, and changes nothing" {
    each_allocation conversation
}

verifying() {
    sed '/^> [pst]/d; 1a\
ok ...' stale.replay >wrong.replay
    attempt verify wrong.replay
    if [ "$status" -eq 1 ]; then contains "$(cat out)" wrong.replay:4; else said_why; fi
}

@test "verify exits with status 2 when memory runs out, and never passes a wrong file" {
    each_allocation verifying
}

matching() {
    rm -f results.csv
    attempt "${MATCH[@]}"
    [ "$status" -eq 0 ] || said_why
    "$ENGINE" "${MATCH[@]}"
    cmp results.csv whole.csv
}

reporting() {
    attempt report whole.csv
    if [ "$status" -eq 0 ]; then "$ENGINE" report whole.csv | cmp - out; else said_why; fi
}

@test "match and report exit with status 2 when memory runs out, and the match then resumes" {
    "$ENGINE" "${MATCH[@]}"
    mv results.csv whole.csv
    each_allocation matching
    each_allocation reporting
}

@test "short and interrupted reads and writes change no reply and no file" {
    "$ENGINE" --scores scores --record first.replay commands >expected
    INJECT=stutter "$FAILING" --scores other --record second.replay commands | cmp - expected
    cmp scores other
    cmp first.replay second.replay
    cp stale.replay again.replay
    "$ENGINE" verify --update stale.replay
    INJECT=stutter "$FAILING" verify --update again.replay
    cmp stale.replay again.replay
    INJECT=stutter "$FAILING" verify --engine "'$ENGINE'" "$ROOT/replays/events.replay"
    "$ENGINE" "${MATCH[@]}"
    mv results.csv expected.csv
    INJECT=stutter "$FAILING" "${MATCH[@]}"
    cmp results.csv expected.csv
}

@test "input that comes a byte at a time, on non-blocking streams, changes no reply" {
    { printf '\xef\xbb\xbf' && sed $'s/$/\r/' commands && echo 'batch 65536 1'; } >input
    "$ENGINE" --scores scores input >expected
    contains "$(head -n 1 expected)" 'seed=42'
    "$PROGRAMS/support/trickle" <input | "$PROGRAMS/support/nonblocking" "$ENGINE" --scores other |
        { sleep 0.2 && cmp - expected; }
}

@test "a closed or full standard stream is status 2, and no file takes over its descriptor" {
    # shellcheck disable=SC2016 # for the inner shell
    run -2 bash -c '"$ENGINE" <&-'
    contains "$output" 'cannot read standard input'
    local tool status
    for tool in '--scores scores --record game.replay commands' --help "verify $ROOT/replays/seeds.replay" \
        "${MATCH[*]}" 'report results.csv' 'bench --quick'; do
        status=0
        # shellcheck disable=SC2086 # several words
        "$ENGINE" $tool >&- 2>message || status=$?
        said_why 'cannot write to standard output'
    done
    "$ENGINE" verify game.replay
    contains "$("$ENGINE" --scores scores <<<top 2>&-)" name=Ann skipped=0
    [ -w /dev/full ] || skip_without /dev/full
    "$ENGINE" <<<version >/dev/full 2>message || status=$?
    said_why 'No space left'
}

@test "submit on a full disk, or one that cannot sync, is err io and leaves the file as it was" {
    local fault
    "$ENGINE" --scores scores commands
    cp scores before
    for fault in full:0 full:40 sync; do
        INJECT=$fault run -1 "$FAILING" --scores scores <<<$'new 1 play=L\nsubmit Bo\ntop'
        contains "${lines[1]}" 'err io line 2: '
        contains "${lines[3]}" 'ok entries=1 skipped=0'
        cmp scores before
    done
    run -1 bash -c "ulimit -f 1 && '$ENGINE' --scores scores" <<<"new 1 size=8 play=$(repeat 500 LDRU)"$'\nsubmit Bo'
    contains "${lines[1]}" 'err io line 2: '
    cmp scores before
}

@test "a kill at any point of two submits loses no acknowledged entry, and later submits work" {
    local bytes acknowledged
    for ((bytes = 0; bytes < 190; bytes += 7)); do
        rm -f scores
        printf 'new 42 play=L\nsubmit Ann\n' >first
        printf 'submit Bo\n' >second
        INJECT=kill:$bytes attempt --scores scores first second
        same "$status" 137
        acknowledged=$(grep -c rank= out || true)
        run -0 "$ENGINE" --scores scores <<<$'new 42 play=L\nsubmit Cy\ntop'
        contains "$output" name=Cy
        [ "$acknowledged" -eq 0 ] || contains "$output" name=Ann
    done
    same "$acknowledged" 1
}

@test "a full disk or a kill in --record keeps what was answered" {
    local kind
    for kind in full kill; do
        echo 'new 42' >first
        INJECT=$kind:400 attempt --record "$kind.replay" --scores scores first commands
        [ "$kind" = kill ] || said_why 'No space left'
        contains "$(cat "$kind.replay")" "$(cat out)" seed=42
    done
    "$ENGINE" verify full.replay
}

@test "after a full disk or a kill in the middle of match --out, the same command finishes it" {
    "$ENGINE" "${MATCH[@]}"
    mv results.csv expected.csv
    local bytes kind
    for ((bytes = 0; bytes < $(wc -c <expected.csv); bytes += 11)); do
        for kind in full kill; do
            rm -f results.csv
            INJECT=$kind:$bytes attempt "${MATCH[@]}"
            if [ "$kind" = full ]; then said_why 'No space left'; else same "$status" 137; fi
            "$ENGINE" "${MATCH[@]}" >out
            cmp results.csv expected.csv
        done
    done
}
