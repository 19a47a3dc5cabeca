"""Trino's coordinator, and its workers if there are any."""

from collections.abc import Mapping

from hexlake.base.errors import HexlakeError
from hexlake.clients.trino import Trino, is_missing_table
from hexlake.config.catalog_options import SECRET_VARIABLE
from hexlake.config.endpoints import CATALOG, HOST, Endpoints
from hexlake.config.project import Project
from hexlake.services.cache_advice import FILTER_FILE, followed_advice
from hexlake.services.install import versions
from hexlake.services.install.java import java
from hexlake.services.install.trino import trino_home
from hexlake.services.service import Launch, Service, Surroundings

_CONFIG = "service-config/trino"
_FILTER = "cache-filter.json"
COORDINATOR = "trino"


def catalog_files(project: Project, endpoints: Endpoints) -> dict[str, str]:
    """The lake, and one more for each file in the project's catalogs/trino/."""
    folder = project.roots[0]
    others = sorted(folder.glob("catalogs/trino/*.properties"))
    names = {path.stem: str(path.relative_to(folder)) for path in others}
    return {
        f"etc/catalog/{catalog}.properties": project.render(name, endpoints.placeholders())
        for catalog, name in {**names, CATALOG: "catalogs/trino-catalog.properties"}.items()
    }


def rule_files(project: Project) -> dict[str, str]:
    """Who may do what, and how many queries of each kind run at once."""
    return {
        "etc/access-control.json": project.read(f"{_CONFIG}/access-control.json"),
        "etc/access-control.properties": (
            "access-control.name=file\nsecurity.config-file=etc/access-control.json\n"
        ),
        "etc/resource-groups.json": project.read(f"{_CONFIG}/resource-groups.json"),
        "etc/resource-groups.properties": (
            "resource-groups.configuration-manager=file\n"
            "resource-groups.config-file=etc/resource-groups.json\n"
        ),
    }


class TrinoNode(Service):
    group = "trino"

    def __init__(self, name: str, surroundings: Surroundings, *, has_workers: bool) -> None:
        super().__init__(name, surroundings)
        self._has_workers = has_workers

    def default_ports(self) -> Mapping[str, int]:
        return {self.name: 8080 if self.name == COORDINATOR else 8090}

    def install(self) -> None:
        java(versions.TRINO_JAVA)
        trino_home()

    def follow_project(self) -> None:
        """Through a link, so that another project folder's filter needs no restart either."""
        link = self.home.path / _FILTER
        target = followed_advice(self.project, self.home) or self.project.path(FILTER_FILE)
        if not link.is_symlink() or link.readlink() != target:
            link.unlink(missing_ok=True)
            link.symlink_to(target)

    def launch(self) -> Launch:
        home = trino_home()
        is_coordinator = self.name == COORDINATOR
        local: dict[str, object] = {
            "coordinator": str(is_coordinator).lower(),
            "discovery.uri": self.endpoints.url(COORDINATOR),
            "http-server.http.port": self.endpoints.ports[self.name],
            "node.environment": "hexlake",
            "node.id": self.name,
            "node.bind-ip": HOST,
            "node.internal-address": HOST,
        }
        shared = [f"{_CONFIG}/config.properties"]
        if is_coordinator:
            local["node-scheduler.include-coordinator"] = str(not self._has_workers).lower()
            shared.append(f"{_CONFIG}/coordinator.properties")
        return Launch(
            [
                java(versions.TRINO_JAVA),
                *self.jvm_flags(f"{_CONFIG}/jvm.config"),
                "-Dconfig=etc/config.properties",
                "-Dlog.levels-file=etc/log.properties",
                f"-Dplugin.dir={home / 'plugin'}",
                "-classpath",
                str(home / "lib/*"),
                "io.trino.server.TrinoServer",
            ],
            env={
                **self.credentials.s3_environment(),
                SECRET_VARIABLE: self.credentials.catalog_secret(),
                "CACHE_DIRECTORY": str(self.home.path / "cache" / self.name),
                "CACHE_FILTER": str(self.home.path / _FILTER),
            },
            files={
                "etc/config.properties": self.properties(shared, local),
                "etc/log.properties": self.project.read(f"{_CONFIG}/log.properties"),
                **catalog_files(self.project, self.endpoints),
                **(rule_files(self.project) if is_coordinator else {}),
            },
        )

    def prepare(self, launch: Launch) -> list[str]:
        catalog = self.project.settings.catalog
        if self.name == COORDINATOR and catalog.uri and not catalog.is_rest:
            from hexlake.services.catalog_tables import create_catalog_tables  # slow to import

            create_catalog_tables(self.project, self.credentials.catalog_secret())
        return launch.command

    def is_healthy(self) -> bool:
        info = self.probe(self.name, "/v1/info")
        if not info or info.get("starting", True):
            return False
        if self.name == COORDINATOR:
            return True
        nodes = self.probe(COORDINATOR, "/v1/node") or []
        return any(node["uri"].startswith(f"{self.address()}/") for node in nodes)

    def answers(self) -> bool:
        return self.probe(self.name, "/v1/info") is not None

    def is_ready(self) -> bool:
        """For up to 5 seconds after a node answers, Trino gives it no work on the lake."""
        if not self.is_healthy():
            return False
        if self.name == COORDINATOR and self._has_workers:
            return True
        [query] = self.project.statements("sql/cache/ready_workers.sql", {})
        try:
            workers = Trino(self.endpoints, "system").execute(query).records()
        except HexlakeError as error:
            return is_missing_table(error)  # a catalog without the cache cannot tell
        return {"node_id": self.name} in workers
