# Tests the Python package's two Gymnasium environments, for one game and for many, under the real
# Gymnasium.
load ../helpers
load python

setup() {
    isolate
    need gymnasium
}

with_gym() { with_python 'import copy, pickle, gymnasium as gym, numpy as np; ID = "engine2048:Engine2048-v0"'; }

@test "the Gymnasium environment passes check_env, and plays its seed's game under wrappers" {
    with_gym <<'END'
from gymnasium import wrappers
from gymnasium.utils.env_checker import check_env

for settings in {}, {"size": (2, 3), "four": 50, "render_mode": "rgb_array"}:
    with gym.make(ID, **settings) as env:
        check_env(env.unwrapped)

with wrappers.RecordEpisodeStatistics(gym.make(ID, render_mode="ansi")) as env, Engine() as engine:
    (board, info), game, over = env.reset(seed=42), engine.new(42), False
    assert info["seed"] == 42 and env.render() == "0 0 2 0\n0 0 0 0\n0 0 0 2\n0 0 0 0\n"
    env.action_space.seed(1)
    while not over:
        action = env.action_space.sample(mask=info["action_mask"])
        assert env.unwrapped.afterstates()[2][action]
        board, reward, over, truncated, info = env.step(action)
        game = engine.move("LRUD"[action])
        assert tiles(board) == game["board"] and not truncated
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

@test "the Gymnasium vector is seeded, stepped and truncated as Gymnasium's own vectors are" {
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
seeds = results[0][1]["seed"].tolist()
assert results[6][3].all()
for mode in "sync", "async":
    theirs = run(mode, seeds)[0]
    assert data_equivalence(results[:-1], theirs[:-1], exact=True) and results[-1] == theirs[-1]
assert data_equivalence(later, run(None, 5)[1]) and not data_equivalence(later, run(None, 6)[1])

# 2x2 games end both ways within ten steps, and so at different times.
for options in None, {"boards": [[5, 0], [0, 0]]}:
    envs = gym.make_vec(ID, 16, max_episode_steps=10, size=2)
    envs = wrappers.DictInfoToList(wrappers.RecordEpisodeStatistics(envs))
    envs.action_space.seed(1)
    boards, infos = envs.reset(seed=1, options=options)
    ended, steps, endings = np.zeros(16, bool), np.zeros(16), np.zeros(2)
    for _ in range(80):
        seeds = np.array([info["seed"] for info in infos])
        actions, after = envs.action_space.sample(), envs.unwrapped.afterstates()[0]
        after = after[range(16), actions]
        boards, rewards, over, truncated, infos = envs.step(actions)
        assert boards in envs.observation_space
        assert ((boards == after) | (after == 0))[~ended].all()   # unfinished games go on
        assert ((boards[ended] > 0).sum(axis=(1, 2)) == (1 if options else 2)).all()
        assert [info["seed"] for info in infos] == (seeds + 16 * ended).tolist()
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

@test "the Gymnasium vector's masks suit sample, and reset_mask restarts games and step counts" {
    with_gym <<'END'
envs = gym.make_vec(ID, 50, max_episode_steps=3)
_, info = envs.reset(seed=1, options={"boards": np.diag([1, 0, 0, 0])})
for mask in info["action_mask"], envs.unwrapped.action_masks(), tuple(info["action_mask"]):
    actions = envs.action_space.sample(mask=mask)
    assert actions in envs.action_space and set(actions) == {1, 3}
some = np.arange(50) % 2 == 0
before = envs.step(actions)[0]
boards, _ = envs.reset(options={"reset_mask": some})
assert (boards[~some] == before[~some]).all() and (boards[some] == np.diag([1, 0, 0, 0])).all()
assert plain([envs.step(actions)[3] for _ in range(3)]) == plain([some & False, ~some, some])

# A game that was cut short and then reset by hand is not started again by the next step.
seeds = envs.reset(options={"reset_mask": some})[1]["seed"]
assert (envs.step(actions)[4]["seed"] == seeds).all()
envs.close()
END
}

@test "a copy or pickle of either Gymnasium environment, with its wrappers, plays on alike" {
    with_gym <<END
from pathlib import Path

def midgame():
    one = gym.make(ID, size=3, max_episode_steps=9)
    many = gym.make_vec(ID, 2, size=2, max_episode_steps=9)
    for env, action in (one, 0), (many, [0, 2]):
        env.reset(seed=1)
        env.step(action)
    return one, many

def future(one, many):
    steps = [(one.step(turn % 4), many.step([turn % 4] * 2)) for turn in range(40)]
    return plain([steps, one.reset(), many.reset()])

expected, envs = future(*midgame()), midgame()
stored = [pickle.loads(Path(f"$ROOT/tests/samples/gym-env-{n}.pickle").read_bytes()) for n in (1, 2)]
for twins in copy.deepcopy(envs), pickle.loads(pickle.dumps(envs)), envs, *stored:
    assert future(*twins) == expected
bare = envs[0].unwrapped
assert plain(copy.copy(bare).step(1)) == plain(bare.step(1))
for env in bare, envs[1]:
    names = private_names(pickle.dumps(env.__getstate__()["engine2048"]))
    names |= {name for name in env.__getstate__() if name.startswith("_")}
    assert names <= {"_reconstruct", "_np_random", "_np_random_seed"}  # NumPy's and Gymnasium's
END
}

@test "an rgb_array frame shows each tile in its place, and no two values look alike" {
    with_gym <<'END'
board = np.arange(32).reshape(4, 8) % 31
with gym.make(ID, size=(4, 8), render_mode="rgb_array") as env:
    env.reset(options={"boards": board})
    frame = env.render()
assert frame.dtype == np.uint8 and frame.shape == (464, 912, 3)
cells = [cell for row in np.split(frame[16:, 16:], 4) for cell in np.split(row, 8, axis=1)]
assert (cells[0] == cells[31]).all()
assert len({(cell != cell[0, 0]).any(axis=2).tobytes() for cell in cells}) == 31  # the digits alone
envs = gym.make_vec(ID, 2, size=(4, 8), render_mode="rgb_array")
envs.reset(options={"boards": board})
assert plain(envs.render()) == plain([frame, frame])
envs.close()
END
}

@test "both Gymnasium environments truncate a policy that is stuck on a null move" {
    with_gym <<'END'
stuck = {"boards": np.diag([1, 0, 0, 0])}
for settings, limit in ({}, 100), ({"max_null_moves": 1}, 1):
    env = gym.make(ID, **settings)
    for _ in range(2):
        env.reset(options=stuck)
        assert [env.step(0)[3] for _ in range(limit)] == [False] * (limit - 1) + [True]
    assert env.action_space.sample(mask=env.unwrapped.action_masks()) in (1, 3)

# Both limits at once still start just one new game.
for most_steps in 3, 4, 9:
    envs = gym.make_vec(ID, 2, max_null_moves=3, max_episode_steps=most_steps)
    seeds = envs.reset(options=stuck)[1]["seed"]
    steps = [envs.step([0, 2]) for _ in range(8)]
    assert [step[3].tolist() for step in steps] == [[n % 4 == 2] * 2 for n in range(8)]
    assert (steps[-1][4]["seed"] == seeds + 4).all()
END
}

@test "an environment reset to a board with a new seed cannot foresee the real game's spawns" {
    with_gym <<'END'
env, scratch = gym.make(ID), gym.make(ID)
foreseen = {"copy": 0, "reset": 0}
for seed in range(100):
    board, info = env.reset(seed=seed)
    action = info["action_mask"].argmax()
    twin = copy.deepcopy(env)
    scratch.reset(seed=1000 + seed, options={"boards": board})
    real = env.step(action)[0]
    foreseen["copy"] += (twin.step(action)[0] == real).all()
    foreseen["reset"] += (scratch.step(action)[0] == real).all()
assert foreseen["copy"] == 100 and foreseen["reset"] < 20  # a guess is right one time in 17
END
}

@test "the adapter for stable-baselines3 starts a game again in the step that ends it" {
    with_gym <<END
import sys, types
from unittest.mock import Mock

# A stand-in for the library, which is too large for CI. The longer checks run the real one.
class VecEnv:
    def __init__(self, num_envs, observation_space, action_space):
        self.num_envs, self.observation_space, self._seeds = num_envs, observation_space, [5]
    def _reset_seeds(self): self._seeds = [None]
    def _get_indices(self, indices): return range(self.num_envs)

for name in "", ".common.evaluation", ".common.vec_env":
    sys.modules["stable_baselines3" + name] = Mock(VecEnv=VecEnv)
sys.path.append("$ROOT/examples")
from sb3_env import GameVecEnv

env, endings = GameVecEnv(8, size=2, max_null_moves=4), set()
assert env.reset()[0] in env.observation_space
for actions in np.random.default_rng(1).integers(4, size=(200, 8)):
    env.step_async(actions)
    boards, rewards, done, infos = env.step_wait()
    assert np.stack(env.env_method("action_masks")).any(axis=1).all()
    assert [bool(info) for info in infos] == done.tolist()
    for board, info in zip(boards[done], filter(None, infos)):
        can_move = env.games.afterstates(info["terminal_observation"])[2].any()
        assert np.count_nonzero(board) == 2 and info["TimeLimit.truncated"] == can_move
        endings.add(can_move)
assert endings == {False, True}
END
}
