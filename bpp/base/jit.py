"""How hot loops are compiled."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import event
from numba.extending import intrinsic

from bpp.base import compilation

Kernel = Callable[..., Any]


class _CompilationListener(event.Listener):
    def on_start(self, _event: event.Event) -> None:
        for listener in list(compilation.listeners):
            listener()

    def on_end(self, _event: event.Event) -> None:
        pass


event.register("numba:compile", _CompilationListener())


def kernel_with(**options: Any) -> Callable[[Kernel], Kernel]:
    """`numba.njit` with these options, cached on disk wherever there is somewhere to write."""
    options = {"nogil": True, "error_model": "numpy", **options}

    def compile_lazily(function: Kernel) -> Kernel:
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # a read-only install and a read-only home: compile in every process
            return numba.njit(**options)(function)

    return compile_lazily


kernel = kernel_with()

# For kernels that make no arrays. Counting references to the arrays passed in can cost more than the work.
lean_kernel = kernel_with(_nrt=False)


@intrinsic
def _ctpop(_context: Any, value: Any) -> Any:
    return value(value), lambda _target, builder, _signature, arguments: builder.ctpop(arguments[0])


@kernel
def count_bits(value: int) -> int:
    """The number of set bits, in one machine instruction."""
    return _ctpop(np.int64(value))  # type: ignore[call-arg]
