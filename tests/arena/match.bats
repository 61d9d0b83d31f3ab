# Tests `match`, which plays bots on the same seeds: what a bot is sent, how its games end, and that
# no bot can hang the match or outlive it.
load ../helpers

# A bot that plays the first legal move.
# shellcheck disable=SC2016 # for the bot's own shell
FIRST='while read -r s; do case $s in *over*) ;; *) printf "%.1s\n" "${s#*legal=}" ;; esac; done'

match() { "$ENGINE" match "$@"; }

# column N FILE: prints one column of a results file. N counts from the right, so 1 is `play`.
column() { awk -F, -v n="$1" 'NR > 1 { print $(NF + 1 - n) }' "$2" | xargs; }

# all_gone: succeeds if every process that is listed in the file `pids` has ended.
all_gone() {
    local pid
    [ -s pids ] || return
    while read -r pid; do
        if kill -0 "$pid" 2>/dev/null && ! grep -qs ') Z' "/proc/$pid/stat"; then return 1; fi
    done <pids
}

has_lines() { [ -f "$2" ] && [ "$(wc -l <"$2")" -ge "$1" ]; }

@test "match writes rows that replay to their figures, and its seeds count up modulo 2^64" {
    match --games 3 --seed 0xfffffffffffffffe --size 3x4 --four 50 --out r.csv builtin:random \
        builtin:greedy builtin:hint:1 builtin:hint --max-moves 100 >report
    same "$(column 8 r.csv | xargs -n 1 | uniq | xargs)" '18446744073709551614 18446744073709551615 0'
    contains "$(cat report)" 'size=3x4 four=50' 'seeds 18446744073709551614 to 0'
    local seed size four score max moves end play reply
    while IFS=, read -r _ seed size four score max moves end play; do
        reply=$(last "new $seed size=$size four=$four play=$play" status)
        contains "$reply" " score=$score moves=$moves " " max=$max "
        if [ "$end" = over ]; then contains "$reply" state=over; else same "$end $moves" 'max-moves 100'; fi
    done < <(tail -n +2 r.csv)
}

@test "match starts a bot once, and sends it each position and nothing else" {
    local json
    for json in '' --json; do
        match $json --games 2 --seed 77 --size 2 --out "r$json.csv" \
            "echo start >>sent$json; tee -a sent$json | $ROOT/examples/bots/corner.sh"
        same "$(cat "sent$json")" "$(echo start && awk -F, 'NR > 1 { print "new", $2, "size=2"
            for (i = 1; i <= length($9); i++) print "move", substr($9, i, 1) }' "r$json.csv" |
            "$ENGINE" $json | sed -E 's/^ok //; s/"ok":true,//; s/ (seed|moved)=.*//; s/,"(seed|moved)".*/}/')"
    done
}

@test "a game cut by --max-moves is no failure, and the bot is told that it is over" {
    run -0 match --games 2 --max-moves 3 "tee sent | $FIRST"
    contains "$output" 'max-moves 2 cut at 3 moves' 'failures  none'
    same "$(grep -c 'moves=3 state=over legal=-$' sent) $(wc -l <sent)" '2 8'
}

@test "builtin:hint plays hint's moves, and builtin:greedy the largest gain" {
    match --games 1 --max-moves 40 --out r.csv builtin:hint:2 builtin:greedy
    local hint greedy i
    read -r hint greedy < <(column 1 r.csv)
    same "${#hint} ${#greedy}" '40 40'
    same "$(for i in {0..39}; do printf 'new 1\nmove %s\nhint depth=2\n' "${hint:0:i}"; done |
        "$ENGINE" | sed -n 's/^ok move=\(.\).*/\1/p' | tr -d '\n')" "$hint"
    same "$(for i in {0..39}; do printf 'new 1\nmove %s\npeek\n' "${greedy:0:i}"; done | "$ENGINE" |
        awk -F '[ =]' '/^after/ && $7 >= need { move = $3; need = $7 + 1 }
            /^ok$/ { printf "%s", move; need = 0 }')" "$greedy"
}

