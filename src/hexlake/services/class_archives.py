"""Archives of each JVM's classes, with which it starts and warms up in less time.

A service that has no archive lists the classes that it loads. If it has served a load by the time
that it stops, the list becomes an archive in the user's cache. A JVM ignores one that does not fit.
"""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from hexlake.base.console import say
from hexlake.base.errors import HexlakeError
from hexlake.base.files import read_json, write_json
from hexlake.services.install.tools import cache_folder, run_tool

_CLASS_LIST = "classes.txt"
_RECIPE = "classes.json"


def with_archive(command: list[str], workspace: Path) -> list[str]:
    if "-classpath" not in command:
        return command
    at = command.index("-classpath")
    flags = [f for f in command[:at] if re.match(r"-XX:[+-]Use|--(add|enable)-|-Dplugin", f)]
    recipe = [command[0], *flags, *command[at : at + 2]]
    release = (Path(command[0]).parents[1] / "release").read_text()
    digest = hashlib.sha256(repr((release, recipe)).encode()).hexdigest()[:12]
    kind = re.sub(r"(-worker)?-\d+$", "", workspace.name)
    archive = cache_folder() / "classes" / kind / f"{digest}.jsa"
    if archive.exists():
        return [command[0], f"-XX:SharedArchiveFile={archive}", *command[1:]]
    write_json(workspace / _RECIPE, {"archive": str(archive), "command": recipe})
    return [command[0], f"-XX:DumpLoadedClassList={_CLASS_LIST}", *command[1:]]


def write_archive(workspace: Path) -> None:
    """It replaces the service's archives of other versions. A failure costs only speed."""
    recipe = read_json(workspace / _RECIPE)
    if not recipe or (archive := Path(recipe["archive"])).exists():
        return
    say(f"Saving the classes of {workspace.name}, so that it starts faster from now on ...")
    partial = archive.parent.with_suffix(f".{os.getpid()}.{workspace.name}")
    dump = ["-Xshare:dump", f"-XX:SharedClassListFile={_CLASS_LIST}"]
    with suppress(HexlakeError, OSError):
        archive.parent.mkdir(parents=True, exist_ok=True)
        command = [*recipe["command"], *dump, f"-XX:SharedArchiveFile={partial}"]
        run_tool(command, "archive the classes", cwd=workspace)
        for other in archive.parent.iterdir():
            other.unlink()
        partial.replace(archive)
    partial.unlink(missing_ok=True)
