# Tests results files, the CSV files with one row for each game of a match. `match --out` writes and
# resumes them, and `report` reads them.
load ../helpers

SAMPLE=$ROOT/tests/samples/results-1.csv
HEADER=bot,seed,size,four,score,max,moves,end,play

match() { "$ENGINE" match "$@"; }
report() { "$ENGINE" report "$@"; }

# Runs the match that wrote $SAMPLE.
sample_match() { match --games 5 --seed 999 builtin:random builtin:greedy "$@"; }

# games BOT SEED:SCORE...: prints a row for each game. The rows have no moves, so `report` cannot
# check their scores.
games() {
    local game
    for game in "${@:2}"; do echo "$1,${game%:*},4x4,10,${game#*:},64,50,over,"; done
}

# refused WORDS: `report` refuses its input with those words.
refused() {
    run -2 report -
    contains "$output" "$@"
}

@test "match writes the stored sample of a results file, and report agrees with the match" {
    sample_match --out r.csv >played
    cmp r.csv "$SAMPLE"
    same "$(report "$SAMPLE")" "$(grep -v speed played)"
    same "$(report "$ROOT/tests/samples/results-1-spreadsheet.csv" 2>&1)" "$(report "$SAMPLE")"
}

@test "report's means, intervals and differences are those that the formulas give" {
    # a: variance 25000, so the margin is 2.776445 * sqrt(25000 / 5) = 196.324.
    # b - a on seeds 2, 3, 4 is 40, 50, 60, so the margin is 4.302653 * 10 / sqrt(3) = 24.841.
    { echo $HEADER && games a 1:100 2:200 3:300 4:400 5:500 && games b 2:240 3:350 4:460 9:9000; } |
        sed '2s/,64,/,16,/; 3s/,64,50,over/,32,50,crash/' >r.csv
    run -1 report r.csv
    contains "$output" 'mean      300.0 (95% interval 103.7 to 496.3)' 'median    300' 'median    405' \
        'best      9000, seed 9' '32 ################      80.0%' '64 ############          60.0%' \
        'failures  1 of 5: 1 crash' '+50.0 (95% interval +25.2 to +74.8)' \
        'ahead on 3 and behind on 0 of 3 common seeds' 'better than a'
    run -1 report --json r.csv
    same "${output%%,\{\"bot\":\"b\"*}" '{"bots":[{"bot":"a","size":"4x4","four":10,"seed":"1","last_seed":"5","games":5,"mean":300.000,"interval":[103.676,496.324],"median":300,"best":500,"best_seed":"5","moves":250,"moves_per_second":null,"max_moves":null,"reached":{"2":5,"4":5,"8":5,"16":5,"32":4,"64":3},"ends":{"over":4,"max-moves":0,"illegal":0,"timeout":0,"crash":1},"failures":1,"disputed":0,"unchecked":5,"resumed":0,"resumed_unchecked":0,"paired":null}'
    contains "$output" '"paired":{"bot":"a","games":3,"difference":50.000,"interval":[25.159,74.841],"ahead":3,"behind":0,"verdict":"better","unchecked":3}}],"left_out":[]}'
}

@test "report gives each kind of verdict, and no interval for a single game" {
    { echo $HEADER && games a 1:100 2:200 && games b 1:50 2:152 && games c 1:150 2:210 &&
        games d 1:100 2:200 && games e 2:900 && games f 3:900; } >r.csv
    same "$(report r.csv | sed -n 's/ (unchecked)//; s/  verdict   //p')" 'worse than a
no clear difference from a
the same scores as a
too few common seeds to compare with a
too few common seeds to compare with a'
    contains "$(report r.csv)" '900.0 (one game gives no interval)'
    contains "$(report --json r.csv)" '"mean":900.000,"interval":null' '"games":0,"difference":null,"interval":null'
}

@test "report counts a repeated game once, and ignores the order of the rows" {
    { head -n 2 "$SAMPLE" && tail -n +2 "$SAMPLE" | sort -t, -k5 && cat "$SAMPLE"; } >r.csv
    expected=$(report "$SAMPLE")
    contains "$expected" verdict
    same "$(report r.csv "$SAMPLE" 2>&1)" "$expected"
}

