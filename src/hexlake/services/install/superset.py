"""Installs Apache Superset, with a Python of its own, because its packages lag behind ours."""

from pathlib import Path

from hexlake.services.install.cache import cached
from hexlake.services.install.conda import create_environment
from hexlake.services.install.tools import run_tool

# Superset 6.1 does not start with the newest Flask-Caching.
_CONSTRAINTS = Path(__file__).with_name("superset-constraints.txt")
_PYTHON = ["python=3.11", "pip"]

# Superset imports the last two without asking for them.
_PACKAGES = ["apache-superset", "trino[sqlalchemy]", "cachetools", "rich"]


def superset_python() -> Path:
    def install(folder: Path) -> None:
        create_environment(folder, _PYTHON)
        pip = [str(folder / "bin/python"), "-I", "-m", "pip", "install", "--no-compile"]
        run_tool([*pip, "--constraint", _CONSTRAINTS, *_PACKAGES], "install Superset")

    recipe = (_PYTHON, _PACKAGES, _CONSTRAINTS.read_text())
    return cached("superset", recipe, "Installing Superset", install) / "bin/python"
