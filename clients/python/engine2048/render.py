"""Draws a board of exponents, as text or as a picture."""

from __future__ import annotations

import colorsys
import functools

import numpy as np
from numpy.typing import NDArray

from .digits import Boards

Picture = NDArray[np.uint8]

TILE, GAP = 96, 16  # in pixels; video codecs like multiples of 16
BACKGROUND, EMPTY, DARK, LIGHT = (52, 56, 66), (72, 77, 90), (30, 32, 38), (255, 255, 255)

FONT = """
.###. ..#.. .###. ####. ...#. ##### .###. ##### .###. .###.
#...# .##.. #...# ....# ..##. #.... #.... ....# #...# #...#
#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...#
#...# ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. .####
#...# ..#.. ..#.. ....# ##### ....# #...# ..#.. #...# ....#
#...# ..#.. .#... ....# ...#. #...# #...# ..#.. #...# ....#
.###. .###. ##### ####. ...#. .###. .###. ..#.. .###. .###.
"""
GLYPHS = np.array([[dot == "#" for dot in f"{row} "] for row in FONT.split("\n")[1:-1]])


def text(board: Boards) -> str:
    """The tiles in columns, as the engine's `board` prints them."""
    rows = [[str(1 << tile if tile else 0) for tile in row] for row in board.tolist()]
    width = max(len(tile) for row in rows for tile in row)
    return "".join(" ".join(tile.rjust(width) for tile in row) + "\n" for row in rows)


def picture(board: Boards) -> Picture:
    """The board as an RGB image, in the shape (height, width, 3)."""
    height, width = (GAP + side * (TILE + GAP) for side in board.shape)
    pixels = np.full((height, width, 3), BACKGROUND, np.uint8)
    for (row, column), exponent in np.ndenumerate(board):
        top, left = GAP + row * (TILE + GAP), GAP + column * (TILE + GAP)
        pixels[top : top + TILE, left : left + TILE] = _tile(int(exponent))
    return pixels


@functools.cache
def _tile(exponent: int) -> Picture:
    if exponent == 0:
        return np.full((TILE, TILE, 3), EMPTY, np.uint8)
    lightness = max(0.92 - 0.06 * exponent, 0.34)
    colour = colorsys.hls_to_rgb((0.17 - 0.045 * exponent) % 1, lightness, 0.75)
    pixels = np.full((TILE, TILE, 3), [round(255 * part) for part in colour], np.uint8)

    glyphs = GLYPHS.reshape(7, 10, 6)[:, list(map(int, str(1 << exponent)))]
    dots = glyphs.reshape(7, -1)[:, :-1]
    scale = min((TILE - 8) // dots.shape[1], 6)
    ink = dots.repeat(scale, axis=0).repeat(scale, axis=1)
    top, left = ((TILE - side) // 2 for side in ink.shape)
    pixels[top:, left:][: len(ink), : ink.shape[1]][ink] = DARK if lightness > 0.6 else LIGHT
    return pixels