@test "report leaves out and counts a game that has two different results" {
    { echo $HEADER && games a {1..5}:100; } >low.csv
    { echo $HEADER && games a {3..5}:200 6:400; } >high.csv
    run -1 report low.csv high.csv low.csv
    contains "$output" 'games     3,' 'mean      200.0' $'Left out for a\n  games that have two different results: 3'
    run -1 report --json high.csv low.csv
    contains "$output" '"disputed":3,' '"left_out":[{"bot":"a","contradicted":0,"disputed":3}]'
}

# edit AWK: prints the sample, with that awk code applied to each row of builtin:random.
edit() { awk -F, -v OFS=, "\$1 == \"builtin:random\" { $1 } 1" "$SAMPLE"; }

@test "report gives no verdict on scores that their moves contradict" {
    local change
    # shellcheck disable=SC2016 # for awk
    for change in '$5 *= 10' '$5 *= 10; $9 = "-"'; do
        edit "$change" >r.csv
        run -1 report r.csv
        contains "$output" 'line 2 of' $'Left out for builtin:random\n  rows that their moves contradict: 5'
        lacks "$output" verdict
        run -1 report --json r.csv
        contains "$output" '"left_out":[{"bot":"builtin:random","contradicted":5,"disputed":0}]'
    done
}

@test "report leaves out a row that its moves contradict, and names the column" {
    local change
    # shellcheck disable=SC2016 # for awk
    for change in 'bot $1 = "builtin:greedy"' 'seed $2 = 7' 'seed $3 = "3x3"' 'seed $4 = 90' 'score $5 += 4' \
        'max $6 *= 2' 'max $6 *= 10' 'moves $7++' 'end $1 = "mine"; $8 = "crash"' 'moves $1 = "mine"; $9 = "L"'; do
        run -1 report <(edit "if (NR == 2) { ${change#* } }")
        contains "$output" "contradict the row's '${change%% *}'" 'contradict: 1' 'of 4 common seeds'
    done
}

@test "report calls games with no moves unchecked, and also a verdict that rests on them" {
    cut -d, -f1-8 "$SAMPLE" >r.csv
    run -0 report r.csv
    contains "$output" 'unchecked 5, since' 'better than builtin:random (unchecked)'
    contains "$(report --json r.csv)" '"unchecked":5,' '"verdict":"better","unchecked":5}'
    same "$(report r.csv "$SAMPLE")" "$(report "$SAMPLE" r.csv)"
    lacks "$(report r.csv "$SAMPLE")" unchecked
}

@test "report never averages games that were played under different rules" {
    match --games 2 --out r.csv builtin:random
    match --games 3 --out r.csv --size 3x4 builtin:random
    match --games 4 --out r.csv --four 0 builtin:random
    same "$(report r.csv | awk '/^Rules/ { print $2, $3 } /games/ { print $2 }' | xargs)" \
        'size=3x4 four=10 3, size=4x4 four=0 4, size=4x4 four=10 2,'
    match --games 2 --seed 5 --max-moves 10 --out cut.csv builtin:random
    cat r.csv cut.csv | refused 'different --max-moves' 'cut at 10'
    run -2 match --max-moves 10 --out r.csv builtin:random
    contains "$output" 'another --max-moves'
    run -2 match --out cut.csv builtin:random
    contains "$output" 'another --max-moves'
}

@test "a match resumes from a results file that was cut at any byte" {
    ln -s "$ROOT/examples/bots/corner.sh" bot
    local command=(match --games 2 --max-moves 3 $'./bot # "a",\n#b') size
    "$ENGINE" "${command[@]}" --out whole.csv
    for ((size = $(wc -c <whole.csv); size >= 0; size -= size > 40 ? 1 : 20)); do
        head -c $size whole.csv >r.csv
        "$ENGINE" "${command[@]}" --out r.csv >/dev/null 2>&1
        cmp r.csv whole.csv
    done
}

@test "a resumed match plays only the missing games, and reports only its own bots and seeds" {
    match --games 3 --size 2 --out r.csv builtin:random "$ROOT/examples/bots/corner.sh"
    cp r.csv before.csv
    run -0 match --games 3 --seed 2 --size 2 --out r.csv builtin:random
    contains "$output" 'has 2 of the 3 games' 'seeds 2 to 4'
    lacks "$output" corner
    same "$(head -n 7 r.csv)" "$(cat before.csv)"
    same "$(tail -n +8 r.csv | cut -d, -f1,2)" builtin:random,4
}

