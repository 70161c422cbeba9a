"""The cluster executor: the same tasks, on the workers of a Dask scheduler."""

import asyncio
import logging
import re
import warnings
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from euler_bench.data.dataset import Dataset
from euler_bench.errors import UserError
from euler_bench.experiments.executors.source_bundle import SourceBundle
from euler_bench.experiments.progress import tell
from euler_bench.experiments.tasks import Failure, Reply, Task

if TYPE_CHECKING:
    from distributed import Client, Future

SECONDS_TO_CONNECT = 5
_SECONDS_BETWEEN_LOOKS = 1
_ADDRESS = re.compile(r"((tcp|tls|wss?)://)?([\w.-]+|\[[\w:.%]+\]):(?P<port>\d+)")


@dataclass(frozen=True)
class ClusterExecutor:
    address: str  # the scheduler's, as in tcp://HOST:8786
    tell: Callable[[str], None] = tell

    def __post_init__(self) -> None:
        match = _ADDRESS.fullmatch(self.address.strip())
        if not match or int(match["port"]) >= 2**16:
            raise UserError(
                f"--scheduler '{self.address}' is not a scheduler's address. Write it as tcp://HOST:8786."
            )
        if find_spec("distributed") is None:
            raise UserError('--scheduler needs Dask. In the checkout: pip install ".[cluster]"')

    def __call__(self, tasks: Sequence[Task], datasets: Mapping[str, Dataset]) -> Generator[Reply]:
        bundle = SourceBundle()
        packed = [bundle.pack(task) for task in tasks]
        with _quiet_dask(), self._connect() as client:
            futures = self._submit(client, packed, datasets, bundle)
            for future in self._as_they_end(client, list(futures)):
                yield from self._replies(future, futures.pop(future))

    def _as_they_end(self, client: Client, futures: list[Future]) -> Iterator[Future]:
        """Says so each time that the cluster is left with no worker."""
        ended: SimpleQueue[Future] = SimpleQueue()
        for future in futures:
            future.add_done_callback(ended.put)
        waiting, had_workers, left = False, bool(client.nthreads()), len(futures)
        while left:
            try:
                yield ended.get(timeout=_SECONDS_BETWEEN_LOOKS)
                left, had_workers, waiting = left - 1, True, False
            except Empty:
                with suppress(OSError):  # a scheduler that has gone fails the futures
                    has_workers = bool(client.nthreads())
                    if not (has_workers or waiting):
                        state = "has lost its last worker" if had_workers else "has no worker yet"
                        self.tell(
                            f"The scheduler at {self.address} {state}; waiting for one. "
                            "If you stop instead, the finished records are kept."
                        )
                    waiting, had_workers = not has_workers, had_workers or has_workers

    def _connect(self) -> Client:
        from distributed import Client

        address = self.address.strip()
        try:
            with ThreadPoolExecutor(1) as thread:  # this one may have an event loop, as in a notebook
                thread.submit(asyncio.run, _greet(address)).result()
            return Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except Exception as error:  # of many kinds, if something else listens there
            raise UserError(
                f"--scheduler: no Dask scheduler answers at {self.address} ({_brief(error)}). "
                "Start one with `dask scheduler`, and give the tcp://HOST:PORT that it prints."
            ) from None

    def _submit(
        self, client: Client, tasks: Sequence[Task], datasets: Mapping[str, Dataset], bundle: SourceBundle
    ) -> dict[Future, Task]:
        from euler_bench.experiments.executors.dask_worker import CleanupPlugin, RunPlugin, run_task

        try:
            client.register_plugin(CleanupPlugin(client.id), name=client.id)
            client.register_plugin(RunPlugin(datasets, bundle), name=client.id)
        except Exception as error:
            raise self._unfit(error) from None
        return {
            client.submit(run_task, client.id, task, pure=False, priority=-place): task
            for place, task in enumerate(tasks)
        }

    def _replies(self, future: Future, task: Task) -> list[Reply]:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker:
            cause = "one Dask worker after another died while running it: too little memory, or time"
            return [(key, Failure(cause)) for key in task.methods]
        except (CancelledError, OSError) as error:
            raise UserError(
                f"The cluster at {self.address} stopped answering ({_brief(error)}). "
                "Finished records are kept: run the command again to go on."
            ) from None
        except UserError:
            raise
        except Exception as error:
            raise self._unfit(error) from None

    def _unfit(self, error: Exception) -> UserError:
        return UserError(
            f"The cluster at {self.address} cannot run the work ({_brief(error)}). "
            "Its scheduler and workers need the same euler-bench, Dask and Python as this machine."
        )


async def _greet(address: str) -> None:
    """A client would wait for ever on a port that is open but not a scheduler's, such as the dashboard's."""
    from distributed.comm import connect
    from distributed.security import Security

    async with asyncio.timeout(SECONDS_TO_CONNECT):
        (await connect(address, **Security().get_connection_args("client"))).abort()


@contextmanager
def _quiet_dask() -> Iterator[None]:
    """Dask logs tracebacks of what is reported here in one message."""
    logging.disable()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="distributed")
            yield
    finally:
        logging.disable(logging.NOTSET)


def _brief(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0].rstrip(": .")
