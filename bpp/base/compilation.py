"""Who wants to hear that a kernel is being compiled. Apart from `jit`, so that listening imports no Numba."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

_waiting: list[Callable[[], None]] = []


@contextmanager
def announced_to(listener: Callable[[], None]) -> Iterator[None]:
    """Call `listener` when the first kernel is compiled within the block, and never after the block."""
    _waiting.append(listener)
    try:
        yield
    finally:
        if listener in _waiting:
            _waiting.remove(listener)


def begins() -> None:
    while _waiting:
        _waiting.pop(0)()