@test "match --seed random reports a new seed each time, and resumes with the file's seed" {
    seed_of() { match --seed random --json builtin:random "$@" | sed 's/.*"seed":"\([0-9]*\)".*/\1/'; }
    match --games 1 --out r.csv builtin:random
    local seed
    seed=$(seed_of --games 2 --out r.csv)
    same "$(seed_of --games 3 --out r.csv)" "$seed"
    [ "$(seed_of --games 1)" != "$seed" ]
    match --games 3 --seed "$seed" --out again.csv builtin:random
    same "$(tail -n +3 r.csv)" "$(tail -n +2 again.csv)"
}

@test "a match's random seed has at most the 15 digits that a spreadsheet keeps" {
    for _ in {1..20}; do match --seed random --games 1 --size 2 builtin:random 2>&1; done >told
    same "$(grep -cE 'the seed is [1-9][0-9]{9,14}$' told)" 20
}

# Each of these filters rewrites a results file as some spreadsheet or editor would save it.
windows() { printf '\xef\xbb\xbf' && sed 's/,/;/g; s/$/\r/'; }
quoted() { printf '\xef\xbb\xbf' && sed 's/[^,]*/"&"/g'; }
reordered() { awk -F, -v OFS='\t' '{ print $9, $8, $7, $6, $5, $4, $3, $2, $1 }'; }
old_mac() { tr '\n' '\r'; }
utf16() { printf '\xff\xfe' && sed 's/,/\t/g; s/$/\r/' | iconv -t UTF-16LE; }
annotated() { printf 'My games\n\n' && sed '1s/.*/\U&;note, or two/; 2,$s/$/;/; s/,\([^ ]\)/; \1/g'; }

@test "a results file that another program saved keeps its form, but UTF-16 becomes UTF-8" {
    need iconv
    local form
    for form in windows quoted reordered old_mac utf16 annotated; do
        echo $form
        $form <"$SAMPLE" >whole.csv
        same "$(report whole.csv 2>&1)" "$(report "$SAMPLE")"
        head -n 6 "$SAMPLE" | $form | head -c -5 >r.csv
        [ $form != reordered ] || head -n 6 "$SAMPLE" | $form | head -c -1 >r.csv
        sample_match --out r.csv
        same "$(report r.csv 2>&1)" "$(report "$SAMPLE")"
        case $form in quoted | annotated) ;; utf16) iconv -f UTF-16LE -t UTF-8 whole.csv | cmp r.csv ;; *) cmp r.csv whole.csv ;; esac
    done
}

@test "a results file in UTF-16 resumes from a cut in the middle of a character" {
    need iconv
    { head -n 6 "$SAMPLE" | utf16 && printf b; } >r.csv
    contains "$(sample_match --out r.csv)" resumed
    same "$(report r.csv 2>&1)" "$(report "$SAMPLE")"
}

@test "report reads numbers that a spreadsheet restyled, such as 1,000 and 1e+03" {
    local style
    for style in 1000.0 '"1,000"' '1 000' 1.000 1e+03 1.000E+3 "'1000" 01000; do
        same "$(sed "s/,1000,/,$style,/" "$SAMPLE" | report - 2>&1)" "$(report "$SAMPLE")"
    done
    { echo ",$HEADER" && games 0,a 1:1.02E+3; } | refused 'line 2' "score '1.02E+3'" rounded
    { echo $HEADER && games a 1:10.5; } | refused 'score must be a whole number'
}

@test "report refuses and names a seed that a spreadsheet rounded" {
    match --games 1 --seed 17999999999999999999 --out r.csv builtin:random
    local seed
    for seed in 1.8E+19 '"1,8E+19"' 1.85E+19 18000000000000000000 1.7999999999999997952e+19; do
        sed "s/17999999999999999999/$seed/" r.csv | refused 'line 2' "${seed//\"/}" rounded
    done
}

@test "report names the damage in a results file, and its line" {
    sed '3s/,over,/,won,/' "$SAMPLE" | refused 'line 3' 'end must be'
    sed '4s/,4x4,/,/' "$SAMPLE" | refused 'line 4' 'the header has 9 cells'
    sed '4s/$/,x/' "$SAMPLE" | refused 'line 4' 'has 10'
    sed '5s/^/"/' "$SAMPLE" | refused 'line 5' 'quote is never closed'
    cut -d, -f1-4,6- "$SAMPLE" | refused "no column 'score'"
    sed '1s/$/,seed/' "$SAMPLE" | refused "two columns 'seed'"
    echo $HEADER | refused 'no games'
    run -2 report missing.csv
    contains "$output" "cannot read 'missing.csv'"
    run -0 report <(head -c -9 "$SAMPLE")
    contains "$output" 'line 11' 'cut short' 'games     4,'
}

