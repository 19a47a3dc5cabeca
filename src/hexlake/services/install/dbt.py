"""Installs dbt apart from this program, whose packages it would otherwise constrain."""

import sys
from pathlib import Path

from hexlake.services.install.cache import cached
from hexlake.services.install.tools import run_tool

_CONSTRAINTS = Path(__file__).with_name("dbt-constraints.txt")


def dbt_packages() -> Path:
    """A folder for PYTHONPATH."""

    def install(folder: Path) -> None:
        pip = [sys.executable, "-m", "pip", "install", "--constraint", str(_CONSTRAINTS)]
        run_tool([*pip, "--target", folder, "dbt-core", "dbt-trino"], "install dbt")

    recipe = (sys.version_info[:2], _CONSTRAINTS.read_text())
    return cached("dbt", recipe, "Installing dbt", install)
