"""Runs dbt on a schema, with the connection filled in."""

import os
import secrets
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from hexlake.base import fence
from hexlake.base.console import step
from hexlake.base.errors import HexlakeError
from hexlake.config.own_services import read_secret
from hexlake.lake.leftover_queries import end_queries
from hexlake.lake.schema import Schema
from hexlake.services.install.dbt import dbt_packages

_OUTPUT_LINES_SHOWN = 20
_SECONDS_TO_STOP = 5
_SECONDS_BETWEEN_LOOKS = 0.2


def run_dbt(
    schema: Schema, arguments: Sequence[str], **streams: Any
) -> "subprocess.CompletedProcess[str]":
    project = schema.project
    work = schema.stack.home.path / "dbt" / schema.name
    label = f"hexlake-{secrets.token_hex(8)}"
    defaults = {
        "DBT_PROJECT_DIR": next(r for r in project.roots if (r / "dbt_project.yml").is_file()),
        "DBT_PROFILES_DIR": project.path("profiles.yml").parent,
        "DBT_TARGET_PATH": work / "target",
        "DBT_LOG_PATH": work / "logs",
        "DBT_USE_COLORS": os.environ.get("DBT_USE_COLORS", sys.stdout.isatty()),
    }
    env = {
        **os.environ,
        **{name: str(value) for name, value in defaults.items()},
        "PYTHONPATH": str(dbt_packages()),
        "HEXLAKE_SCHEMA": schema.name,
        "HEXLAKE_DBT_LABEL": label,
        **_connection(schema),
    }
    # Without this program's own packages.
    command = [
        sys.executable,
        "-S",
        "-P",
        "-c",
        "from dbt.cli.main import cli; cli(prog_name='dbt')",
    ]
    with subprocess.Popen([*command, *arguments], env=env, text=True, **streams) as dbt:
        try:
            output = _output_of(dbt)
        except HexlakeError:
            dbt.kill()
            raise
        except KeyboardInterrupt:
            _stop(dbt)
            with suppress(HexlakeError):
                end_queries(schema.stack, "running_dbt_queries", label=label)
            raise
    return subprocess.CompletedProcess(dbt.args, dbt.returncode, output)


def _output_of(dbt: "subprocess.Popen[str]") -> str:
    """dbt has its own connection, so a lost lock must end it from here."""
    while True:
        fence.confirm()
        with suppress(subprocess.TimeoutExpired):
            return dbt.communicate(timeout=_SECONDS_BETWEEN_LOOKS)[0]


def _stop(dbt: "subprocess.Popen[str]") -> None:
    """After SIGINT, dbt cancels the queries of its models itself, but not those of an operation."""
    dbt.send_signal(signal.SIGINT)
    with suppress(subprocess.TimeoutExpired):
        dbt.communicate(timeout=_SECONDS_TO_STOP)
    dbt.kill()


def _connection(schema: Schema) -> dict[str, str]:
    """The variables that profiles.yml reads."""
    own, url = schema.project.settings.trino, urlsplit(schema.stack.endpoints.url("trino"))
    return {
        "HEXLAKE_TRINO_SCHEME": url.scheme,
        "HEXLAKE_TRINO_HOST": url.hostname or "",
        "HEXLAKE_TRINO_PORT": str(url.port or (443 if url.scheme == "https" else 80)),
        "HEXLAKE_TRINO_USER": own.user,
        "HEXLAKE_TRINO_CA_FILE": own.ca_file,
        "HEXLAKE_DBT_TARGET": "password" if own.url and own.password else "local",
        "DBT_ENV_SECRET_TRINO_PASSWORD": read_secret(own.password) if own.url else "",
        "no_proxy": url.hostname or "",
        # The HTTP library would let these override the profile's certificate.
        **dict.fromkeys(["REQUESTS_CA_BUNDLE"] * bool(own.ca_file), own.ca_file),
    }


def build_rollups(schema: Schema) -> None:
    _run_models(schema, ["+features_history"], "build the rollups")


def build_marts(schema: Schema, names: Sequence[str]) -> None:
    with step("Building the marts"):
        _run_models(schema, [f"+{name}" for name in names], "build the marts")


def rebuild_models(schema: Schema) -> None:
    """Those that the schema has, so that their columns follow its feature set."""
    root = next(root for root in schema.project.roots if (root / "dbt_project.yml").is_file())
    models = {path.stem for path in (root / "sql/dbt/models").rglob("*.sql")}
    if built := [
        r["table_name"] for r in schema.run("list_relations") if r["table_name"] in models
    ]:
        with step("Building the dbt models anew"):
            _run_models(schema, built, "build its models for the new feature set")


def _run_models(schema: Schema, models: Sequence[str], purpose: str) -> None:
    arguments = ["run", "--select", *models, "--no-use-colors"]
    result = run_dbt(schema, arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode != 0:
        ending = "\n".join(result.stdout.strip().splitlines()[-_OUTPUT_LINES_SHOWN:])
        raise HexlakeError(f"dbt could not {purpose}. It ended with:\n{ending}", result.stdout)