@test "report checks a long game to its end, unless a spreadsheet cut its moves short" {
    match --games 1 --size 8 --max-moves 300000 --out r.csv builtin:random
    lacks "$(report r.csv)" unchecked
    run -1 report <(sed 's/,10,/,10,1/' r.csv)
    contains "$output" "contradict the row's 'score'"
    run -0 report <(cut -c -32800 r.csv)
    contains "$output" 'unchecked 1,'
}

@test "match --out refuses a file that it cannot add games to, and leaves it as it is" {
    local content
    for content in 'my notes' $'a,b\n1,2' "$(cut -d, -f1-8 "$SAMPLE")" "$(sed '5s/^/"/' "$SAMPLE")"; do
        printf %s "$content" >r.csv
        run -2 sample_match --out r.csv
        contains "$output" "'r.csv'"
        cmp r.csv <(printf %s "$content")
    done
    run -2 sample_match --out .
}

@test "two matches cannot write to one results file at once" {
    match --games 1 --max-moves 1 --out r.csv \
        "\"\$ENGINE\" match --out r.csv builtin:random 2>second; echo \$? >>second; echo U"
    contains "$(cat second)" 'another match is writing' $'\n2'
    same "$(wc -l <r.csv)" 2
}

@test "a match stops and says so if its results file is changed or removed, and then resumes" {
    ln -s "$ROOT/examples/bots/corner.sh" bot
    local change command=(match --games 3 --size 2 --out r.csv
        'sh change; echo >change; ./bot')
    touch change
    "$ENGINE" "${command[@]}"
    mv r.csv whole.csv
    for change in 'cp r.csv new; mv new r.csv' ': >r.csv' 'rm r.csv'; do
        echo "$change" >change
        run -2 "$ENGINE" "${command[@]}"
        contains "$output" "'r.csv' was changed, replaced or removed during the match"
        "$ENGINE" "${command[@]}"
        cmp r.csv whole.csv
        rm r.csv
    done
    # The bot's input ends after the last row is written.
    run -2 match --games 1 --size 2 --out r.csv './bot; until grep -q over r.csv; do :; done; rm r.csv'
    contains "$output" 'during the match'
}

@test "a full disk ends a match with status 2, and leaves whole rows" {
    fill() { ulimit -f 1 && sample_match --out r.csv; }
    run -2 fill
    contains "$output" "cannot write to 'r.csv'"
    cmp r.csv <(head -n "$(wc -l <r.csv)" "$SAMPLE")
    sample_match --out r.csv
    cmp r.csv "$SAMPLE"
}

@test "match --out can write to a pipe" {
    mkfifo pipe
    sample_match --out pipe >played 3>&- &
    timeout "${PATIENCE:-30}" cat pipe >r.csv
    wait $!
    cmp r.csv "$SAMPLE"
}

@test "a bot's command stays text in a spreadsheet, in JSON and on a terminal" {
    local bots=({=,+,-,@,\'=\'}'x 2>&-; echo U' $'echo U # "a",\\\n#\e[2J\xff')
    match --games 1 --max-moves 1 --out r.csv -- "${bots[@]}" >played
    same "$(grep -ac "^\"'[-=+@']" r.csv)" 5
    same "$(report r.csv)" "$(cat played)"
    contains "$(cat played)" $'\n=x 2>&-' $'\n\'=\'x 2>&-' 'echo U # "a",\\x0a#\x1b[2J\xff'
    contains "$(report --json r.csv)" '"echo U # \"a\",\\\u000a#\u001b[2J\ufffd"'
    run -0 match --games 1 --max-moves 1 --out r.csv -- "${bots[@]}"
    contains "$output" 'has 6 of the 6 games'
}

@test "report on several files, each with a range of seeds, gives the figures of one match" {
    local seed
    for seed in 1 26 51 76; do match --seed $seed --games 25 --out part-$seed.csv builtin:random builtin:greedy; done
    contains "$(report part-*.csv)" 'games     100, seeds 1 to 100'
    same "$(report part-*.csv)" "$(match builtin:random builtin:greedy | grep -v speed)"
}
