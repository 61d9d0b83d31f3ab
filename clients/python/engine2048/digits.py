"""Converts between NumPy arrays and the digits that the engine's batch commands use.

A cell is one digit, 0 to 9 and then a to z, which gives the exponent of its tile. Each field of a
reply has a fixed width for each board, so NumPy can convert all the boards at once.

The decoders overwrite their input. A large temporary array would cost more in page faults than the
decoding itself.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

Digits = NDArray[np.uint8]
Boards = NDArray[np.uint8]
Rewards = NDArray[np.float64]
Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]

MAX_EXPONENT = 30  # of a tile that is given to the engine

# These are arrays because a NumPy operation starts faster on an array than on a Python number.
# LETTER_GAP is the number of ASCII characters between 9 and a.
ZERO, NINE, LETTER_GAP = (np.array(n, np.uint8) for n in (ord("0"), 9, ord("a") - ord("9") - 1))
JOIN_PAIR = np.array(0x1001, np.uint16)

LETTERS = np.frombuffer(b"LRUD", np.uint8)
ACTIONS = np.zeros(128, np.int64)
ACTIONS[LETTERS] = range(4)

# The action mask for each hex digit of `legal`, by its ASCII code.
MASKS = np.zeros((128, 4), np.bool_)
MASKS[list(b"0123456789abcdef")] = np.arange(16)[:, None] >> np.arange(4) & 1


def check_boards(boards: ArrayLike) -> Boards:
    given = np.asarray(boards)
    if given.ndim < 2 or 0 in given.shape[-2:]:
        raise ValueError(f"boards have the shape (..., rows, columns), not {given.shape}")
    if given.dtype.kind not in "iu":
        raise ValueError(f"boards hold integers, not {given.dtype}")
    if given.size and (given.max() > MAX_EXPONENT or given.dtype.kind == "i" and given.min() < 0):
        wrong = given[(given < 0) | (given > MAX_EXPONENT)][0]
        raise ValueError(f"boards hold exponents, 0 to {MAX_EXPONENT} (11 for 2048), not {wrong}")
    return given.astype(np.uint8, copy=False)


def write_cells(values: Boards) -> memoryview:
    values = values.ravel()
    digits = (values > NINE).view(np.uint8)
    digits *= LETTER_GAP
    digits += values
    digits += ZERO
    return digits.data


def write_actions(actions: ArrayLike, count: int) -> bytes:
    chosen = np.asarray(actions)
    if chosen.shape != (count,) or chosen.dtype.kind not in "iu":
        raise ValueError(f"step needs {count} integers, not {chosen!r}")
    if not 0 <= int(np.bitwise_or.reduce(chosen)) < len(LETTERS):
        raise ValueError("an action is 0 (left), 1 (right), 2 (up) or 3 (down)")
    return LETTERS.take(chosen.astype(np.intp, copy=False), mode="clip").tobytes()


def split(reply: bytearray, size: int) -> tuple[Digits, Digits, Digits]:
    """Returns the values of a reply's three fields, as views into its buffer."""
    text = np.frombuffer(reply, np.uint8)
    first = reply.index(b"=") + 1
    first_end = reply.index(b" ", first)
    second = reply.index(b"=", first_end) + 1
    second_end = reply.index(b" ", second)
    third = reply.index(b"=", second_end) + 1
    return text[first:first_end], text[second:second_end], text[third : size - 1]


def read_cells(digits: Digits) -> Boards:
    digits -= ZERO
    return _close_gap(digits)


def _close_gap(distances: Digits, out: Boards | None = None) -> Boards:
    """Returns the values of digits from which ord("0") has been subtracted."""
    values: Boards = np.subtract(distances, LETTER_GAP, out)
    np.minimum(values, distances, out=values)  # 0 to 9 have wrapped around, and so are larger
    return values


def read_masks(digits: Digits) -> Flags:
    return MASKS.take(digits, axis=0, mode="clip")


class BoardsReader:
    """Decodes `ok cells=… legal=… gain=…` in a buffer that is reused for replies of one shape.

    Starting a NumPy operation costs as much as running it, so all the views are made once.
    """

    def __init__(self, buffer: bytearray, size: int, shape: tuple[int, ...]) -> None:
        self.buffer, self.shape = buffer, shape
        cells, self.legal, self._gains = split(buffer, size)
        self._text, self._cells = np.frombuffer(buffer, np.uint8, size), cells.reshape(shape)
        scratch = np.empty(len(self._gains) + 1, np.uint8)
        self._values = scratch[:-1]
        self._pairs, self._shifted = self._values.view("<u2"), scratch[1:].view("<u2")
        self._bytes = np.empty(len(self._pairs), np.uint8)
        self._numbers = self._bytes.view(">u4").reshape(shape[:-2])

    def read(self) -> tuple[Boards, Rewards, Flags]:
        """Returns the boards, the gains and the action masks.

        Afterwards `legal` is the number 0 for each lost board, and not 0 for any other.
        """
        masks = read_masks(self.legal)
        self._text -= ZERO
        boards = _close_gap(self._cells)
        # This decodes the gains from hex in a fraction of the time of bytes.fromhex. Take each pair
        # of digits as one 16-bit number. Multiplying that by 0x1001 puts 16 * first + second into
        # its high byte. `_shifted` views the same memory one byte on, so narrowing it to 8 bits
        # picks out those bytes, and does so faster than a slice with a stride.
        _close_gap(self._gains, self._values)
        self._pairs *= JOIN_PAIR
        self._bytes[:] = self._shifted
        return boards, self._numbers.astype(np.float64), masks


def read_values(digits: Digits) -> Integers:
    """Decodes each group of six hex digits as one number."""
    return read_cells(digits).reshape(-1, 6) @ 16 ** np.arange(5, -1, -1, dtype=np.int64)
