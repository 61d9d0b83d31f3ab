"""What the Python in the Bats files shares."""


def raises(words, call, *arguments, kind=Exception, **options):
    """The call's error, which has these words."""
    try:
        call(*arguments, **options)
    except kind as error:
        assert words in str(error), repr(error)
        return error
    raise AssertionError(f"no error with {words!r}")


def tiles(board):
    """An array of exponents, as the engine's replies give a board."""
    return [[2**tile if tile else 0 for tile in row] for row in board.tolist()]


def plain(result):
    """Nested tuples and dicts of arrays, in a form that == compares."""
    if isinstance(result, dict):
        return {name: plain(part) for name, part in result.items()}
    if isinstance(result, (tuple, list)):
        return [plain(part) for part in result]
    return result.tolist() if hasattr(result, "tolist") else result
