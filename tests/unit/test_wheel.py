"""The wheel, which must work without the checkout."""

import zipfile

import pytest

from support.lake import CHECKOUT


@pytest.fixture(scope="module")
def unpacked(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site-packages")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


def contents(folder, pattern="*"):
    files = {path.relative_to(folder): path for path in folder.rglob(pattern) if path.is_file()}
    left_out = {"__pycache__", "packaged", "target", "test"}
    return {name: path.read_bytes() for name, path in files.items() if not left_out & {*name.parts}}


def test_it_holds_the_program_and_the_sources_of_the_jars(unpacked):
    assert contents(unpacked / "hexlake") == contents(CHECKOUT / "src/hexlake")
    for pattern in ("pom.xml", "*.java", "services/*"):
        for folder in ("udfs", "plugins"):
            packaged = contents(unpacked / "hexlake/packaged" / folder, pattern)
            assert packaged == contents(CHECKOUT / folder, pattern)


def test_init_copies_the_checkouts_files_from_it(unpacked, offline):
    offline.run("init", "copy", "--add", "sql", PYTHONPATH=str(unpacked))
    copy = offline.folder / "copy"
    assert (copy / "hexlake.toml").read_text() == (CHECKOUT / "hexlake.toml").read_text()
    for folder in ("sql", "catalogs", "gateway-config", "service-config"):
        assert contents(copy / folder) == contents(CHECKOUT / folder)
