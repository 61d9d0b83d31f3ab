# The Windows build, under Wine. What it prints and stores is compared with the native engine's.
load ../helpers

BUILT=$ROOT/.build/windows
NAME='игра 語🎲'

setup() {
    isolate
    cp "$BUILT/2048-engine.exe" engine.exe
    export SOURCE_DATE_EPOCH=2466590400
}

windows() { wine engine.exe "$@"; }

@test "the program needs only the DLLs that come with Windows" {
    x86_64-w64-mingw32-objdump -p engine.exe | sed -n 's/.*DLL Name: //p' >needed
    grep -i kernel32 needed
    run -1 grep -viE '^(kernel32|advapi32|ntdll|msvcrt)\.dll$' needed
}

@test "files, locks, turns, pipes and dates are as system.h says" {
    wine "$BUILT/tests/support/system_check.exe" "$NAME"
}

@test "every kernel of this processor passes the replays and gives the signature, on threads" {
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

@test "replies are the same bytes, and a Ctrl-Z in the input does not end it" {
    printf 'new 42\r\nmove LDRU # \032\nboard\nhelp\nformat json\nhint\nbatch 4096 1\nstatus\n' >commands
    "$ENGINE" commands >expected
    windows <commands | cmp - expected
    windows commands >actual
    cmp actual expected
    run -1 windows -c "$NAME"
    contains "$output" "'игра'"
}

@test "a lock-step client gets each reply before it sends the next command" {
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

@test "the leaderboard is under LOCALAPPDATA, and is the same file as on other systems" {
    printf '%s\r\n' 'set LOCALAPPDATA=data' 'engine.exe commands' >run.bat
    printf '%s\n' 'new 42 play=LDRU' "submit $NAME" 'top period=day' >commands
    wine cmd /c run.bat >actual
    "$ENGINE" --scores expected commands | tail -n 3 | cmp - <(tail -n 3 actual)
    cmp data/2048-engine/scores expected
    contains "$(windows --scores "$ROOT/tests/samples/scores-1.txt" -c top)" 'ok entries=2 skipped=0'
}

@test "ten submits at once are all kept" {
    local i
    for i in {1..10}; do windows --scores "$NAME" -c "new $i play=LDRU" -c "submit $i" >"$i" 3>&- & done
    wait
    contains "$("$ENGINE" --scores "$NAME" -c top)" 'ok entries=10 skipped=0'
}

@test "twenty runs on one state file lose no move, and leave nothing else behind" {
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

@test "--record and verify --update write the same files, in a folder with a long path" {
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

@test "a wildcard is expanded, since no shell of Windows does that" {
    cp "$ROOT"/replays/{seeds,spelling}.replay .
    contains "$(windows verify '*.replay')" '2 passed'
}

@test "verify --engine and audit run another program" {
    cp engine.exe "$NAME.exe"
    contains "$(windows verify --engine "\"$NAME.exe\"" "$ROOT/replays/rules/scoring.replay")" '1 passed'
    windows audit --games 1 engine.exe
    run -2 windows verify --engine no-such-program "$ROOT/replays/seeds.replay"
}

@test "a match plays a program, resumes, and reports as on other systems" {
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
