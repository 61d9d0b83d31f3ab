# Tests that `match --out` resumes only if each bot still plays as it did in the saved games.
# Otherwise one bot's figures would mix the games of two different programs.
# shellcheck disable=SC2016 # the bots' own shells expand these
load ../helpers

match() { "$ENGINE" match --size 3 --out r.csv "$@"; }

# write_bot FILE CODE: writes a bot that runs CODE in each turn, and then plays the legal move at
# index $at. The index is 0 unless CODE sets it.
write_bot() {
    printf '#!/bin/bash\nwhile read -r board _ moves state legal; do [ "$state" = state=over ] && continue
        legal=${legal#legal=} moves=${moves#moves=} at=0; %s; echo "${legal:at:1}"; done\n' "$2" >"$1"
    chmod +x "$1"
}

# refused BOT: the match exits with status 2, says how to go on, and leaves the results file alone.
refused() {
    cp r.csv before.csv
    run -2 match --games 20 "$@"
    contains "$output" 'has changed since' "' # v2'" 'another file' --same-bots
    cmp r.csv before.csv
}

@test "match will not resume a changed bot, except under a new name or with --same-bots" {
    write_bot bot :
    match --games 10 ./bot
    write_bot bot at=-1
    refused ./bot
    run -0 match --games 10 './bot # v2'
    lacks "$output" resumed
    run -0 match --games 11 --same-bots ./bot
    contains "$output" 'resumed   10 from the file; in 10, unchecked that the bot is the same'
}

@test "match will not resume a bot that changed in a file that its command does not name" {
    write_bot bot '. ./strategy'
    echo at=0 >strategy
    match --games 10 ./bot
    echo at=-1 >strategy
    refused ./bot
    rm r.csv
    echo at=0 >strategy
    match --games 10 ./bot
    echo '((moves != 30)) || at=-1' >strategy # in only a few positions
    refused ./bot
}

@test "match will not resume a bot that changed one move of its last game, or fixed a crash" {
    write_bot bot :
    match --games 3 --max-moves 5 ./bot
    local opening
    opening=$(field board "$(last 'new 3 size=3')")
    write_bot bot "[ \$board != board=$opening ] || at=-1"
    refused --max-moves 5 ./bot
    rm r.csv
    write_bot bot '((moves < 2)) || exit 1'
    run -1 match --games 1 ./bot
    write_bot bot :
    refused ./bot
}

@test "a timeout, in a saved game or on resuming, does not count as a change in the bot" {
    write_bot bot '[ ! -e slow.flag ] || ((moves < 2)) || sleep 9'
    match --games 1 --timeout 300 ./bot
    touch slow.flag
    run -0 match --games 1 --timeout 300 ./bot
    contains "$output" 'resumed   1 from the file; in 1, unchecked'
    rm r.csv
    run -1 match --games 1 --timeout 300 ./bot
    rm slow.flag
    run -1 match --games 1 --timeout 300 ./bot
    contains "$output" 'resumed   1 from the file; in 1, unchecked'
}

@test "an edited bot that plays the same moves resumes, and the report counts its saved games" {
    write_bot bot :
    match --games 3 ./bot builtin:greedy
    write_bot bot ': a comment'
    run -0 match --games 5 ./bot builtin:greedy builtin:random
    same "$(grep -c 'resumed   3 from the file$' <<<"$output") $(wc -l <r.csv)" '2 16'
    contains "$(match --games 6 --json builtin:greedy)" '"games":6,' '"resumed":5,"resumed_unchecked":0'
    contains "$(match --games 5 --json --same-bots ./bot)" '"resumed":5,"resumed_unchecked":5'
}

@test "a resumed match calls saved games unchecked if a slow bot was not shown them" {
    write_bot bot '[ ! -e slow.flag ] || sleep 0.06'
    match --games 10 ./bot
    touch slow.flag
    contains "$(match --games 10 ./bot)" 'resumed   10 from the file; in ' 'unchecked that the bot'
}

@test "a bot that draws random numbers resumes, however it seeds them and wherever it logs" {
    local seeding
    for seeding in : '((started++)) || RANDOM=1' '((moves)) || RANDOM=$$' '((moves)) || RANDOM=$(date +%s)'; do
        rm -f r.csv
        write_bot bot "$seeding; at=\$((RANDOM % \${#legal})); echo \$at >>\"\$1\""
        match --games 1 --seed 2 './bot log 2>>errors'
        match --games 4 './bot log 2>>errors'
        run -0 match --games 5 './bot log 2>>errors'
        contains "$output" 'games     5,' 'resumed   4 from the file'
    done
}

@test "a bot that plays at random resumes as unchecked, even if it is newer than its games" {
    write_bot bot 'at=$((RANDOM % ${#legal}))'
    match --games 4 ./bot
    touch -t 202001010000 r.csv
    touch bot
    run -0 match --games 4 ./bot
    contains "$output" 'resumed   4 from the file; in 4, unchecked'
}

@test "a bot with a fixed random seed cannot resume once its moves have changed" {
    write_bot bot '((moves)) || RANDOM=1; at=$((RANDOM % ${#legal}))'
    match --games 4 ./bot
    contains "$(match --games 4 ./bot)" $'resumed   4 from the file\n'
    write_bot bot '((moves)) || RANDOM=2; at=$((RANDOM % ${#legal}))'
    refused ./bot
}

@test "match will not resume another release's builtin:hint, except under a new name" {
    match --games 2 --max-moves 60 builtin:hint:1
    run -0 match --games 3 --max-moves 60 builtin:hint:1
    contains "$output" $'resumed   2 from the file\n'
    cp "$ROOT/tests/samples/results-1-hint.csv" r.csv
    refused --size 4 --max-moves 150 builtin:hint
    run -0 match --size 4 --max-moves 150 --games 2 'builtin:hint # v2'
    contains "$("$ENGINE" report r.csv)" 'of 2 common seeds'
}

@test "a resumed match counts a row that its moves contradict, and plays that game again" {
    match --games 3 builtin:greedy
    cp r.csv whole.csv
    sed '3s/,10,/,10,1/' whole.csv >r.csv
    run -1 match --games 3 builtin:greedy
    contains "$output" 'games     3,' 'resumed   2 ' 'contradict: 1'
    same "$(tail -n 1 r.csv)" "$(sed -n 3p whole.csv)"
}
