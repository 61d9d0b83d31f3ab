# examples/vector_env.py, the Gymnasium-shaped environment.
load helpers

setup() {
    isolate
    need numpy
}

# Runs the Python on standard input, with the example and NumPy imported.
with_env() {
    cat >script.py <<'END'
import numpy as np
from vector_env import *

def raises(words, call, *arguments, **options):
    try:
        call(*arguments, **options)
    except (ValueError, EngineError) as error:
        assert words in str(error), error
    else:
        raise AssertionError(words)
END
    cat >>script.py
    PYTHONPATH=$ROOT/examples:${PYTHONPATH:-} timeout 60 "$PYTHON" -B -W error script.py
}

@test "each environment plays the single game of its seed, and starts again" {
    with_env <<'END'
engine = subprocess.Popen([find_engine(), "--json"], stdin=-1, stdout=-1, text=True)
def ask(line):
    print(line, file=engine.stdin, flush=True)
    return __import__("json").loads(engine.stdout.readline())

with VectorEnv(5, size=(2, 3), four=30) as env:
    boards, info = env.reset(seed=7)
    assert boards.shape == (5, 2, 3) and boards.dtype == np.uint8 and info["seed"] == 7
    game, games, over = ask("new 10 size=2x3 four=30"), 0, False
    for actions in np.random.default_rng(0).integers(4, size=(300, 5)):
        games += over
        game = ask(f"new {10 + 5 * games} size=2x3 four=30" if over else "move " + "LRUD"[actions[3]])
        boards, rewards, terminations, truncations, info = env.step(actions)
        over = game["state"] == "over"
        assert [[2**tile if tile else 0 for tile in row] for row in boards[3].tolist()] == game["board"]
        assert rewards[3] == game.get("gain", 0) and terminations[3] == over
        assert info["action_mask"][3].tolist() == [letter in game["legal"] for letter in "LRUD"]
        assert (env.action_masks() == info["action_mask"]).all() and not truncations.any()
    assert games > 5
engine.communicate()
END
}

@test "a reset with no seed follows from the last seed, and one number is a square size" {
    with_env <<'END'
with VectorEnv(8, size=5) as env, VectorEnv(8, size=(5, 5)) as twin:
    assert env.reset()[1]["seed"] != twin.reset()[1]["seed"]
    runs = [[e.reset(seed=seed)[0].tolist() for seed in (np.int64(5), None, None)] for e in (env, twin)]
    assert runs[0] == runs[1] and np.shape(runs[0]) == (3, 8, 5, 5)
    assert runs[0][0] != runs[0][1] != runs[0][2]
    env.reset(seed=6)
    assert env.reset()[0].tolist() != runs[0][1]
END
}

@test "after an interrupted call, the next is an error until reset; a forked worker has its own games" {
    # The first engine to start interrupts its caller instead of answering a second command.
    cat >interrupting <<'END'
#!/bin/sh
mkdir started 2>/dev/null || exec "$ENGINE"
read -r line && echo "$line" | "$ENGINE"
read -r line && kill -USR1 $PPID && read -r line
END
    chmod +x interrupting
    with_env <<'END'
import signal

signal.signal(signal.SIGUSR1, signal.default_int_handler)
with VectorEnv(2, engine="./interrupting") as env, VectorEnv(2) as twin:
    env.reset(seed=1)
    with contextlib.suppress(KeyboardInterrupt):
        env.step([0, 0])
    raises("call reset", env.step, [1, 1])
    assert (env.reset(seed=2)[0] == twin.reset(seed=2)[0]).all()
    if os.fork() == 0:
        raises("no-game", env.step, [0, 0])
        env.reset(seed=3)
        env.close()
        os._exit(0)
    assert os.wait()[1] == 0
    assert (env.step([1, 2])[0] == twin.step([1, 2])[0]).all()
END
}

@test "afterstates of any array of boards are what peek gives" {
    PYTHONPATH=$ROOT/examples/clients with_env <<'END'
from client import Engine

random = np.random.default_rng(1)
with VectorEnv() as env, Engine() as engine:
    for size in (4, 4), (2, 3), (8, 5):
        boards = random.choice([0, 1, 1, 9, 10, 10, 17], (3, 10, *size))
        boards[0, 0] = 1 + np.indices(size).sum(axis=0) % 2  # a lost board
        after, rewards, legal = env.afterstates(boards)
        assert after.shape == (3, 10, 4, *size) and after.dtype == np.uint8 and not legal[0, 0].any()
        for place in np.ndindex(3, 10):
            unmoved = {"board": engine.new(0, board=(1 << boards[place]) & ~1)["board"], "gain": 0}
            peek = {line["dir"]: line for line in engine.ask("peek")["lines"]}
            moves = [peek.get(letter, unmoved) for letter in "LRUD"]
            assert ((1 << after[place].astype(int)) & ~1).tolist() == [m["board"] for m in moves]
            assert rewards[place].tolist() == [move["gain"] for move in moves]
            assert legal[place].tolist() == [letter in peek for letter in "LRUD"]

    after, rewards, legal = env.afterstates([[30, 30], [0, 0]])
    assert after[RIGHT].tolist() == [[0, 31], [0, 0]] and rewards.tolist() == [2**31, 2**31, 0, 0]
    assert [part.shape for part in env.afterstates(np.zeros((0, 2, 3), int))] == [(0, 4, 2, 3), (0, 4), (0, 4)]
    many = random.integers(4, size=(70_000, 2, 2))  # more than one command takes
    for whole, end in zip(env.afterstates(many), env.afterstates(many[60_000:])):
        assert (whole[60_000:] == end).all()

    raises("reset first", env.afterstates)
    raises("not 2048", env.afterstates, [[2048, 2], [0, 0]])
    raises("not -1", env.afterstates, [[-1, 2], [0, 0]])
    raises("not float64", env.afterstates, np.ones((4, 4)))
    raises("not (16,)", env.afterstates, [1] * 16)
    raises("size", env.afterstates, np.ones((5, 16), int))
END
}

