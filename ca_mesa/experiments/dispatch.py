"""Share jobs of unknown length among workers, and keep them all busy to the end."""

import itertools
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait

from ca_mesa.experiments import SweepError
from ca_mesa.experiments.jobs import SECONDS_PER_BATCH, Harvest, Job, Task, work
from ca_mesa.experiments.pools import Pool

_LARGEST_BATCH = 1000
_HEARTBEAT = 0.5  # seconds; the caller gets a turn this often, to save what it holds


def harvests(pool: Pool, task: Task, jobs: Iterator[Job], n_jobs: int) -> Iterator[Harvest]:
    returned: deque[Job] = deque()  # what a worker had no time for
    suspects: deque[Job] = deque()  # what was under way when a worker died; each is run alone
    running: dict[Future[Harvest], list[Job]] = {}
    on_trial, unsent, size = None, n_jobs, 1
    while unsent or suspects or running:
        if suspects and not running:
            batch = [suspects.popleft()]
            running[on_trial := pool.submit(work, task, batch)] = batch
        while unsent and len(running) < pool.slots and not suspects and on_trial not in running:
            wanted = max(1, min(size, unsent // pool.slots))
            batch = [returned.popleft() for _ in range(min(wanted, len(returned)))]
            batch += itertools.islice(jobs, wanted - len(batch))
            unsent -= len(batch)
            running[pool.submit(work, task, batch)] = batch
        finished, _ = wait(running, _HEARTBEAT, FIRST_COMPLETED)
        if not finished:
            yield Harvest()
        for future in finished:
            batch = running.pop(future)
            if future.cancelled():
                raise SweepError("the scheduler dropped the work; run the same command to resume")
            try:
                harvest = future.result()
            except pool.lost_worker:
                if future is on_trial:
                    yield Harvest(
                        1, failures=[(batch[0], "its worker died, perhaps out of memory")]
                    )
                else:
                    suspects.extend(batch)
                continue
            returned.extend(batch[harvest.n_tried :])
            unsent += len(batch) - harvest.n_tried
            fitting = harvest.n_tried * SECONDS_PER_BATCH / max(harvest.seconds, 1e-6)
            size = max(1, min(round(fitting), 4 * size, _LARGEST_BATCH))
            yield harvest
