"""`hexlake.online` is imported into other people's servers."""

import subprocess
import sys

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
        )
    }
