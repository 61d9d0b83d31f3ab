# Tests VectorEnv, the Python package's class for many games at once, and the examples that use it.
load ../helpers
load python

setup() {
    isolate
    need numpy
}

with_env() { with_python 'import copy, os, pickle, numpy as np; from engine2048 import *'; }

@test "each game of VectorEnv is the engine's game of the seed in info, also after any reset" {
    with_env <<'END'
random = np.random.default_rng(0)
with VectorEnv(3, size=(2, 3), four=30) as env, Engine() as engine:
    boards, info = env.reset(seed=7)
    assert boards.shape == (3, 2, 3) and boards.dtype == np.uint8
    played, over = {seed: "" for seed in info["seed"]}, np.zeros(3, bool)
    for turn in range(300):
        seeds, actions = info["seed"], random.integers(4, size=3)
        if turn % 20 == 19:
            fresh, actions = random.random(3) < 0.4, None
            boards, info = env.reset(seed=turn if turn % 3 else None, options={"reset_mask": fresh})
            over = ~env.action_masks().any(axis=1)
        else:
            fresh = over
            boards, rewards, over, truncations, info = env.step(actions)
        assert ((info["seed"] != seeds) == fresh).all()
        for lane, seed in enumerate(info["seed"]):
            assert (seed not in played) == fresh[lane]
            game = engine.new(seed, size=(2, 3), four=30, play=played.setdefault(seed, ""))
            if actions is not None and not fresh[lane]:
                played[seed] += "LRUD"[actions[lane]]
                game = engine.move(played[seed][-1])
            assert tiles(boards[lane]) == game["board"] and over[lane] == (game["state"] == "over")
            assert actions is None or rewards[lane] == game.get("gain", 0)
            assert info["action_mask"][lane].tolist() == [move in game["legal"] for move in "LRUD"]
        assert (env.action_masks() == info["action_mask"]).all() and not truncations.any()
    assert len(played) > 25
END
}

@test "VectorEnv runs with neighbouring seeds share no game" {
    with_env <<'END'
with VectorEnv(64, size=8) as env:
    runs = [env.reset(seed=seed) for seed in (1, 2, 3, None)]
assert len({board.tobytes() for boards, _ in runs for board in boards}) > 230
assert np.diff(np.sort([info["seed"][0] for _, info in runs])).min() > 2**40
END
}

