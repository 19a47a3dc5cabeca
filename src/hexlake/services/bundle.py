"""Writes what a Flink, a Trino and a catalog of the user's own need. None of it is secret."""

import re
import shutil
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from typing import Any

import yaml

from hexlake.base.console import warn
from hexlake.base.errors import HexlakeError
from hexlake.services.flink import PIPELINE, read_config
from hexlake.services.install.flink import flink_connectors
from hexlake.services.install.jars import own_jar
from hexlake.services.stack import Stack
from hexlake.services.trino import catalog_files, rule_files

_MARK = ".hexlake-bundle"
_FOLDERS = ("flink", "trino", "postgres")
_LAKE = "etc/catalog/lake.properties"


def write_bundle(stack: Stack, folder: Path, *, with_cache: bool) -> None:
    """Replaces an earlier bundle, so that no jar is left in two versions."""
    if not (folder / _MARK).exists() and any((folder / name).exists() for name in _FOLDERS):
        raise HexlakeError(f"{folder} holds files that are no bundle. Choose another folder.")
    own = stack.project.settings.own_services()
    if local := [f"[{name}]" for name in ("s3", "catalog") if name not in own]:
        warn(
            f"hexlake.toml has no {' or '.join(local)}, so the bundle names the local service, "
            "which no other machine can reach."
        )
    texts = _texts(stack, with_cache=with_cache)
    connectors = flink_connectors()
    jars = {f"flink/{jar.relative_to(connectors)}": jar for jar in connectors.rglob("*.jar")}
    places = {"hexlake-flink.jar": "flink/lib", "hexlake-trino.jar": "trino/plugin/h3"}
    if with_cache:
        places["hexlake-trino-cache.jar"] = "trino/plugin/iceberg"
    jars |= {f"{place}/{name}": own_jar(name) for name, place in places.items()}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARK).touch()
    for name in _FOLDERS:
        shutil.rmtree(folder / name, ignore_errors=True)
    for name in [*jars, *texts]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name in jars:
            shutil.copyfile(jars[name], folder / name)
        else:
            (folder / name).write_text(texts[name], encoding="utf-8")
        (folder / name).chmod(0o644)  # a container reads them as a user of its own


def _texts(stack: Stack, *, with_cache: bool) -> dict[str, str]:
    project = stack.project
    usual = {name: port for s in stack.services() for name, port in s.default_ports().items()}
    endpoints = replace(stack.endpoints, ports=usual | stack.layout.ports)
    trino = catalog_files(project, endpoints) | rule_files(project)
    if with_cache:
        trino["etc/cache-filter.json"] = project.read("catalogs/cache-filter.json")
        # Trino runs in its data folder, where it links to etc.
        trino[_LAKE] = trino[_LAKE].replace("${ENV:CACHE_FILTER}", "etc/cache-filter.json")
        trino[_LAKE] = trino[_LAKE].replace("${ENV:CACHE_DIRECTORY}", "hexlake-cache")
    else:
        plain = re.sub(r"(?m)^(#.*\n)*cache\..*\n\n?", "", trino[_LAKE])
        trino[_LAKE] = plain.replace("=iceberg_cached", "=iceberg")
    flink = _flink_settings(read_config(project, endpoints, PIPELINE))
    return {
        "flink/conf/hexlake.yaml": (
            "\n# From gateway-config/streaming/config.yaml, which gives the reasons.\n"
            + yaml.safe_dump(flink, sort_keys=False, width=10_000)
        ),
        "postgres/catalog.sql": project.read("catalogs/postgres-catalog.sql"),
        **{f"trino/{name}": text for name, text in trino.items()},
    }


def _flink_settings(config: dict[str, Any]) -> dict[str, Any]:
    """Such that Flink's own tools can nest the keys, as its image does at each start."""
    # A cluster has its own monitoring, and S3's settings can also be given by their long names.
    settings = {
        re.sub(r"^s3\.(?=endpoint\.)", "fs.s3a.", key): value
        for key, value in config.items()
        if not key.startswith("metrics.reporter.")
    }
    for short, long in permutations(settings, 2):
        if long.startswith(f"{short}."):
            raise HexlakeError(
                f"{PIPELINE.config_folder}/config.yaml has both {short} and {long}. Flink's image "
                "cannot hold one key below another, so remove one or use another of its names."
            )
    return settings
