"""Starts and stops the services of one home."""

import shutil
import time
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from hexlake.base.console import say, step, warn
from hexlake.base.errors import HexlakeError
from hexlake.base.files import locked, write_private
from hexlake.clients.flink_cluster import Cluster
from hexlake.clients.flink_gateway import Gateway as GatewayClient
from hexlake.clients.s3 import Storage
from hexlake.config.endpoints import ONLINE, Endpoints
from hexlake.config.project import Project
from hexlake.services import class_archives, logs
from hexlake.services.credentials import Credentials
from hexlake.services.databases import CatalogDatabase, OnlineDatabase
from hexlake.services.flink import Gateway, JobManager, TaskManager, job_options
from hexlake.services.home import Home
from hexlake.services.install.tools import cache_folder
from hexlake.services.kafka import Kafka
from hexlake.services.minio import Minio
from hexlake.services.namespace_watcher import WATCHER, NamespaceWatcher
from hexlake.services.ports import choose_port
from hexlake.services.process import ServiceProcess
from hexlake.services.service import Service, Surroundings
from hexlake.services.short_queries import QUERIES, query_services
from hexlake.services.trino import COORDINATOR, TrinoNode

ENGINES = ("flink", "trino")
EVERYTHING = (*ENGINES, "kafka")

_STORAGE = ("minio", "postgres", ONLINE, "kafka")
_SECONDS_TO_START = 300
_HOLDER = "another command that is starting or stopping services"


