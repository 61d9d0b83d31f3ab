# examples/gym_env.py, under the real Gymnasium.
load helpers

setup() {
    isolate
    need gymnasium
}

# Runs the Python on standard input. Gymnasium reports most mistakes as warnings, so they fail too.
with_gym() {
    { echo 'import gymnasium as gym, numpy as np, gym_env; ID = "Engine2048-v0"' && cat; } |
        PYTHONPATH=$ROOT/examples:$ROOT/examples/clients timeout 60 "$PYTHON" -B -W error -
}

@test "one game passes check_env, and is the engine's game of its seed under the usual wrappers" {
    with_gym <<'END'
from client import Engine
from gymnasium import wrappers
from gymnasium.utils.env_checker import check_env

for settings in {}, {"size": (2, 3), "four": 50, "render_mode": "ansi"}:
    with gym.make(ID, **settings) as env:
        check_env(env.unwrapped)

with wrappers.RecordEpisodeStatistics(gym.make(ID, render_mode="ansi")) as env, Engine() as engine:
    (board, info), game, over = env.reset(seed=42), engine.new(42), False
    assert env.render() == "0 0 2 0\n0 0 0 0\n0 0 0 2\n0 0 0 0\n"
    env.action_space.seed(1)
    while not over:
        action = env.action_space.sample(mask=info["action_mask"])
        assert env.unwrapped.afterstates()[2][action]
        board, reward, over, truncated, info = env.step(action)
        game = engine.move("LRUD"[action])
        assert ((1 << board.astype(int)) & ~1).tolist() == game["board"] and not truncated
    assert game["state"] == "over"
    assert (info["episode"]["r"], info["episode"]["l"]) == (game["score"], game["moves"])
    assert (env.unwrapped.step(0)[0] == board).all()

env = wrappers.Autoreset(gym.make(ID, max_episode_steps=3))
env = wrappers.NormalizeReward(wrappers.NormalizeObservation(wrappers.FlattenObservation(env)))
with wrappers.FrameStackObservation(env, 2) as env:
    assert env.reset(seed=1)[0].shape == (2, 16)
    assert [env.step(0)[3] for _ in range(7)] == [False, False, True, False, False, False, True]
END
}

@test "many games in one engine are seeded, stepped and cut short as in Gymnasium's own vectors" {
    with_gym <<'END'
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers import vector as wrappers

def run(mode, seed):
    envs = gym.make_vec(ID, 3, mode, max_episode_steps=6, size=3, render_mode="ansi")
    assert envs.metadata["autoreset_mode"] == gym.vector.AutoresetMode.NEXT_STEP
    results = [envs.reset(seed=seed)] + [envs.step(np.array([0, 1, 2]) ^ n % 4) for n in range(6)]
    results += [envs.render(), envs.observation_space, envs.action_space]
    later = [envs.step([0, 0, 0])[0], envs.reset()[0]]
    envs.close()
    return results, later

results, later = run(None, 5)
assert results[6][3].all()
for mode in "sync", "async":
    assert data_equivalence(results, run(mode, 5)[0], exact=True)
assert data_equivalence(later, run(None, 5)[1]) and not data_equivalence(later, run(None, 6)[1])

# 2x2 games end both ways within ten steps, and so at different times.
for options in None, {"boards": [[5, 0], [0, 0]]}:
    envs = gym.make_vec(ID, 16, max_episode_steps=10, size=2)
    envs = wrappers.DictInfoToList(wrappers.RecordEpisodeStatistics(envs))
    envs.action_space.seed(1)
    boards, infos = envs.reset(seed=1, options=options)
    ended, steps, endings = np.zeros(16, bool), np.zeros(16), np.zeros(2)
    for _ in range(80):
        actions, after = envs.action_space.sample(), envs.unwrapped.afterstates()[0]
        after = after[range(16), actions]
        boards, rewards, over, truncated, infos = envs.step(actions)
        assert boards in envs.observation_space
        assert ((boards == after) | (after == 0))[~ended].all()  # the others go on with their game
        assert ((boards[ended] > 0).sum(axis=(1, 2)) == (1 if options else 2)).all()
        assert not rewards[ended].any() and not over[ended].any()
        steps = np.where(ended, 0, steps + 1)
        ended = over | truncated
        assert (truncated == (steps == 10)).all()
        assert [info.get("episode", {"l": 0})["l"] for info in infos] == (steps * ended).tolist()
        assert [not info["action_mask"].any() for info in infos] == over.tolist()
        endings += over.sum(), truncated.sum()
    assert endings.min() > 5
    envs.close()

envs = wrappers.NormalizeObservation(wrappers.FlattenObservation(gym.make_vec(ID, 4)))
envs = wrappers.ClipReward(wrappers.NormalizeReward(envs), 0, 1)
envs.reset(seed=1)
assert envs.step(envs.action_space.sample())[0].shape == (4, 16)
envs.close()
END
}

@test "the Python in examples/README.md runs" {
    awk '/^```/ { inside = $0 == "```python"; next } inside' "$ROOT/examples/README.md" >readme.py
    grep -q make_vec readme.py
    with_gym <readme.py
}
