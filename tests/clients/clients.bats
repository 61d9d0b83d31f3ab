# Tests the small clients in examples/clients, which are there to be copied. The shell client and
# the C program each play the first legal move until the game is over.
load ../helpers

CLIENTS=$ROOT/examples/clients

# plays_like_the_engine COMMAND...: the client gets the same score and number of moves as the
# engine, and refuses a seed with a line break. The seed is the largest, which a double would round.
plays_like_the_engine() {
    local seed=18446744073709551615 moves='' reply legal
    coproc "$ENGINE"
    echo "new $seed" >&"${COPROC[1]}"
    while read -r reply <&"${COPROC[0]}" && legal=${reply#*legal=} && [[ $legal != -* ]]; do
        moves+=${legal:0:1}
        echo "move ${legal:0:1}" >&"${COPROC[1]}"
    done
    echo quit >&"${COPROC[1]}"
    run -0 "$@" $seed
    same "${lines[0]}" "score $(field score "$reply") in ${#moves} moves"
    run ! "$@" $'1\nquit'
    lacks "$output" ' moves'
}

@test "the shell client plays the engine's game, and fails if its engine exits" {
    plays_like_the_engine "$CLIENTS/client.sh"
    ENGINE=true run ! "$CLIENTS/client.sh"
}

@test "the shell client refuses a line that would get no reply, or a missing field, and goes on" {
    sed '/^ask "new/,$d' "$CLIENTS/client.sh" >script
    cat >>script <<'END'
for command in '' ' ' '#hi' ' # hi' 'new
#' 'move X'; do ask "$command" || echo failed; done
ask ' new 42'
field max || echo failed
ask 'format json' && ask 'format text' && ask status && field max
ask quit
ask status || echo failed
ask status || echo failed
END
    run -0 --separate-stderr timeout 20 sh script
    same "${lines[*]}" 'failed failed failed failed failed failed failed 2 failed failed'
    # shellcheck disable=SC2154 # run sets it
    contains "$stderr" "not a command: ''" "not a command: '#hi'" "no field 'max'" 'has stopped'
}

@test "the clients take \$ENGINE, else a build, also one for Windows, else 2048-engine on the PATH" {
    need python3
    mkdir -p project/examples project/clients bin
    cp -R "$CLIENTS" project/examples
    cp -R "$ROOT/clients/python" project/clients
    echo 2x4-1_00001Q00O00l >game
    local client place places=(bin/2048-engine project/engine.exe project/engine)
    for client in 'import_verse.py game' client.sh; do
        [ "$client" != client.sh ] || places+=(engine.exe engine)
        for place in "${places[@]}"; do
            ln -s "$ENGINE" "$place"
            run -0 env -u ENGINE PATH="$PWD/bin:$PATH" sh -c "project/examples/clients/$client"
            [[ ${lines[0]} == 'score 556 in 73 moves' || ${lines[0]} == 'new board=2,'* ]]
            ln -sf /bin/false "$place" # a later place must win over this one
        done
        rm "${places[@]}"
        ENGINE=missing run ! sh -c "project/examples/clients/$client"
        contains "$output" missing 'set ENGINE'
    done
}

@test "embed.c builds with core.c alone, and plays the engine's game" {
    cp "$ROOT"/core.[ch] "$CLIENTS/embed.c" .
    cc -std=c11 embed.c core.c -o embed
    plays_like_the_engine ./embed
}

@test "import.jq reads the original web game's state, whose cells go column by column" {
    need jq
    jq -rf "$CLIENTS/import.jq" >script <<'END'
{"grid": {"size": 2, "cells": [
    [{"position": {"x": 0, "y": 0}, "value": 2}, {"position": {"x": 0, "y": 1}, "value": 8}],
    [null, {"position": {"x": 1, "y": 1}, "value": 4}]]},
 "score": 20, "over": false, "won": false, "keepPlaying": false}
END
    contains "$("$ENGINE" script)" 'ok board=2,0/8,4 score=20 '
}
