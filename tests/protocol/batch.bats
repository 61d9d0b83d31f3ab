# Tests `batch`, `step` and `expand`, which play many games at once. Each game of a batch is called
# a lane. tests/unit/batch_test.c compares lanes and their afterstates with core.c in more depth.
load ../helpers
load ../kernels

# steps COUNT LANES: prints that many `step` commands with random moves.
steps() {
    awk -v count="$1" -v lanes="$2" 'BEGIN {
        while (count--) {
            printf "step "
            for (i = 0; i < lanes; i++) printf "%s", substr("LRUDlrud", 1 + int(rand() * 8), 1)
            print ""
        }
    }'
}

@test "a lane of a batch plays the game of its seed, and then the game of its next seed" {
    local moves
    moves=$(repeat 30 LURD)
    { echo 'batch 3 100 size=2x3 four=40' && fold -w 1 <<<"$moves" | sed 's/.*/step &&&/'; } |
        "$ENGINE" >replies
    # Lane 1's first game: its length, its last cells, and the cells that follow.
    read -r count final next < <(awk '
        final { print NR - 2, final, substr($2, 13, 6); exit }
        substr($3, 8, 1) == "0" { final = substr($2, 13, 6) }' replies)
    board() { field board "$(last "new size=2x3 four=40 $*")"; }
    same "$(board "cells=$final")" "$(board "seed=101 play=${moves:0:count}")"
    same "$(board "cells=$next")" "$(board seed=104)"
}

@test "batch and step give the same bytes on every kernel" {
    for rules in size=4 'size=3x7 four=50' 'size=2 four=100'; do
        echo "batch 600 9 $rules" && steps 150 600
    done >script
    ENGINE_KERNEL=portable "$ENGINE" script >wanted
    same "$(grep -c '^ok cells=' wanted)" 453
    for kernel in $(kernels); do
        ENGINE_KERNEL=$kernel "$ENGINE" script | cmp - wanted
    done
}

@test "a step of the wrong length or with a bad letter moves no lane" {
    fails bad-argument '3 letters' 'batch 3 1' 'step LL'
    fails bad-argument '3 letters' 'batch 3 1' 'step LLLL'
    fails bad-argument '3 letters' 'batch 3 1' 'step'
    fails bad-argument 'lane 2' 'batch 3 1' 'step LLX'
    fails bad-argument '' 'batch 3 1' 'step L R'
    fails bad-argument '' 'batch 3 1' 'step Lé'
    same "$(last 'batch 3 1' 'step RR' 'step RRRR' 'step RRX' 'step R R' 'step UDL')" \
        "$(last 'batch 3 1' 'step UDL')"
}

@test "a batch command that is refused leaves the old batch in play" {
    fails no-game batch 'new 1' 'step L'
    fails bad-argument 65536 'batch 65537 1'
    same "$(last 'batch 2 1' 'batch 0 2' 'batch 2 2 size=9' 'batch 2' 'step UD')" \
        "$(last 'batch 2 1' 'step UD')"
}

@test "the batch and the single game leave each other alone" {
    # Each reply is the one that the game or the batch would give if the other did not exist.
    contains "$(last 'new 1 board=2,2/0,0' 'batch 2 1' 'step LR' 'move L')" 'ok board=4,' ' moves=1 '
    same "$(last 'batch 3 42' 'new 1 size=3' 'move U' 'step LRU')" \
        'ok cells=100020001000000000000010000200002001000100000000 legal=aff gain=000000000000000400000000'
}

@test "a batch of 65,536 lanes of the largest board keeps the fixed widths of its fields" {
    ask 'batch 65536 0 size=8' "step $(repeat 16384 LRUD)" >replies
    same "$(awk '{ print $1, length($2) - 6, length($3) - 6, length($4) - 5 }' replies | uniq -c | xargs)" \
        "2 ok $((65536 * 64)) 65536 $((65536 * 8))"
    same "$(head -n 1 replies | cut -d ' ' -f 2 | tail -c 65)" "$(field cells "$(last 'batch 1 65535 size=8')")"
}

# boards COUNT CELLS: prints that many random boards, one to a line. Many have tiles past 32768.
boards() {
    awk -v count="$1" -v cells="$2" 'BEGIN {
        while (count--) {
            lowest = 1 + int(rand() * 22)
            for (i = 0; i < cells; i++)
                printf "%s", i && rand() < 0.2 ? 0 : substr("123456789abcdefghijklmno", lowest + int(rand() * 3), 1)
            print ""
        }
    }'
}