@test "games start from given boards, and their afterstates move nothing" {
    with_env <<'END'
start, other = [[1, 2], [0, 3]], [[11, 11], [0, 0]]
with VectorEnv(2, size=2) as env:
    assert env.reset(seed=7, options={"boards": start})[0].tolist() == [start, start]
    assert env.reset(seed=7, options={"boards": [start, other]})[0].tolist() == [start, other]
    after, rewards, legal = env.afterstates()
    assert after[:, LEFT].tolist() == [[[1, 2], [3, 0]], [[12, 0], [0, 0]]]
    assert rewards[:, LEFT].tolist() == [0, 4096] and (legal == env.action_masks()).all()

    raises("not (3, 2, 2)", env.reset, options={"boards": [start] * 3})
    raises("not 'board'", env.reset, options={"board": start})
    raises("bad-argument", env.reset, options={"boards": [[0, 0], [0, 0]]})
    _, rewards, terminations, _, _ = env.step([LEFT, LEFT])
    assert rewards.tolist() == [0, 4096] and terminations.tolist() == [True, False]
    assert env.step([UP, UP])[0][0].tolist() == start
    assert env.reset()[0].max() <= 2
END
}

@test "the expectimax bot plays a match, in text and in JSON, far better than a greedy one" {
    local bot="$PYTHON -B $ROOT/examples/bots/expectimax.py"
    "$ENGINE" match --games 3 --size 3x4 --out text.csv builtin:greedy "$bot 1"
    awk -F, 'NR > 1 { total[$1 ~ /greedy/] += $5 } END { exit !(total[0] > 2 * total[1]) }' text.csv
    "$ENGINE" match --games 1 --size 3x4 --out json.csv --json "$bot 1"
    contains "$(cat text.csv)" "$(tail -n 1 json.csv)"
}

@test "the benchmark's own rules give the same expectimax values as the bot" {
    PYTHONPATH=$ROOT/tests/bench with_env <<'END'
import python_speed

with VectorEnv(64) as env:
    python_speed.check_expectimax(env, python_speed.positions(env, moves=200, every=40))
END
}

@test "the learner gets better, and saves its weights" {
    run -0 "$PYTHON" -B -W error "$ROOT/examples/learn.py" --games 600 --out weights.npy
    [[ $output =~ 600\ games.*mean\ +([0-9]+) ]]
    ((BASH_REMATCH[1] > 4000)) # random play makes 1,100, and the greedy bot 3,100
    run -2 "$PYTHON" -B "$ROOT/examples/learn.py" --out missing/weights.npy
    contains "$output" missing/weights.npy
    with_env <<<'assert np.load("weights.npy").max() > 0'
}

@test "large tiles and gains are decoded" {
    printf '#!/bin/sh\nwhile read -r _; do echo "ok cells=09arg100 legal=a0 gain=0abcdef400000000"; done\n' >fake
    chmod +x fake
    with_env <<'END'
with VectorEnv(2, size=(2, 2), engine="./fake") as env:
    env.reset()
    boards, rewards, terminations, _, info = env.step([LEFT, DOWN])
assert boards.tolist() == [[[0, 9], [10, 27]], [[16, 1], [0, 0]]]
assert rewards.tolist() == [0xABCDEF4, 0] and terminations.tolist() == [False, True]
assert info["action_mask"].tolist() == [[False, True, False, True], [False] * 4]
END
}

@test "a mistake raises an error that names it, and moves no game" {
    with_env <<'END'
with VectorEnv(2) as env, VectorEnv(2) as twin:
    raises("reset first", env.step, [0, 0])
    twin.reset(seed=env.reset()[1]["seed"])
    for actions in [0], [0, 0, 0], [[0, 0]], [0.0, 1.0], "LR":
        raises("2 integers", env.step, actions)
    for actions in [0, 4], [-1, 0]:
        raises("3 (down)", env.step, actions)
    raises("seed", env.reset, seed=-1)
    raises("seed is one integer, not [1, 2]", env.reset, seed=[1, 2])
    assert (env.step([1, 2])[0] == twin.step([1, 2])[0]).all()
    env.close()
    raises("closed", env.step, [0, 0])
for size in "4x4", 4.5, (2, 3, 4):
    raises("size is", VectorEnv, 2, size=size)
raises("four is", VectorEnv, 2, four=0.1)
with VectorEnv(65537) as env:
    raises("bad-argument", env.reset)
with VectorEnv(1, engine="true") as env:
    raises("went away", env.reset)
END
}

@test "the engine is found beside examples/, or else on the PATH" {
    mkdir examples bin
    cp "$ROOT/examples/vector_env.py" examples
    ln -s "$ENGINE" bin/2048-engine
    run -0 env -u ENGINE PATH="$PWD/bin:$PATH" "$PYTHON" examples/vector_env.py --steps 3
    [[ $output =~ ^[1-9][0-9]*\ steps\ a\ second$ ]]
    mv bin/2048-engine engine
    run -0 env -u ENGINE "$PYTHON" examples/vector_env.py --steps 3 --envs 1
    run -2 "$PYTHON" examples/vector_env.py --engine ./missing
    contains "$output" missing
}
