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

@test "the shell client refuses what gets no reply and a field that is not there, and goes on" {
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

@test "the clients take \$ENGINE, else a build, else 2048-engine on the PATH" {
    need python3
    mkdir -p project/examples bin
    cp -R "$CLIENTS" project/examples
    for client in "$PWD"/project/examples/clients/client.{sh,py}; do
        for place in bin/2048-engine project/engine engine; do
            ln -s "$ENGINE" $place
            run -0 env -u ENGINE PATH="$PWD/bin:$PATH" "$client"
            same "${lines[0]}" 'score 556 in 73 moves'
            ln -sf /bin/false $place # a later place must win over this one
        done
        rm bin/2048-engine project/engine engine
        ENGINE=missing run ! "$client"
        contains "$output" missing
    done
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

# Runs the Python on standard input, with the client imported. A hang is a failure.
with_client() {
    need python3
    { echo 'from client import *' && cat; } | PYTHONPATH=$CLIENTS timeout 60 python3 -B -W error -
}

@test "the Python class sends more commands at once than the pipes hold" {
    with_client <<'END'
with Engine() as engine:
    replies = engine.ask_many(f"new {seed} # {'.' * 300}" for seed in range(5000))
    assert [reply["seed"] for reply in replies] == [str(seed) for seed in range(5000)]
    assert engine.ask_many([]) == []
    for commands in ["new 1", "# no reply"], "status":
        try:
            engine.ask_many(commands)
        except ValueError:
            pass
        assert engine.ask("status")["seed"] == "4999"
    try:
        engine.ask_many(["new 7", "move X", "mvoe", "new 8"])
    except EngineError as error:
        assert error.code == "bad-argument"
        assert [reply["ok"] for reply in error.replies] == [True, False, False, True]
    else:
        raise AssertionError("no error")
    assert engine.ask("status")["seed"] == "8"
END
}

@test "the Python class never gives one call the reply to another" {
    # This engine interrupts its caller before it answers.
    cat >interrupting <<'END'
#!/bin/sh
read -r line && kill -USR1 $PPID && read -r next
printf '%s\n' "$line" "$next" | "$ENGINE" --json
END
    chmod +x interrupting
    run -0 with_client <<'END'
import signal
from concurrent.futures import ThreadPoolExecutor

signal.signal(signal.SIGUSR1, signal.default_int_handler)
with Engine("./interrupting") as engine:
    for seed in 1, 2:
        try:
            print(engine.new(seed)["seed"])
        except (KeyboardInterrupt, BrokenPipeError) as error:
            print(repr(error))
with Engine() as engine, ThreadPoolExecutor(4) as threads:
    assert [int(game["seed"]) for game in threads.map(engine.new, range(300))] == [*range(300)]
END
    same "${lines[0]}" 'KeyboardInterrupt()'
    contains "${lines[1]}" 'an earlier call did not finish'
}

@test "the Python class closes while forked workers live, which have engines of their own" {
    with_client <<'END'
import multiprocessing

def play(seed):
    return int(engine.new(seed)["seed"])

engine = Engine()
engine.new(1)
with multiprocessing.get_context("fork").Pool(2) as workers:
    assert workers.map(play, range(2, 200)) == [*range(2, 200)]
    assert engine.ask("status")["seed"] == "1"
    engine.close()
    engine.close()
END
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
