# Tests `audit`, which plays whole games against another 2048 and checks them against the rules.
# This file covers correct games, the report, and programs that fail. findings.bats covers games
# that break a rule.
# shellcheck disable=SC2016 # the quoted commands are for the audit's shell
load ../helpers

# answers STATUS REPLY...: audits one game of a program that gives those replies, and then ends.
answers() {
    printf '%s\n' "${@:2}" >replies
    run "-$1" "$ENGINE" audit --games 1 --size 2 'cat replies'
}

@test "the engine passes its own audit, in which every rule is tested" {
    run -0 "$ENGINE" audit 'tee sent | "$ENGINE"'
    same "$(grep -c '^ok ' <<<"$output") $(grep -c '^new' sent)" '10 150'
    contains "${lines[-1]}" "0 rules broken in 150 games of $(grep -c '^move' sent) moves"
    [ "${lines[-1]##* }" -gt 2048 ]
    [ "$(sed -n 's/.*4s: \([0-9]*\) spawns/\1/p' <<<"$output")" -gt 25000 ]
    run -1 grep -vE '^(new [0-9]+|move [LRUD])$' sent
}

@test "the example game in examples/adapter passes the audit" {
    need python3
    run -0 "$ENGINE" audit --games 1 "python3 -B '$ROOT/examples/adapter/adapter.py'"
    lacks "$output" 'broken  '
    contains "$output" 'ok        The state is won'
}

@test "a game with other rules passes the audit only when the options name those rules" {
    printf '%s\n' >other 'while read -r line; do' 'case $line in new*) line+=" size=2x3 four=50 goal=16" ;; esac' \
        'echo "$line"' 'done | "$ENGINE"'
    run -0 "$ENGINE" audit --size 2x3 --four 50 --goal 16 'bash other'
    run -1 "$ENGINE" audit --size 2x3 --games 20 --goal none 'bash other'
    contains "$output" 'broken    The state is won' 'broken    10% of spawns'
    run -1 "$ENGINE" audit --games 1 'bash other'
    contains "$output" 'broken    A reply' '4 rows of 4' 'ok        A move slides'
}

@test "a rule that a short audit had no chance to see is called untested" {
    answers 1 'ok board=2,0/0,2 score=0 state=playing'
    contains "$output" 'untested  A move slides' 'no game reached the goal' 'no game came to its end' '0 spawns are too few'
}

@test "audit --seed decides which commands the program is sent" {
    local seed
    for seed in 5 0x5 6; do "$ENGINE" audit --games 1 --seed $seed --size 2 "tee $seed | \"\$ENGINE\"" || true; done
    [ -s 5 ]
    cmp 5 0x5
    run -1 cmp 5 6
}

@test "the audit draws the first case of each broken rule, and counts the others" {
    local opening='ok state=playing x=1 score=0 board=2,4/0,0'
    answers 1 "$opening" 'ok board=2,0/8,4 score=0 state=playing' 'ok board=4,4/4,4 score=0 state=over'
    contains "$output" ", move 1: board differs
  # A move slides and merges the tiles.
  > move D
  expected: ok board=2,0/2,4 ...
    actual: ok board=2,0/8,4 score=0 state=playing

   before      expected    actual
   2  4        2  .        2  .
   .  .       [2] 4       [8] 4
" 'A move slides and merges the tiles: 2 of 2 cases' 'state: expected playing, actual over'
    same "$(grep -c '# A move slides' <<<"$output")" 1
}

@test "the audit explains a reply that it cannot read" {
    answers 1 'err no-game'
    contains "$output" 'the command failed' 'broken    A reply is one line'
    answers 1 $'\e[2Jhello' 'ok board=2,0/0,2 score=0 state=playing'
    contains "$output" 'prints other lines' '\x1b[2Jhello'
    local fields
    for fields in 'board=1,0/0,2 score=0' 'board=2,0,0,2 score=0' 'board=2,0/0,2/0,0 score=0' 'score=0' \
        'board=2,0/0,2 score=0.0' 'board=2,0/0,2,0' 'board=2,0/0,2/' "board=$(repeat 8 0,0/)0,0" "board=$(repeat 8 0,)0/0"; do
        answers 1 "ok $fields state=playing"
        contains "$output" 'broken    A reply is one line'
    done
    answers 1 'ok board=2,0/0,2 score=0 state=lost'
    contains "$output" 'state: expected' 'actual lost'
}

@test "the audit finds an opening that is not two tiles, each a 2 or a 4" {
    local board
    for board in 0,0/0,0 2,0/0,0 2,2/2,0 8,0/0,2; do
        answers 1 "ok board=$board score=0 state=playing"
        contains "$output" 'broken    A game opens'
    done
}

@test "the audit reports a program's crash or hang in the words that verify uses" {
    answers 1 'ok board=2,0/0,2 score=0 state=playing'
    contains "$output" 'move 1: the engine exited with status 0 before it replied' 'then the program failed'
    run -1 "$ENGINE" audit --timeout 1 'sleep 300'
    contains "$output" 'the engine hangs: no reply in 1 ms' '> new '
    run -143 "$ENGINE" audit 'kill $PPID; sleep 300'
    same "$output" ''
}

@test "wrong usage of audit is status 2, and a bad option starts no program" {
    run -2 "$ENGINE" audit python3 adapter.py
    contains "$output" 'one command, in quotes'
    run -2 "$ENGINE" audit ./missing
    contains "$output" 'cannot run the command' "'./missing'"
    local option
    for option in --games=0 --four=101 --goal=3 --size=9 --seed=x --timeout=0; do
        run -2 "$ENGINE" audit "$option" 'touch started'
        contains "$output" "${option%=*}"
    done
    [ ! -e started ]
}

auditing() {
    run "$PROGRAMS/failing-engine" audit --games 1 --size 2 'cat replies'
    [ "$status" = 2 ] || same "$output" "$report"
}

@test "whichever allocation fails, the audit gives its whole report or none" {
    answers 1 'ok board=2,0/0,8 score=0 state=over'
    report=$output
    each_allocation auditing
}
