"""A user's statements on a Flink gateway. Their jobs end when the command is interrupted."""

import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from hexlake.base.console import plural, say
from hexlake.base.errors import HexlakeError
from hexlake.base.statements import Statement
from hexlake.clients.flink_cluster import Cluster
from hexlake.clients.flink_gateway import Gateway
from hexlake.clients.results import Result
from hexlake.config.endpoints import Endpoints

_SECONDS_BETWEEN_LOOKS = 3

# A query takes as many as its parallelism, which is this unless its session sets another.
_USUAL_SLOTS = 2


@contextmanager
def query_session(
    endpoints: Endpoints, gateway: str, first: Sequence[Statement]
) -> Iterator[Callable[[Statement], Result]]:
    """Yields the function that runs a statement."""
    cluster = Cluster(endpoints, gateway.replace("gateway", "jobmanager"))
    name = f"hexlake sql {secrets.token_hex(4)}"
    try:
        with Gateway(endpoints, gateway, {"pipeline.name": name}).session() as session:
            session.run(first)
            yield lambda statement: session.execute(statement, _slot_watcher(cluster, name))
    except KeyboardInterrupt:
        # Closing the session ends a SELECT, but not an INSERT.
        with suppress(HexlakeError):
            cluster.cancel(name)
        raise


def _slot_watcher(cluster: Cluster, name: str) -> Callable[[], None]:
    """Says once that a statement has no running job while others have."""
    next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS

    def look() -> None:
        nonlocal next_look
        if time.monotonic() < next_look:
            return
        next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        running = [job["name"] for job in cluster.active_jobs("") if job["tasks"]["running"]]
        if running and name not in running and cluster.overview()["slots-available"] < _USUAL_SLOTS:
            say(f"Waiting for Flink's slots, which are held by {plural(len(running), 'job')} ...")
            next_look = float("inf")

    return look
