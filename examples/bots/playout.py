#!/usr/bin/env python3
"""Asks a second engine which move does best when the game is played on at random.

./engine match 'examples/bots/playout.py 100'      # the playouts for each move
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any


def find_engine() -> str:
    """$ENGINE, else the project's build, else the installed program."""
    built = Path(__file__).resolve().parent.parent.parent / "engine"
    return os.environ.get("ENGINE") or (str(built) if built.is_file() else "2048-engine")


def parse(line: str) -> Any:
    """A state's fields, from text or from JSON."""
    return json.loads(line) if line[0] == "{" else dict(word.split("=") for word in line.split())


def ask(engine: "subprocess.Popen[str]", command: str) -> Any:
    assert engine.stdin and engine.stdout
    print(command, file=engine.stdin, flush=True)
    reply = json.loads(engine.stdout.readline())
    if not reply["ok"]:
        sys.exit(reply["message"])
    return reply


def main() -> None:
    playouts = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    pipe = subprocess.PIPE
    with subprocess.Popen([find_engine(), "--json"], stdin=pipe, stdout=pipe, text=True) as engine:
        for state in map(parse, sys.stdin):
            if state["state"] != "over":
                ask(engine, f"new board={state['board']}")
                print(ask(engine, f"playout {playouts} seed={state['moves']}")["move"], flush=True)


if __name__ == "__main__":
    main()
