"""What `init` copies, and how a copy that a release has outdated is updated."""

import hashlib
import json

import pytest

from hexlake.config import project_copy
from hexlake.config.origin import ORIGIN_FILE
from hexlake.config.project import PACKAGED, Project
from hexlake.config.settings import Settings

INTERNAL = "sql/lake/operations/list_loads.sql"


def as_if_copied(folder, text, *names):
    """By an earlier release, whose files had this text."""
    origin = json.loads((folder / project_copy.ORIGIN_FILE).read_text())
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
        origin["sha256"][name] = hashlib.sha256(text.encode()).hexdigest()
    (folder / project_copy.ORIGIN_FILE).write_text(json.dumps(origin))


@pytest.fixture
def folder(offline):
    offline.run("init", ".")
    return offline.folder


def test_an_old_copy_is_reported_and_updated_without_losing_an_edit(offline, folder):
    assert list(project_copy.outdated(folder)) == []
    old = "sql/pipeline/checked_records.sql"
    as_if_copied(folder, "old", "sql/jobs.toml", old, "sql/dropped.sql", "profiles.yml")
    (folder / "profiles.yml").unlink()
    for name in ("sql/jobs.toml", "catalogs/namespaces.yml"):
        (folder / name).write_text("mine")
    project = Project(folder, Settings())
    assert project.path(old) == PACKAGED / old
    for name in ("sql/jobs.toml", "sql/dropped.sql", "sql/pipeline/session.sql"):
        assert project.path(name) == folder / name
    [message] = project_copy.outdated(folder)
    assert f"changed profiles.yml, sql/dropped.sql, sql/jobs.toml, {old}." in message

    assert "Merge sql/jobs.toml.new" in offline.run("init", ".", "--update").stdout
    for name in ("sql/jobs.toml", "catalogs/namespaces.yml"):
        assert (folder / name).read_text() == "mine"
    for name in ("profiles.yml", old, "sql/jobs.toml.new"):
        assert (folder / name).read_text() == (PACKAGED / name.removesuffix(".new")).read_text()
    assert not (folder / "sql/dropped.sql").exists()
    assert len(list(project_copy.outdated(folder))) == 1
    (folder / "sql/jobs.toml.new").unlink()
    assert list(project_copy.outdated(folder)) == []


def test_internal_files_are_copied_on_request_and_then_stay(offline, folder):
    assert not (folder / INTERNAL).parent.exists()
    offline.run("init", ".", "--update", "--add", INTERNAL, "--add", "sql/online/")
    offline.run("init", ".", "--update")
    assert [path.name for path in (folder / INTERNAL).parent.iterdir()] == ["list_loads.sql"]
    assert (folder / "sql/online/lookup.sql").is_file()
    assert "no packaged file" in offline.run("init", ".", "--update", "--add", "x", status=2).stderr


def test_an_update_passes_over_an_added_folder_that_is_no_longer_packaged(offline, folder):
    origin = folder / ORIGIN_FILE
    origin.write_text(json.dumps(json.loads(origin.read_text()) | {"added": ["sql/dropped"]}))
    offline.run("init", ".", "--update", "--add", INTERNAL)
    assert (folder / INTERNAL).is_file()


def test_an_update_removes_internal_copies_unless_they_are_edited(offline, folder):
    as_if_copied(folder, (PACKAGED / INTERNAL).read_text(), INTERNAL)
    as_if_copied(folder, "old", "sql/online/lookup.sql", "sql/online/tables.sql")
    (folder / "sql/online/lookup.sql").write_text("mine")
    offline.run("init", ".", "--update")
    assert not (folder / INTERNAL).parent.exists()
    left = sorted(path.name for path in (folder / "sql/online").iterdir())
    assert left == ["lookup.sql", "lookup.sql.new"]
    assert Project(folder, Settings()).read("sql/online/lookup.sql") == "mine"


def test_settings_in_their_former_place_apply_and_are_moved(offline, folder):
    edited, unedited = (f"service-config/{name}/jvm.config" for name in ("trino", "kafka"))
    for name in (edited, unedited):
        (folder / name).unlink()
        as_if_copied(folder, "old", name.replace("service", "gateway"))
    (folder / "gateway-config/trino/jvm.config").write_text("mine")
    project, expected = Project(folder, Settings()), ["mine", (PACKAGED / unedited).read_text()]
    assert [project.read(edited), project.read(unedited)] == expected
    offline.run("init", ".", "--update")
    assert [(folder / name).read_text() for name in (edited, unedited)] == expected
    assert sorted(p.name for p in (folder / "gateway-config").iterdir()) == [
        "short-query",
        "streaming",
    ]
