# Tests the Python package as users install it. `make wheel-test` builds the wheel and runs this
# file.
load ../../helpers

setup() {
    isolate
    need gymnasium git
    unset ENGINE PYTHONPATH
    export CFLAGS=-O0 PIP_NO_INDEX=1 PIP_NO_CACHE_DIR=1
    VERSION=$(sed -n 's/.*ENGINE_VERSION "\(.*\)"/\1/p' "$ROOT/lib/version.h")
}

# install PIP-ARGUMENT...: installs into a new virtual environment, which also sees the packages of
# $PYTHON.
install() {
    "$PYTHON" -m venv --system-site-packages --without-pip 'my venv'
    'my venv/bin/python' -m pip install --quiet --no-build-isolation "$@"
}

# Copies the project's working files, without anything that was built, to ./project.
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

@test "the installed wheel plays a game, and is tagged for one platform" {
    local wheel=("$ROOT/.build/2048_engine-$VERSION"-py3-none-*.whl)
    lacks "${wheel[*]}" any.whl
    install "${wheel[@]}"
    plays
    grep -qx 'Root-Is-Purelib: false' 'my venv'/lib/*/site-packages/2048_engine-*/WHEEL
}

@test "on macOS, the wheel has a tag that pip takes on that machine" {
    "$PYTHON" - "$ROOT/clients/python/setup.py" <<'END'
import runpy, sys
from unittest.mock import patch
from pip._vendor.packaging.tags import mac_platforms

for python, machine in ("14.5-arm64", "arm64"), ("10.9-universal2", "arm64"), ("13.6-x86_64", "x86_64"):
    with patch("platform.machine", lambda: machine), patch("setuptools.setup"):
        names = runpy.run_path(sys.argv[1])
        command = names["BuildWheel"](names["NotPure"]())
        command.plat_name, command.plat_name_supplied = f"macosx-{python}", True
        command.root_is_pure = True
        tag = command.get_tag()[2]
    assert tag in mac_platforms((14, 5), machine) and tag.endswith(machine), tag
END
}

@test "each example of docs/python.md runs and passes mypy" {
    install "$ROOT/.build/2048_engine-$VERSION"-*.whl
    awk '/^```/ { out = $0 == "```python" ? "example_" NR ".py" : ""; next } out { print >out }' \
        "$ROOT/docs/python.md"
    grep -q make_vec example_*.py
    local example
    for example in example_*.py; do 'my venv/bin/python' -W error "$example"; done
    "$PYTHON" -m mypy --strict --python-executable 'my venv/bin/python' \
        --cache-dir "$ROOT/.mypy_cache" example_*.py
}

@test "with an old Gymnasium the package imports, and gymnasium.make names the version needed" {
    install "$ROOT/.build/2048_engine-$VERSION"-*.whl
    local version folder
    for version in 0.26 1.0; do
        folder=$(find "$ROOT/.build/gymnasium-$version/" -type d -name gymnasium | head -n 1)
        [ -n "$folder" ] || skip_without "Gymnasium $version, which .ci/run installs"
        PYTHONPATH=${folder%/*} run -1 'my venv/bin/python' -c '
import gymnasium, engine2048
print(engine2048.Engine().new(42)["legal"], engine2048.VectorEnv(3).reset()[0].shape)
gymnasium.make("Engine2048-v0")'
        contains "$output" 'LRUD (3, 4, 4)' "needs Gymnasium 1.1 or later, and $version is installed"
    done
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

@test "the Python package installs from a git URL, and plays a game" {
    copy_project
    git -C project init -q
    git -C project add .
    git -C project -c user.name=Test -c user.email=test@example.com commit -qm Test
    install "git+file://$PWD/project#subdirectory=clients/python"
    rm -rf project
    plays
}

@test "the Python source distribution installs without the project, and plays a game" {
    copy_project
    (cd project/clients/python &&
        "$PYTHON" -c 'from setuptools import build_meta; build_meta.build_sdist("../../..")' >/dev/null)
    rm -rf project
    install ./*-"$VERSION".tar.gz
    plays
}