@test "a copy or pickle of VectorEnv plays on alike, and independently of the original" {
    with_env <<'END'
actions = np.random.default_rng(0).integers(4, size=(60, 70))
def future(env):
    return plain([env.afterstates(), *map(env.step, actions), env.reset(), env.step(actions[0])])

for options in None, {"boards": [[1, 0, 0], [0, 0, 3]]}:
    def midgame():
        env = VectorEnv(70, size=(2, 3), four=30)
        env.reset(seed=1, options=options)
        return [*map(env.step, actions), env][-1]

    expected, env = future(midgame()), midgame()
    copies = [copy.copy(env), copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    copies.append(copy.deepcopy(copies[2]))
    assert future(env) == expected
    env.close()
    raises("closed", copy.copy, env)
    for twin in copies[:3]:
        assert future(twin) == expected
    pair = copies[3], copy.copy(copies[3])
    for turn, action in enumerate(actions, 1):
        assert [plain(twin.step(action)) for twin in pair] == [expected[turn]] * 2

# A search tree may hold more copies than a process may have open files.
import resource
resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
tree = [copy.deepcopy(VectorEnv())]
tree[0].reset(seed=1)
for node in range(200):
    tree.append(copy.deepcopy(tree[node // 4]))
    tree[-1].step([node % 4])
for node, twin in zip(tree, pickle.loads(pickle.dumps(tree))):
    assert plain(node.step([LEFT])) == plain(twin.step([LEFT]))
END
}

@test "VectorEnv resumes a stored pickle of each format, and pickles no private name" {
    with_env <<END
for format, limit in (1, None), (2, 3):
    with open(f"$ROOT/tests/samples/vector-env-{format}.pickle", "rb") as file:
        env, twin = pickle.load(file), VectorEnv(2, size=3, max_null_moves=limit)
    twin.reset(seed=1, options=None if format == 1 else {"boards": np.diag([1, 0, 0])})
    twin.step([LEFT, UP])
    for turn in range(400):
        actions = [LEFT, UP] if turn < 150 else [turn % 4] * 2
        assert plain(env.step(actions)) == plain(twin.step(actions))
    assert plain(env.reset()) == plain(twin.reset())

assert private_names(pickle.dumps(env)) == set()
raises("newer engine2048", VectorEnv().__setstate__, {"engine2048": {"format": 3}})

class WithSlot(VectorEnv):
    __slots__ = ["note"]

class WithOwnState(VectorEnv):
    def __getstate__(self):
        return dict(vars(self))

for env in VectorEnv(), WithSlot(), WithOwnState():
    env.note = env.reset(seed=1)[0].tolist()
    for twin in copy.copy(env), pickle.loads(pickle.dumps(env)):
        assert twin.note == env.note and plain(twin.afterstates()) == plain(env.afterstates())
END
}

@test "VectorEnv truncates a game after max_null_moves null moves in a row, and restarts it" {
    with_env <<'END'
random = np.random.default_rng(0)
for settings, limit in ({}, 100), *(({"max_null_moves": n}, n) for n in (1, 3, 130)):
    env = VectorEnv(30, size=(2, 3), **settings)
    boards, info = env.reset(seed=1)
    runs, ended, cuts = np.zeros(30, int), np.zeros(30, bool), 0
    habits, whims = random.integers(4, size=30), np.linspace(0, 1, 30) ** 4
    for turn in range(700):
        actions = np.where(random.random(30) < whims, random.integers(4, size=30), habits)
        before, seeds = boards, info["seed"]
        boards, rewards, over, truncated, info = env.step(actions)
        runs = np.where((boards == before).all(axis=(1, 2)) & ~ended, runs + 1, 0)
        assert (truncated == (runs == limit)).all()
        assert (info["seed"] == seeds + 30 * ended).all()
        assert ((boards[ended] > 0).sum(axis=(1, 2)) == 2).all() and not rewards[ended].any()
        assert (over == ~info["action_mask"].any(axis=1)).all()
        ended, cuts = over | truncated, cuts + truncated.sum()
        if turn % 170 == 169:
            env, some = pickle.loads(pickle.dumps(env)), random.random(30) < 0.3
            boards, info = env.reset(options={"reset_mask": some})
            runs[some], ended[some] = 0, False
    assert cuts > 10

env = VectorEnv(max_null_moves=None)
env.reset()
assert not any(env.step([LEFT])[3][0] for _ in range(300))
raises("at least 1", VectorEnv, max_null_moves=0)
END
}

@test "Ctrl-C stops VectorEnv.evaluate, and keeps the games" {
    with_env <<'END'
import signal

signal.signal(signal.SIGALRM, signal.default_int_handler)
with VectorEnv(2000) as env, VectorEnv(2000) as twin:
    env.reset(seed=1), twin.reset(seed=1)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    raises("", env.evaluate, depth=7, kind=KeyboardInterrupt)
    assert plain(env.step([LEFT] * 2000)) == plain(twin.step([LEFT] * 2000))
END
}

@test "VectorEnv.evaluate gives each board's hint, for any number of boards" {
    with_env <<'END'
random = np.random.default_rng(1)
with VectorEnv(3, four=20, threads=2) as env, Engine() as engine:
    boards = random.integers(5, size=(2, 3, 4, 4))
    boards[0, 0] = 1 + np.indices((4, 4)).sum(axis=0) % 2  # a lost board
    actions, values, unit = env.evaluate(boards, depth=2)
    assert actions.shape == (2, 3) and values.shape == (2, 3, 4) and unit == "millimoves"
    for place in np.ndindex(2, 3):
        engine.new(cells=boards[place], four=20)
        hint = engine.hint(depth=2)
        assert actions[place] == "LRUD".index(hint["move"])
        assert values[place].tolist() == [hint[name] or 0 for name in ("left", "right", "up", "down")]
    own = env.reset(seed=1)[0]
    assert plain(env.evaluate(depth=1)) == plain(env.evaluate(own, depth=1))
    assert env.evaluate(own[:0]).values.shape == (0, 4) and env.evaluate(own[0]).values.shape == (4,)
    many = random.integers(3, 9, size=(66_000, 4, 4))  # more than one command takes
    assert (env.evaluate(many, depth=1).values[65_000:] == env.evaluate(many[65_000:], depth=1).values).all()
    boards[0, 1] = np.r_[16, 15, 14, 13, 9, 10, 11, 12, 8, 7, 2, 1, 1, 1, 0, 0].reshape(4, 4)
    assert env.evaluate(boards, depth=1).unit == "none"
    raises("depth", env.evaluate, depth=99)
END
}

@test "VectorEnv.reset with no seed follows from the last seed, and size=5 means 5x5" {
    with_env <<'END'
with VectorEnv(8, size=5) as env, VectorEnv(8, size=(5, 5)) as twin:
    assert env.reset()[1]["seed"][0] != twin.reset()[1]["seed"][0]
    runs = [[e.reset(seed=seed)[0].tolist() for seed in (np.int64(5), None, None)] for e in (env, twin)]
    assert runs[0] == runs[1] and np.shape(runs[0]) == (3, 8, 5, 5)
    assert runs[0][0] != runs[0][1] != runs[0][2]
    env.reset(seed=6)
    assert env.reset()[0].tolist() != runs[0][1]
END
}

@test "VectorEnv needs a reset after an interrupted step, and in a forked worker" {
    # The first engine to start interrupts its caller instead of answering a second command.
    cat >interrupting <<'END'
#!/bin/sh
mkdir started 2>/dev/null || exec "$ENGINE"
read -r line && echo "$line" | "$ENGINE"
read -r line && kill -USR1 $PPID && exec "$ENGINE"
END
    chmod +x interrupting
    with_env <<'END'
import signal

signal.signal(signal.SIGUSR1, signal.default_int_handler)
with VectorEnv(2, engine="./interrupting") as env, VectorEnv(2) as twin:
    env.reset(seed=1)
    raises("", env.step, [0, 0], kind=KeyboardInterrupt)
    raises("call reset", env.step, [1, 1], kind=EngineLost)
    raises("call reset", pickle.dumps, env)
    assert (env.reset(seed=2)[0] == twin.reset(seed=2)[0]).all()
    if os.fork() == 0:
        raises("call reset", env.step, [0, 0])
        env.reset(seed=3)
        env.close()
        os._exit(0)
    assert os.wait()[1] == 0
    assert (env.step([1, 2])[0] == twin.step([1, 2])[0]).all()
END
}

@test "VectorEnv.afterstates gives what peek gives, for any array of boards" {
    with_env <<'END'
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

@test "VectorEnv starts games from given boards, and afterstates leaves them as they are" {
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
    kept = env.step([LEFT, LEFT])[0][0].tolist()
    assert env.reset(options={"boards": other, "reset_mask": [False, True]})[0].tolist() == [kept, other]
END
}

@test "the expectimax bot plays a match, in text and in JSON, far better than a greedy one" {
    local bot="env -u PYTHONPATH $PYTHON $ROOT/examples/bots/expectimax.py"
    "$ENGINE" match --games 3 --size 3x4 --out text.csv builtin:greedy "$bot 1"
    awk -F, 'NR > 1 { total[$1 ~ /greedy/] += $5 } END { exit !(total[0] > 2 * total[1]) }' text.csv
    "$ENGINE" match --games 1 --size 3x4 --out json.csv --json "$bot 1"
    contains "$(cat text.csv)" "$(tail -n 1 json.csv)"
}

@test "the example learn.py learns to beat greedy play, and saves its weights" {
    run -0 env -u PYTHONPATH "$PYTHON" -W error "$ROOT/examples/learn.py" --games 600 --out weights.npy
    [[ $output =~ 600\ games.*mean\ +([0-9]+) ]]
    ((BASH_REMATCH[1] > 4000)) # random play makes 1,100, and the greedy bot 3,100
    run -2 "$PYTHON" -B "$ROOT/examples/learn.py" --out missing/weights.npy
    contains "$output" missing/weights.npy
    with_env <<<'assert np.load("weights.npy").max() > 0'
}

@test "VectorEnv decodes large tiles and gains in the engine's reply" {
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

@test "a wrong argument to VectorEnv raises an error that names it, and moves no game" {
    with_env <<'END'
with VectorEnv(2) as env, VectorEnv(2) as twin:
    raises("reset first", env.step, [0, 0])
    env.reset(seed=1), twin.reset(seed=1)
    for actions in [0], [0, 0, 0], [[0, 0]], [0.0, 1.0], "LR":
        raises("2 integers", env.step, actions)
    for actions in [0, 4], [-1, 0]:
        raises("3 (down)", env.step, actions)
    raises("seed", env.reset, seed=-1)
    for mask in [True], [0, 1]:
        raises("2 booleans", env.reset, options={"reset_mask": mask})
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
    raises("'true' has stopped", env.reset, kind=EngineLost)
END
}
