"""Replaces this process with an engine's own interactive client."""

import os
import sys
from typing import NoReturn

from hexlake.files import write_private
from hexlake.install import versions
from hexlake.install.java import java
from hexlake.install.trino import trino_cli
from hexlake.stack.endpoints import ACCOUNT, CATALOG
from hexlake.stack.flink import classpath, module_flags
from hexlake.stack.short_queries import GATEWAY
from hexlake.stack.supervisor import Stack

_QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")


def become_trino_cli(stack: Stack) -> NoReturn:
    _become(
        *(java(versions.TRINO_JAVA), *_QUICK_START, "--enable-native-access=ALL-UNNAMED"),
        *("-jar", str(trino_cli()), "--server", stack.endpoints.url("trino")),
        *("--user", ACCOUNT, "--timezone", "UTC"),
        *("--catalog", CATALOG, "--schema", stack.project.settings.schema),
    )


def become_flink_client(stack: Stack, first_statements: str) -> NoReturn:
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
        "-Dlog4j.configurationFile=log4j.properties",
        *("-classpath", ":".join(map(str, classpath("sql-gateway", "sql-client")))),
        *("org.apache.flink.table.client.SqlClient", "gateway"),
        *("--endpoint", stack.endpoints.address(GATEWAY), "--init", "first.sql"),
    )


def _become(*command: str) -> NoReturn:
    sys.stdout.flush()
    os.execv(command[0], command)
