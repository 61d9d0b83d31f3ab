# Runs the golden replays: the files in replays/, which hold commands with their expected replies.
load ../helpers

@test "every golden replay passes" {
    run -0 "$ENGINE" verify --exact "$ROOT/replays"
    contains "$output" ' passed, 0 failed'
}

@test "the engine's output matches the exact replays byte for byte, without the help of verify" {
    local name file
    for name in games merges seeds events history endings spelling batch; do
        file=$ROOT/replays/$name.replay
        sed -n 's/^> //p' "$file" | "$ENGINE" | sed 's/^\(err [a-z-]*\) .*/\1/' >actual
        grep -v -e '^[>#]' -e '^$' "$file" | cmp - actual
    done
}

@test "Valgrind finds no error and no leak in the replays" {
    need valgrind
    run -0 checked "$ENGINE" verify --exact "$ROOT/replays"
    contains "$output" ' passed, 0 failed'
}

@test "Valgrind finds no error and no leak with bad lines, a long line and the leaderboard" {
    need valgrind
    {
        printf 'help\nhelp new\n\xff\0\nnew 1 size=8 play=' && repeat 20000 LDRU
        printf '\nundo 300\nsubmit Ann\ntop size=8 games=yes\nnew random\nnew 1 play=LX\nexport'
    } >input
    run -1 checked "$ENGINE" --scores scores input
    contains "$output" 'entry rank=1'
}
