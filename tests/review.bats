# `review`. Its expected values come from asking `hint` about each position of the game in turn.
load helpers

# mistakes_by_hint NEW DEPTH: what `review 1000` should say about that game, but for the order.
mistakes_by_hint() {
    local game moves
    game=$(last "$1" export)
    moves=$(field play "$game")
    {
        echo "$1" && echo "undo ${#moves}"
        for ((i = 0; i < ${#moves}; i++)); do printf 'status\nhint depth=%s\nredo\n' "$2"; done
    } | "$ENGINE" | awk -v moves="$moves" -v depth="$2" '
        BEGIN { name["L"] = "left"; name["R"] = "right"; name["U"] = "up"; name["D"] = "down" }
        { for (i = 2; i <= NF; i++) { split($i, pair, "="); field[pair[1]] = pair[2] } }
        / unit=/ {
            played = substr(moves, field["moves"] + 1, 1)
            loss = field[name[field["move"]]] - field[name[played]]
            total += loss
            if (loss == 0) agreed++
            else printf "mistake move=%d played=%s best=%s loss=%d board=%s\n",
                field["moves"], played, field["move"], loss, field["board"]
        }
        END { printf "ok moves=%d agreed=%d loss=%d depth=%d unit=%s\n",
            length(moves), agreed, total, depth, field["unit"] }'
}

worst_first() { grep '^mistake' | sort -s -t= -k5,5nr; }

@test "a review lists the moves that hint values below its own, worst first" {
    for rules in size=4 'size=4x3 four=50' size=5 'board=2,0,4/0,8,0/0,0,64'; do
        new="new 7 $rules play=$(repeat 30 LDRU)"
        expected=$(mistakes_by_hint "$new" 2)
        contains "$expected" 'mistake move='
        same "$(ask "$new" 'review 1000 depth=2' | tail -n +2)" \
            "$(worst_first <<<"$expected" && tail -n 1 <<<"$expected")"
    done
}

@test "it shows ten mistakes unless told, and its totals cover them all" {
    new="new 7 play=$(repeat 30 LDRU)"
    all=$(ask "$new" 'review 1000' | tail -n +2)
    same "$(ask "$new" review | tail -n +2)" "$(head -n 10 <<<"$all" && tail -n 1 <<<"$all")"
    same "$(ask "$new" 'review 0' | tail -n +2)" "$(tail -n 1 <<<"$all")"
    contains "$all" ' depth=2 unit=millimoves'
    contains "$(last 'new 7 size=5 play=LDRU' review)" ' depth=1 unit=none'
}

@test "a game that followed the hints has no mistake" {
    play=-
    for _ in 1 2 3 4 5 6; do
        play=${play#-}$(field move "$(last "new 5 play=$play" 'hint depth=2')")
    done
    same "$(ask "new 5 play=$play" review | tail -n +2)" 'ok moves=6 agreed=6 loss=0 depth=2 unit=millimoves'
    same "$(last 'new 5' review)" 'ok moves=0 agreed=0 loss=0 depth=2 unit=millimoves'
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
    same "$(jq -c '[keys_unsorted[]]' <<<"$reply")" '["ok","lines","moves","agreed","loss","depth","unit"]'
}

@test "a game that is too long for its depth is refused" {
    new="new 1 size=8 play=$(repeat 26000 LDRU)"
    fails limit 'up to 100000 moves' "$new" review
    fails limit 'up to 50000 moves' "$new" 'review depth=2'
    fails limit 'up to 97 moves' "new 7 play=$(repeat 30 LDRU)" 'review depth=12'
}

@test "bad arguments are refused" {
    fails no-game new review
    fails bad-argument '0 to 1000' 'new 1' 'review 1001'
    fails bad-argument '1 to 12' 'new 1' 'review depth=13'
    fails bad-argument time 'new 1' 'review time=5'
}
