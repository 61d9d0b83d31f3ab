# Tests `playout`, which plays random games after each legal move, and with it --threads and
# ENGINE_KERNEL. tests/unit/playout_test.c checks playouts against exact averages.
load ../helpers
load ../kernels

# means LINE...: the mean gain and moves of all the playouts.
means() {
    ask "$@" | awk -F '[ =]' '$1 == "playout" { games += $5; gain += $7; moves += $9 }
        END { print gain / games, moves / games }'
}

# between LOW VALUE HIGH
between() { same "$(awk "BEGIN { print $1 < $2 && $2 < $3 ? \"$2\" : \"$1 to $3\" }")" "$2"; }

@test "from a fresh board, playouts average about 1,095 points and 118.4 moves" {
    read -r gain moves < <(means 'new 42' 'playout 100000')
    between 1092 "$gain" 1098
    between 118.15 "$moves" 118.65
}

@test "playout gives each legal move a line, and names the one with the most gain" {
    run -0 ask 'new board=2,4,8/2,16,16' 'playout 7 length=1'
    same "${output#*$'\n'}" "playout dir=L games=7 gain=224 moves=7
playout dir=R games=7 gain=224 moves=7
playout dir=U games=7 gain=28 moves=7
playout dir=D games=7 gain=28 moves=7
ok move=L"
    run -0 ask 'new board=2,0/4,0' 'playout 3 length=1'
    same "${output#*$'\n'}" $'playout dir=R games=3 gain=0 moves=3\nok move=R'
    same "$(ask 'new board=2,4/4,2' 'playout 5' | tail -n +2)" 'ok move=-'
}

@test "a playout depends on its own seed, not on the game's, and changes nothing" {
    local board=board=2,4,0/0,2,0/0,0,8 reply
    reply=$(ask "new 1 $board" 'playout 50 seed=3' | tail -n +2)
    same "$(ask "new 2 $board score=8" 'playout 9' 'playout 50 seed=3' | tail -n 5)" "$reply"
    lacks "$(ask "new 1 $board" 'playout 50 seed=4')" "$reply"
    same "$(last 'new 1' 'playout 50' 'move LURD')" "$(last 'new 1' 'move LURD')"
}

@test "playout gives the same bytes on every kernel and any number of threads" {
    printf '%s\n' 'new 1' 'playout 5000' 'new 2 size=5x3 four=77' 'playout 3001 seed=5 length=40' \
        'new cells=uugg0ff012000001' 'playout 2000' >script
    ENGINE_KERNEL=portable "$ENGINE" script >wanted
    same "$(grep -c '^ok move=[LRUD]$' wanted)" 3
    for kernel in $(kernels); do
        for threads in 1 2 7 256; do
            ENGINE_KERNEL=$kernel "$ENGINE" --threads $threads script | cmp - wanted
        done
    done
}

@test "playout gives its usual reply when some threads cannot start" {
    cramped() (ulimit -v 16000 && "$ENGINE" "$@")
    cramped --version || skip 'this build needs more address space'
    printf 'new 1\nplayout 100000\n' >script
    run -0 cramped --threads 256 script
    contains "$output" 'playout dir=D games=100000 '
    same "$output" "$("$ENGINE" script)"
}

@test "a playout needs a game, and a number of games" {
    fails no-game new 'playout 1'
    fails bad-argument 'number of games' 'new 1' 'playout'
    fails bad-argument 10000000 'new 1' 'playout 0'
    fails bad-argument 1000000 'new 1' 'playout 1 length=0'
}

@test "an ENGINE_KERNEL that cannot run here is an error that lists the kernels that can" {
    ENGINE_KERNEL=abacus run -2 "$ENGINE" </dev/null
    contains "$output" abacus
    same "${output##*: }" "$(kernels | xargs)"
}

@test "the kernels that run here are those that Linux says the processor has" {
    grep -qsw sse2 /proc/cpuinfo || skip 'only for Linux on x86'
    local wanted=(sse2 portable)
    if grep -qw avx2 /proc/cpuinfo; then wanted=(avx2 "${wanted[@]}"); fi
    if grep -w avx512bw /proc/cpuinfo | grep -qw avx512dq; then wanted=(avx512 "${wanted[@]}"); fi
    same "$(kernels | xargs)" "${wanted[*]}"
}