class Stack:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.home = Home(project.home)
        self.layout = self.home.read_layout()

    @property
    def endpoints(self) -> Endpoints:
        return Endpoints(self.layout.ports, self.project.settings)

    @property
    def credentials(self) -> Credentials:
        return Credentials(self.home, self.endpoints)

    def storage(self) -> Storage:
        return Storage(self.credentials.bucket())

    def cluster(self) -> Cluster:
        return Cluster(self.endpoints)

    def gateway(self) -> GatewayClient:
        """The one that runs the pipeline. A local one has the pipeline's settings already."""
        is_own = self.endpoints.is_own("gateway")
        options = job_options(self.project, self.endpoints) if is_own else {}
        return GatewayClient(self.endpoints, options=options)

    def is_there(self, service: str) -> bool:
        """Whether it is worth asking."""
        return self.endpoints.is_own(service) or self.process(service).is_alive()

    def services(self) -> list[Service]:
        """The local ones."""
        return [s for s in self.known_services() if not self.endpoints.is_own(s.name)]

    def known_services(self) -> list[Service]:
        """With those that the user's own replace."""
        around = Surroundings(self.project, self.home, self.endpoints)
        workers = [f"trino-worker-{n + 1}" for n in range(self.layout.trino_workers)]
        return [
            Minio("minio", around),
            CatalogDatabase("postgres", around),
            OnlineDatabase(ONLINE, around),
            Kafka("kafka", around),
            NamespaceWatcher(WATCHER, around),
            JobManager("jobmanager", around),
            *(
                TaskManager(f"taskmanager-{n + 1}", around)
                for n in range(self.layout.task_managers)
            ),
            Gateway("gateway", around),
            *(
                TrinoNode(name, around, has_workers=bool(workers))
                for name in [COORDINATOR, *workers]
            ),
            *query_services(around),
        ]

    def process(self, name: str) -> ServiceProcess:
        return ServiceProcess(self.home, name)

    def up(
        self,
        groups: Collection[str] = ENGINES,
        *,
        task_managers: int | None = None,
        trino_workers: int | None = None,
    ) -> None:
        """Returns once storage and the given groups run with today's configuration."""
        self.home.create()
        with locked(self.home.lock("stack"), _HOLDER):
            self.layout = self.home.read_layout()
            if task_managers is not None:
                self.layout.task_managers = task_managers
            if trino_workers is not None:
                self.layout.trino_workers = trino_workers
            services = self.services()
            # A local service that the user's own has replaced may still serve another project.
            known = {service.name for service in self.known_services()}
            self._stop(set(self.home.started_services()) - known)
            wanted = [service for service in services if service.group in {"storage", *groups}]
            for service in wanted:
                service.follow_project()
                logs.rotate(self.home.log(service.name))
            ports = {name for service in services for name in service.default_ports()}
            if ports <= self.layout.ports.keys() and not self._due(wanted):
                self.home.write_layout(self.layout)
                return
            for service in wanted:
                service.install()
            # A port is only safe once its service listens, so homes take turns to start.
            with locked(cache_folder() / "ports.lock", "another Hexlake home that is starting"):
                self._choose_ports(services)
                if due := self._due(wanted):
                    self._start(due)

    def down(self) -> list[str]:
        """Stops our processes, keeps the data, and returns the names of those that were alive."""
        if not self.home.path.exists():
            return []
        with locked(self.home.lock("stack"), _HOLDER):
            names = self.home.started_services()
            alive = [name for name in names if self.process(name).is_alive()]
            self._stop(names)
            if self.home.work_mark().exists():
                self.home.work_mark().unlink()
                with ThreadPoolExecutor(2) as pool:
                    list(pool.map(class_archives.write_archive, map(self.home.workspace, alive)))
            return alive

    def check_alive(self) -> None:
        """Flink would wait minutes for a dead worker or store, so its waiters ask here."""
        for name in self.home.started_services():
            is_needed = name not in {"kafka", ONLINE, WATCHER} and not name.startswith(
                QUERIES.prefix
            )
            is_needed &= not self.endpoints.is_own(name)
            if is_needed and not (process := self.process(name)).is_alive():
                raise HexlakeError(f"{_obituary(process)}\nRun the command again to complete it.")

    def obituaries(self) -> list[str]:
        """A report on each service that has died since it was started."""
        processes = map(self.process, self.home.started_services())
        return [_obituary(process) for process in processes if not process.is_alive()]

    def _due(self, services: list[Service]) -> list[Service]:
        """Those that must be started, restarted or waited for."""
        processes = {service.name: self.process(service.name) for service in services}
        records = {name: p.record for name, p in processes.items() if p.record and p.is_alive()}
        for service in filter(self._is_orphan, services):
            records.pop(service.name, None)
        changed = {
            service.name
            for service in services
            if service.name in records
            and records[service.name].fingerprint != service.launch().fingerprint()
        }
        in_use = {s.name for s in services if s.name in changed and s.group == "flink"}
        if in_use and self._has_flink_jobs():
            warn(
                "Flink's configuration has changed, but Flink is not restarted while jobs run. "
                "Stop the stream and the publisher, then start them again."
            )
            changed -= in_use
        return [
            service
            for service in services
            if service.name in changed
            or not (service.name in records and records[service.name].ready)
        ]

    def _is_orphan(self, service: Service) -> bool:
        """Tasks outlive their JobManager for a while, and must not commit beside a new job."""
        return isinstance(service, TaskManager) and not self.process(service.manager).is_alive()

    def _has_flink_jobs(self) -> bool:
        with suppress(HexlakeError):
            alive = self.process("jobmanager").is_alive()
            return alive and bool(self.cluster().active_jobs(""))
        return False

    def _choose_ports(self, services: list[Service]) -> None:
        """A service keeps the port it had, unless something else has taken it meanwhile."""
        ports = self.layout.ports
        for service in services:
            is_alive = self.process(service.name).is_alive()
            for name, default in service.default_ports().items():
                if not (is_alive and name in ports):
                    others = {port for other, port in ports.items() if other != name}
                    ports[name] = choose_port(ports.get(name, default), others)
        self.home.write_layout(self.layout)

    def _start(self, services: list[Service]) -> None:
        outdated = []
        for service in services:
            process = self.process(service.name)
            if process.record and not process.is_alive():
                warn(f"{_obituary(process)}\nStarting it again.")
                outdated.append(service.name)
            elif process.record and process.record.fingerprint != service.launch().fingerprint():
                say(f"Restarting {service.name}, because its configuration changed.")
                outdated.append(service.name)
            elif self._is_orphan(service):
                outdated.append(service.name)
        self._stop(outdated)
        with step(f"Starting {', '.join(service.name for service in services)}") as update:
            stopped = [service for service in services if not self.process(service.name).record]
            with ThreadPoolExecutor() as pool:
                list(pool.map(self._spawn, stopped))
            deadline = time.monotonic() + _SECONDS_TO_START
            while services := [service for service in services if not self._became_ready(service)]:
                if time.monotonic() > deadline:
                    late = self.process(services[0].name)
                    raise HexlakeError(
                        f"{late.name} was not healthy after {_SECONDS_TO_START} seconds. "
                        f"Its log ends:\n{logs.ending(late.log)}\n"
                        "Run `hexlake down`, then try again."
                    )
                update(f"waiting for {', '.join(service.name for service in services)}")
                time.sleep(0.2)

    def _spawn(self, service: Service) -> None:
        launch, workspace = service.launch(), self.home.workspace(service.name)
        shutil.rmtree(workspace, ignore_errors=True)
        (workspace / "tmp").mkdir(parents=True, mode=0o700)
        for name, text in launch.files.items():
            write_private(workspace / name, text)
        self.process(service.name).start(
            class_archives.with_archive(service.prepare(launch), workspace),
            launch.environment(),
            workspace,
            stop_signal=service.stop_signal,
            fingerprint=launch.fingerprint(),
        )

    def _became_ready(self, service: Service) -> bool:
        process = self.process(service.name)
        if not process.is_alive():
            raise HexlakeError(f"{_obituary(process)}\nRemove the cause and try again.")
        if self._is_orphan(service):
            raise HexlakeError(f"The JobManager died while {service.name} started. Try again.")
        if not service.is_ready():
            return False
        service.initialise()
        process.mark_ready()
        return True

    def _stop(self, names: Iterable[str]) -> None:
        """Storage goes last, so that the engines can finish what they are writing."""
        processes = [self.process(name) for name in names]
        for is_storage in (False, True):
            batch = [process for process in processes if (process.name in _STORAGE) == is_storage]
            for process in batch:
                process.ask_to_stop()
            for process in batch:
                process.await_stop()


def _obituary(process: ServiceProcess) -> str:
    return (
        f"{process.name} has died. Its log (`hexlake logs {process.name}`) ends:\n"
        f"{logs.ending(process.log)}"
    )
