# Tests how the engine and its bots cope with the operating system, the terminal and the scheduler.
load ../helpers

# bot COMMAND: prints a bot that runs the command in each turn, and then plays its first legal move.
bot() {
    # shellcheck disable=SC2016 # for the bot's shell
    printf 'while read -r _ _ moves state legal; do [ "$state" = state=over ] || { %s; printf "%%.1s\\n" "${legal#legal=}"; }; done' "$1"
}

is_stopped() { [[ $(ps -o stat= -p "$1") == T* ]]; }
has_ended() { [[ $(ps -o stat= -p "$1") != [RSD]* ]]; }

@test "outside lib/system/, the source includes only C's own headers and names no system" {
    local source
    mapfile -t source < <(find "$ROOT"/{lib,engine.c,core.c,core.h} -name '*.[ch]' ! -path "$ROOT/lib/system/*")
    source+=("$ROOT/lib/system/system.h")
    local standard='assert|ctype|errno|float|inttypes|limits|math|std[a-z]+|string|time'
    local processor='[a-z]*intrin|cpuid|arm_neon|wasm_simd128'
    grep -HE '^\s*#\s*include\s*(<|"system/)' "${source[@]}" >includes
    run -1 grep -vE "<($standard|$processor)\.h>|\"system/(system|process|scratch|embed|web)\.h\"" includes
    run -1 grep -iE '^\s*#.*(linux|unix|_WIN(32|64)|mingw|cygwin|apple|__MACH|bsd|wasi|emscripten|(gnu|xopen|posix_c)_source)' "${source[@]}"
}

@test "files, locks, pipes and dates behave as system.h says" {
    "$PROGRAMS/support/system_check" "$PWD"
}

@test "time that a match and its bot spend stopped is not held against the bot" {
    need ps
    # shellcheck disable=SC2016 # for the bot's shell
    "$ENGINE" match --games 1 --max-moves 2 --timeout 1000 \
        "$(bot '[ $moves = moves=0 ] || { echo $$ >bot; kill -s STOP $PPID $$; }')" >report 3>&- &
    local match=$!
    eventually is_stopped "$match"
    eventually is_stopped "$(cat bot)"
    sleep 1.1
    kill -s CONT "$match"
    sleep 0.05 # a scheduler wakes them one by one
    kill -s CONT "$(cat bot)"
    wait "$match"
    contains "$(cat report)" 'failures  none'
}

@test "a bot may log to a terminal that stops background writers" {
    need script
    BOT=$(bot 'echo thinking >&2') SHELL=/bin/sh script -qec \
        "stty tostop && '$ENGINE' match --games 1 --max-moves 3 \"\$BOT\"" /dev/null </dev/null >screen
    same "$(grep -c 'thinking.$' screen)" 3
    contains "$(cat screen)" 'failures  none'
}

@test "a bot that waits for the match's standard error to be read does not run out of time" {
    # shellcheck disable=SC2016 # for the bot's shell
    "$ENGINE" match --games 1 --max-moves 2 --timeout 700 \
        "$(bot '[ $moves = moves=0 ] || head -c 2000000 /dev/zero >&2')" 2>&1 >report |
        { head -c 1 && sleep 0.9 && cat; } >/dev/null
    contains "$(cat report)" 'failures  none'
}

@test "under FreeBSD's shell and pipes, match starts bots, and notices one that cannot start" {
    need_injection
    INJECT=freebsd run -0 "$PROGRAMS/failing-engine" match --games 2 --size 2 "$(bot :)"
    contains "$output" 'failures  none'
    [ -e fired ]
    INJECT=freebsd run -2 "$PROGRAMS/failing-engine" match --games 2 --out results.csv 'sleep 0.1; exit 3'
    contains "$output" 'cannot start' 'status 3'
    run -1 grep crash results.csv
}

@test "a bot's command that starts with a dash is not taken for an option of the shell" {
    printf '#!/bin/sh\n%s\n' "$(bot :)" >./-bot
    chmod +x ./-bot
    PATH=$PWD:$PATH run -0 "$ENGINE" match --games 1 --size 2 -- -bot
    contains "$output" 'failures  none'
}

@test "on macOS, a sync asks the drive to store the bytes" {
    "$PROGRAMS/system/full_sync"
}

@test "on macOS, a terminal with no input is not taken for one that is ready" {
    "$PROGRAMS/system/macos_poll"
}

@test "a long computation ends when nobody is left to read its reply" {
    need ps
    mkfifo to from
    (ulimit -t 60 && exec "$ENGINE" <to >from 3>&-) &
    local pid=$! reply status=0
    exec 7>to 8<from
    echo 'new 1 size=8' >&7
    read -r reply <&8
    contains "$reply" 'ok board='
    echo 'playout 10000000' >&7
    exec 7>&- 8<&-
    eventually has_ended "$pid"
    wait "$pid" || status=$?
    same "$status" 141
}

@test "many megabytes of long and short replies are the same through a pipe as in a file" {
    {
        echo 'batch 4096 1'
        for _ in {1..20}; do printf 'step %s\nexpand\nversion\n' "$(repeat 1024 LDRU)"; done
        printf 'batch 65536 2\nexpand\nversion\n'
    } >commands
    "$ENGINE" commands >expected
    same "$(wc -l <expected)" 64
    "$ENGINE" commands | cmp - expected
    "$PROGRAMS/support/nonblocking" "$ENGINE" commands | cmp - expected
}
