"""Who wants to hear that a kernel is being compiled. Apart from `jit`, so that listening imports no Numba."""

from collections.abc import Callable

listeners: list[Callable[[], None]] = []
