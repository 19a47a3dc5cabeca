"""Settings for services of one's own, and copies that a release has outdated."""

import hashlib
import json

import pytest

from hexlake import copies
from hexlake.errors import UsageError
from hexlake.own.kafka import client_properties, flink_environment, flink_properties
from hexlake.project import PACKAGED, Project
from hexlake.settings import Settings
from hexlake.settings_file import load_settings
from hexlake.stack.supervisor import Stack


@pytest.fixture
def settings(tmp_path):
    def settings(text):
        (tmp_path / "hexlake.toml").write_text(text)
        return load_settings(tmp_path)

    return settings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('trino = {url = "https://t", password = "hunter2"}', "say where the secret is"),
        ('trino = {url = "https://me:hunter2@t"}', "leave the password out"),
        ('catalog = {uri = "jdbc:postgresql://c/d?password=hunter2"}', "leave the password out"),
        ('trino = {url = "http://t", password = "env:P"}', "needs a url with https"),
        ('trino = {url = "t:8080"}', "begins with http:// or https://"),
        ('trino = {url = "http://t:port"}', "trino.url"),
        ('trino = {host = "t"}', "The settings are: trino.url, trino.user"),
        ('flink = {gateway = "http://g"}', "give jobmanager too"),
        ('s3 = {bucket = "mine"}', "has settings, but no endpoint"),
        ('kafka = {servers = "k:1", password = "env:P"}', "needs a user"),
        ('catalog = {uri = "jdbc:mysql://c/d"}', "jdbc:postgresql://"),
    ],
)
def test_wrong_settings_are_named_and_no_secret_is_shown(settings, text, message):
    with pytest.raises(UsageError, match=message) as raised:
        settings(text)
    assert "hunter2" not in str(raised.value)
    assert raised.value.__cause__ is None


def test_kafkas_password_reaches_flink_through_its_environment_alone(settings, tmp_path):
    (tmp_path / "secret").write_text('a"b\\c\n')
    kafka = settings("""[kafka]
        servers = "k:1"
        security_protocol = "SASL_SSL"
        sasl_mechanism = "SCRAM-SHA-512"
        user = "me"
        password = "file:secret"
        properties = {"linger.ms" = 5}""").kafka
    assert client_properties(kafka).items() >= {("sasl.password", 'a"b\\c'), ("linger.ms", "5")}
    assert flink_properties(kafka)["sasl.jaas.config"].endswith(
        'ScramLoginModule required username="me" password="${env:KAFKA_PASSWORD}";'
    )
    assert flink_environment(kafka) == {"KAFKA_PASSWORD": 'a\\"b\\\\c'}


def test_own_services_are_not_local_except_for_the_demo(settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HEXLAKE_HOME", raising=False)
    settings((PACKAGED / "docker/hexlake.toml").read_text())
    own, demo = Stack(Project.find("hexlake")), Stack(Project.find("demo"))
    assert [s.name for s in own.services() if s.group != "short-queries"] == ["namespaces"]
    assert {"minio", "trino", "gateway"} <= {service.name for service in demo.services()}
    assert demo.home.path == own.home.path / "demo"


def test_an_old_copy_is_reported_and_updated_without_losing_an_edit(offline):
    folder = offline.folder
    copies.copy_packaged(folder)
    assert list(copies.outdated(folder)) == []

    # As if an earlier release had made it, and its user had edited two files.
    origin = json.loads((folder / copies.ORIGIN_FILE).read_text())
    for name in ("sql/jobs.toml", "sql/lake/schema.sql", "sql/dropped.sql"):
        (folder / name).write_text("old")
        origin["sha256"][name] = hashlib.sha256(b"old").hexdigest()
    del origin["sha256"]["profiles.yml"]
    (folder / "profiles.yml").unlink()
    (folder / copies.ORIGIN_FILE).write_text(json.dumps(origin))
    for name in ("sql/jobs.toml", "catalogs/namespaces.yml"):
        (folder / name).write_text("mine")
    project = Project(folder, Settings())
    assert project.path("sql/lake/schema.sql") == PACKAGED / "sql/lake/schema.sql"
    for name in ("sql/jobs.toml", "sql/dropped.sql", "sql/pipeline/session.sql"):
        assert project.path(name) == folder / name
    [message] = copies.outdated(folder)
    assert "changed profiles.yml, sql/dropped.sql, sql/jobs.toml, sql/lake/schema.sql." in message

    assert "Merge sql/jobs.toml.new" in offline.run("init", ".", "--update").stdout
    assert {(folder / n).read_text() for n in ("sql/jobs.toml", "catalogs/namespaces.yml")} == {
        "mine"
    }
    for name in ("profiles.yml", "sql/lake/schema.sql", "sql/jobs.toml.new"):
        assert (folder / name).read_text() == (PACKAGED / name.removesuffix(".new")).read_text()
    assert not (folder / "sql/dropped.sql").exists()
    assert len(list(copies.outdated(folder))) == 1
    (folder / "sql/jobs.toml.new").unlink()
    assert list(copies.outdated(folder)) == []
