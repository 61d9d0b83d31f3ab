# The Python package as users install it. `make wheel-test` builds the wheel, and runs this.
load ../../helpers

setup() {
    isolate
    need gymnasium git
    unset ENGINE PYTHONPATH
    export CFLAGS=-O0 PIP_NO_INDEX=1 PIP_NO_CACHE_DIR=1
    VERSION=$(sed -n 's/.*ENGINE_VERSION "\(.*\)"/\1/p' "$ROOT/lib/version.h")
}

# install PIP-ARGUMENT...: into a new environment, which sees the packages of $PYTHON.
install() {
    "$PYTHON" -m venv --system-site-packages --without-pip 'my venv'
    'my venv/bin/python' -m pip install --quiet --no-build-isolation "$@"
}

# The files of the project as they are now, and nothing that was built.
copy_project() {
    mkdir project
    (cd "$ROOT" && git ls-files -z --cached --others --exclude-standard |
        tar --null --ignore-failed-read -T - -cf -) | tar -xf - -C project
}

plays() {
    same "$(PATH="$PWD/my venv/bin" 2048-engine --version)" "2048-engine $VERSION"
    PATH=/nowhere 'my venv/bin/python' -W error - "$VERSION" <<'END'
import importlib.metadata, sys
import gymnasium
from gymnasium.utils.env_checker import check_env

with gymnasium.make("engine2048:Engine2048-v0") as env:
    check_env(env.unwrapped)

from engine2048 import Engine, find_engine

assert "my venv" in find_engine() and importlib.metadata.version("2048-engine") == sys.argv[1]
with Engine() as engine:
    game = engine.new(42)
    while game["state"] != "over":
        game = engine.move(game["legal"][0])
assert (game["score"], game["moves"]) == (556, 73)
END
}

@test "the wheel plays, and is for one kind of machine" {
    local wheel=("$ROOT/.build/2048_engine-$VERSION"-py3-none-*.whl)
    lacks "${wheel[*]}" any.whl
    install "${wheel[@]}"
    plays
}

@test "Engine needs neither NumPy nor Gymnasium, and its types catch a misspelt field" {
    "$PYTHON" -m venv --without-pip bare
    "$PYTHON" -m pip --python bare/bin/python install --quiet "$ROOT/.build/2048_engine-$VERSION"-*.whl
    run -0 bare/bin/python -c 'import engine2048; print(engine2048.Engine().new(42)["legal"])'
    same "$output" LRUD
    run -1 bare/bin/python -c 'from engine2048 import VectorEnv'
    contains "$output" numpy
    cat >bot.py <<'END'
from engine2048 import Engine

score: int = Engine().new(42)["score"]
Engine().move("L")["scoer"]
END
    run -1 "$PYTHON" -m mypy --strict --python-executable bare/bin/python bot.py
    contains "$output" 'bot.py:4: error' '"scoer"' 'Found 1 error'
}

@test "an install from a git URL plays" {
    copy_project
    git -C project init -q
    git -C project add .
    git -C project -c user.name=Test -c user.email=test@example.com commit -qm Test
    install "git+file://$PWD/project#subdirectory=clients/python"
    rm -rf project
    plays
}

@test "the source distribution builds alone" {
    copy_project
    (cd project/clients/python &&
        "$PYTHON" -c 'from setuptools import build_meta; build_meta.build_sdist("../../..")' >/dev/null)
    rm -rf project
    install ./*-"$VERSION".tar.gz
    plays
}
