# Tests Engine, the Python package's class with one method for each command.
load ../helpers
load python

setup() {
    isolate
    need python3
}

@test "Python's Engine takes lists, tuples and arrays, and no value can add a second command" {
    need numpy
    with_python 'import numpy' <<'END'
rows = [[2, 2], [0, 4]]
with Engine() as engine:
    for board in rows, numpy.array(rows), list(numpy.array(rows)), (2, 2, 0, 4), "2,2/0,4":
        assert engine.new(board=board)["board"] == rows
    assert engine.new(numpy.uint64(2**64 - 1), size=(2, 3), four=0)["seed"] == str(2**64 - 1)
    assert (engine.status()["size"], engine.status()["four"]) == ("2x3", 0)
    assert engine.new(0, board=rows, play=["right", "down"])["score"] == 12
    engine.new(0, board=rows)
    raises("not one command", engine.move, "L\nquit")
    raises("not one command", engine.move, ["L\rquit"])
    raises("not one command", engine.ask, " # nothing")
    for seed in '1" size="5', "1 size=5", None:
        raises("bad-argument", engine.new, seed)
    assert raises("'X'", engine.move, "X", kind=EngineError).code == "bad-argument"
    assert engine.move(["left"])["gain"] == 4
    for moves in "", "RD":
        game = engine.new(7, size=3, play=moves)
        assert engine.new(**{k: v for k, v in engine.export().items() if k != "ok"}) == game
END
}

@test "each method of Python's Engine sends its command, and its reply fits its declared type" {
    with_python 'import typing; from engine2048 import replies' <<'END'
def fits(value, kind):
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Union:
        return any(fits(value, part) for part in parts)
    if origin is typing.Literal:
        return value in parts
    if origin is list:
        return isinstance(value, list) and all(fits(item, parts[0]) for item in value)
    if hasattr(kind, "__required_keys__"):
        fields = typing.get_type_hints(kind)
        return (isinstance(value, dict) and kind.__required_keys__ <= value.keys() <= fields.keys()
                and all(fits(value[name], fields[name]) for name in value))
    return type(value) is kind

with Engine(scores="scores", threads=2) as engine, Engine(scores="other") as twin:
    def check(command, *arguments, **options):
        method = getattr(engine, command.split()[0])
        reply = method(*arguments, **options)
        assert reply == twin.ask(command), command
        kinds = method.__annotations__["return"].split("|")
        assert fits(reply, eval(kinds[0 if options.get("all") else -1])), reply

    check("new 42 size=4 four=20 goal=64", 42, size=4, four=20, goal=64)
    check("move LDRUULDRLLDDRU", "LDRUULDRLLDDRU")
    check("undo 3", 3)
    check("redo 2", 2)
    for command in "board", "status", "peek", "events", "export", "version":
        check(command)
    check("hint depth=1", depth=1)
    check("playout 5 seed=3 length=9", 5, seed=3, length=9)
    check("submit Bob \"B\" O'Neil", "Bob \"B\" O'Neil")
    check("review 2 depth=1 all=yes", 2, depth=1, all=True)
    check("odds goal=32 games=9 depth=1 seed=5", goal=32, games=9, depth=1, seed=5)
    check("evaluate cells=11001234 size=2 four=50 depth=1", "11001234", size=2, four=50, depth=1)
    check("top 1 size=4 four=20 games=yes unique=yes", 1, size=4, four=20, games=True, unique=True)
    assert engine.top(size=4, four=20, name="Bob \"B\" O'Neil")["entries"] == 1
    check("new board=64,32,16/0,2,2/0,4,8 score=4", board="64,32,16/0,2,2/0,4,8", score=4)
    check("export")
    check("solve hold=3 at=1,2", hold=3, at=(1, 2))
    check("move RL", "RL")
    check("review from=1 hold=3 at=1,2", from_=1, hold=3, at=(1, 2))
    check("new 1 size=7 play=LDRU", 1, size=7, play="LDRU")
    check("review depth=1 all=yes", depth=1, all=True)
    check("new cells=1221", cells="1221")
    check("move L", "L")
    check("solve goal=8", goal=8)
    check("hint")
    check("review")
    check("batch 2 7 size=2 four=50 cells=1100", 2, 7, size=2, four=50, cells="1100")
    check("step LR", "LR")
    check("place 01 seeds=00000000000000ff", "01", seeds="00000000000000ff")
    check("lanes")
    check("expand cells=110022 size=2x3", "110022", size=(2, 3))
END
}

