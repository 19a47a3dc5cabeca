"""Replaces this process with an engine's own interactive client."""

import os
import shlex
import sys
from pathlib import Path
from typing import NoReturn

from hexlake.base.files import write_private
from hexlake.config.endpoints import CATALOG
from hexlake.config.own_services import read_secret
from hexlake.services.flink import classpath, module_flags
from hexlake.services.install import versions
from hexlake.services.install.flink import flink_home
from hexlake.services.install.java import java, java_home
from hexlake.services.install.trino import trino_cli
from hexlake.services.stack import Stack

_QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")


def become_trino_cli(stack: Stack) -> NoReturn:
    own = stack.project.settings.trino
    flags = ["--truststore-path", own.ca_file] if own.ca_file else []
    if own.url and own.password:
        os.environ["TRINO_PASSWORD"] = read_secret(own.password)
        flags.append("--password")
    _become(
        *(java(versions.TRINO_JAVA), *_QUICK_START, "--enable-native-access=ALL-UNNAMED"),
        *([] if sys.stdin.isatty() else ["-Dorg.jline.terminal.dumb=true"]),
        *("-jar", str(trino_cli()), "--server", stack.endpoints.url("trino")),
        *("--user", own.user, "--timezone", "UTC", *flags),
        *("--catalog", CATALOG, "--schema", stack.project.settings.schema),
    )


def become_flink_client(stack: Stack, gateway: str, first_statements: str) -> NoReturn:
    """It runs in a folder of its own, because it takes no path with a space."""
    folder = stack.home.workspace(f"shell-{stack.project.settings.schema}")
    # The client sends its configuration to the gateway, where it would override the cluster's.
    write_private(folder / "config.yaml", "sql-client.execution.result-mode: tableau\n")
    write_private(folder / "log4j.properties", "rootLogger.level = OFF\n")
    write_private(folder / "first.sql", f"{first_statements}\n")
    os.chdir(folder)
    os.environ["FLINK_CONF_DIR"] = str(folder)
    _become(
        *(java(versions.FLINK_JAVA), *_QUICK_START, *module_flags()),
        *([] if sys.stdin.isatty() else ["-Dorg.jline.terminal.dumb=true"]),
        "-Dlog4j.configurationFile=log4j.properties",
        *("-classpath", ":".join(map(str, classpath("sql-gateway", "sql-client")))),
        *("org.apache.flink.table.client.SqlClient", "gateway"),
        *("--endpoint", stack.endpoints.url(gateway), "--init", "first.sql"),
    )


def script_command(stack: Stack, script: Path) -> str:
    """For a shell. It changes folder first, because the client takes no path with a space."""
    client = [str(flink_home() / "bin/sql-client.sh"), "gateway"]
    client += ["--endpoint", stack.endpoints.address("gateway"), "--file", script.name]
    folder, jdk = (shlex.quote(str(p)) for p in (script.parent, java_home(versions.FLINK_JAVA)))
    return f"(cd {folder} && JAVA_HOME={jdk} {shlex.join(client)})"


def _become(*command: str) -> NoReturn:
    sys.stdout.flush()
    os.execv(command[0], command)
