"""Flink clusters that run side by side, on one lake, each with settings of its own."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import yaml

from bench.queries.racing import Connect, Execute
from bench.support.harness import Bench
from hexlake.base.statements import split
from hexlake.clients.flink_gateway import Gateway as GatewayClient
from hexlake.services.flink import FlinkCluster, Gateway, JobManager, TaskManager
from hexlake.services.service import Service, Surroundings
from hexlake.services.short_queries import QUERIES, query_services
from hexlake.services.stack import Stack

#: Each has as many threads as the machine has cores, or four or five, unless it is set.
LARGE_POOLS = {
    "rest.server.numThreads": 8,
    "cluster.io-pool.size": 16,
    "jobmanager.io-pool.size": 8,
    "jobmanager.future-pool.size": 4,
    "sql-gateway.worker.threads.min": 16,
}

_EXTENSIONS = ("sql-gateway.endpoint.type", "execution.target", "hexlake.")

# Stock Flink's blocking shuffle takes 16 MB of buffers for each task, and 32 clients would run
# out of them. So its TaskManager gets that much more memory than ours.
_STOCK_MEMORY = {
    "taskmanager.memory.process.size": "2048m",
    "taskmanager.memory.network.min": "400m",
    "taskmanager.memory.network.max": "400m",
}

# Without our admission, jobs of several slots could each hold some and wait for the rest.
_ONE_SLOT_EACH = {"parallelism.default": 1}

# Most clients wait for their first turn longer than a gateway keeps an idle session.
_PATIENCE = {"sql-gateway.session.idle-timeout": "1d"}


@dataclass(frozen=True)
class Variant:
    settings: Mapping[str, Any]
    has_extensions: bool = True


def rivals(bench: Bench) -> dict[str, Variant]:
    """`settings` has all of our settings that stock Flink understands."""
    text = (bench.folder / QUERIES.config_folder / "config.yaml").read_text()
    ours, untuned = yaml.safe_load(text), yaml.safe_load(text.partition("# === Tuning")[0])
    settings = {name: value for name, value in ours.items() if not name.startswith(_EXTENSIONS)}
    return {
        "ours": Variant(ours),
        "settings": Variant(settings | _ONE_SLOT_EACH, has_extensions=False),
        "stock": Variant(untuned | _STOCK_MEMORY, has_extensions=False),
    }


def with_pools(bench: Bench, *names: str) -> Variant:
    """Ours, with these pools large and the others as they come."""
    return Variant(
        {**rivals(bench)["ours"].settings, **{name: LARGE_POOLS[name] for name in names}}
    )


class _Stack(Stack):
    def __init__(self, bench: Bench, variants: Mapping[str, Variant]) -> None:
        super().__init__(bench.schema().project)
        self._variants = variants

    def known_services(self) -> list[Service]:
        around = Surroundings(self.project, self.home, self.endpoints)
        services = super().known_services()
        for number, (name, variant) in enumerate(self._variants.items(), start=2):
            jars = QUERIES.jars if variant.has_extensions else ()
            cluster = FlinkCluster(name, f"gateway-config/{name}", f"{name}-", 10 * number, jars)
            if variant.has_extensions:
                services += query_services(around, cluster)
            else:
                services += [
                    JobManager("jobmanager", around, cluster),
                    TaskManager("taskmanager", around, cluster),
                    Gateway("gateway", around, cluster),
                ]
        return services


def start(bench: Bench, variants: Mapping[str, Variant]) -> dict[str, Connect]:
    """In place of those that an earlier call has started."""
    logging = (bench.folder / QUERIES.config_folder / "log4j.properties").read_text()
    for name, variant in variants.items():
        folder = bench.folder / "gateway-config" / name
        folder.mkdir(exist_ok=True)
        (folder / "config.yaml").write_text(yaml.safe_dump({**variant.settings, **_PATIENCE}))
        (folder / "log4j.properties").write_text(logging)
    _Stack(bench, variants).up(variants.keys())
    return {name: _connect(bench, name, variant) for name, variant in variants.items()}


def _connect(bench: Bench, name: str, variant: Variant) -> Connect:
    schema, first = bench.schema(), ""
    if not variant.has_extensions:
        first = schema.project.render("catalogs/flink-catalog.sql", schema.placeholders())
        first = first.replace("io.hexlake.flink.lake.Shared", "org.apache.iceberg.jdbc.")
    if name == "settings":
        first = first.replace("WITH (", "WITH ('io.manifest.cache-enabled' = 'true',")

    @contextmanager
    def connect() -> Iterator[Execute]:
        with GatewayClient(schema.stack.endpoints, f"{name}-gateway").session() as session:
            session.run(list(split(f"{first}\nUSE lake.hexlake")))
            yield session.execute

    return connect
