"""Hold the batches on Dask workers, which read the shards themselves."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.metadata import PackageNotFoundError, version
from typing import Any, TypeVar

from outliers.errors import OutliersError
from outliers.extras import import_extra
from outliers.runtime.local_batches import LocalBatches, grouped, read_groups
from outliers.sources.loading import Documents
from outliers.sources.shards import Shard, plan_shards, read_shard
from outliers.text.batches import Batch, Reading

T = TypeVar("T")

CONNECT_SECONDS = 10
WORKER_SECONDS = 60

_PACKAGE = "web-outliers"
_RELEASE = version(_PACKAGE)


class ClusterBatches:
    """One future for each shard. Dask knows how each was made, and remakes those that are lost."""

    def __init__(self, client: Any, shards: list[Shard], reading: Reading) -> None:
        self._client = client
        self._futures = [client.submit(_read, shard, reading, pure=False) for shard in shards]
        self._sizes = client.gather(client.map(len, self._futures))

    def map(
        self, function: Callable[..., T], *shared: Any, each: Sequence[Any] | None = None
    ) -> list[T]:
        parts = self._client.gather(self._submit(function, shared, each))
        return [result for part in parts for result in part]

    def update(self, function: Callable[..., Batch], *shared: Any) -> None:
        self._futures = self._submit(function, shared, None)

    def _submit(
        self, function: Callable[..., Any], shared: tuple[Any, ...], each: Sequence[Any] | None
    ) -> list[Any]:
        # A task rather than scattered data, which would die with the worker that held it.
        call = self._client.submit(_Call(function, shared), pure=False)
        futures, start = [], 0
        for batches, size in zip(self._futures, self._sizes, strict=True):
            items = None if each is None else each[start : start + size]
            futures.append(self._client.submit(_apply, call, batches, items, pure=False))
            start += size
        return futures


class _Call:
    def __init__(self, function: Callable[..., Any], shared: tuple[Any, ...]) -> None:
        self.function, self.shared = function, shared

    def __call__(self) -> "_Call":
        return self


@contextmanager
def read_on_cluster(
    address: str, documents: Documents, reading: Reading
) -> Iterator[ClusterBatches]:
    distributed = import_extra("distributed", extra="cluster", purpose="--cluster")
    config = import_extra("dask", extra="cluster", purpose="--cluster").config
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OutliersError(
            f"cannot reach a Dask scheduler at {address} ({error}); start one with: dask scheduler"
        ) from error
    # The fitted model is the large task that Dask would warn of, and it is sent only once.
    with client, config.set({"distributed.admin.large-graph-warning-threshold": "1 GB"}):
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise OutliersError(
                f"the scheduler has no workers; start some with: dask worker {address}"
            ) from error
        _require_same_release(client)
        try:
            shards = plan_shards(
                documents, lambda read, parts: client.gather(client.map(read, parts, pure=False))
            )
            yield ClusterBatches(client, shards, reading)
        except distributed.KilledWorker as error:
            raise OutliersError(
                "several workers died on the same shard; give them more memory, or split the files"
            ) from error
        except (CancelledError, distributed.comm.CommClosedError) as error:
            # Closing the client ends its attempts to reconnect, of which it logs a traceback.
            logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
            raise OutliersError(
                f"lost the Dask scheduler at {address}; start it and run again"
            ) from error


def _require_same_release(client: Any) -> None:
    """Dask's own complaint would be a traceback of its unpickler, or a wrong ranking."""
    try:
        found = {
            client.run_on_scheduler(version, _PACKAGE),
            *client.run(version, _PACKAGE).values(),
        }
    except PackageNotFoundError:
        found = set()
    if found != {_RELEASE}:
        raise OutliersError(
            f"the scheduler and every worker need outliers {_RELEASE}; install it there"
        )


def _read(shard: Shard, reading: Reading) -> list[Batch]:
    return list(read_groups(grouped(read_shard(shard)), reading))


def _apply(call: _Call, batches: list[Batch], items: Sequence[Any] | None) -> list[Any]:
    return LocalBatches(batches).map(call.function, *call.shared, each=items)
