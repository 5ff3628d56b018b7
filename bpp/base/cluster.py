"""Work on a Dask cluster."""

import logging
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any

from bpp.base.errors import BppError, UnsupportedError, UsageError

CONNECT_SECONDS = 10
WAIT_FOR_WORKER_SECONDS = 60
_ITEMS_PER_THREAD = 8


class ClusterError(BppError):
    """A cluster cannot be reached, or is gone."""


class Cluster:
    """A connection to the scheduler at `address`."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise UnsupportedError('a scheduler needs Dask: run `pip install ".[dask]"` in a clone of bpp') from None
        if not address.strip():
            raise UsageError("the scheduler's address is empty: give one such as tcp://127.0.0.1:8786")
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # what matters is raised as well
        self._address = address
        try:
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise ClusterError(
                f"cannot reach a Dask scheduler at {address} ({error}): is `dask scheduler` up?"
            ) from None

    def close(self) -> None:
        self._client.close()

    def map(self, function: Callable[[Any], Any], items: Iterator[Any]) -> Generator[Any, None, None]:
        """`function` of each item, in order, with only a few items for each thread sent ahead."""
        from distributed import KilledWorker

        pending: deque[Any] = deque()
        try:
            while True:
                room = _ITEMS_PER_THREAD * self._count_threads() - len(pending)
                pending.extend(self._client.submit(function, item, pure=False) for item in islice(items, max(room, 0)))
                if not pending:
                    return
                yield self._wait_for(pending.popleft())
        except (CancelledError, KilledWorker, OSError) as error:
            raise ClusterError(f"lost the Dask cluster at {self._address}: {error}") from error

    def _wait_for(self, future: Any) -> Any:
        while True:
            try:
                return future.result(timeout=CONNECT_SECONDS)
            except TimeoutError:
                if future.status == "error":
                    raise
                self._count_threads()

    def _count_threads(self) -> int:
        if self._client.status != "running":
            raise ConnectionError("the scheduler closed the connection")
        if threads := sum(self._client.nthreads().values()):
            return threads
        try:
            self._client.wait_for_workers(1, timeout=WAIT_FOR_WORKER_SECONDS)
        except TimeoutError:
            raise ClusterError(f"the cluster has no workers: start one with `dask worker {self._address}`") from None
        return 1
