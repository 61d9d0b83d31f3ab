#!/usr/bin/env python3
"""A bot for `engine match`. It asks its own engine which move does best in random playouts.

./engine match 'examples/bots/playout.py 100'      # 100 playouts for each legal move
"""

import json
import sys
from pathlib import Path
from typing import Any

# In a checkout, the package need not be installed.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent.parent / "clients/python"))
from engine2048 import Engine, EngineError


def parse(line: str) -> Any:
    """A state's fields, from text or from JSON."""
    return json.loads(line) if line[0] == "{" else dict(word.split("=") for word in line.split())


def main() -> None:
    playouts = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    try:
        with Engine() as engine:
            for state in map(parse, sys.stdin):
                if state["state"] != "over":
                    engine.new(board=state["board"])
                    print(engine.playout(playouts, seed=state["moves"])["move"], flush=True)
    except (EngineError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
