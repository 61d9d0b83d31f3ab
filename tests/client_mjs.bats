# client.mjs never hangs and never gets out of step. tests/web has its use with WebAssembly.
load helpers

setup() {
    isolate
    need node
    mkdir -p project/examples/clients
    cp "$ROOT/examples/clients/client.mjs" project/examples/clients
}

# Runs the JavaScript on standard input, with Engine imported. The time limit only ends a hang.
with_client() {
    { echo 'import { Engine } from "./project/examples/clients/client.mjs";' && cat; } >program.mjs
    timeout 60 node program.mjs
}

@test "client.mjs stays in step after an abandoned call, a refused one and thousands at once" {
    run -0 with_client <<'END'
const engine = new Engine();
await engine.new(42);
await Promise.race([engine.ask("playout 1000"), "abandoned"]);
for (const command of ["", "#hi", "format text", "FORMAT\u00a0Text"]) {
  await engine.ask(command).catch((error) => console.log(error.name));
}
console.log((await engine.ask("batch 65536 1")).cells.length);
const seeds = Array.from({ length: 5000 }, (_, seed) => String(seed));
const games = await Promise.all(seeds.map((seed) => engine.new(seed)));
console.log(games.every((game, i) => game.seed === seeds[i]));
engine.close();
END
    same "${lines[*]}" "TypeError TypeError TypeError TypeError $((65536 * 16)) true"
}

@test "client.mjs fails the calls that come after the engine's end, and needs no close()" {
    run -0 with_client <<'END'
const [quitting, closing, forgotten] = [new Engine(), new Engine(), new Engine()];
const calls = [quitting.ask("quit"), quitting.new(1), closing.new(2)];
closing.close();
calls.push(closing.new(3), forgotten.new(4));
for (const { value, reason } of await Promise.allSettled(calls)) {
  console.log(reason?.message ?? value.seed ?? value.ok);
}
await quitting.new(5).catch((error) => console.log(error.message));
new Engine();
END
    local stopped='the engine has stopped'
    same "${lines[*]}" "true $stopped 2 $stopped 4 $stopped"
}

@test "client.mjs takes \$ENGINE, then the build, then the PATH" {
    local place real=$ENGINE
    mkdir bin
    for place in bin/2048-engine project/engine engine chosen; do
        # shellcheck disable=SC2016
        printf '#!/bin/sh\necho %s >found\nexec "$REAL" "$@"\n' "$place" >"$place"
        chmod +x "$place"
        REAL=$real ENGINE=$([ "$place" != chosen ] || echo ./chosen) PATH=$PWD/bin:$PATH \
            run -0 node project/examples/clients/client.mjs 42
        same "$output $(cat found)" "score 556 in 73 moves $place"
    done
}
