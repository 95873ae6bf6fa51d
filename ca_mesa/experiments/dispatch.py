"""Share jobs of unknown length among workers, and keep them all busy to the end."""

import itertools
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait

from ca_mesa.experiments import SweepError
from ca_mesa.experiments.jobs import SECONDS_PER_BATCH, Batch, Job, Task, work
from ca_mesa.experiments.pools import Pool

_LARGEST_BATCH = 1000
_HEARTBEAT = 0.5  # seconds; the caller gets a turn this often, to save what it holds


def run_jobs(pool: Pool, task: Task, jobs: Iterator[Job], n_jobs: int) -> Iterator[Batch]:
    returned: deque[Job] = deque()  # what a worker had no time for
    suspects: deque[Job] = deque()  # what was under way when a worker died; each is run alone
    running: dict[Future[Batch], list[Job]] = {}
    alone, unsent, size = None, n_jobs, 1
    while unsent or suspects or running:
        if suspects and not running:
            sent = [suspects.popleft()]
            running[alone := pool.submit(work, task, sent)] = sent
        while unsent and len(running) < pool.slots and not suspects and alone not in running:
            wanted = max(1, min(size, unsent // pool.slots))
            sent = [returned.popleft() for _ in range(min(wanted, len(returned)))]
            sent += itertools.islice(jobs, wanted - len(sent))
            unsent -= len(sent)
            running[pool.submit(work, task, sent)] = sent
        finished, _ = wait(running, _HEARTBEAT, FIRST_COMPLETED)
        if not finished:
            yield Batch()
        for future in finished:
            sent = running.pop(future)
            if future.cancelled():
                raise SweepError("the scheduler dropped the work; run the same command to resume")
            try:
                batch = future.result()
            except pool.lost_worker:
                if future is alone:
                    yield Batch(1, failures=[(sent[0], "its worker died, perhaps out of memory")])
                else:
                    suspects.extend(sent)
                continue
            returned.extend(sent[batch.n_tried :])
            unsent += len(sent) - batch.n_tried
            fitting = batch.n_tried * SECONDS_PER_BATCH / max(batch.seconds, 1e-6)
            size = max(1, min(round(fitting), 4 * size, _LARGEST_BATCH))
            yield batch