# An awk function that turns a board as `board=` shows it into digits.
DIGITS='function digits(board,    tiles, count, i, all) {
    count = split(board, tiles, /[,\/]/)
    for (i = 1; i <= count; i++)
        all = all substr("0123456789abcdefghijklmnopqrstuv", tiles[i] > 0 ? 1.5 + log(tiles[i]) / log(2) : 1, 1)
    return all
}'

@test "expand gives what peek gives for each board, on every kernel" {
    for size in 4x4 3x5 2x2 8x7; do
        boards 70 $((${size/x/*})) >given
        wanted=$(sed "s/.*/new size=$size cells=&\npeek/" given | "$ENGINE" | awk -F '[ =]' "$DIGITS"'
            /^ok board=/ { for (d = 1; d <= 4; d++) { board[d] = $3; gained[d] = moves = 0 } }
            /^after / { d = index("LRUD", $3); board[d] = $5; gained[d] = $7; moves += 2 ^ (d - 1) }
            /^ok$/ {
                for (d = 1; d <= 4; d++) { cells = cells digits(board[d]); gain = gain sprintf("%08x", gained[d]) }
                legal = legal sprintf("%x", moves)
            }
            END { print "ok cells=" cells " legal=" legal " gain=" gain }')
        for kernel in $(kernels); do
            same "$(ENGINE_KERNEL=$kernel ask "expand size=$size cells=$(tr -d '\n' <given)")" "$wanted"
        done
    done
}

@test "a batch that starts from given boards plays the games that new plays from them" {
    boards 20 8 | sed 's/$/0000000/' >given # with room for four moves
    wanted=$(awk '{ print "new", 6 + NR, "size=3x5 four=30 cells=" $0, "play=LDRU" }' given | "$ENGINE" |
        awk -F '[ =]' "$DIGITS"'{ printf "%s", digits($3) }')
    run -0 last "batch 20 7 size=3x5 four=30 cells=$(tr -d '\n' <given)" \
        "step $(repeat 20 L)" "step $(repeat 20 D)" "step $(repeat 20 R)" "step $(repeat 20 U)"
    same "${#wanted}" 300
    same "$(field cells "$output")" "$wanted"
}

@test "bad cells= in batch or expand get an error that names the board, and change nothing" {
    local command bad=()
    for command in 'expand size=2' 'batch 3 1 size=2'; do
        fails bad-argument 'board 1 needs an exponent' "$command cells=110011v01100"
        fails bad-argument 'board 2 needs an exponent' "$command cells=1100110011é"
        fails bad-argument 'board 2 has 3 of the 4 cells' "$command cells=11001100110"
        fails bad-argument 'board 0 has 0 of the 4 cells' "$command cells=''"
        fails bad-argument 'board 2 add up to more than 2^31' "$command cells=uu00ttttuu10"
        fails bad-argument 'at most 65536 boards' "$command cells=$(repeat 65537 1100)"
        bad+=("$command cells=110011v01100" "$command cells=uu00ttttuu10")
    done
    fails bad-argument 'board 1 needs at least one tile' 'batch 2 1 size=2 cells=10000000'
    fails bad-argument 'each of 3, not 2' 'batch 3 1 size=2 cells=10001000'
    fails bad-argument 'size goes with cells' 'batch 1 1' 'expand size=4'
    fails no-game 'cells=' 'new 1' expand
    same "$(last 'batch 2 1' "${bad[@]}" expand 'step UD')" "$(last 'batch 2 1' 'step UD')"
}

@test "a long cells= value ends at the first blank, whatever its length" {
    for count in 63 64 65 128; do
        same "$(field legal "$(last "expand cells=$(repeat $count 1100)"$'\t'"size=2 # $(repeat 300 x)")")" \
            "$(repeat $count b)"
    done
}

@test "expand takes 65,536 of the largest boards, in text and in JSON" {
    local row=11000000 empty
    empty=$(repeat 56 0)
    { printf 'expand size=8 cells=' && repeat 65536 "$row$empty"; } >script
    # reply START BEFORE_LEGAL BEFORE_GAIN END
    reply() {
        printf %s "$1" && repeat 65536 "20000000${empty}00000002$empty$row$empty$empty$row"
        printf %s "$2" && repeat 65536 b
        printf %s "$3" && repeat 65536 00000004000000040000000000000000
        echo "$4"
    }
    "$ENGINE" script | cmp - <(reply 'ok cells=' ' legal=' ' gain=' '')
    "$ENGINE" --json script | cmp - <(reply '{"ok":true,"cells":"' '","legal":"' '","gain":"' '"}')
}
