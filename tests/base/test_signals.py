import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from bpp.base.signals import handling, interrupt_held


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("times", [1, 3])
def test_a_first_interrupt_waits_for_the_block_and_a_second_does_not(number, times):
    done = 0
    with handling(number, signal.default_int_handler):
        with pytest.raises(KeyboardInterrupt), interrupt_held():
            for _ in range(times):
                signal.raise_signal(number)
                done += 1
        assert signal.getsignal(number) is signal.default_int_handler
    assert done == 1


def test_another_thread_leaves_the_handler_as_it_is():
    def handler_within():
        with handling(signal.SIGINT, signal.SIG_IGN):
            return signal.getsignal(signal.SIGINT)

    with ThreadPoolExecutor() as threads:
        assert threads.submit(handler_within).result() is signal.getsignal(signal.SIGINT)