@test "builtin:random's first move is uniform, whatever the opening spawns" {
    match --games 6000 --max-moves 1 --size 3 --out r.csv builtin:random
    # This is a chi-square test of the first move against the row of the first spawn. It counts only
    # the openings in which all four moves are legal.
    paste <(seq -f $'new %g size=3\nevents' 6000 | "$ENGINE" | paste - - - -) <(column 1 r.csv | xargs -n 6000 | tr ' ' '\n') |
        awk '/legal=LRUD/ { row = substr($9, 4, 1); rows[row]++; seen[row, $NF]++ }
        END { for (row = 0; row < 3; row++) for (i = 1; i <= 4; i++)
                  chi += (seen[row, substr("LRUD", i, 1)] - rows[row] / 4) ^ 2 / (rows[row] / 4)
              print chi; exit !(chi < 27.9) }'
}

@test "a match's results do not depend on --jobs" {
    local jobs
    for jobs in 1 3; do
        run -1 --separate-stderr match --games 9 --size 3 --jobs $jobs --out $jobs.csv \
            builtin:random builtin:hint:1 "$FIRST" 'yes L'
        grep -v speed <<<"$output" >$jobs.txt
    done
    same "$(sort 3.csv)" "$(sort 1.csv)"
    same "$(cat 3.txt)" "$(cat 1.txt)"
    same "$("$ENGINE" report 3.csv)" "$(cat 1.txt)"
}

@test "a bot that is named twice in a match plays twice" {
    run -0 match --games 3 builtin:greedy builtin:greedy
    contains "$output" 'builtin:greedy #2' 'the same scores as builtin:greedy' 'moves a second'
}

@test "a bot's move is the first word of its line, in any case and with any line ending" {
    match --games 1 --seed 42 --max-moves 4 --out r.csv \
        "for answer in 'RIGHT\\r\\n' '  u because\\n' 'Left\\td\\r' d; do read -r s; printf \"\$answer\"; done"
    same "$(column 1 r.csv)" RULD
}

@test "a failed bot keeps its score and is restarted, and match explains each kind once" {
    # shellcheck disable=SC2016 # for the bot's own shell
    run -1 --separate-stderr match --games 6 --timeout 1000 --out r.csv 'echo >>starts
        for i in 1 2 3 4 5 6 7 8; do read -r s; printf "%.1s\n" "${s#*legal=}"; done; read -r s
        case $(wc -l <starts) in
        *1) printf "\033[31mnorth\n" ;; *2) echo LR ;; *3) printf L; sleep 30 ;; *4) exit 3 ;; *) kill -9 $$ ;;
        esac'
    contains "$output" 'failures  6 of 6: 2 illegal, 1 timeout, 3 crash'
    # shellcheck disable=SC2154 # run sets stderr
    contains "$stderr" 'illegal at move 9 of seed 1' "received: '\\x1b[31mnorth'" \
        'timeout at move 9 of seed 3: no answer in 1000 ms' unflushed "'L' with no line ending" \
        'crash at move 9 of seed 4: it exited with status 3' 'sent:     board='
    same "$(wc -l <<<"$stderr")" 9
    match --games 6 --max-moves 8 --out cut.csv "$FIRST"
    same "$(grep -o ',[0-9],4x4,10,[0-9]*,[0-9]*,8,' r.csv)" "$(grep -o ',[0-9],4x4,.*,8,' cut.csv)"
}

@test "a bot's move that changes nothing is illegal in a match" {
    run -1 match --games 1 --out r.csv 'while read -r s; do echo L; done'
    contains "$output" 'that move changes nothing'
    lacks "$(field legal "$(last "new 1 play=$(column 1 r.csv)")")" L
}

@test "punctuation ends a bot's first word, but a letter of any alphabet does not" {
    local answer
    for answer in 'left.' 'Left, because it merges' 'L!' 'left…' 'LEFT—surely' '←。'; do
        run -0 match --games 1 --max-moves 1 "read -r s; echo '$answer'; read -r s"
    done
    for answer in 'leftover' 'left_score 3' 'Là' 'L2' '.left'; do
        run -1 match --games 1 --max-moves 1 "read -r s; echo '$answer'; read -r s"
        contains "$output" 'the first word is not'
    done
}

