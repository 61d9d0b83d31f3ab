# Tests the engine's command line: script files, options, exit statuses and messages for wrong
# usage.
load ../helpers

@test "script files run in order on one game, and - is standard input" {
    echo 'new 42' >'first é'
    echo export >-last
    run -0 "$ENGINE" 'first é' - -- -last <<<'move L'
    same "${lines[2]}" 'ok seed=42 size=4x4 four=10 goal=2048 play=L'
}

@test "an error in a script file names the file, and makes the exit status 1" {
    mkdir "$(repeat 100 d)"
    printf 'new 1\noops\nquit\n' >"$(repeat 100 d)/game.txt"
    run -1 "$ENGINE" d*/game.txt
    contains "${lines[1]}" "err unknown-command line 2 of '...ddd" "d/game.txt': "
    same "${lines[2]}" ok
}

@test "--strict stops at the first err" {
    printf 'new 1\noops\nstatus\n' >script
    run -1 "$ENGINE" --strict script script
    same "${#lines[@]}" 2
    contains "${lines[1]}" 'err unknown-command'
}

@test "--help goes to standard output" {
    run -0 --separate-stderr "$ENGINE" --help
    contains "${lines[0]}" 'Usage: 2048-engine'
}

# refused WORDS ARGUMENT...: the engine exits with status 2, prints no reply, and has those words in
# its message.
refused() {
    local status=0
    "$ENGINE" "${@:2}" >out 2>message </dev/null || status=$?
    same "$status $(cat out)" '2 '
    contains "$(cat message)" '2048-engine: ' "$1"
}

@test "wrong usage of the engine is status 2 before anything runs, and names the cause" {
    echo 'new 1' >good
    refused "'verfy' is no file and no tool; did you mean 'verify'?" verfy replays
    refused "a tool's name comes first" --json report
    refused "'missing.txt': No such file" good missing.txt
    refused "'.': Is a directory" .
    refused 'commands go to standard input' new 42
    refused "'--stirct'; did you mean '--strict'?" --stirct
    refused "unknown option '-x'" -x
    refused '--scores needs a value' --scores --json
    refused '--json takes no value' --json=yes
    refused "from 1 to 256, not '0'" --threads 0
    refused 'a\x1b[2Jb' $'a\033[2Jb'
    refused 'options only' bench now
}

@test "a common guess at a command, such as save or exit, is pointed to the real command" {
    local pair
    for pair in save:export load:new print:board play:new show:board score:status start:new \
        RESTART:new leaderboard:top q:quit exit:quit mvoe:move; do
        fails unknown-command "did you mean '${pair#*:}'?" "${pair%:*}"
    done
    fails bad-argument "did you mean 'depth=3'?" 'new 1' 'hint 3'
    fails bad-argument "did you mean 'size=5'?" 'new 1 5'
}

@test "at a terminal, the engine points to help in one line on standard error" {
    need script
    run -0 script -qec "'$ENGINE' >out" /dev/null <<<quit
    contains "$output" "type 'help'"
    same "$(cat out)" ok
    run -0 "$ENGINE" <<<quit
    same "$output" ok
}

@test "a reader that goes away ends the engine quietly, also where SIGPIPE is ignored" {
    local action
    for action in - ''; do
        # shellcheck disable=SC2064 # the action is meant to expand now
        (trap "$action" PIPE && yes 'new 1' 2>/dev/null | "$ENGINE" 2>message | head -n 1 >first)
        same "$(cat message)" ''
        contains "$(cat first)" 'seed=1'
    done
}

@test "new, move, board, status and top create no file" {
    mkdir "$HOME"
    same "$(ask 'new 1' 'move LDRU' board status top | grep -c '^ok')" 5
    same "$(find . -mindepth 1)" ./home
}