@test "Python's Engine.ask_many sends more commands at once than the pipes hold" {
    with_python <<'END'
with Engine() as engine:
    replies = engine.ask_many(f"new {seed} # {'.' * 300}" for seed in range(5000))
    assert [reply["seed"] for reply in replies] == [str(seed) for seed in range(5000)]
    assert engine.ask_many([]) == []
    raises("not one command", engine.ask_many, ["new 1", "# no reply"])
    raises("not a list", engine.ask_many, "status")
    assert engine.status()["seed"] == "4999"
    error = raises("bad-argument", engine.ask_many, ["new 7", "move X", "mvoe", "new 8"])
    assert [reply["ok"] for reply in error.replies] == [True, False, False, True]
    assert engine.status()["seed"] == "8"
END
}

@test "Python's Engine.stop cuts a command short, and never puts the replies out of step" {
    with_python 'import threading' <<'END'
done = threading.Event()
def keep_stopping():
    while not done.wait(0.0002):
        engine.stop()

with Engine() as engine:
    engine.new(1, size=8)
    stopper = threading.Thread(target=keep_stopping, daemon=True)
    stopper.start()
    for seed in range(300):
        assert engine.new(seed, size=8)["seed"] == str(seed)
        assert [reply["moves"] for reply in engine.ask_many(["status"] * 3)] == [0] * 3
    assert raises("stopped", engine.playout, 10_000_000, length=1_000_000).code == "stopped"
    done.set()
    stopper.join()
    assert engine.status()["seed"] == "299"
END
}

@test "Ctrl-C in a call of Python's Engine stops the command and keeps the game, at any moment" {
    with_python 'import random, signal' <<'END'
def interrupt(seconds, call, *arguments, **options):
    def run():
        signal.setitimer(signal.ITIMER_REAL, seconds)
        while True:
            call(*arguments, **options)
    raises("", run, kind=KeyboardInterrupt)

signal.signal(signal.SIGALRM, signal.default_int_handler)
ENDLESS = "playout 10000000 length=1000000"
with Engine() as engine:
    engine.new(7, size=8, play="LDRU")
    game = engine.status()
    interrupt(0.05, engine.ask, ENDLESS)
    assert engine.status() == game
    interrupt(0.05, engine.ask_many, ["status", ENDLESS, ENDLESS, "new 1"])
    assert engine.status() == game

    # These land in the middle of writes, of reads, and of catching up after the last one.
    for command in "board", "batch 20000 1", "expand cells=" + "1100" * 100_000:
        for _ in range(60):
            for _ in range(2):
                interrupt(random.uniform(1e-5, 2e-3), engine.ask, command)
            assert engine.status() == game
END
}

@test "Python's Engine raises a clear error if its process is missing, dead or out of step" {
    printf '#!/bin/sh\nread -r line && kill -9 $$\n' >dying
    chmod +x dying
    with_python 'import pickle' <<'END'
from concurrent.futures import ThreadPoolExecutor

raises("cannot start the engine './missing': No such file", Engine, "./missing", kind=FileNotFoundError)
error = raises("'./dying' has stopped, by signal 9", Engine("./dying").new, 1, kind=BrokenPipeError)
for error in error, EngineError("io", "full", [{}]):
    again = pickle.loads(pickle.dumps(error))
    assert (type(again), str(again), vars(again)) == (type(error), str(error), vars(error))

with Engine() as engine:
    engine.ask("quit")
    raises("has stopped", engine.status, kind=EngineLost)
with Engine() as engine:
    raises("not due", engine.ask, "format text", kind=EngineLost)
with Engine() as engine, ThreadPoolExecutor(4) as threads:
    assert [int(game["seed"]) for game in threads.map(engine.new, range(300))] == [*range(300)]
raises("closed", engine.status, kind=EngineLost)
END
}

@test "Ctrl-C between two calls of Python's Engine does not end its process" {
    with_python 'import os, signal' <<'END'
os.setpgid(0, 0)  # as a shell does for a job
signal.signal(signal.SIGINT, lambda *_: None)
with Engine() as engine:
    engine.new(5)
    os.killpg(os.getpid(), signal.SIGINT)
    assert engine.status()["seed"] == "5"
END
}

@test "Python's Engine closes while forked workers live, and each fork has its own process" {
    with_python 'import multiprocessing' <<'END'
def play(seed):
    return int(engine.new(seed)["seed"])

def status():
    return engine.status()

engine = Engine()
engine.new(1)
with multiprocessing.get_context("fork").Pool(2) as workers:
    raises("a fork gets a new engine", workers.apply, status, kind=EngineError)
    assert workers.map(play, range(2, 200)) == [*range(2, 200)]
    assert engine.status()["seed"] == "1"
    engine.close()
    engine.close()
END
}
