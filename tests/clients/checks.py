"""What the Python in the Bats files shares."""

import pickletools
import re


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


def private_names(pickled):
    """The words of a pickle that start with _, or name one of the package's inner modules."""
    words = {word for _, word, _ in pickletools.genops(pickled) if isinstance(word, str)}
    public = {"engine2048.vector", "engine2048.gym_env"}
    return {word for word in words - public if re.fullmatch(r"_\w+|engine2048\.\w+", word)}
