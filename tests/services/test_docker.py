"""What can be known of docker/ without a Docker engine."""

import json
import re
import shutil
import subprocess
import tomllib
from urllib.parse import urlsplit

import pytest
import yaml

from hexlake.services.install import versions
from hexlake.services.install.cache import conda_environment
from hexlake.services.install.flink import stock_flink
from support.cluster import configure_as_the_image_does
from support.lake import CHECKOUT, Lake

SECRETS = {
    "MINIO_USER": "user",
    "MINIO_PASSWORD": "hidden-1",
    "CATALOG_PASSWORD": "hidden:2\\",
    "ONLINE_PASSWORD": "hidden-3",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compose") / "docker"
    shutil.copytree(CHECKOUT / "docker", folder, ignore=shutil.ignore_patterns("bundle", ".*"))
    Lake(folder / "home", "hexlake", folder).run("bundle", "bundle", **SECRETS)
    return folder


def compose(folder, **env):
    prefix = conda_environment("compose", ["docker-compose"], "Installing docker-compose")
    program = next(path for path in prefix.rglob("docker-compose") if path.is_file())
    command = [program, "config", "--format", "json"]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services(folder):
    result = compose(folder, **SECRETS, SERVE_TOKEN="hidden-4")
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)["services"]


def test_no_secret_has_a_default(folder):
    assert "see docs/docker.md" in compose(folder).stderr
    for path in (folder / "bundle").rglob("*"):
        assert path.suffix == ".jar" or path.is_dir() or "hidden" not in path.read_text()


def test_versions_are_the_launchers(folder, services):
    flink, trino = (
        re.search(r"FROM (\S+)", (folder / f"{name}.Dockerfile").read_text())[1]
        for name in ("flink", "trino")
    )
    assert flink == f"flink:{versions.FLINK}-scala_2.12-java{versions.FLINK_JAVA}"
    assert trino == f"trinodb/trino:{versions.TRINO}"
    assert services["kafka"]["image"] == f"apache/kafka:{versions.KAFKA}"
    release = versions.MINIO_PACKAGE.partition("=")[2].replace(".", "-")
    assert f":RELEASE.{release}T" in services["minio"]["image"]
    major = versions.POSTGRES_PACKAGE.partition("=")[2]
    assert all(
        services[n]["image"].startswith(f"postgres:{major}.") for n in ("postgres", "online")
    )


def test_every_path_and_variable_that_is_used_is_there(folder, services):
    sources = re.findall(
        r"(?m)^COPY --\S+ (\S+)", "".join(p.read_text() for p in folder.glob("*file"))
    )
    sources += [v["source"] for v in services["postgres"]["volumes"] if v["type"] == "bind"]
    assert len(sources) == 5
    assert all((folder / source).exists() for source in sources)
    assert (folder / "bundle/flink/conf/hexlake.yaml").is_file()
    lake = (folder / "bundle/trino/etc/catalog/lake.properties").read_text()
    assert set(re.findall(r"ENV:(\w+)", lake)) <= services["trino"]["environment"].keys()
    assert "s3.endpoint=http://minio:9000" in lake


def test_the_settings_name_the_services_and_all_ports_are_on_loopback(folder, services):
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    assert all("healthcheck" in service for service in services.values())
    settings = tomllib.loads((folder / "hexlake.toml").read_text())
    values = [value for section in settings.values() for value in section.values()]
    assert {value[4:] for value in values if value.startswith("env:")} == SECRETS.keys()
    for value in (value for value in values if not value.startswith("env:")):
        address = urlsplit(f"//{value.rpartition('//')[2]}")
        published = {("127.0.0.1", int(port["published"])) for port in ports}
        assert (address.hostname, address.port) in published or address.hostname in services


def test_flinks_configuration_survives_the_images_entrypoint(folder, services, tmp_path):
    shutil.copy(stock_flink() / "conf/config.yaml", tmp_path)
    ours = (folder / "bundle/flink/conf/hexlake.yaml").read_text()
    properties = yaml.safe_load(services["gateway"]["environment"]["FLINK_PROPERTIES"])
    configure_as_the_image_does(tmp_path, ours, properties)

    config = flattened(yaml.safe_load((tmp_path / "config.yaml").read_text()))
    expected = flattened(yaml.safe_load(ours) | properties)
    assert {key: config.get(key) for key in expected} == expected
    assert (config["s3.endpoint"], config["fs.s3a.endpoint.region"]) == (
        "http://minio:9000",
        "us-east-1",
    )


def flattened(tree, prefix=""):
    flat = {}
    for key, value in tree.items():
        is_branch = isinstance(value, dict)
        flat |= flattened(value, f"{prefix}{key}.") if is_branch else {prefix + key: str(value)}
    return flat


def test_the_bundle_holds_no_key_below_another(offline):
    offline.run("init", ".")
    path = offline.folder / "gateway-config/streaming/config.yaml"
    path.write_text(path.read_text().replace("fs.s3a.endpoint.region", "s3.endpoint.region"))
    offline.run("bundle", "bundle")
    assert (
        "fs.s3a.endpoint.region" in (offline.folder / "bundle/flink/conf/hexlake.yaml").read_text()
    )
    path.write_text(path.read_text() + "state.backend: rocksdb\nstate.backend.incremental: true\n")
    error = offline.run("bundle", "bundle", status=1).stderr
    assert "both state.backend and state.backend.incremental" in error


def test_flinks_entrypoint_writes_the_passwords_to_a_private_file(folder):
    path = folder / "pgpass"
    env = {**SECRETS, "PGPASSFILE": str(path), "FLINK_ENTRYPOINT": "true", "PATH": "/usr/bin:/bin"}
    subprocess.run(["bash", folder / "flink-entrypoint.sh"], env=env, check=True)
    assert (
        path.read_text() == "postgres:*:*:hexlake:hidden\\:2\\\\\nonline:*:*:publisher:hidden-3\n"
    )
    assert path.stat().st_mode & 0o777 == 0o600
