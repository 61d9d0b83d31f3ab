# Tests `review`, which grades each move of a game. On small boards, the expected values come from
# asking `solve` about each position in turn. On larger boards they come from the rules, and from
# games that were played out without `review`.
load ../helpers

# turns_by_solve NEW [OPTION]: prints a line of fields for each move of that game, with the value
# and the loss that `solve` gives.
turns_by_solve() {
    local moves
    moves=$(field play "$(last "$1" export)")
    {
        echo "$1" && echo "undo ${#moves}"
        for ((i = 0; i < ${#moves}; i++)); do printf 'status\nsolve %s\nredo\n' "${2:-}"; done
    } | "$ENGINE" | awk -v moves="$moves" '
        BEGIN { name["L"] = "left"; name["R"] = "right"; name["U"] = "up"; name["D"] = "down" }
        { for (i = 2; i <= NF; i++) { split($i, pair, "="); field[pair[1]] = pair[2] } }
        / unit=/ {
            played = substr(moves, field["moves"] + 1, 1)
            value = field[name[field["move"]]]
            loss = value - field[name[played]]
            printf "move=%d played=%s best=%s value=%d loss=%d board=%s legal=%s\n", field["moves"],
                played, loss ? field["move"] : played, value, loss, field["board"], field["legal"]
        }'
}

# turns_by_review NEW: prints lines like those of turns_by_solve, but with the values and losses
# that `review` gives.
turns_by_review() {
    local moves
    moves=$(field moves "$(last "$1")")
    paste -d ' ' <(ask "$1" 'review all=yes' | grep '^turn' | cut -d ' ' -f 2-6) \
        <({ echo "$1" && echo "undo $moves" && yes redo | head -n $((moves - 1)); } | "$ENGINE" | sed 1d | cut -d ' ' -f 2,6)
}

# as_in_the_manual: reads such lines, and applies the manual's formulas to them. It prints the reply
# that `review` should give, less its luck, depth and unit.
as_in_the_manual() {
    awk -F'[ =]' '
        function up(x) { return x == int(x) ? x : int(x) + 1 }
        {
            share = $10 / ($8 + 20000)
            grade = length($14) == 1 ? "forced" : $10 == 0 ? "best" : share < .03 ? "slight" : \
                share < .08 ? "inaccuracy" : share < .2 ? "mistake" : "blunder"
            count[grade]++; loss += $10; shares += up(share * 1e6) / 1e6
            start = "move=" $2 " played=" $4 " best=" ($10 ? $6 : $4)
            print "turn", start, "value=" $8, "loss=" $10, "grade=" grade
            if ($10) print "mistake", start, "loss=" $10, "board=" $12, "grade=" grade >"mistakes"
        }
        END {
            close("mistakes"); fflush(); system("sort -s -t= -k5,5nr mistakes")
            printf "ok moves=%d agreed=%d loss=%d accuracy=%d", NR,
                count["best"] + count["forced"], loss,
                1000 / (1 + sqrt(100 * shares / (NR - count["forced"])))
            printf " inaccuracies=%d mistakes=%d blunders=%d\n",
                count["inaccuracy"], count["mistake"], count["blunder"]
        }'
}

reviewed() { ask "$1" "review 1000 all=yes ${2:-}" | sed -E '1d; s/ (luck|depth|unit)=[^ ]*//g'; }

@test "on up to nine cells, every line of review follows from solve by the manual's formulas" {
    for rules in size=2x3 'size=3x2 four=50' board=2,0,4/128,8,0/1024,512,256; do
        new="new 7 $rules play=$(repeat 40 LDRU)"
        same "$(reviewed "$new")" "$(turns_by_solve "$new" | as_in_the_manual)"
    done
}

@test "with a goal, every line of review follows from the chances that solve gives" {
    new="new 7 size=2x3 play=$(repeat 40 LDRU)"
    same "$(reviewed "$new" goal=64)" "$(turns_by_solve "$new" goal=64 | as_in_the_manual)"
    contains "$(last "$new" 'review goal=64')" ' unit=ppm '
}

@test "a review for a goal ends at the move that makes it, and its losses and luck add up" {
    new="new 7 size=2x3 play=$(repeat 40 LDRU)"
    moves=$(field moves "$(last "$new" 'review goal=8')")
    played=$(field play "$(last "$new" export)")
    same "$(field max "$(last "new 7 size=2x3 play=${played:0:moves}" status)")" 8
    same "$(field max "$(last "new 7 size=2x3 play=${played:0:moves-1}" status)")" 4
    # The chance at the start, less the losses and plus the luck, is the chance at the end: none.
    total=$(last "$new" 'review goal=64')
    start=$(field value "$(ask "$new" 'review goal=64 all=yes' | sed -n 2p)")
    same $((start - $(field loss "$total") + $(field luck "$total"))) 0
    fails limit 'hold the largest tiles' 'new 1 play=L' 'review goal=64'
    fails bad-argument 'larger than 64' 'new board=64,2/0,0 play=D' 'review goal=64'
}

@test "review from=K judges moves as a whole review does, and numbers them from the start" {
    for new in "new 7 size=2x3 play=$(repeat 40 LDRU)" "new 7 play=$(repeat 5 LDRU)"; do
        whole=$(ask "$new" 'review all=yes' | grep '^turn')
        same "$(ask "$new" 'review from=9 all=yes' | grep '^turn')" "$(sed 1,9d <<<"$whole")"
        same "$(field moves "$(last "$new" 'review from=9')")" $(($(wc -l <<<"$whole") - 9))
    done
    contains "$(last 'new 7 play=LD' 'review from=2')" 'ok moves=0 '
    fails bad-argument 'from 0 to 2' 'new 7 play=LD' 'review from=3'
}

@test "review with held tiles gives a move the loss that macroxue's table gives" {
    contains "$(ask 'new board=16384,8192,1024,0/4096,2048,512,0/256,128,4,2/2,2,2,2 play=D' \
        'review hold=8 at=2,2 all=yes')" 'turn move=0 played=D best=U value=811834 loss=831 ' unit=ppm
}

# Six tiles are held in the top left corner, and the goal is 16 beside them.
block='new 3 board=2048,1024,512,2/64,128,256,4/2,0,0,0/0,0,0,0'
question='hold=6 goal=16 at=2,0'

@test "with ten free cells, every line of review follows from solve, until the goal is made" {
    new="$block play=RLLRLRRLLLLULR"
    moves=$(field moves "$(last "$new" "review $question")")
    played=$(field play "$(last "$new" export)")
    [ "$moves" -lt ${#played} ]
    contains "$(last "$block play=${played:0:moves}")" '/16,'
    same "$(reviewed "$new" "$question")" \
        "$(turns_by_solve "$block play=${played:0:moves}" "$question" | as_in_the_manual)"
}

@test "a review with held tiles ends at the move that shifts one, and its losses and luck add up" {
    reply=$(ask "$block play=RLRDLURD" "review from=1 all=yes $question")
    contains "$(grep '^turn' <<<"$reply" | tail -n 1)" 'move=3 played=D ' 'luck=0 grade=blunder'
    total=$(tail -n 1 <<<"$reply")
    same $(($(field value "$(sed -n 2p <<<"$reply")") - $(field loss "$total") + $(field luck "$total"))) 0
}

@test "a review with held tiles has the errors of solve, for the position that it starts from" {
    for options in hold=15 hold=5 'hold=6 goal=128' 'hold=6 at=0,0' at=2,2 hold=8; do
        expected=$(last "$block play=R" "solve $options")
        contains "$expected" 'err '
        same "$(last "$block play=RLD" "review from=1 $options")" "$expected"
    done
}

@test "on 4x4 and 5x5, review's grades and totals follow from its losses by the manual's formulas" {
    for size in 4 5; do
        new="new 7 size=$size play=$(repeat 100 LRLRLRU)"
        same "$(reviewed "$new")" "$(turns_by_review "$new" | as_in_the_manual)"
        contains "$(cat mistakes)" grade=blunder
        rm mistakes
    done
}

# judged BOARD MOVE: the review's line for that one move.
judged() { ask "new board=$1 play=$2" 'review all=yes' | grep '^turn'; }

@test "review charges a needless risk of losing at once at its whole chance" {
    # After left, a 4 ends the game. The other moves are safe.
    turn=$(judged 8,4,0,2/32,16,4,2/8,32,16,4/128,64,32,16 L@0,3:4)
    contains "$turn" grade=mistake
    [ "$(field loss "$turn")" -ge $(($(field value "$turn") / 10 - 1)) ]
    [ "$(field loss "$turn")" -lt $(($(field value "$turn") / 8)) ]
    contains "$(judged '8,4,0,2/32,16,4,2/8,32,16,4/128,64,32,16 four=50' L)" grade=blunder
}

@test "review does not fault a perfect move on 3x3, even though hint prefers another" {
    new='new board=2,0,2/128,16,8/1024,256,8'
    same "$(field move "$(last "$new" solve)")" L
    [ "$(field move "$(last "$new" hint)")" != L ]
    contains "$(last "$new play=L" review)" ' loss=0 ' unit=millipoints accuracy=1000
}

@test "review does not fault a move that the search dislikes, if it does better in rollouts" {
    # Right makes 32768 in about 70% of games, and the hint's move in far fewer.
    board=16384,8192,4096,2048/256,512,1024,128/2,2,8,128/4,2,4,2
    same "$(field move "$(last "new board=$board" hint)")" U
    contains "$(judged $board R)" 'played=R best=R ' ' loss=0 ' grade=best
}

@test "review does not judge an endgame by rollouts that are too weak to play it" {
    # Games at depths 1 to 3 mostly fail after these moves, and those of the default hint do not.
    for board in 16384,8192,4096,2048/256,512,1024,128/8,16,32,64/8,8,4,2 \
        16384,4096,1024,256/8192,2048,512,128/4,16,32,64/2,4,2,2; do
        [[ $(field grade "$(judged $board R)") == @(best|slight|inaccuracy) ]]
    done
}

@test "review uses rollouts for a board that is too full of large tiles for the network" {
    # Left ends the game. After right, a 4 starts the merges that make 131072.
    turn=$(judged 65536,32768,16384,8192/512,1024,2048,4096/256,128,64,32/2,2,8,16 L)
    contains "$turn" best=R grade=blunder
    [ "$(field value "$turn")" -gt 95000 ]
    [ "$(field value "$turn")" -lt 105000 ]
}

@test "review charges no loss for the move that first makes the goal" {
    board=1024,1024,8,2/4,2,4,8/2,4,8,16/4,8,16,0
    contains "$(judged $board L)" ' loss=0 ' grade=best
    # Here the merge ends the game, whichever tile spawns, and is a fault only with another goal.
    board=128,128,16/32,4,16
    contains "$(judged "$board goal=256" L)" ' loss=0 ' grade=best
    lacks "$(judged "$board goal=512" L)" ' loss=0 '
}

@test "review on a large board finds the move that lost the game, and values no safe move" {
    # After left only a 4 lets the game go on, and right opens the board.
    board=2,16,4,64,16/32,256,64,16,2/2,8,128,32,8/8,64,16,8,4/2,16,8,2,2
    contains "$(judged $board L)" 'best=R value=1024000 loss=9216' 'luck=- grade=blunder'
    reply=$(ask "new 7 size=8 play=$(repeat 5 LDRU)" 'review all=yes')
    lacks "$reply" 'mistake move'
    contains "$reply" 'value=- loss=0 luck=- grade=best' 'agreed=20 loss=0 ' 'unit=millimoves accuracy=1000 luck=- '
}

@test "review gives the same reply on any number of threads" {
    printf '%s\n' "new 3 play=$(repeat 90 LDRU)" 'review all=yes' >commands
    "$ENGINE" commands >one
    contains "$(cat one)" 'mistake move'
    "$ENGINE" --threads 3 commands | cmp - one
}

@test "review lists ten mistakes by default, and its totals cover all of them" {
    new="new 7 size=2x4 play=$(repeat 15 LDRU)"
    all=$(ask "$new" 'review 1000' | tail -n +2)
    [ "$(grep -c '^mistake ' <<<"$all")" -gt 10 ]
    same "$(ask "$new" review | tail -n +2)" "$(head -n 10 <<<"$all" && tail -n 1 <<<"$all")"
    same "$(ask "$new" 'review 0 all=no' | tail -n +2)" "$(tail -n 1 <<<"$all")"
    same "$(field luck "$(tail -n 1 <<<"$all")")" \
        "$(ask "$new" 'review all=yes' | awk -F'[ =]' '/^turn/ { sum += $13 } END { print sum }')"
}

@test "review finds no mistake in the move that hint gave, or in a game with no moves" {
    new='new 2 play=LDRRRLLDRULLLRLRRRRRUDD'
    move=$(field move "$(last "$new" hint)")
    lacks "$(ask "$new$move" 'review 1000')" 'mistake move=23 '
    contains "$(last 'new 5' review)" 'ok moves=0 agreed=0 loss=0 ' ' accuracy=1000 luck=0 '
}

@test "review finds no mistake in a move that does as well as the best in rollouts" {
    reply=$(last 'new board=4,8,256,2048/8,16,128,512/4,8,16,32/2,0,4,8 play=R' review)
    [ "$(field loss "$reply")" -lt 50000 ]
    contains "$reply" 'mistakes=0 blunders=0'
}

@test "review judges a small board by its exact values" {
    new='new board=256,128,64,2/2,32,32,2'
    contains "$(last "$new play=U" review)" ' agreed=1 loss=0 ' unit=millipoints
    same "$(field loss "$(last "$new play=L" review)")" $((2052919 - 1853773))
    new='new board=512,256,2,0/64,32,4,2'
    same "$(last "$new" hint | sed 's/ depth=[0-9]*//')" "$(last "$new" solve)"
}

@test "review's luck is the value after the spawn, less the mean over all spawns" {
    # After L, only a 4 lets the game go on.
    for spawn in 2 4; do
        new="new board=0,64/32,4 four=25 play=L@0,1:$spawn"
        value[spawn]=$(last "$new" solve | grep -oE '=[0-9]+' | tr -d = | sort -n | tail -n 1)
        luck[spawn]=$(field luck "$(last "$new" review)")
    done
    same "${value[2]}" ''
    [ $(((luck[2] + value[4] / 4) ** 2)) -le 1 ] # each value is rounded
    [ $(((luck[4] - value[4] * 3 / 4) ** 2)) -le 1 ]
}

@test "review reports the depth that its search reached, not the depth asked for" {
    hint=$(last 'new 42' 'hint depth=12')
    [ "$(field depth "$hint")" -lt 12 ]
    same "$(field depth "$(last 'new 42 play=L' 'review depth=12')")" "$(field depth "$hint")"
}

@test "help hint names millimoves, and does not call a value the game's expected length" {
    help=$(ask 'help hint')
    contains "$help" millimoves
    lacks "$help" 'expected length'
}

@test "review follows forced spawns, leaves out undone moves, and changes nothing" {
    board=2,2,0/0,0,0/0,0,64/0,0,0
    new="new board=$board play=L@1,1:4,U@2,2:2,R@2,0:4"
    same "$(field moves "$(last "$new" review)")" 3
    same "$(ask "$new" undo review | tail -n +3)" \
        "$(ask "new board=$board play=L@1,1:4,U@2,2:2" review | tail -n +2)"
    same "$(ask "$new" undo review redo events export | grep -v -e '^mistake' -e ' agreed=')" \
        "$(ask "$new" undo redo events export)"
}

@test "review in JSON puts its mistakes in the array named lines" {
    need jq
    reply=$(ask "new 7 size=2x3 play=$(repeat 10 LDRU)" 'format json' 'review 2' | tail -n 1)
    same "$(jq -c '[.lines[] | [.kind, (.board | length), (.loss | type)]]' <<<"$reply")" \
        '[["mistake",2,"number"],["mistake",2,"number"]]'
    same "$(jq -c '[keys_unsorted[]]' <<<"$reply")" '["ok","lines","moves","agreed","loss","depth","unit","accuracy","luck","inaccuracies","mistakes","blunders"]'
}

@test "review refuses a game that is too long for its depth" {
    new="new 1 size=8 play=$(repeat 26000 LDRU)"
    fails limit 'up to 100000 moves' "$new" review
    fails limit 'up to 50000 moves' "$new" 'undo 10000' 'review depth=2'
    fails limit 'up to 97 moves' "new 7 play=$(repeat 30 LDRU)" 'review depth=12'
}

@test "review refuses bad arguments, and needs a game" {
    fails no-game new review
    fails bad-argument '0 to 1000' 'new 1' 'review 1001'
    fails bad-argument '1 to 12' 'new 1' 'review depth=13'
    fails bad-argument 'no or yes' 'new 1' 'review all=1'
    fails bad-argument time 'new 1' 'review time=5'
}

@test "stop interrupts review, which then gives only an err" {
    same "$(ask "new 7 play=$(repeat 20 LDRU)" 'review depth=12 all=yes' stop | tail -n +2 | cut -d' ' -f1,2)" \
        $'err stopped\nok'
}

@test "with --progress, a long review tells a program how far it has come" {
    # shellcheck disable=SC2094 # it waits for the engine's report
    (printf '%s\n' "new 7 play=$(repeat 20 LDRU)" 'review depth=12' && eventually grep -q moves shown >&2 && echo stop) |
        "$ENGINE" --progress >out 2>shown || true
    grep -xE 'progress done=[1-9][0-9]* total=[1-9][0-9]* unit=moves' shown
    same "$(grep -cv '^progress ' shown)$(tail -n 2 out | cut -d ' ' -f 1,2 | xargs)" '0err stopped ok'
}
