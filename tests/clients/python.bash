# What the tests of the Python package share.
export PYTHONPATH=$ROOT/clients/python:$ROOT/tests/clients PYTHONDONTWRITEBYTECODE=1

# with_python IMPORTS: runs them, and then standard input. A warning or a hang is a failure.
with_python() {
    { echo "from checks import *; from engine2048 import Engine, EngineError, EngineLost; $1" && cat; } >script.py
    timeout 60 "${PYTHON:-python3}" -W error script.py
}
