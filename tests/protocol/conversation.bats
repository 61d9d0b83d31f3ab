# Tests what every client relies on: where a reply ends, that it is flushed at once, help, and
# errors. A lock-step client is one that waits for each reply before it sends its next command.
load ../helpers

commands() { ask help | awk '$1 != "ok" { print $1 }'; }

@test "a lock-step client on pipes gets each reply before it sends the next command" {
    mkfifo to from
    "$ENGINE" <to >from &
    local pid=$! reply turn
    exec 7>to 8<from
    echo 'new 42' >&7
    read -r -t 20 reply <&8
    contains "$reply" 'ok board=0,0,2,0/0,0,0,0/0,0,0,2/0,0,0,0 '
    for ((turn = 1; ; turn++)); do
        reply=${reply#* legal=}
        [ "${reply:0:1}" != - ] || break
        printf 'move %s\r' "${reply:0:1}" >&7 # a lone CR must not wait for an LF
        read -r -t 20 reply <&8
        contains "$reply" " moves=$turn "
    done
    echo status >&7
    read -r -t 20 reply <&8
    contains "$reply" ' state=over ' ' empty=0 '
    exec 7>&- 8<&-
    wait "$pid"
}

@test "the end of input ends the engine, and a last line with no ending is answered" {
    run -0 "$ENGINE" </dev/null
    same "$output" ''
    run -0 "$ENGINE" < <(printf 'new 42\nmove L')
    contains "${lines[1]}" 'ok board=2,0,0,0/4,0,0,0/2,0,0,0/0,0,0,0 '
}

@test "quit answers ok, and nothing after it runs" {
    run -0 ask quit frobnicate
    same "$output" ok
}

@test "each command with no arguments gets one closing ok or err, and no blank or padded line" {
    local command before
    contains "$(commands)" move
    for command in $(commands); do
        for before in '' 'new 1'; do
            ask "$before" "$command" "help $command" >replies || true
            [ "$command" != quit ] || echo ok >>replies
            same "$(grep -cE '^(ok|err)' replies)" "$((${#before} ? 3 : 2))"
            run -1 grep -E $'^$|[ \t\r]$' replies
        done
    done
}

@test "help lists every command of the manual, and explains each" {
    local command
    same "$(commands | sort)" \
        "$(grep -h '^#* `' "$ROOT"/{protocol,docs/analysis}.md | grep -o ' `[a-z][a-z]*' | tr -d ' `' | sort -u)"
    for command in $(commands); do
        run -0 ask "help $command"
        same "${lines[0]%% *}" "$command"
        [ "${#lines[@]}" -ge 3 ]
    done
    fails bad-argument "did you mean 'move'?" 'help mve'
    fails bad-argument 'too many' 'help new move'
}

@test "version names the engine and the protocol, as --version does" {
    run -0 "$ENGINE" --version
    same "$(ask version)" "ok name=2048-engine version=${output#2048-engine } protocol=1"
    [[ $output =~ ^2048-engine\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
}

@test "a mistyped command gets the nearest one, and is never matched by its prefix" {
    fails unknown-command "did you mean 'status'?" stauts
    fails unknown-command "did you mean 'status'?" stat
    fails unknown-command "did you mean 'new'?" 'NWE 1'
    fails unknown-command "did you mean 'quit'?" exit
    fails unknown-command "did you mean 'quit'?" q
    fails unknown-command "'help' lists them" frobnicate
    fails unknown-command 'verify FILE' '> new 1'
}

@test "a direction that is sent as a command gets an error that says to write move" {
    fails unknown-command "write 'move L'" L
    fails unknown-command "write 'move left'" 'new 1' left
    fails unknown-command "write 'move LLUR'" LLUR
}

@test "an error names its cause and its line number, which counts blank lines" {
    fails no-game "'new 42'" '' '# a comment' 'move X'
    fails no-game 'batch' 'new 1' 'step L'
    fails bad-argument 'a seed is needed' 'new size=4'
    fails bad-argument "did you mean 'size'?" 'new 1 szie=4'
    fails bad-argument 'seed is given twice' 'new 1 seed=1'
    fails bad-argument 'size needs a value' 'new 1 size= # none'
    fails bad-argument 'write size=VALUE' 'new 1 size 5'
    fails bad-argument "not '4x'" 'new 1 size=4x'
    fails bad-argument "not '2'" 'new 1 goal=2'
    fails bad-argument 'takes no arguments' 'new 1' 'status now'
    fails bad-argument "'text' or 'json'" format
    fails bad-argument "text or json, not 'xml'" 'format xml'
}

@test "move refuses digits, WASD and an empty list, and gives the reason" {
    local list
    for list in w A s 0 L3; do
        fails bad-argument 'different things in different programs' 'new 1' "move $list"
    done
    fails bad-argument 'no move is given' 'new 1' 'move , # L'
    fails bad-argument "'L#x' is not a move" 'new 1' 'move L#x'
}

@test "new random reports a different seed each time, and that seed gives the same game" {
    local first second
    first=$(ask 'new random') second=$(ask 'new seed=RANDOM')
    same "$(ask "new $(field seed "$first")")" "$first"
    [ "$(field seed "$first")" != "$(field seed "$second")" ]
}

@test "a full board with one equal pair is not over, wherever the pair is" {
    local cell other cells
    for cell in {0..15}; do
        for other in $((cell % 4 < 3 ? cell + 1 : -1)) $((cell < 12 ? cell + 4 : -1)); do
            [ "$other" -ge 0 ] || continue
            cells=(1 2 1 2 2 1 2 1 1 2 1 2 2 1 2 1)
            cells[cell]=5 cells[other]=5
            contains "$(ask "new cells=$(printf %s "${cells[@]}")")" \
                "state=playing legal=$([ "$other" -eq $((cell + 1)) ] && echo LR || echo UD) "
        done
    done
}

@test "the manual's random stream, rebuilt in Bash, gives the engine's openings" {
    local seed k z cell cells index
    for seed in 0 1 42 2048 9007199254740993; do
        cells=(0 0 0 0 0 0 0 0 0)
        for k in 1 2; do
            z=$((seed + k * 0x9E3779B97F4A7C15))
            z=$(((z ^ (z >> 30 & (1 << 34) - 1)) * 0xBF58476D1CE4E5B9))
            z=$(((z ^ (z >> 27 & (1 << 37) - 1)) * 0x94D049BB133111EB))
            z=$((z ^ (z >> 31 & (1 << 33) - 1)))
            index=$(((z >> 32 & 0xFFFFFFFF) * (10 - k) >> 32))
            for cell in {0..8}; do
                if ((cells[cell] == 0 && index-- == 0)); then
                    cells[cell]=$((((z & 0xFFFFFFFF) * 100 >> 32) < 40 ? 4 : 2))
                fi
            done
        done
        same "$(field board "$(ask "new $seed size=3 four=40")" | tr ,/ '  ')" "${cells[*]}"
    done
}
