"""Settings for services of one's own."""

import pytest

from hexlake.base.errors import UsageError
from hexlake.config.kafka_options import client_properties, flink_environment, flink_properties
from hexlake.config.project import PACKAGED, Project
from hexlake.config.settings_file import load_settings
from hexlake.services.stack import Stack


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
        ('schema_registry = {url = "https://r", user = "me"}', "both user and password"),
        ('demand = {format = "Avro"}', "avro needs a url under"),
        ('demand = {format = "protobuf"}', "or a descriptor_file"),
        ('demand = {descriptor_file = "a.desc"}', "goes with format"),
        ('demand = {point = "loc", lat = "y"}', "either point, or lat and lng"),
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
