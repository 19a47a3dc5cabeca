"""Programs from conda-forge, through whichever conda client the machine has."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from hexlake.base.errors import HexlakeError
from hexlake.services.install.tools import cache_folder, run_tool


def find_client() -> str:
    # A shell that was set up for conda may hold it as a function, with the path in a variable.
    candidates = ["micromamba", "mamba", "conda"]
    candidates += [os.environ.get(variable, "") for variable in ("MAMBA_EXE", "CONDA_EXE")]
    for candidate in candidates:
        if candidate and (path := shutil.which(candidate)):
            return path
    raise HexlakeError(
        "Hexlake installs MinIO, PostgreSQL and Java with micromamba, mamba or conda, and found "
        "none of them on the PATH. Install micromamba, a single file that needs no root "
        "(https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html), "
        "and run the command again."
    )


def create_environment(prefix: Path, packages: Sequence[str]) -> None:
    """`prefix` must not exist yet."""
    channel = ["--override-channels", "--channel", "conda-forge"]
    run_tool(
        [find_client(), "create", "--yes", "--quiet", "--prefix", prefix, *channel, *packages],
        f"install {', '.join(packages)} from conda-forge",
        env={"CONDA_PKGS_DIRS": str(cache_folder() / "conda-packages")},
    )
