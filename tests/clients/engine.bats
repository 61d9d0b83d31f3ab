# The Python package's Engine.
load ../helpers
load python

setup() {
    isolate
    need python3
}

@test "Engine takes real values, and never sends two commands" {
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

@test "each method sends its command, and the reply has just the fields of its type" {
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
        assert fits(reply, eval(method.__annotations__["return"])), reply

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
    check("new 1 size=7 play=LDRU", 1, size=7, play="LDRU")
    check("review depth=1 all=yes", depth=1, all=True)
    check("new cells=1221", cells="1221")
    check("move L", "L")
    check("solve goal=8", goal=8)
    check("hint")
END
}

@test "Engine sends more commands at once than the pipes hold" {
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

@test "stop cuts a command short, and at no moment puts the replies out of step" {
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

@test "an engine that is missing, dies or is interrupted is a clear error, never another's reply" {
    # This engine interrupts its caller before it answers.
    cat >interrupting <<'END'
#!/bin/sh
read -r line && kill -USR1 $PPID && read -r next
printf '%s\n' "$line" "$next" | "$ENGINE" --json
END
    printf '#!/bin/sh\nread -r line && kill -9 $$\n' >dying
    chmod +x interrupting dying
    with_python 'import pickle, signal' <<'END'
from concurrent.futures import ThreadPoolExecutor

raises("cannot start the engine './missing': No such file", Engine, "./missing", kind=FileNotFoundError)
error = raises("'./dying' has stopped, by signal 9", Engine("./dying").new, 1, kind=BrokenPipeError)
for error in error, EngineError("io", "full", [{}]):
    again = pickle.loads(pickle.dumps(error))
    assert (type(again), str(again), vars(again)) == (type(error), str(error), vars(error))

signal.signal(signal.SIGUSR1, signal.default_int_handler)
with Engine("./interrupting") as engine:
    raises("", engine.new, 1, kind=KeyboardInterrupt)
    raises("an earlier call did not finish", engine.new, 2, kind=EngineLost)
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

@test "Ctrl-C between two calls does not end the engine" {
    with_python 'import os, signal' <<'END'
os.setpgid(0, 0)  # as a shell does for a job
signal.signal(signal.SIGINT, lambda *_: None)
with Engine() as engine:
    engine.new(5)
    os.killpg(os.getpid(), signal.SIGINT)
    assert engine.status()["seed"] == "5"
END
}

@test "Engine closes while forked workers live, which have engines of their own" {
    with_python 'import multiprocessing' <<'END'
def play(seed):
    return int(engine.new(seed)["seed"])

engine = Engine()
engine.new(1)
with multiprocessing.get_context("fork").Pool(2) as workers:
    assert workers.map(play, range(2, 200)) == [*range(2, 200)]
    assert engine.status()["seed"] == "1"
    engine.close()
    engine.close()
END
}
