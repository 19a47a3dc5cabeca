import subprocess
from xml.etree import ElementTree

import pytest

from hexlake.base.errors import HexlakeError
from hexlake.services.install import versions
from hexlake.services.install.cache import cached
from hexlake.services.install.conda import find_client
from support.lake import CHECKOUT


def test_an_interrupted_install_is_done_again_and_a_whole_one_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def interrupted(folder):
        folder.mkdir()
        (folder / "half").touch()
        raise KeyboardInterrupt

    def whole(folder):
        folder.mkdir()
        (folder / "whole").touch()

    with pytest.raises(KeyboardInterrupt):
        cached("tool", 1, "Installing", interrupted)
    folder = cached("tool", 1, "Installing", whole)
    assert [path.name for path in folder.glob("[!.]*")] == ["whole"]
    assert cached("tool", 1, "Installing", interrupted) == folder
    assert cached("tool", 2, "Installing", whole) != folder


def test_a_missing_conda_client_says_how_to_get_one(tmp_path, monkeypatch):
    for variable in ("PATH", "MAMBA_EXE", "CONDA_EXE"):
        monkeypatch.setenv(variable, str(tmp_path))
    with pytest.raises(HexlakeError, match="Install micromamba"):
        find_client()


def test_a_missing_python_says_how_to_get_one(tmp_path):
    result = subprocess.run(
        [CHECKOUT / "tools/python"], env={"PATH": str(tmp_path)}, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert "needs Python 3.11 or newer" in result.stderr


def test_the_jars_are_built_for_the_engines_that_are_installed():
    pom = ElementTree.parse(CHECKOUT / "pom.xml")
    assert pom.findtext("{*}properties/{*}flink.version") == versions.FLINK
    assert pom.findtext("{*}properties/{*}kafka.version") == versions.KAFKA
    assert pom.findtext("{*}properties/{*}trino.version") == versions.TRINO
