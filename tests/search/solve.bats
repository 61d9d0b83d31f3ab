# Tests `solve`, which gives exact values for small boards and endgames, and how the analyses run
# out of memory. tests/unit/solver_test.c checks the solver against plain recursion.
load ../helpers

endgame=1024,2048,4096,8192/512,256,128,64/2,2,2,4/0,0,2,2

@test "solve gives a 2x4 position the values that other solvers gave" {
    same "$(last 'new board=256,128,64,2/2,32,32,2' solve)" \
        'ok move=U left=1853773 right=2052872 up=2052919 down=2052269 unit=millipoints'
}

@test "solve gives endgames the chances in macroxue's tables" {
    while read -r board at parts; do
        # shellcheck disable=SC2086 # several parts
        contains "$(last "new board=$board" "solve hold=8 at=$at")" $parts unit=ppm
    done <<END
$endgame 2,3 move=R right=976849
16384,4096,1024,256/8192,2048,512,128/2,2,2,4/0,0,2,2 2,3 move=R right=782384
32768,8192,2048,512/16384,4096,1024,256/2,2,2,4/0,0,2,2 2,3 move=R right=124619
8192,2048,512,0/4096,1024,256,0/128,64,4,2/2,2,2,2 2,2 move=U up=990791
16384,8192,1024,0/4096,2048,512,0/256,128,4,2/2,2,2,2 2,2 move=U left=771870 right=0 up=811834 down=811003
32768,16384,8192,0/4096,2048,1024,0/512,256,4,2/2,2,2,2 2,2 move=U up=172561
END
}

@test "solve gives the obvious values to positions that are won, lost or nearly over" {
    # Either way the 8s merge, and the game ends unless the spawn matches the tile beside it.
    same "$(last 'new board=8,8/32,64' solve)" 'ok move=L left=16000 right=16000 up=- down=- unit=millipoints'
    same "$(last 'new board=16,0/32,4 four=30' 'solve goal=64')" 'ok move=R left=- right=0 up=0 down=- unit=ppm'
    same "$(last 'new board=8,8/32,64' 'solve goal=32')" 'ok move=L left=1000000 right=1000000 up=- down=- unit=ppm'
    same "$(last 'new board=2,4/4,2' solve)" 'ok move=- left=- right=- up=- down=- unit=millipoints'
    same "$(field left "$(last 'new board=1073741824,1073741824/32,64' solve)")" 2147483648000
    contains "$(last 'new 1 size=3' 'solve goal=2048')" left=0 right=0
}

@test "solve leaves the game alone, and neither threads nor earlier questions change its reply" {
    alone=$(ask "new board=$endgame" 'solve hold=8' status)
    contains "$alone" unit=ppm ' moves=0 '
    same "$(printf '%s\n' "new board=$endgame" 'solve hold=8' status | "$ENGINE" --threads 3)" "$alone"
    same "$(ask "new board=$endgame play=R" 'solve hold=8' 'solve hold=8 goal=32' undo 'solve hold=8' status |
        tail -n 2)" "$(tail -n 2 <<<"$alone")"
}

@test "solve refuses too many free cells with err limit, and points to odds" {
    fails limit "estimate with 'odds'" 'new 1' solve
    fails limit '11 cells are not held' "new board=$endgame" 'solve hold=5'
    fails limit 'only for a goal of up to 512' 'new 1 size=2x5' solve
    fails limit 'only for a goal of up to 512' 'new cells=fed1abc232101000' 'solve hold=6'
    fails limit 'side by side' 'new board=512,256,128,64,32,16,0,0/2,0,0,0,0,0,0,0' 'solve hold=6'
}

