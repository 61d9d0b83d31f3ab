"""A small 2048 that knows nothing of the engine. It stands for your game."""

import random

Cell = tuple[int, int]
SIDE = 4
GOAL = 2048


def slide(line: list[int]) -> tuple[list[int], int]:
    """Return the line pushed toward its start, and the points that this earns."""
    waiting = [tile for tile in line if tile]
    done: list[int] = []
    points = 0
    while waiting:
        tile = waiting.pop(0)
        if waiting and waiting[0] == tile:
            tile += waiting.pop(0)
            points += tile
        done.append(tile)
    return done + [0] * (SIDE - len(done)), points


def lines(direction: str) -> list[list[Cell]]:
    """Return the cells of each row or column, from the edge that its tiles move to."""
    steps = range(SIDE) if direction in ("left", "up") else range(SIDE - 1, -1, -1)
    across = direction in ("left", "right")
    return [[(lane, step) if across else (step, lane) for step in steps] for lane in range(SIDE)]


class Game:
    def __init__(self, grid: list[list[int]]) -> None:
        self.grid = grid
        self.score = 0

    def push(self, direction: str) -> bool:
        """Slide and merge the tiles, and return whether any of them moved."""
        moved = False
        for cells in lines(direction):
            before = [self.grid[row][column] for row, column in cells]
            after, points = slide(before)
            for (row, column), tile in zip(cells, after, strict=True):
                self.grid[row][column] = tile
            self.score += points
            moved = moved or after != before
        return moved

    def empty_cells(self) -> list[Cell]:
        return [(r, c) for r in range(SIDE) for c in range(SIDE) if not self.grid[r][c]]

    def add_tile(self, spawn: tuple[Cell, int] | None = None) -> None:
        """The new tile is random, unless a test chooses it."""
        tile = 4 if random.random() < 0.1 else 2
        (row, column), tile = spawn or (random.choice(self.empty_cells()), tile)
        self.grid[row][column] = tile

    def play(self, direction: str, spawn: tuple[Cell, int] | None = None) -> bool:
        """Play one turn, and return whether it changed the board."""
        moved = self.push(direction)
        if moved:
            self.add_tile(spawn)
        return moved

    def is_won(self) -> bool:
        return any(tile >= GOAL for row in self.grid for tile in row)

    def is_over(self) -> bool:
        rows_and_columns = [*self.grid, *zip(*self.grid, strict=True)]
        has_pair = any(line[i] == line[i + 1] for line in rows_and_columns for i in range(SIDE - 1))
        return not self.empty_cells() and not has_pair


def new_game() -> Game:
    game = Game([[0] * SIDE for _ in range(SIDE)])
    for _ in range(2):
        game.add_tile()
    return game
