# Tests the Windows build under Wine, mostly by comparing what it prints and stores with the native
# engine.
load ../../helpers

BUILT=$ROOT/.build/windows
NAME='игра 語🎲'

setup() {
    isolate
    cp "$BUILT/2048-engine.exe" engine.exe
    export SOURCE_DATE_EPOCH=2466590400
}

windows() { wine engine.exe "$@"; }

@test "the Windows build needs only the DLLs that come with Windows" {
    x86_64-w64-mingw32-objdump -p engine.exe | sed -n 's/.*DLL Name: //p' >needed
    grep -i kernel32 needed
    run -1 grep -viE '^(kernel32|advapi32|ntdll|msvcrt)\.dll$' needed
}

@test "on Windows, files, locks, pipes and dates behave as system.h says" {
    wine "$BUILT/tests/support/system_check.exe" "$NAME"
}

@test "on Windows, every kernel passes the replays and gives bench's signature, on threads" {
    local kernel signature
    signature=$(sed -n 's/^quick //p' "$ROOT/tests/samples/signatures.txt")
    "$ENGINE" verify --exact "$ROOT/replays" >expected
    for kernel in avx512 avx2 sse2 portable; do
        export ENGINE_KERNEL=$kernel
        "$ENGINE" </dev/null || continue
        windows verify --exact "$ROOT/replays" | cmp - expected
        windows bench --quick --threads 3 | grep -x "signature $signature"
    done
}

@test "on Windows, replies are the same bytes, and a Ctrl-Z in the input does not end it" {
    printf 'new 42\r\nmove LDRU # \032\nboard\nhelp\nformat json\nhint\nbatch 4096 1\nstatus\n' >commands
    "$ENGINE" commands >expected
    windows <commands | cmp - expected
    windows commands >actual
    cmp actual expected
    run -1 windows -c "$NAME"
    contains "$output" "'игра'"
}

@test "on Windows, a lock-step client gets each reply before it sends the next command" {
    local reply turn
    mkfifo to from
    windows <to >from 3>&- &
    exec 7>to 8<from
    echo 'new 42' >&7
    for ((turn = 0; ; turn++)); do
        read -r -t 60 reply <&8
        contains "$reply" " moves=$turn "
        reply=${reply#* legal=}
        [ "${reply:0:1}" != - ] || break
        echo "move ${reply:0:1}" >&7
    done
    exec 7>&- 8<&-
    wait $!
    [ "$turn" -gt 50 ]
}

@test "on Windows, the scores file is under LOCALAPPDATA, and has the same bytes as elsewhere" {
    printf '%s\r\n' 'set LOCALAPPDATA=data' 'engine.exe commands' >run.bat
    printf '%s\n' 'new 42 play=LDRU' "submit $NAME" 'top period=day' >commands
    wine cmd /c run.bat >actual
    "$ENGINE" --scores expected commands | tail -n 3 | cmp - <(tail -n 3 actual)
    cmp data/2048-engine/scores expected
    contains "$(windows --scores "$ROOT/tests/samples/scores-1.txt" -c top)" 'ok entries=2 skipped=0'
}

@test "on Windows, ten submits at once are all kept" {
    local i
    for i in {1..10}; do windows --scores "$NAME" -c "new $i play=LDRU" -c "submit $i" >"$i" 3>&- & done
    wait
    contains "$("$ENGINE" --scores "$NAME" -c top)" 'ok entries=10 skipped=0'
}

@test "on Windows, twenty runs on one state file lose no move, and leave no other file behind" {
    mkdir games
    windows --state "games/$NAME" -c 'new 1 size=8'
    for _ in {1..20}; do windows --state "games\\$NAME" -c 'move LDRU' >/dev/null 3>&- & done
    wait
    same "$("$ENGINE" --state "games/$NAME" -c export)" "$(last "new 1 size=8 play=$(repeat 20 LDRU)" export)"
    same "$(ls -A games)" "$NAME"
    echo 'a letter' >other
    run -2 windows --state other -c 'new 1'
    same "$(cat other)" 'a letter'
}

has_lock() { [[ $(ls -A games) == *.lock-* ]]; }

@test "on Windows, --state locks a file in the game's folder, which every account can see" {
    mkdir games
    windows --state games/game -c 'new 1 size=8'
    run -1 windows --state games/game < <(echo 'playout 10000000' && eventually has_lock && touch seen; echo stop)
    [ -e seen ]
    same "$(windows --state games/game -c 'move L' --fields moves) $(ls -A games)" '1 game'
}

@test "on Windows, stop ends a command that is computing" {
    run -1 windows < <(printf 'new 1 size=8\nplayout 10000000\n' && sleep 1 && echo stop)
    contains "${lines[1]}" 'err stopped'
    same "${lines[2]}" ok
}

@test "on Windows, verify --engine gives the other engine an empty leaderboard each time" {
    printf '%s\n' '> new 42 play=L' 'ok ...' '> submit Ann' 'ok rank=1 entries=1 added=1' >t.replay
    cp engine.exe other.exe
    same "$(windows verify --engine other.exe t.replay t.replay)" '2 passed, 0 failed'
}

@test "on Windows, --record and verify --update write the usual files, even under a long path" {
    local folder
    folder=$(repeat 8 "$(repeat 40 x)/")$NAME
    mkdir -p "$folder"
    windows --record "$folder/$NAME.replay" -c 'new 42' -c 'move L' -c board
    "$ENGINE" --record expected -c 'new 42' -c 'move L' -c board
    cmp "$folder/$NAME.replay" expected
    run -2 windows --record "$folder/$NAME.replay" -c 'new 1'
    contains "$output" 'exists already'
    sed -i 's/score=0/score=9/' "$folder/$NAME.replay"
    run -1 windows verify .
    contains "$output" "$NAME.replay:"
    windows verify --update .
    cmp "$folder/$NAME.replay" expected
}

@test "on Windows, the engine expands a wildcard itself, since no shell there does" {
    cp "$ROOT"/replays/{seeds,spelling}.replay .
    contains "$(windows verify '*.replay')" '2 passed'
}

@test "on Windows, verify --engine and audit run another program" {
    cp engine.exe "$NAME.exe"
    contains "$(windows verify --engine "\"$NAME.exe\"" "$ROOT/replays/rules/scoring.replay")" '1 passed'
    windows audit --games 1 engine.exe
    run -2 windows verify --engine no-such-program "$ROOT/replays/seeds.replay"
}

