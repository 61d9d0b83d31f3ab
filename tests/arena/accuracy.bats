# Tests `report --accuracy`, which reviews the games of a results file and grades each bot.
load ../helpers

match() { "$ENGINE" match --out r.csv "$@" >/dev/null; }

# figures NAME: prints that field of each bot in the JSON on standard input, one bot to a line.
figures() { grep -oE "\"$1\":(\[[^]]*|[^,]*)" | sed 's/.*://; s/\[//; s/,/ /'; }

@test "report --accuracy gives a single game the accuracy and luck that review gives it" {
    match --games 1 --seed 5 builtin:greedy
    local reply json
    reply=$(last "new 5 play=$(sed -n '2s/.*,//p' r.csv)" review)
    json=$("$ENGINE" report --accuracy --json r.csv)
    same "$(figures accuracy <<<"$json")" "$(field accuracy "$reply").000"
    same "$(figures luck <<<"$json" | tr -d . | awk '{ print $1 + 0 }')" "$(field luck "$reply")"
}

@test "report --accuracy tells two bots apart after four games, on any number of threads" {
    match --games 4 --size 2x3 builtin:random builtin:hint
    "$ENGINE" report --accuracy --json r.csv >json
    figures accuracy_interval <json | awk '$1 <= high { exit 1 } { high = $2 } END { exit NR != 2 || high != 1000 }'
    "$ENGINE" report --accuracy --json --threads 3 r.csv r.csv | cmp - json
    run -0 "$ENGINE" report --accuracy r.csv
    contains "$output" 'accuracy  1000 of 1000 (95% interval 1000 to 1000)' ' points a game (95% interval '
    lacks "$("$ENGINE" report r.csv)" accuracy
}

@test "report --accuracy says unknown for games with no moves, and for luck on 8x8" {
    match --games 2 builtin:greedy
    run -0 "$ENGINE" report --accuracy <(cut -d, -f1-8 r.csv)
    contains "$output" 'accuracy  unknown: no row holds'
    run -0 "$ENGINE" report --accuracy <(sed '2s/[LRUD]*$//' r.csv)
    contains "$output" 'in the 1 of 2 games that have moves'
    match --games 1 --size 8 --max-moves 9 builtin:greedy
    contains "$("$ENGINE" report --accuracy r.csv)" 'luck      unknown on this size' 'worst     no move'
    contains "$("$ENGINE" report --accuracy --json r.csv)" '"luck":null,"luck_interval":null,"luck_unit":null,"worst":[]'
}

@test "report --accuracy lists the three moves of a bot that lost the most in all its games" {
    need jq
    match --games 5 --seed 11 --size 2x3 builtin:random
    local seed play
    while IFS=, read -r _ seed _ _ _ _ _ _ play; do
        ask "new $seed size=2x3 play=$play" review | sed -n "s/^mistake/seed=$seed/p"
    done < <(sed 1d r.csv) | sort -s -t = -k 6,6nr | head -n 3 >expected
    same "$("$ENGINE" report --accuracy r.csv | grep -o 'seed=.*')" \
        "$(awk '{ print $1, $2, $3, $4, $7, $6 }' expected)"
    same "$("$ENGINE" report --accuracy --json r.csv | jq -r '.bots[0].worst[] | .board |= (map(join(",")) | join("/")) |
        "seed=" + .seed + " move=\(.move) played=\(.played) best=\(.best) loss=\(.loss) board=\(.board) grade=\(.grade)"')" \
        "$(cat expected)"
}

@test "about 95% of report's intervals contain the true accuracy, and a luck of 0" {
    match --games 2000 --size 2x3 builtin:random
    local whole
    whole=$("$ENGINE" report --accuracy --json r.csv | figures accuracy)
    awk -F, -v OFS=, 'NR > 1 { $1 = "group" NR % 200 } 1' r.csv | "$ENGINE" report --accuracy --json - >json
    hold() { awk -v value="$1" '{ held += $1 <= value && value <= $2 } END { print held; exit held < 178 || held > 198 }'; }
    figures accuracy_interval <json | hold "$whole"
    figures luck_interval <json | hold 0
}
