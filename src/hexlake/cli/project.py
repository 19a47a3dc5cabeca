"""The `init` and `bundle` commands."""

import os
import shlex
from typing import Annotated

import typer

from hexlake.base.console import first_few, plural
from hexlake.cli.options import Folder
from hexlake.config import project_copy
from hexlake.services.bundle import write_bundle
from hexlake.services.install import versions
from hexlake.services.stack import Stack


def init(
    stack: Stack,
    folder: Folder,
    update: Annotated[
        bool, typer.Option("--update", help="Bring an older copy up to date, and keep its edits.")
    ] = False,
    added: Annotated[
        list[str] | None,
        typer.Option("--add", metavar="PATH", help="Also this internal file or folder, or sql."),
    ] = None,
) -> None:
    """Copy the SQL and configuration out to edit. Commands run in that folder use the copy."""
    if update:
        done, to_merge = project_copy.update(folder, added or ())
        names = f": {first_few(done)}" if done else "."
        print(f"Added, replaced or removed {plural(len(done), 'file')}{names}")
        for name in to_merge:
            print(f"You have edited {name}. Merge {name}.new into it, and delete that.")
        return
    count = project_copy.copy_packaged(folder, added or ())
    print(f"Copied {count} files to {folder}.")
    print("Edit them, run `hexlake check` there, and then any other command.")
    if "HEXLAKE_HOME" not in os.environ:
        print("That folder gets its own services and an empty lake.")
        if stack.home.path.exists() and stack.project.folder != folder.resolve():
            home = shlex.quote(str(stack.home.path))
            print(f"To share this one's instead: export HEXLAKE_HOME={home}")


def bundle(
    stack: Stack,
    folder: Folder,
    cache: Annotated[
        bool, typer.Option(help=f"With the cache plugin, which fits Trino {versions.TRINO} only.")
    ] = True,
) -> None:
    """Write the jars, plugins and configuration to install in a Flink and a Trino of your own."""
    write_bundle(stack, folder, with_cache=cache)
    print(f"""Wrote {folder}. On every node:
  flink/     Copy it over Flink's folder, and append conf/hexlake.yaml to conf/config.yaml
  trino/     Copy it over Trino's folder. The access rules and resource groups are optional
  postgres/  Run catalog.sql once in a JDBC catalog's database, before Trino starts
docs/cluster.md lists the variables that the nodes need. Then run `hexlake check`.""")