@test "on Windows, a match plays a program, resumes, and reports as on other systems" {
    local bot='bot.exe' match=(match --size 3 --jobs 2 --out "$NAME.csv")
    cp "$BUILT/tests/support/first_move.exe" "$bot"
    windows "${match[@]}" --games 2 "$bot" builtin:greedy
    windows "${match[@]}" --games 4 "$bot" builtin:greedy
    cp "$PROGRAMS/support/first_move" "$bot"
    PATH=$PWD:$PATH "$ENGINE" match --size 3 --games 4 --out expected.csv "$bot" builtin:greedy
    same "$(sort "$NAME.csv")" "$(sort expected.csv)"
    same "$(windows report expected.csv)" "$("$ENGINE" report expected.csv)"
    run -2 windows match no-such-program
    contains "$output" 'cannot start'
}

# Makes the engine run commands through a stand-in for Microsoft's cmd.exe, which is stricter than
# the one in Wine.
strict_shell() {
    cp "$BUILT/tests/system/windows/strict_cmd.exe" .
    mkdir bots
    cp "$BUILT/tests/support/first_move.exe" bots/first.exe
    cp "$BUILT/tests/system/windows/exit_with.exe" .
    # shellcheck disable=SC2317 # called by the tests
    windows() { wine strict_cmd.exe /as-shell engine.exe "$@"; }
}

@test "on Windows, a bot's command may have slashes and a comment, with or without a shell" {
    strict_shell
    run -0 windows match --games 2 --size 2 './bots/first # v2' './bots/first 2>nul # v3'
    contains "$output" 'the same scores as ./bots/first # v2'
    same "$(cat commands)" '.\bots\first 2>nul '
    run -1 windows match --games 1 './exit_with 7 "a #b/c" # d'
    contains "$output" 'arguments: [7] [a #b/c].'
}

@test "in a Windows network folder, a program starts unless its command needs cmd.exe" {
    local start=(wine "$BUILT/tests/system/windows/start_in.exe" '\\server\share')
    mkdir -p "$WINEPREFIX/dosdevices/unc/server"
    ln -sfn "$PWD" "$WINEPREFIX/dosdevices/unc/server/share"
    run -0 "${start[@]}" './engine --version'
    run -1 "${start[@]}" './engine --version 2>nul'
    contains "$output" 'network folder'
}

@test "on Windows, a missing program is reported as unable to start, though cmd.exe exits with 1" {
    strict_shell
    run -2 windows match --games 1 no-such-program
    contains "$output" "cannot start 'no-such-program'" 'status 1 (command not found)'
    run -2 windows verify --engine no-such-program "$ROOT/replays/seeds.replay"
    run -1 windows match --games 1 './exit_with 1 2>nul'
    contains "$output" 'crash at move 1' 'exited with status 1'
}

@test "on Windows, a bot that lacks a DLL cannot start, and other system codes are shown in hex" {
    cp "$BUILT/tests/system/windows/exit_with.exe" .
    run -2 windows match --games 3 --out r.csv 'exit_with 0xC0000135'
    contains "$output" 'cannot start' '0xC0000135 (a DLL is missing)'
    run -1 grep crash r.csv
    run -1 windows match --games 1 'exit_with 0xC00000FD'
    contains "$output" 'it ended with Windows code 0xC00000FD'
}
