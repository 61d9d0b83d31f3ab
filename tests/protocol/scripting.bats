# Tests -c and --fields, two of the options for scripts. state.bats tests --state.
load ../helpers

@test "-c lines run in order before any file, and standard input is then read only as -" {
    echo 'move R' >file
    run -0 "$ENGINE" file -c 'new 42' --command 'move L' -c '' --command='move D' - <<<'export'
    same "${lines[4]}" 'ok seed=42 size=4x4 four=10 goal=2048 play=LDR'
    run -0 "$ENGINE" -c version <<<oops
    contains "$output" 'ok name=2048-engine '
}

@test "an error numbers the -c commands as lines, and --strict and quit stop them" {
    run -1 "$ENGINE" --strict -c 'new 1' -c oops -c status
    same "${#lines[@]}" 2
    contains "${lines[1]}" "err unknown-command line 2: 'oops'"
    run -0 "$ENGINE" -c quit -c oops
    same "$output" ok
}

@test "a line break inside a -c command is wrong usage, and nothing runs" {
    local ending
    for ending in $'\n' $'\r'; do
        run -2 "$ENGINE" --state game -c 'new 1' -c "move L${ending}new 2"
        contains "$output" '2048-engine: -c takes one line'
        [ ! -e game ]
    done
}

@test "--fields prints the values, in the order asked for, of each line that has them all" {
    run -0 "$ENGINE" -c 'new 42' -c 'move LDRU' -c board -c help -c 'help new' --fields 'moves, score'
    same "$output" $'0 0\n4 8'
    run -0 "$ENGINE" -c 'new board=2,2/0,0' -c peek -c 'move L@1,1:2' --fields dir,gain
    same "$output" $'L 4\nR 4\nD 0'
}

@test "--fields takes a player's name whole, and finds no field inside it or in prose" {
    "$ENGINE" -c 'new 42 play=LDRU' -c 'submit Ann score=1 four=2'
    same "$("$ENGINE" -c top --fields name,score)" 'Ann score=1 four=2 8'
    same "$("$ENGINE" -c top -c 'help top' --fields four)" 10
    same "$("$ENGINE" -c version --fields name,protocol)" '2048-engine 1'
}

@test "--fields sends an err to standard error, in JSON too" {
    run -1 --separate-stderr "$ENGINE" -c 'new 42' -c 'move score=1' -c 'format json' -c oops --fields score
    same "$output" 0
    # shellcheck disable=SC2154 # run sets it
    contains "$stderr" 'err bad-argument line 2: ' '{"ok":false,"error":"unknown-command"'
}

@test "--fields prints nothing for an empty leaderboard or peek, and that is no failure" {
    run -0 "$ENGINE" -c top --fields rank,name
    same "$output" ''
    run -0 "$ENGINE" -c 'new board=2,4/8,16' -c peek --fields dir
    same "$output" ''
}

@test "--fields with names that no reply can have is wrong usage, and nothing runs" {
    run -2 "$ENGINE" --state game -c 'new 42' --fields score,mvoes
    same "$output" "2048-engine: no reply has the field 'mvoes'; did you mean 'moves'?"
    run -2 "$ENGINE" --state game -c 'new 42' --fields rank,board
    contains "$output" "no line of any reply has all of the fields 'rank,board'"
    [ ! -e game ]
}

@test "--fields is status 1 if only other commands have those fields, and 2 if it is misused" {
    run -1 "$ENGINE" -c 'new 42' --fields score,max
    same "$output" "2048-engine: no line of the replies had all of the fields 'score,max'"
    run -2 "$ENGINE" -c 'new 42' --fields score --json
    contains "$output" 'does not go with --json'
    local names
    for names in 'score,' ,score score,,moves; do
        run -2 "$ENGINE" -c 'new 42' --fields "$names"
        contains "$output" 'names with commas between them'
    done
}

@test "--fields works on replies of any length, and leaves a recording whole" {
    local games=(-c 'batch 65536 1' -c "step $(repeat 65536 L)")
    "$ENGINE" "${games[@]}" | sed 's/ok cells=\(.*\) legal=.* gain=\(.*\)/\2 \1/' >expected
    same "$(wc -c <expected)" $((2 * (65536 * 24 + 2)))
    "$ENGINE" "${games[@]}" --fields gain,cells --record all.replay | cmp - expected
    "$ENGINE" verify all.replay
}
