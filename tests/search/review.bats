# `review`. Its expected values come from asking `hint` about each position of the game in turn.
load ../helpers

# turns_by_hint NEW OPTIONS: for each move of that game, what `hint` says of it, as fields.
turns_by_hint() {
    local moves
    moves=$(field play "$(last "$1" export)")
    {
        echo "$1" && echo "undo ${#moves}"
        for ((i = 0; i < ${#moves}; i++)); do printf 'status\nhint %s\nredo\n' "$2"; done
    } | "$ENGINE" | awk -v moves="$moves" '
        BEGIN { name["L"] = "left"; name["R"] = "right"; name["U"] = "up"; name["D"] = "down" }
        { for (i = 2; i <= NF; i++) { split($i, pair, "="); field[pair[1]] = pair[2] } }
        / unit=/ {
            played = substr(moves, field["moves"] + 1, 1)
            value = field[name[field["move"]]]
            printf "move=%d played=%s best=%s value=%d loss=%d board=%s legal=%s depth=%d\n",
                field["moves"], played, field["move"], value, value - field[name[played]],
                field["board"], field["legal"], field["depth"]
        }'
}

# as_in_the_manual: from those fields, the review's lines without their luck.
as_in_the_manual() {
    awk -F'[ =]' '
        function up(x) { return x == int(x) ? x : int(x) + 1 }
        {
            share = $10 / ($8 + 20000)
            grade = length($14) == 1 ? "forced" : $10 == 0 ? "best" : share < .03 ? "slight" : \
                share < .08 ? "inaccuracy" : share < .2 ? "mistake" : "blunder"
            count[grade]++; loss += $10; shares += up(share * 1e6) / 1e6
            if (grade != "forced" && (!depth || $16 < depth)) depth = $16
            start = "move=" $2 " played=" $4 " best=" $6
            print "turn", start, "value=" $8, "loss=" $10, "grade=" grade
            if ($10) print "mistake", start, "loss=" $10, "board=" $12, "grade=" grade >"mistakes"
        }
        END {
            close("mistakes"); fflush(); system("sort -s -t= -k5,5nr mistakes")
            printf "ok moves=%d agreed=%d loss=%d depth=%d accuracy=%d", NR,
                count["best"] + count["forced"], loss, depth,
                1000 / (1 + sqrt(100 * shares / (NR - count["forced"])))
            printf " inaccuracies=%d mistakes=%d blunders=%d\n",
                count["inaccuracy"], count["mistake"], count["blunder"]
        }'
}

@test "every line follows from hint, by the manual's formulas" {
    while read -r depth rules; do
        new="new 7 $rules play=$(repeat 40 LDRU)"
        same "$(ask "$new" "review 1000 all=yes ${depth#-}" | sed -E '1d; s/ (luck|unit)=[^ ]*//g')" \
            "$(turns_by_hint "$new" "${depth#-}" | as_in_the_manual)"
    done <<END
- size=4
depth=2 size=4x3 four=50
- size=2x3
depth=1 board=2,0,4/0,8,0/0,0,64
END
}

@test "it shows ten mistakes unless told, and its totals cover them all" {
    new="new 7 play=$(repeat 15 LDRU)"
    all=$(ask "$new" 'review 1000' | tail -n +2)
    [ "$(grep -c '^mistake ' <<<"$all")" -gt 10 ]
    same "$(ask "$new" review | tail -n +2)" "$(head -n 10 <<<"$all" && tail -n 1 <<<"$all")"
    same "$(ask "$new" 'review 0 all=no' | tail -n +2)" "$(tail -n 1 <<<"$all")"
    same "$(field luck "$(tail -n 1 <<<"$all")")" \
        "$(ask "$new" 'review all=yes' | awk -F'[ =]' '/^turn/ { sum += $13 } END { print sum }')"
    same "$(printf '%s\n' "$new" 'review 1000' | "$ENGINE" --threads 3 | tail -n +2)" "$all"
}

@test "a hinted move is no mistake" {
    new='new 2 play=LDRRRLLDRULLLRLRRRRRUDD'
    move=$(field move "$(last "$new" hint)")
    lacks "$(ask "$new$move" 'review 1000')" 'mistake move=23 '
    contains "$(last 'new 5' review)" 'ok moves=0 agreed=0 loss=0 ' ' accuracy=1000 luck=0 '
}

@test "two moves that play out level are no mistake" {
    reply=$(last 'new board=4,8,256,2048/8,16,128,512/4,8,16,32/2,0,4,8 play=R' review)
    [ "$(field loss "$reply")" -lt 50000 ]
    contains "$reply" 'mistakes=0 blunders=0'
}

@test "a small board is judged by its exact values" {
    new='new board=256,128,64,2/2,32,32,2'
    contains "$(last "$new play=U" review)" ' agreed=1 loss=0 ' unit=millipoints
    same "$(field loss "$(last "$new play=L" review)")" $((2052919 - 1853773))
    new='new board=512,256,2,0/64,32,4,2'
    same "$(last "$new" hint | sed 's/ depth=[0-9]*//')" "$(last "$new" solve)"
}

@test "a spawn's luck is its value less the mean" {
    # After L, only a 4 lets the game go on.
    for spawn in 2 4; do
        new="new board=0,64/32,4 four=25 play=L@0,1:$spawn"
        value[spawn]=$(last "$new" solve | grep -oE '=[0-9]+' | tr -d = | sort -n | tail -n 1)
        luck[spawn]=$(field luck "$(last "$new" review)")
    done
    same "${value[2]}" ''
    same "${luck[2]} ${luck[4]}" "$((-value[4] / 4)) $((value[4] * 3 / 4))"
}

@test "it names the depth that it reached" {
    hint=$(last 'new 42 size=8' 'hint depth=12')
    [ "$(field depth "$hint")" -lt 12 ]
    same "$(field depth "$(last 'new 42 size=8 play=L' 'review depth=12')")" "$(field depth "$hint")"
}

@test "values with no unit are neither ranked nor summed" {
    reply=$(ask "new 7 size=8 play=$(repeat 5 LDRU)" 'review all=yes')
    lacks "$reply" 'mistake move'
    contains "$reply" 'value=- loss=- luck=- grade=unjudged' ' loss=0 ' 'unit=none accuracy=- luck=- '
    same $(($(field agreed "$reply") + $(field unjudged "$reply"))) 20
}

@test "the help does not call a value the game's length" {
    help=$(ask 'help hint')
    contains "$help" millimoves
    lacks "$help" 'expected length'
}

@test "it follows forced spawns, leaves out undone moves, and changes nothing" {
    board=2,2,0/0,0,0/0,0,64
    new="new board=$board play=L@1,1:4,U@2,2:2,R@2,0:4"
    same "$(field moves "$(last "$new" review)")" 3
    same "$(ask "$new" undo review | tail -n +3)" \
        "$(ask "new board=$board play=L@1,1:4,U@2,2:2" review | tail -n +2)"
    same "$(ask "$new" undo review redo events export | grep -v -e '^mistake' -e ' agreed=')" \
        "$(ask "$new" undo redo events export)"
}

@test "in JSON, the mistakes are lines" {
    need jq
    reply=$(ask "new 7 play=$(repeat 10 LDRU)" 'format json' 'review 2' | tail -n 1)
    same "$(jq -c '[.lines[] | [.kind, (.board | length), (.loss | type)]]' <<<"$reply")" \
        '[["mistake",4,"number"],["mistake",4,"number"]]'
    same "$(jq -c '[keys_unsorted[]]' <<<"$reply")" '["ok","lines","moves","agreed","loss","depth","unit","accuracy","luck","inaccuracies","mistakes","blunders"]'
}

@test "a game that is too long for its depth is refused" {
    new="new 1 size=8 play=$(repeat 26000 LDRU)"
    fails limit 'up to 100000 moves' "$new" review
    fails limit 'up to 50000 moves' "$new" 'undo 10000' 'review depth=2'
    fails limit 'up to 97 moves' "new 7 play=$(repeat 30 LDRU)" 'review depth=12'
}

@test "bad arguments are refused" {
    fails no-game new review
    fails bad-argument '0 to 1000' 'new 1' 'review 1001'
    fails bad-argument '1 to 12' 'new 1' 'review depth=13'
    fails bad-argument 'no or yes' 'new 1' 'review all=1'
    fails bad-argument time 'new 1' 'review time=5'
}

@test "it can be stopped, and then gives no line" {
    same "$(ask "new 7 play=$(repeat 20 LDRU)" 'review depth=12 all=yes' stop | tail -n +2 | cut -d' ' -f1,2)" \
        $'err stopped\nok'
}
