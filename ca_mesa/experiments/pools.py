"""Where work runs: in this process, in others on this machine, or on a Dask cluster."""

import contextlib
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any

import loky
import psutil

from ca_mesa.domains import Whole, refuse
from ca_mesa.experiments import SweepError

_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_SECONDS_TO_CONNECT = 15


class Pool:
    """This process alone."""

    slots = 1  # how many tasks to keep submitted
    lost_worker: tuple[type[BaseException], ...] = ()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*arguments))
        return future

    def close(self, abandon: bool) -> None:
        pass


class _Processes(Pool):
    """loky needs no ``__main__`` guard, and keeps its workers warm between sweeps."""

    lost_worker = (loky.BrokenProcessPool,)

    def __init__(self, workers: int) -> None:
        self.workers, self.slots = workers, 2 * workers

    def _executor(self) -> Any:
        return loky.get_reusable_executor(
            self.workers, initializer=_serve, initargs=(os.getpid(),), env=_ONE_THREAD
        )

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        try:
            return self._executor().submit(function, *arguments)  # type: ignore[no-any-return]
        except loky.BrokenProcessPool:  # it broke just now; the next call makes a new one
            return self._executor().submit(function, *arguments)  # type: ignore[no-any-return]

    def close(self, abandon: bool) -> None:
        if abandon:
            self._executor().shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def follow() -> None:
        with contextlib.suppress(psutil.Error):
            psutil.Process(parent).wait()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


class _Cluster(Pool):
    def __init__(self, scheduler: Any) -> None:
        try:
            import distributed
        except ImportError:
            raise SweepError('a scheduler needs Dask: pip install ".[dask]"') from None
        self.lost_worker = (distributed.KilledWorker,)
        self._owned = not isinstance(scheduler, distributed.Client)
        self._client = scheduler
        if self._owned:
            try:
                self._client = distributed.Client(
                    scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False
                )
            except (OSError, ValueError) as error:
                raise SweepError(f"cannot reach the scheduler {scheduler}: {error}") from None
        self._executor = self._client.get_executor(pure=False)

    @property
    def slots(self) -> int:  # type: ignore[override]
        """Workers come and go. The client keeps this count without asking the scheduler."""
        return 2 * max(2, int(self._client._scheduler_identity.get("total_threads", 0)))

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        if self._client.status != "running":
            raise SweepError("the scheduler has gone; run the same command to resume")
        # Bound in advance, or Dask would search every job's settings for futures.
        return self._executor.submit(lambda: function(*arguments))  # type: ignore[no-any-return]

    def close(self, abandon: bool) -> None:
        self._executor.shutdown(wait=False)
        if self._owned:
            self._client.close()


@contextlib.contextmanager
def pool_for(workers: int | None, scheduler: Any = None) -> Iterator[Pool]:
    if scheduler is not None:
        if workers is not None:
            raise refuse("workers", workers, "must be left out, since the scheduler has its own")
        pool: Pool = _Cluster(scheduler)
    else:
        workers = Whole(1, 1024).clean("workers", loky.cpu_count() if workers is None else workers)
        pool = Pool() if workers == 1 else _Processes(workers)
    try:
        yield pool
    except BaseException:
        pool.close(abandon=True)
        raise
    pool.close(abandon=False)
