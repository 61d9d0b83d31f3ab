# Tests `odds`, which estimates the chance of making a tile by playing games to their end.
# tests/unit/analysis_test.c checks its confidence intervals.
load ../helpers

risky='new board=2,256,64,32/128,4,8,16/4,32,4,8/0,2,16,2'

@test "odds gives a chance of 100% for a certain goal, and of 0 for an impossible one" {
    same "$(last 'new board=64,64/2,4' 'odds goal=64 games=20')" \
        'ok goal=64 games=20 reached=20 chance=1000000 low=838869 high=1000000 depth=1 unit=ppm'
    same "$(last 'new 1 size=2' 'odds games=20 depth=2')" \
        'ok goal=2048 games=20 reached=0 chance=0 low=0 high=161131 depth=2 unit=ppm'
}

@test "odds aims for the game's goal, or for twice the largest tile once that goal is made" {
    same "$(field goal "$(last 'new board=64,2/2,4 goal=256' 'odds games=1')")" 256
    same "$(field goal "$(last 'new board=64,2/2,4 goal=64' 'odds games=1')")" 128
    same "$(field goal "$(last 'new board=64,2/2,4 goal=8' 'odds games=1')")" 128
}

@test "odds depends on its own seed, and not on the game's seed or the number of threads" {
    ask_for() { printf '%s\n' "$risky $1" "odds goal=512 depth=1 games=100 $2" | "$ENGINE" "${@:3}" | tail -n 1; }
    first=$(ask_for seed=1 '')
    same "$(ask_for seed=2 seed=0 --threads 3)" "$first"
    [ "$(ask_for seed=1 seed=1)$(ask_for seed=1 seed=2)" != "$first$first" ]
}

@test "odds without games= gives the reply of the number of games that it chose, on any threads" {
    reply=$(printf '%s\n' "$risky" 'odds goal=512' | "$ENGINE" --threads 3 | tail -n 1)
    [ "$(field games "$reply")" -gt 100 ]
    same "$(last "$risky" "odds goal=512 games=$(field games "$reply")")" "$reply"
}

@test "odds refuses too much work at once" {
    fails limit 'try games=' 'new 1' 'odds games=1000000'
    fails limit 'smaller goal' 'new 1 size=8' 'odds goal=1073741824'
    fails limit 'smaller goal or depth' 'new 1' 'odds depth=12'
}

@test "odds refuses bad arguments, and needs a game" {
    fails no-game new odds
    fails bad-argument '1 to 1000000' 'new 1' 'odds games=0'
    fails bad-argument '1 to 12' 'new 1' 'odds depth=13'
    fails bad-argument 'power of two' 'new 1' 'odds goal=3'
    fails bad-argument seed 'new 1' 'odds seed=x'
}

@test "odds gives no estimate if it is stopped before its first game" {
    same "$(ask 'new board=1024,1024,2,4/0,0,0,0/0,0,0,0/0,0,0,0' 'odds games=100000' stop | tail -n 2 | cut -d ' ' -f 1,2)" \
        $'err stopped\nok'
}

@test "odds searches deeper near the goal, so that it plays an endgame well" {
    reply=$(last 'new board=16384,8192,1024,0/4096,2048,512,0/256,128,4,2/2,2,2,2' 'odds games=12')
    contains "$reply" goal=32768 depth=3
    [ "$(field high "$reply")" -gt 700000 ] # best play makes the next 128 in 81% of games
    same "$(field depth "$(last 'new 1' 'odds games=1')")" 1
}

@test "a recording of stopped odds passes, also where the usual goal is past 2^30" {
    local new='new board=1073741824,64,32,16/2,4,8,4/4,8,16,32/0,2,4,2 four=100'
    # The stop is sent once `new` has been recorded, and `odds` has had a moment to play games.
    (printf '%s\n' "$new" 'odds depth=1' && eventually grep -q new t.replay >&2 && sleep 0.2 && echo stop) |
        "$ENGINE" --record t.replay >out || true
    same "$("$ENGINE" verify --exact t.replay)" '1 passed, 0 failed'
}