@test "solve refuses bad arguments, and needs a game" {
    fails no-game new solve
    new="new board=$endgame"
    fails bad-argument 'power of two' "$new" 'solve goal=100'
    fails bad-argument '1 to 15' "$new" 'solve hold=0'
    fails bad-argument 'the board has 14' "$new" 'solve hold=15'
    fails bad-argument 'hold one 2 and leave another free' "$new" 'solve hold=10'
    fails bad-argument 'a 2 cannot be held' "$new" 'solve hold=14'
    fails bad-argument 'smallest held tile, 64' "$new" 'solve hold=8 goal=128'
    fails bad-argument 'largest free tile, 4' "$new" 'solve hold=8 goal=4'
    fails bad-argument 'is held' "$new" 'solve hold=8 at=0,0'
    fails bad-argument 'goes with hold' "$new" 'solve goal=8 at=2,2'
    for at in 4,0 0,4 2 2,2,2 a,b ','; do fails bad-argument '0,0 to 3,3' "$new" "solve hold=8 at=$at"; done
}

@test "solve is clean under Valgrind" {
    need valgrind
    printf '%s\n' 'new 1 size=2' solve 'new 1 size=2x3' 'solve goal=16' "new board=$endgame" \
        'solve hold=8 goal=16' 'new cells=edc19ab211101000' 'solve hold=6 goal=8' \
        'new board=65536,65536,8/2,0,1024' solve | checked "$ENGINE" --threads 2 >out
    same "$(grep -c unit= out)" 5
}

@test "stop interrupts solve, and the next solve is right" {
    same "$(ask 'new 1 size=3' solve stop "new board=$endgame" 'solve hold=8 at=2,3' | cut -d' ' -f1,2 | sed '1d; 4d')" \
        $'err stopped\nok\nok move=R'
}

@test "solve shows its progress on a terminal, and only there" {
    need script
    (printf '%s\n' 'new 1 size=3' solve && eventually grep -q positions shown >&2 && echo stop) |
        script -qfc "$(printf %q "$ENGINE") <&3" shown 3<&0 </dev/null >/dev/null
    contains "$(cat shown)" '] 0/' ' positions' 'err stopped'
    (printf '%s\n' 'new 1 size=3' solve && sleep 0.7 && echo stop) | "$ENGINE" >out 2>errors || true
    same "$(cat errors)$(tail -n 1 out)" ok
}

# Prints each reply in `out` that differs from the one in `expected`, unless it says that memory ran
# out.
differences() {
    paste -d'\n' out expected | awk 'NR % 2 { got = $0; next } got != $0 && got !~ /^err limit.*memory$/'
}

short_of_memory() {
    "$PROGRAMS/failing-engine" --threads 2 <commands >out 2>message || true
    [ "$(grep -c '^ok board' out)" -eq 2 ] || return 0
    same "$(differences)" ''
}

@test "solve, odds, review, evaluate and hint run out of memory cleanly, and then work again" {
    printf '%s\n' 'new board=16,0/8,4 play=R' solve solve 'odds goal=32 games=3' 'review 0' \
        'evaluate cells=4322 size=2' 'review 0' 'new board=32,0/8,4' hint >commands
    "$ENGINE" <commands >expected
    each_allocation short_of_memory
}

@test "solving ten free cells runs out of memory cleanly, and then works again" {
    printf '%s\n' 'new cells=edc19ab100001000 four=0 play=R' 'review hold=6 goal=4 0' 'solve hold=6 goal=4' \
        'new 1' >commands
    "$ENGINE" <commands >expected
    same "$(grep -c unit=ppm expected)" 2
    each_allocation short_of_memory
}

@test "an endgame's hint is the same with little memory, or else err limit" {
    printf '%s\n' 'evaluate cells=eda0cb9087211111' 'new cells=eda0cb9087211111' hint 'new 1 size=2x4' hint >commands
    "$ENGINE" <commands >expected
    for kib in 44000 46000 50000 60000; do
        (ulimit -v $kib && "$ENGINE" <commands) >out || true
        same "$(differences)" ''
        cat out >>all
    done
    contains "$(cat all)" 'err limit'
}
