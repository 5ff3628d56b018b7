"""The same work on one core, on several through joblib, or on a Dask cluster. Results always come in order."""

import logging
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import islice, zip_longest
from typing import Any, Self, TypeVar

from bpp.base.errors import BppError, UnsupportedError, UsageError

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_JOBS = 512
CONNECT_SECONDS = 10
WAIT_FOR_WORKER_SECONDS = 60
_ITEMS_PER_JOB = 64  # joblib runs ahead of its reader, so it is given only this many items at a time
_ITEMS_PER_THREAD = 8
_TIDY_SECONDS = 2


class WorkerError(BppError):
    """A worker process or a cluster cannot be reached, or is gone."""


class Workers:
    """`jobs` local processes, or the Dask cluster at `scheduler`. Use it in a `with` block.

    A function given to workers must depend on its argument alone: a cluster runs it again if a worker is lost.
    """

    def __init__(self, jobs: int = 1, scheduler: str | None = None) -> None:
        if not 1 <= jobs <= MAX_JOBS:
            raise UsageError(f"jobs must be from 1 to {MAX_JOBS}, not {jobs}")
        self.jobs, self.scheduler = jobs, scheduler
        self._client: Any = None

    def __enter__(self) -> Self:
        if self.scheduler is not None:
            self._client = _connect(self.scheduler)
        return self

    def __exit__(self, *_: object) -> None:
        if self._client is not None:
            self._client.close()

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result, None, None]:
        """`function` of each item, lazily and in flat memory. Closing the generator drops the work in progress."""
        if self.scheduler is None and self.jobs == 1:
            yield from map(function, items)
            return
        spread = self._on_cores if self.scheduler is None else self._on_cluster
        with closing(spread(partial(_holding_errors, function), iter(items))) as outcomes:
            for outcome in outcomes:
                if isinstance(outcome, BppError):
                    raise outcome
                yield outcome

    def _on_cores(self, function: Callable[[Any], Any], items: Iterator[Any]) -> Generator[Any, None, None]:
        from joblib import Parallel, delayed
        from joblib.externals.loky import BrokenProcessPool

        while window := list(islice(items, _ITEMS_PER_JOB * self.jobs)):
            pool = Parallel(self.jobs, return_as="generator", batch_size=1, initializer=_prepare_process)
            with _starting_processes():
                results = pool(map(delayed(function), window))
            try:
                for result in results:  # noqa: UP028 - `yield from` would close it outside the filter below
                    yield result
            except BrokenProcessPool as error:
                raise _lost_process() from error
            finally:
                with warnings.catch_warnings(action="ignore"):  # joblib warns of results that were not read
                    results.close()

    def _on_cluster(self, function: Callable[[Any], Any], items: Iterator[Any]) -> Generator[Any, None, None]:
        from concurrent.futures import CancelledError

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
            raise WorkerError(f"lost the Dask cluster at {self.scheduler}: {error}") from error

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
            raise WorkerError(f"the cluster has no workers: start one with `dask worker {self.scheduler}`") from None
        return 1


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], *, jobs: int = 1, scheduler: str | None = None
) -> Generator[Result, None, None]:
    """`Workers.map`, for a single use."""
    with Workers(jobs, scheduler) as workers:
        yield from workers.map(function, items)


def in_step(
    function: Callable[[Item], Generator[Result, None, None]], items: Sequence[Item]
) -> Generator[tuple[Result | None, ...], None, None]:
    """`zip_longest(*map(function, items))`, with a process for each item: for long work whose state cannot travel."""
    from joblib.externals.loky import wrap_non_picklable_objects
    from joblib.externals.loky.backend import get_context

    context, pipes = get_context("loky"), []
    with ExitStack() as stack:
        for item in items:
            pipe, far_end = context.Pipe(duplex=False)
            work = wrap_non_picklable_objects(partial(function, item), keep_wrapper=False)
            process = context.Process(target=_send_each, args=(work, far_end), daemon=True)
            with _starting_processes():
                process.start()
            far_end.close()
            stack.callback(_stop, process)
            pipes.append(pipe)
        for pipe in pipes:  # closed first, which tells the processes to tidy up
            stack.callback(pipe.close)
        yield from zip_longest(*map(_receive_each, pipes))


def _send_each(work: Callable[[], Generator[Any, None, None]], pipe: Any) -> None:
    _prepare_process()
    with suppress(BrokenPipeError), closing(work()) as results:
        try:
            for result in results:
                pipe.send(result)
            pipe.send(StopIteration())
        except BppError as error:
            pipe.send(error)


def _receive_each(pipe: Any) -> Iterator[Any]:
    try:
        while not isinstance(received := pipe.recv(), StopIteration):
            if isinstance(received, BppError):
                raise received
            yield received
    except EOFError:
        raise _lost_process() from None


def _stop(process: Any) -> None:
    process.join(_TIDY_SECONDS)
    process.terminate()


def _holding_errors(function: Callable[[Any], Any], item: Any) -> Any:
    """Errors wait their turn, so that the same one is reported on any number of workers."""
    try:
        return function(item)
    except BppError as error:
        return error


@contextmanager
def _starting_processes() -> Iterator[None]:
    """A process inherits a deaf ear to Ctrl-C, which covers its first second, before `_prepare_process`."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) is None:
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _prepare_process() -> None:
    """Ctrl-C and standard output belong to the first process alone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr


def _lost_process() -> WorkerError:
    return WorkerError("a worker process crashed or ran out of memory: try again with one job")


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UnsupportedError('a scheduler needs Dask: run `pip install ".[dask]"` in a clone of bpp') from None
    if not address.strip():
        raise UsageError("the scheduler's address is empty: give one such as tcp://127.0.0.1:8786")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # what matters is raised as well
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise WorkerError(f"cannot reach a Dask scheduler at {address} ({error}): is `dask scheduler` up?") from None
