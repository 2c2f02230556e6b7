"""Runs calls on a Dask cluster that shares no disk with this machine.

A data set is left on the scheduler, and a call holds only its name. A worker fetches it when it first meets that name,
and keeps it. Scattered data would be lost with a killed worker, and Dask drops and resends idle copies.
"""

import pickle
import sys
from collections.abc import Callable, Iterator, Mapping
from io import BytesIO
from typing import Any, Self, TypeVar
from uuid import uuid4

from threadpoolctl import threadpool_limits

from .data.dataset import Dataset
from .fingerprint import installation

try:
    import cloudpickle
    import distributed
    from distributed.comm.addressing import resolve_address
except ImportError as error:
    raise ValueError('A scheduler needs Dask. In the clone, run: pip install ".[dask]"') from error

K = TypeVar("K")
CONNECT_SECONDS = 10
_held: dict[str, Dataset] = {}  # on a worker


class Cluster:
    """A connection. Those with the same `run` share their data sets, which leave the cluster with the `with` block."""

    def __init__(self, address: str, run: str | None = None) -> None:
        try:
            resolve_address(address)  # a client would hang on an unknown scheme
            self.client: Any = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ValueError(f"No Dask scheduler answers at {address!r}, which should read tcp://HOST:PORT.") from error
        self.run = run or f"fsrepro-{uuid4().hex}"
        self._sent: set[str] = set()

    def __enter__(self) -> Self:
        """Refuses workers whose results could differ from this machine's."""
        try:
            if not self.client.run(_check_installation, installation()):
                print("The cluster has no workers yet. The jobs will wait for one.", file=sys.stderr)
        except ImportError as error:
            self.client.close()
            raise ValueError(f"A worker cannot import fsrepro: {error}. Install this checkout on each.") from error
        except ValueError:
            self.client.close()
            raise
        return self

    def __exit__(self, *_: Any) -> None:
        with self.client:
            for name in self.client.list_datasets():
                if str(name).startswith(self.run):
                    self.client.unpublish_dataset(name)
            self.client.run(_forget, self.run, on_error="ignore")

    def finished(self, calls: Mapping[K, Callable[[], Any]]) -> Iterator[tuple[K, Any]]:
        """Each call's name with its result or its exception, as they end. A lost worker's calls run again."""
        futures = self.client.map(_call, list(map(self._packed, calls.values())), expected=installation(), pure=False)
        names = dict(zip(futures, calls, strict=True))
        try:
            for future, result in distributed.as_completed(
                futures, loop=self.client.loop, with_results=True, raise_errors=False
            ):
                yield names[future], future.exception() if future.status == "error" else result
                future.release()
        finally:
            self.client.cancel(futures)

    def _packed(self, call: Callable[[], Any]) -> bytes:
        stream = BytesIO()
        _Packer(stream, self._send).dump(call)
        return stream.getvalue()

    def _send(self, dataset: Dataset) -> str:
        name = f"{self.run}-{dataset.digest}"
        if name not in self._sent and name not in self.client.list_datasets():
            self.client.publish_dataset(pickle.dumps(dataset), name=name, override=True)
        self._sent.add(name)
        return name


class _Packer(cloudpickle.Pickler):
    def __init__(self, stream: BytesIO, send: Callable[[Dataset], str]) -> None:
        super().__init__(stream)
        self._send = send

    def persistent_id(self, obj: Any) -> str | None:
        return self._send(obj) if isinstance(obj, Dataset) else None


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, pid: str) -> Dataset:
        if pid not in _held:
            client: Any = distributed.get_client()
            _held[pid] = pickle.loads(client.get_dataset(pid))
            distributed.get_worker().log_event("fsrepro-data", {"name": pid})
        return _held[pid]


def _call(packed: bytes, expected: str) -> Any:
    _check_installation(expected)  # a worker may have joined since the start
    call = _Unpacker(BytesIO(packed)).load()
    with threadpool_limits(1):
        return call()


def _check_installation(expected: str) -> None:
    if differences := sorted(set(installation().split("; ")) - set(expected.split("; "))):
        raise ValueError(
            f"A worker has {', '.join(differences)}, but this machine has {expected}. "
            "Install the same checkout and versions on both, and restart the workers."
        )


def _forget(run: str) -> None:
    for name in [name for name in _held if name.startswith(run)]:
        del _held[name]
