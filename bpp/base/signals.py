"""Handling a signal differently for a while."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any


@contextmanager
def handling(number: signal.Signals, handler: Any) -> Iterator[None]:
    """Use `handler` within the block, where Python allows: in the main thread, unless C code has set its own."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(number) is None:
        yield
        return
    previous = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)


@contextmanager
def interrupt_held() -> Iterator[None]:
    """Let a first `KeyboardInterrupt` wait until the block is done. A second is raised at once."""
    held = False

    def hold(*_: object) -> None:
        nonlocal held
        if held:
            raise KeyboardInterrupt
        held = True

    with ExitStack() as stack:
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) is signal.default_int_handler:
                stack.enter_context(handling(number, hold))
        yield
    if held:
        raise KeyboardInterrupt
