"""`hexlake.online` is imported into other people's servers."""

import re
import subprocess
import sys
import zipfile

from support.lake import CHECKOUT

NEW_MODULES = """
import sys, h3.api.basic_int, psycopg
before = set(sys.modules)
import hexlake.online
print(*(n for n in set(sys.modules) - before if n.split(".")[0] not in sys.stdlib_module_names))
"""


def test_it_needs_only_psycopg_and_h3():
    command = [sys.executable, "-c", NEW_MODULES]
    names = subprocess.check_output(command, cwd=CHECKOUT / "src", text=True).split()
    assert {name.removeprefix("hexlake") for name in names} == {
        *(
            "",
            ".online",
            ".base",
            ".base.default_features",
            ".base.errors",
            ".clients",
            ".clients.postgres",
            ".clients.postgres_pool",
        )
    }


def test_the_client_alone_is_a_package_of_its_own(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, CHECKOUT / "client"]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    metadata = next(tmp_path.glob("*.dist-info/METADATA")).read_text()
    assert re.findall(r"Requires-Dist: (\w+)", metadata) == ["h3", "psycopg"]
    use = "from hexlake.online import Client; Client.from_project()"
    result = subprocess.run(
        [sys.executable, "-c", use], cwd=tmp_path, capture_output=True, text=True
    )
    assert "from_project needs the whole program" in result.stderr.splitlines()[-1]
