# Tests `lanes` and `place`, which save and replace the games of a batch. A lane is one such game.
load ../helpers
load ../kernels

# steps COUNT LANES: prints that many `step` commands with random moves, which are often not legal.
steps() {
    awk -v count="$1" -v lanes="$2" 'BEGIN { srand(count); while (count--) { printf "step "
        for (i = 0; i < lanes; i++) printf "%s", substr("LRUD", 1 + int(rand() * 4), 1); print "" } }'
}

@test "lanes counts the spawns of each lane's present game" {
    # The first lane is lost at its first move, and the second cannot go left.
    local saved
    saved=$(last 'batch 2 255 size=2 cells=34051000' 'step LL' 'step LR' lanes)
    same "$(field seeds "$saved")" 00000000000001010000000000000100
    same "$(field spawns "$saved")" 0000000000000001
    same "$(field spawns "$(last 'batch 1 42' 'step L' 'step L' lanes)")" 00000003
}

@test "a batch that is saved by lanes and restored by place plays on alike, on every kernel" {
    local kernel setup saved
    steps 30 600 >past
    steps 40 600 >future
    for setup in size=2x3 four=50 'size=2 cells=1000'; do
        { echo "batch 600 18446744073709551000 $setup" && cat past && echo lanes && cat future; } |
            "$ENGINE" | tail -n 41 >expected
        same "$(grep -c '^ok ' expected)" 41
        saved=$(head -n 1 expected)
        printf '%s\n' "batch 600 0 $setup" "place $(repeat 600 1) ${saved#ok }" lanes >restore
        for kernel in $(kernels); do
            ENGINE_KERNEL=$kernel "$ENGINE" restore future | tail -n 41 | cmp - expected
        done
    done
}

@test "place starts the game of a seed in the chosen lanes, and leaves the others" {
    local alone placed untouched
    alone=$(field cells "$(last 'batch 1 42' 'step D')")
    untouched=$(field cells "$(last 'batch 3 7' 'step LLL' 'step DDD')")
    placed=$(last 'batch 3 7' 'step LLL' 'place 010 seeds=000000000000002A' 'step DDD')
    same "$(field cells "$placed")" "${untouched:0:16}$alone${untouched:32}"
    same "$(last 'batch 2 7 size=2 cells=11002200' 'step LL' 'place 11 seeds='"$(repeat 32 0)")" \
        'ok cells=11002200 legal=bb gain=0000000000000000'
}

@test "place refuses what does not fit the batch, and changes nothing" {
    local batch='batch 2 7 size=2' seed=seeds=0000000000000001
    fails no-game batch lanes
    for flags in 1 00 1x 101; do fails bad-argument 'each of 2 lanes' "$batch" "place $flags $seed"; done
    fails bad-argument '16 hex digits for each of 2' "$batch" "place 11 $seed"
    fails bad-argument "not 'g'" "$batch" "place 10 ${seed%1}g"
    fails bad-argument 'both or neither' "$batch" "place 10 $seed cells=1000"
    fails bad-argument '4 digits for each' "$batch" "place 10 $seed cells=100 spawns=00000002"
    local empty="place 11 $seed${seed#*=} cells=10000000 spawns=0000000200000002"
    fails bad-argument 'board 1 needs at least one tile' "$batch" "$empty"
    same "$(last "$batch" "$empty" lanes)" "$(last "$batch" lanes)"
}
