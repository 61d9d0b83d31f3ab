# `batch` and `step`. tests/unit/lanes_test.c holds every lane to the core.
load helpers
load kernels

# steps COUNT LANES: that many `step` lines of random letters.
steps() {
    awk -v count="$1" -v lanes="$2" 'BEGIN {
        while (count--) {
            printf "step "
            for (i = 0; i < lanes; i++) printf "%s", substr("LRUDlrud", 1 + int(rand() * 8), 1)
            print ""
        }
    }'
}

@test "a lane is the game that new and move play, and then that of its next seed" {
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

@test "every kernel gives the same bytes" {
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

@test "a batch that is refused leaves the old one in play" {
    fails no-game batch 'new 1' 'step L'
    fails bad-argument 65536 'batch 65537 1'
    same "$(last 'batch 2 1' 'batch 0 2' 'batch 2 2 size=9' 'batch 2' 'step UD')" \
        "$(last 'batch 2 1' 'step UD')"
}

@test "the batch and the single game leave each other alone" {
    # The replies that protocol.md and the rules give for each alone.
    contains "$(last 'new 1 board=2,2/0,0' 'batch 2 1' 'step LR' 'move L')" 'ok board=4,' ' moves=1 '
    same "$(last 'batch 3 42' 'new 1 size=3' 'move U' 'step LRU')" \
        'ok cells=100020001000000000000010000200002001000100000000 legal=aff gain=000000000000000400000000'
}

@test "65,536 lanes of the largest board keep their fixed widths" {
    ask 'batch 65536 0 size=8' "step $(repeat 16384 LRUD)" >replies
    same "$(awk '{ print $1, length($2) - 6, length($3) - 6, length($4) - 5 }' replies | uniq -c | xargs)" \
        "2 ok $((65536 * 64)) 65536 $((65536 * 8))"
    same "$(head -n 1 replies | cut -d ' ' -f 2 | tail -c 65)" "$(field cells "$(last 'batch 1 65535 size=8')")"
}

@test "a long run of steps reaches a file, a pipe and a late reader alike" {
    { echo 'batch 4096 1' && steps 1 4096 | awk '{ while (i++ < 150) print }'; } >script
    "$ENGINE" script >wanted
    same "$(grep -c '^ok cells=' wanted)" 151
    "$ENGINE" script | cmp - wanted
    "$ENGINE" script | while head -c 1000000 >piece && [ -s piece ]; do cat piece; done | cmp - wanted
    "$ENGINE" script 2>complaints | head -c 9000000 >start
    same "$(cat complaints)" ''
    head -c 9000000 wanted | cmp - start
}
