"""Installs Hexlake as a user would, apart from the checkout."""

import subprocess
import sys

from support.lake import CHECKOUT


def install(lake, requirement):
    """Makes the lake run the `hexlake` of a new virtual environment."""
    venv = lake.folder / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--quiet"]
    constraints = ["--no-compile", "--constraint", "constraints.txt"]
    subprocess.run([*pip, *constraints, requirement], cwd=CHECKOUT, check=True)
    lake.program = [venv / "bin/hexlake"]
    del lake.env["PYTHONPATH"]


def assert_demo_runs(lake):
    output = lake.run("demo").stdout
    shortages = output.partition("Where demand most exceeds supply")[2].splitlines()
    assert shortages[4].startswith("Warschauer Strasse  economy")
    assert f"jdbc:trino://127.0.0.1:{lake.port('trino')}/lake/demo" in output
    return output
