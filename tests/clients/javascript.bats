# Tests the JavaScript package on the native engine, from a plain checkout. It must never hang, and
# never give one call the reply to another. tests/web tests the package on WebAssembly.
load ../helpers

setup() {
    isolate
    need node
    mkdir -p project/clients
    cp -R "$ROOT/clients/js" project/clients
}

# Runs the JavaScript on standard input, where start() gives an engine. The timeout ends a hang.
with_package() {
    {
        echo 'import { Engine } from "./project/clients/js/index.mjs";'
        echo 'const start = (native = true, ...args) => new Engine({ native, args });'
        cat
    } >program.mjs
    timeout 60 node program.mjs
}

@test "the JavaScript Engine stays in step after abandoned, refused and thousands of calls" {
    run -0 with_package <<'END'
const engine = start();
await engine.new(42);
await Promise.race([engine.ask("playout 1000"), "abandoned"]);
for (const command of ["", "#hi", "format text", "FORMAT\u00a0Text"]) {
  await engine.ask(command).catch((error) => console.log(error.name));
}
console.log((await engine.ask("batch 65536 1")).cells.length);
const seeds = Array.from({ length: 5000 }, (_, seed) => String(2n ** 64n - 1n - BigInt(seed)));
const games = await Promise.all(seeds.map((seed) => engine.new(seed)));
console.log(games.every((game, i) => game.seed === seeds[i]));
engine.close();
END
    same "${lines[*]}" "TypeError TypeError TypeError TypeError $((65536 * 16)) true"
}

@test "the JavaScript Engine lets no value add a second command or a second option" {
    run -0 with_package <<'END'
const engine = start(true, "--scores", "scores");
const name = `Bob "B" O'Neil [#1] size=5`;
const results = await Promise.allSettled([
  engine.new(0n, { board: [[2, 2], [0, 4]] }),
  engine.move("L\nquit"),
  engine.move("X"),
  engine.new("1 size=5"),
  engine.new('1" size="5'),
  engine.new(1, { "size=5 four": 1 }),
  engine.move(["right", "down"]),
]);
console.log(results.map((r) => r.value?.score ?? r.reason.code ?? r.reason.name).join(" "));
await engine.new(42, { play: "LDRU" });
await engine.submit(name);
await engine.submit().catch((error) => console.log(error.code));
console.log((await engine.top({ name, games: true })).lines.map((entry) => entry.play).join());
END
    same "${lines[*]}" '0 TypeError bad-argument bad-argument bad-argument TypeError 12 bad-argument LDRU'
}

@test "the JavaScript Engine rejects calls once its process has ended, and needs no close()" {
    printf '#!/bin/sh\nread -r _\nprintf %s\nkill -9 $$\n' "'{\"ok\":tr'" >dying
    chmod +x dying
    run -0 with_package <<'END'
const [quitting, closing, forgotten] = [start(), start(), start()];
const calls = [quitting.ask("quit"), quitting.new(1), closing.new(2)];
closing.close();
calls.push(closing.new(3), forgotten.new(4), start("./dying").new(5), start("./missing").new(6));
for (const { value, reason } of await Promise.allSettled(calls)) {
  console.log(reason?.message ?? value.seed ?? value.ok);
}
await quitting.new(5).catch((error) => console.log(error.message));
start();
END
    local stopped='the engine has stopped' missing='cannot start ./missing: spawn ./missing ENOENT'
    same "${lines[*]}" "true $stopped 2 $stopped 4 $stopped $missing $stopped"
}

@test "an AbortSignal stops the native engine's long command, though other calls wait behind it" {
    run -0 with_package <<'END'
const engine = start();
await engine.new(42, { size: 8 });
const signal = AbortSignal.timeout(50);
const calls = [
  engine.ask("playout 10000000 length=1000000", { signal }),
  engine.hint({ signal }),
  engine.status(),
];
engine.close();
for (const { value, reason } of await Promise.allSettled(calls)) console.log(reason?.name ?? value.size);
END
    same "${lines[*]}" 'TimeoutError TimeoutError 8x8'
}

@test "the JavaScript Engine takes \$ENGINE, then a build, with or without .exe, then the PATH" {
    local place real=$ENGINE
    mkdir bin
    for place in bin/2048-engine project/engine.exe project/engine engine.exe engine chosen; do
        # shellcheck disable=SC2016
        printf '#!/bin/sh\necho %s >found\nexec "$REAL" "$@"\n' "$place" >"$place"
        chmod +x "$place"
        REAL=$real ENGINE=$([ "$place" != chosen ] || echo ./chosen) PATH=$PWD/bin:$PATH \
            run -0 with_package <<<'console.log((await start().new(42, { play: "LDRU" })).score)'
        same "$output $(cat found)" "8 $place"
    done
}