@test "a line that a bot prints unasked is illegal, and match shows it" {
    local answer
    for answer in 'printf "left\nup is worse\n"' 'echo left; sleep 0.1; echo up is worse; sleep 9'; do
        rm -f r.csv
        run -1 match --games 1 --max-moves 4 --out r.csv "while read -r s; do $answer; done"
        contains "$output" 'nobody asked for this line' "received: 'up is worse'" '1 illegal'
        lacks "$(column 1 r.csv)" U
    done
}

@test "a paused bot has not crashed, even though waitid on macOS reports it as if it had ended" {
    need cc
    [ "$(uname)" = Linux ] || skip 'the stand-in is for Linux'
    cc -shared -fPIC "$ROOT/tests/arena/macos_waitid.c" -o waitid.so
    # shellcheck disable=SC2016 # for the bot's own shell
    LD_PRELOAD=$PWD/waitid.so ASAN_OPTIONS=verify_asan_link_order=0 run -0 match --games 1 --max-moves 1 \
        'read -r s; (until [ -e reported ]; do sleep 0.02; done; sleep 0.1; kill -CONT $$) & kill -STOP $$; echo U'
    contains "$output" 'failures  none'
}

@test "match explains the mistake of a bot that answers state=over, or exits on it" {
    # shellcheck disable=SC2016 # for the bot's own shell
    run -1 match --games 2 --size 2 'while read -r s; do printf "%.1s\n" "${s#*legal=}"; done' \
        "${FIRST/) ;;/) exit ;;}"
    contains "$output" 'which it must not' 'must keep reading'
}

@test "match lets a bot take longer than --timeout to start" {
    # The sleep is longer than --timeout, but far shorter than the time that a bot gets to start.
    match --games 1 --max-moves 1 --timeout 1 --out r.csv "sleep 0.1; $FIRST"
    same "$(column 2 r.csv)" max-moves
}

@test "a match that was suspended does not blame its bot" {
    # The bot stops the match in its second turn, and answers while the deadline passes.
    # shellcheck disable=SC2016 # for the bot's own shell
    run -0 match --games 1 --seed 42 --max-moves 2 --timeout 1000 'read -r s; echo R; read -r s
        kill -STOP $PPID; sleep 1.1; echo U; kill -CONT $PPID; cat >/dev/null'
    contains "$output" '1 cut at 2 moves' 'failures  none'
}

@test "a SIGTERM that reaches the bot before the match is not recorded as the bot's failure" {
    local reaction code
    for reaction in - 'exit 0' 'exit 1' 'echo bye'; do
        rm -f r.csv
        # The bot gets its signal as its first game ends. The match gets its own only once the bot
        # has been restarted.
        code=0
        match --games 3 --size 2 --out r.csv "[ ! -e started ] || { kill \$PPID; exec sleep 60; }
            touch started; trap '$reaction' TERM; ${FIRST/) ;;/) kill \$\$ ;;}" >report 2>errors || code=$?
        same "$code $(grep -c ,2x2, r.csv) $(grep -c ,over, r.csv)" '143 1 1'
        same "$(grep 2048-engine errors)" '2048-engine: stopped after 1 of 3 games; the same command resumes'
        rm started
    done
}

@test "a game whose bot was terminated is played again, and is a crash only the second time" {
    match --games 2 --size 2 --out expected.csv "$FIRST"
    match --games 2 --size 2 --out r.csv "if [ ! -e started ]; then
        touch started; read -r s; echo U; read -r s; kill \$\$; fi; $FIRST"
    same "$(grep -o ',[12],2x2,.*' r.csv)" "$(grep -o ',[12],2x2,.*' expected.csv)"
    # shellcheck disable=SC2016 # for the bot's own shell
    run -1 match --games 2 'echo >>starts; read -r s; kill $$'
    contains "$output" 'killed by signal 15' '2 crash'
    same "$(wc -l <starts)" 4
}

@test "a bot that cannot start ends the match at once, before any game" {
    touch plain
    local command
    for command in no-such-bot ./plain 'sh no-such-script' 'if then'; do
        run -2 --separate-stderr match --jobs 2 --size 8 --out r.csv builtin:greedy "$command"
        contains "$stderr" "cannot start '$command'"
        same "$output$(column 1 r.csv)" ''
    done
}

