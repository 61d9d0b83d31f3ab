# `audit`: it passes right games, and names the rule that each planted fault breaks, and no other.
# shellcheck disable=SC2016 # the quoted commands are for the audit's shell
load replay

# finds GAMES RULE OLD NEW [OPTION...]: with OLD changed to NEW in the example game, that rule alone
# is broken. The example follows its seeds, so the result is the same on every run. It plays on 3x3,
# where games are short, unless SIDE is set.
finds() {
    need python3
    cp "$ROOT"/examples/adapter/*.py .
    local game side=${SIDE:-3}
    game=$(sed "s/^SIDE = 4/SIDE = $side/" game.py)
    contains "$game" "$3"
    printf '%s\n' "${game/"$3"/"$4"}" >game.py
    run -1 "$ENGINE" audit --games "$1" --size "$side" "${@:5}" 'python3 -B adapter.py'
    contains "$(grep '^broken' <<<"$output")" "$2"
    contains "${lines[-1]}" '1 rule broken'
}

# answers STATUS REPLY...: audits one game of a program that gives those replies, and then ends.
answers() {
    write replies "${@:2}"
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

@test "so does the example game" {
    need python3
    run -0 "$ENGINE" audit --games 3 "python3 -B '$ROOT/examples/adapter/adapter.py'"
    lacks "$output" 'broken  '
    contains "$output" 'ok        The state is won'
}

@test "other rules pass only when the audit is told of them" {
    write other 'while read -r line; do' 'case $line in new*) line+=" size=2x3 four=50 goal=16" ;; esac' \
        'echo "$line"' 'done | "$ENGINE"'
    run -0 "$ENGINE" audit --size 2x3 --four 50 --goal 16 'bash other'
    run -1 "$ENGINE" audit --size 2x3 --games 20 --goal none 'bash other'
    contains "$output" 'broken    The state is won' 'broken    10% of spawns'
    run -1 "$ENGINE" audit --games 1 'bash other'
    contains "$output" 'broken    A reply' '4 rows of 4'
}

@test "what a short audit could not see is called untested" {
    answers 1 'ok board=2,0/0,2 score=0 state=playing'
    contains "$output" 'untested  A move slides' 'no game reached the goal' 'no game came to its end' '0 spawns are too few'
}

@test "the seed decides what is sent" {
    local seed
    for seed in 5 0x5 6; do "$ENGINE" audit --games 1 --seed $seed --size 2 "tee $seed | \"\$ENGINE\"" || true; done
    [ -s 5 ]
    cmp 5 0x5
    run -1 cmp 5 6
}

@test "the first case of each rule is drawn, and the others are counted" {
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

@test "a reply that cannot be read is explained" {
    answers 1 'err no-game'
    contains "$output" 'the command failed' 'broken    A reply is one line'
    answers 1 $'\e[2Jhello' 'ok board=2,0/0,2 score=0 state=playing'
    contains "$output" 'the reply has an extra line' '\x1b[2Jhello'
    local fields
    for fields in 'board=1,0/0,2 score=0' 'board=2,0,0,2 score=0' 'board=2,0/0,2/0,0 score=0' 'score=0' 'board=2,0/0,2 score=0.0'; do
        answers 1 "ok $fields state=playing"
        contains "$output" 'broken    A reply is one line'
    done
    answers 1 'ok board=2,0/0,2 score=0 state=lost'
    contains "$output" 'state: expected' 'actual lost'
}

@test "it finds a wrong opening" {
    finds 1 'A game opens with two tiles, each a 2 or a 4: 1 of 1' 'in range(2)' 'in range(1)'
    local board
    for board in 0,0/0,0 2,2/2,0 8,0/0,2; do
        answers 1 "ok board=$board score=0 state=playing"
        contains "$output" 'broken    A game opens'
    done
}

@test "it finds a double merge, and a ceiling" {
    finds 1 'A move slides and merges' 'if waiting and' 'while waiting and'
    finds 1 'A move slides and merges' 'waiting[0] == tile' 'waiting[0] == tile < 32'
}

@test "it finds no spawn, two spawns, an 8, and a spawn on a tile" {
    local spawn='            self.add_tile(spawn)' rule='A move spawns one 2 or 4'
    finds 1 "$rule" "$spawn" '            pass'
    finds 1 "$rule" "$spawn" "$spawn; self.empty_cells() and self.add_tile()"
    finds 1 "$rule" "$spawn" '            self.add_tile((self.empty_cells()[0], 8))'
    finds 1 "$rule" "$spawn" '            self.add_tile(((random.randrange(3), random.randrange(3)), 2))'
}

@test "it finds a spawn after a null move" {
    finds 1 'A null move changes nothing' 'if moved:' 'if self.empty_cells():'
}

@test "it finds a wrong score" {
    finds 1 'The score is the sum' 'points += tile' 'points += tile // 2'
}

@test "it finds a win that comes too soon, or never" {
    finds 1 'The state is won' 'GOAL = 2048' 'GOAL = 32'
    finds 1 'The state is won' '>= GOAL' '< 0' --goal 32
}

@test "it finds an end that comes too soon, or never" {
    finds 8 'The state is over' ' and not has_pair' ''
    finds 1 'The state is over' 'not self.empty_cells() and' 'False and'
}

@test "it finds 15% fours" {
    SIDE=4 finds 25 '10% of spawns are 4s: a 4 came' '< 0.1' '< 0.15'
}

@test "it finds a cell that is never chosen, and choices that favour some" {
    local SIDE=4 choice='random.choice(self.empty_cells())' rule='Every empty cell is equally likely: '
    finds 3 "${rule}the cell 1,2 came 0 times" "$choice" \
        'random.choice([cell for cell in self.empty_cells() if cell != (1, 2)] or self.empty_cells())'
    finds 1 "${rule}the first empty cell" "$choice" 'self.empty_cells()[0]'
    finds 1 "${rule}the last empty cell came 0" "$choice" 'random.choice(self.empty_cells()[:-1] or self.empty_cells())'
    finds 1 "$rule" "$choice" \
        '(lambda start: min(self.empty_cells(), key=lambda c: (4 * c[0] + c[1] - start) % 16))(random.randrange(16))'
}

@test "it finds openings that are always the same" {
    run -1 "$ENGINE" audit --size 2x3 --goal none 'while read -r _; do echo ok board=2,0,0/0,2,0 score=0 state=over; done'
    contains "$output" 'in the opening, a 4 came 0 times in 300' 'in the opening, the cell 0,0 came 150 times in 150'
}

@test "a crash or a hang is told as verify tells it" {
    answers 1 'ok board=2,0/0,2 score=0 state=playing'
    contains "$output" 'move 1: the engine exited with status 0 before it replied' 'then the program failed'
    run -1 "$ENGINE" audit --timeout 1 'sleep 300'
    contains "$output" 'the engine hangs: no reply in 1 ms' '> new '
    run -143 "$ENGINE" audit 'kill $PPID; sleep 300'
    same "$output" ''
}

@test "wrong usage is status 2" {
    run -2 "$ENGINE" audit python3 adapter.py
    contains "$output" 'one command, in quotes'
    run -2 "$ENGINE" audit ./missing
    contains "$output" "cannot run the command './missing'"
    local option
    for option in --games=0 --four=101 --goal=3 --size=9 --seed=x --timeout=0; do
        run -2 "$ENGINE" audit "$option" 'touch started'
        contains "$output" "${option%=*}"
    done
    [ ! -e started ]
}

@test "whichever allocation fails, the audit gives its whole report or none" {
    need_faults
    answers 1 'ok board=2,0/0,8 score=0 state=over'
    local number report=$output
    for ((number = 1; ; number++)); do
        rm -f fired
        run faulty "memory:$number" audit --games 1 --size 2 'cat replies'
        [ -e fired ] || break
        [ "$status" = 2 ] || same "$output" "$report"
    done
    [ "$number" -gt 4 ]
}
