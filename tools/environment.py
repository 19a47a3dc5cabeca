"""Builds a checkout's Python environment in the user's cache, and prints its interpreter.

This runs before any dependency is installed, so it uses the standard library alone.
"""

import fcntl
import hashlib
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(CHECKOUT / "src"))

from hexlake.base.errors import HexlakeError  # noqa: E402
from hexlake.services.install.conda import create_environment  # noqa: E402
from hexlake.services.install.tools import cache_folder, run_tool  # noqa: E402


def requirements(extras: list[str]) -> list[str]:
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    optional = project["optional-dependencies"]
    return [*project["dependencies"], *(name for extra in extras for name in optional[extra])]


def create(folder: Path, packages: list[str]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if subprocess.run([sys.executable, "-m", "venv", folder], capture_output=True).returncode:
        # Debian and Ubuntu ship Python without the venv module's pip.
        shutil.rmtree(folder, ignore_errors=True)
        create_environment(folder, ["python=3.12", "pip"])
    run_tool(
        [folder / "bin/python", "-I", "-m", "pip", "install", "-c", "constraints.txt", *packages],
        "install the Python packages",
        cwd=CHECKOUT,
    )


def ensure(extras: list[str]) -> Path:
    packages = requirements(extras)
    recipe = [sys.version, (CHECKOUT / "constraints.txt").read_text(), *packages]
    folder = cache_folder() / f"python-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}"
    python, complete = folder / "bin/python", folder / ".complete"
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (complete.exists() and python.exists()):
            print("Installing Hexlake's Python packages (once)", file=sys.stderr)
            create(folder, packages)
            complete.touch()
    return python


if __name__ == "__main__":
    try:
        print(ensure(sys.argv[1:]))
    except HexlakeError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