@test "a bot that floods, closes its output, never reads or forks cannot hang the match" {
    local bots=('yes' 'cat /dev/zero' 'exec >&-; sleep 60' 'exec sleep 60' 'sleep 60 & read -r s; exit 1' true)
    local ends=(illegal illegal crash timeout crash crash) matches=() i
    for i in "${!bots[@]}"; do
        timeout 30 "$ENGINE" match --games 2 --timeout 50 "echo \$\$ >>pids; ${bots[i]}" >"$i" 2>&1 3>&- &
        matches+=($!)
    done
    wait "${matches[@]}" || same $? 1
    for i in "${!bots[@]}"; do contains "$(cat "$i")" "failures  2 of 2: 2 ${ends[i]}"; done
    all_gone
}

@test "nothing that a bot started outlives the match" {
    match --games 2 --size 2 --jobs 2 "(sleep 60 & echo \$! >>pids); $FIRST"
    all_gone
    [ -e "/proc/$$/task/$$/children" ] || return 0
    need setsid
    rm pids
    match --games 1 --size 2 "setsid sh -c 'sleep 60 & echo \$! >pids; wait' &
        until [ -s pids ]; do sleep 0.01; done; $FIRST"
    all_gone
}

@test "nothing that a bot started outlives a match that is killed by SIGKILL" {
    "$ENGINE" match 'sleep 60 & echo $! >pids; echo $$ >>pids; wait' 3>&- &
    eventually has_lines 2 pids
    kill -KILL $!
    eventually all_gone
}

@test "Ctrl-C in a match leaves whole rows, a report of them, and no child process" {
    "$ENGINE" match --games 100000 --jobs 2 --out r.csv "sleep 60 & echo \$! >>pids; $FIRST" \
        >report 2>errors 3>&- &
    eventually has_lines 4 r.csv
    kill -INT $!
    local code=0
    wait $! || code=$?
    same $code 130
    all_gone
    contains "$(cat errors)" "stopped after $(($(wc -l <r.csv) - 1)) of 100000 games"
    same "$("$ENGINE" report r.csv 2>&1)" "$(grep -v speed report)"
}

@test "Ctrl-C stops a match while a built-in bot is in the middle of a game" {
    "$ENGINE" match --size 8 builtin:greedy "read -r s; echo U; echo >started; $FIRST" >report 3>&- &
    eventually has_lines 1 started
    kill -INT $!
    wait $! || same $? 130
    same "$(cat report)" 'There is no game to report.'
}

@test "match shows its progress on a terminal, and only there" {
    run -0 --separate-stderr match --games 2 builtin:random
    same "$stderr" ''
    need script
    BOT="sleep 0.5; ${FIRST/) ;;/) sleep 0.4 ;;}" \
        script -qec "\"\$ENGINE\" match --games 2 --size 2 \"\$BOT\" >report" screen </dev/null
    contains "$(cat screen)" '[==========          ] 1/2 games, 0:00:' ' left'
    lacks "$(cat report)" /2
}

@test "wrong usage of match is status 2, with a message that names the cause" {
    refuses() {
        run -2 match "${@:2}"
        contains "$output" "$1"
    }
    refuses 'needs a bot'
    refuses 'is empty' ' '
    refuses 'builtin:greedy, builtin:hint' builtin:gredy
    refuses 'depth of builtin:hint' builtin:hint:0
    refuses "did you mean '--games'" --game 3 builtin:random
    refuses '--games takes' --games 0 builtin:random
    refuses '--seed must' --seed 18446744073709551616 builtin:random
    refuses '--size must' --size 9 builtin:random
    refuses '--four must' --four 101 builtin:random
    refuses '--out needs a file' --out - builtin:random
    refuses 'at most 64 bots' {1..65}
}

@test "a match and its report are clean under Valgrind" {
    need valgrind
    match --games 1 --size 2 --out r.csv builtin:random
    run -1 checked "$ENGINE" match --games 3 --size 2 --jobs 2 --out r.csv builtin:random "$FIRST" yes
    run -1 checked "$ENGINE" report --json r.csv r.csv
}
