"""Holds the manual and the packages' types to the table of commands, which comes on standard input.

schema.py manual | python     prints what differs, and so nothing if all is well
schema.py typescript          prints a module that compiles only if the types are the table's
"""

import json
import re
import sys
import typing
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TABLE = json.load(sys.stdin)
PROSE = "help"  # its data lines are for people, and have no schema

# ---- The manual ----


def sections():
    """The text under the heading of each command, without its examples."""
    found = {}
    for page in ("protocol.md", "docs/analysis.md"):
        text = re.sub(r"```.*?```", "", (ROOT / page).read_text(), flags=re.S)
        for heading, body in re.findall(r"^### (.*?)\n(.*?)(?=^##|\Z)", text, re.M | re.S):
            for command in re.findall(r"`([a-z]+)", heading):
                found[command] = body
    return found


def manual():
    texts = sections()
    state = re.search(r"\*\*STATE\*\*:\n\n(.*?)\n\n", (ROOT / "protocol.md").read_text(), re.S)
    state = " ".join(f"{name}=N" for name in re.findall(r"^\| `(\w+)`", state[1], re.M))
    for command, lines in TABLE.items():
        text = texts[command].replace("STATE", state)
        for other in re.findall(r"replies as `(\w+)` does", text):
            text += texts[other]
        # The commands under one heading share its text.
        fellows = [TABLE[name] for name in TABLE if texts[name] == texts[command]]
        for kind, fields in lines.items():
            names = [field["name"] for field in fields if field["kind"] != "grid"]
            # A line may be shown in pieces, so each field need only be somewhere.
            for name in names:
                if not re.search(rf"[ `]{name}[=`]", text):
                    yield f"{command}: the manual lacks {name} of {kind}"
            if not re.search(rf"`{kind}[ `]", text) and kind != "ok":
                yield f"{command}: the manual lacks the line {kind}"
            orders = [[field["name"] for field in fellow.get(kind, [])] for fellow in fellows]
            for shown in re.findall(rf"`{kind} ([^`]*)`", text):
                shown = re.findall(r"(\w+)=", shown)
                if not any(shown == [name for name in order if name in shown] for order in orders):
                    yield f"{command}: the manual shows {kind} with {shown}, not {names}"


# ---- Python ----


def python_shape(hint):
    """A type in the table's words: its kind, whether it may be None, and its words."""
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Union:
        (some,) = [part for part in parts if part is not type(None)]
        return (python_shape(some)[0], True, None)
    if origin is typing.Literal:
        return ("string", False, set(parts))
    plain = {int: "number", str: "string", list[int]: "cell", list[list[int]]: "board"}
    return (plain.get(hint) or hint.__name__.lower(), False, None)


def compare_class(where, reply, fields):
    hints = typing.get_type_hints(reply)
    names = set(hints) - {"ok", "kind", "lines"}
    for name in names ^ {field["name"] for field in fields}:
        yield f"{where}: only one of Python and the table has {name}"
    for field in fields:
        name = field["name"]
        if name in names:
            kind, nullable, words = python_shape(hints[name])
            actual = (kind, nullable, name in reply.__optional_keys__)
            if actual != (
                field["kind"].replace("grid", "board"),
                field["nullable"],
                field["optional"],
            ):
                yield f"{where}: {name} is {actual} in Python"
            if words and field["words"] and words != set(field["words"].split()):
                yield f"{where}: {name} has the words {words} in Python"


def python():
    sys.path.insert(0, str(ROOT / "clients/python"))
    from engine2048 import Engine, replies

    untyped = {"format", "stop", "quit", PROSE}  # these have no reply worth a type
    for command, lines in TABLE.items():
        if command in untyped:
            continue
        # Of a method's reply types, the first is the one that has every kind of line.
        returned = getattr(Engine, command).__annotations__["return"]
        reply = getattr(replies, re.match(r"replies\.(\w+)", returned)[1])
        classes = {"ok": reply}
        for item in typing.get_args(typing.get_type_hints(reply).get("lines")):
            for line in typing.get_args(item) or [item]:
                classes |= dict.fromkeys(typing.get_args(typing.get_type_hints(line)["kind"]), line)
        if set(classes) != set(lines):
            yield f"{command}: Python has the lines {sorted(classes)}"
            continue
        for kind, fields in lines.items():
            yield from compare_class(f"{command}, {kind}", classes[kind], fields)


# ---- TypeScript ----

TYPES = {
    "number": "number",
    "string": "string",
    "board": "number[][]",
    "grid": "number[][]",
    "cell": "[number, number]",
    "spawn": "{ at: [number, number]; tile: number }",
}

# A package may know more of a string than the table does, such as that it is one of four letters.
PRELUDE = """
type Wide<T> = T extends string ? string : T;
type Fields<T> = { [Name in keyof T as Exclude<Name, "ok" | "kind" | "lines">]: Wide<T[Name]> };
type Both<A, B> = [A, B] extends [B, A] ? true : false;
type Same<A, B> = Both<[A, keyof A], [B, keyof B]>;
type Line<Reply> = Reply extends { lines: (infer Each)[] } ? Each : never;
type Kind<Each> = Each extends { kind: infer Word } ? Word : never;
type Only<Each, Word> = Each extends unknown ? (Word extends Kind<Each> ? Each : never) : never;
"""


def typescript():
    def union(words):
        return " | ".join(map(json.dumps, words)) or "never"

    yield f'import type {{ Replies }} from "{ROOT}/clients/js/replies.mjs";{PRELUDE}'
    yield f"export const commands: Both<keyof Replies, {union(TABLE)}> = true;"
    for command, lines in TABLE.items():
        reply = f'Replies["{command}"]'
        if command != PROSE:
            kinds = union(kind for kind in lines if kind != "ok")
            yield f"export const {command}_lines: Both<Kind<Line<{reply}>>, {kinds}> = true;"
        for kind, fields in lines.items():
            line = reply if kind == "ok" else f'Only<Line<{reply}>, "{kind}">'
            shape = "; ".join(
                f"{field['name']}{'?' * field['optional']}: "
                + TYPES[field["kind"]]
                + " | null" * field["nullable"]
                for field in fields
            )
            yield f"export const {command}_{kind}: Same<Fields<{line}>, {{ {shape} }}> = true;"
            for field in fields:
                if field["words"]:
                    both = f'Both<{line}["{field["name"]}"], {union(field["words"].split())}>'
                    yield f"export const {command}_{kind}_{field['name']}: {both} = true;"


for line in {"manual": manual, "python": python, "typescript": typescript}[sys.argv[1]]():
    print(line)
