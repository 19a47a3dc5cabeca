"""Runs installers. Uses the standard library alone, because a checkout bootstraps with it."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from hexlake.base.errors import HexlakeError

_OUTPUT_LINES_SHOWN = 15


def cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    folder = Path(base).absolute() / "hexlake"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise HexlakeError(
            f"Cannot create the cache folder {folder}: {error.strerror}. "
            "Set XDG_CACHE_HOME to a folder that you can write to."
        ) from error
    return folder


def run_tool(
    command: Sequence[str | Path],
    purpose: str,
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> str:
    """Returns the tool's output. `purpose` completes the sentence "Could not ..."."""
    result = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if result.returncode != 0:
        ending = result.stdout.strip().splitlines()[-_OUTPUT_LINES_SHOWN:]
        raise HexlakeError(
            f"Could not {purpose}. {Path(command[0]).name} ended with:\n"
            + "".join(f"  {line}\n" for line in ending)
            + "Remove the cause, such as a lost network or a full disk, and run the command again.",
            details=result.stdout,
        )
    return result.stdout
