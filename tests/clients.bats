# The clients to copy. Each plays the first legal move until the game is over.
load helpers

CLIENTS=$ROOT/examples/clients

# plays_like_the_engine COMMAND...: on the largest seed, which a double would round.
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

@test "the shell client" {
    plays_like_the_engine "$CLIENTS/client.sh"
    ENGINE=true run ! "$CLIENTS/client.sh"
}

@test "the C program needs the core alone" {
    cp "$ROOT"/core.[ch] "$CLIENTS/embed.c" .
    cc -std=c11 embed.c core.c -o embed
    plays_like_the_engine ./embed
}

@test "the Python client" {
    need python3
    plays_like_the_engine "$CLIENTS/client.py"
}

@test "the Python class takes real values, and never sends two commands" {
    need numpy
    PYTHONPATH=$CLIENTS run -0 "$PYTHON" -B - <<'END'
import numpy
from client import Engine, EngineError

rows = [[2, 2], [0, 4]]
with Engine() as engine:
    for board in rows, numpy.array(rows), list(numpy.array(rows)), (2, 2, 0, 4), "2,2/0,4":
        assert engine.new(0, board=board)["board"] == rows
    assert engine.new(0, board=rows, play=["right", "down"])["score"] == 12
    engine.new(0, board=rows)
    for call in (
        lambda: engine.move("L\nquit"),
        lambda: engine.move(["L\rquit"]),
        lambda: engine.ask(" # nothing"),
        lambda: engine.new('1" size="5'),
        lambda: engine.new("1 size=5"),
        lambda: engine.move("X"),
    ):
        try:
            call()
        except (ValueError, EngineError) as error:
            print(getattr(error, "code", "refused"), end=" ")
    assert engine.move(["left"])["gain"] == 4
    engine.ask("quit")
    try:
        engine.ask("status")
    except BrokenPipeError:
        print("stopped")
END
    same "$output" 'refused refused refused refused bad-argument bad-argument stopped'
}

@test "the JavaScript client" {
    need node
    plays_like_the_engine "$CLIENTS/client.mjs"
    ENGINE=missing run ! "$CLIENTS/client.mjs"
    contains "$output" ENOENT
}

@test "the JavaScript class keeps overlapping calls in order, and never sends two commands" {
    need node
    cp "$CLIENTS/client.mjs" .
    run -0 node --input-type=module - <<'END'
import { Engine } from "./client.mjs";
const engine = new Engine();
const results = await Promise.allSettled([
  engine.new(0n, { board: [[2, 2], [0, 4]] }),
  engine.move("L\nquit"),
  engine.move("X"),
  engine.new("1 size=5"),
  engine.move(["right", "down"]),
]);
console.log(results.map((r) => r.value?.score ?? r.reason.code ?? r.reason.name).join(" "));
engine.close();
END
    same "$output" '0 TypeError bad-argument bad-argument 12'
}

@test "jq imports the web game's state, whose cells go column by column" {
    need jq
    jq -rf "$CLIENTS/import.jq" >script <<'END'
{"grid": {"size": 2, "cells": [
    [{"position": {"x": 0, "y": 0}, "value": 2}, {"position": {"x": 0, "y": 1}, "value": 8}],
    [null, {"position": {"x": 1, "y": 1}, "value": 4}]]},
 "score": 20, "over": false, "won": false, "keepPlaying": false}
END
    contains "$("$ENGINE" script)" 'ok board=2,0/8,4 score=20 '
}
