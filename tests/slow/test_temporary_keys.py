"""Session tokens from a MinIO of the test's own. The SDKs are told to ask no metadata address."""

import subprocess
from xml.etree import ElementTree

import pytest

from support import history, oracle
from support.city import traffic, use_area
from support.cluster import OwnCluster
from support.lake import Lake
from support.oracle import at
from support.stream import Stream

pytestmark = pytest.mark.slow


def assume_role(cluster):
    command = ["curl", "--silent", "--fail", "--noproxy", "*", "--config", "-", cluster.url("s3")]
    command += ["--aws-sigv4", "aws:amz:us-east-1:sts"]
    command += ["--data", "Action=AssumeRole&Version=2011-06-15&DurationSeconds=3600"]
    login = f'user = "owner:{cluster.env["AWS_SECRET_ACCESS_KEY"]}"'
    answer = ElementTree.fromstring(subprocess.check_output(command, input=login, text=True))
    names = ("AccessKeyId", "SecretAccessKey", "SessionToken")
    return [answer.findtext(f".//{{*}}{name}") for name in names]


def test_every_engine_finds_a_session_token_but_only_if_the_setting_asks(tmp_path_factory):
    cluster, folder = OwnCluster(tmp_path_factory.mktemp("s3")), tmp_path_factory.mktemp("work")
    lake = Lake(folder / "home", "temporary", folder)
    try:
        cluster.start_minio()
        key, secret, token = assume_role(cluster)
        profile = folder / "credentials"
        profile.write_text(
            f"[default]\naws_access_key_id={key}\naws_secret_access_key={secret}\n"
            f"aws_session_token={token}\n"
        )
        lake.env = {name: text for name, text in lake.env.items() if not name.startswith("AWS_")}
        lake.env |= {
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_SHARED_CREDENTIALS_FILE": str(profile),
            "AWS_CREDENTIAL_PROFILES_FILE": str(profile),  # for Flink's older SDK
            "HEXLAKE_S3_ENDPOINT": cluster.url("s3"),
            "HEXLAKE_S3_BUCKET": "own-bucket",
        }
        use_area(lake)
        events = traffic(1, at("10:00"), 5, 30)
        path = lake.write("events.csv", events)
        assert "AWS_ACCESS_KEY_ID" in lake.run("load", path, "--side", "supply", status=2).stderr

        lake.env["HEXLAKE_S3_SDK_CREDENTIALS"] = "true"
        lake.run("load", path, "--side", "supply")
        oracle.assert_same(lake.features(), history.features(events))
        stream = Stream(lake)
        stream.start()
        stream.send(sorted(events), partition=0)
        stream.close_until(at("11:00"))
        stream.assert_features(events)
        lake.run("stream", "stop")
        assert not any(secret in log.read_text() for log in lake.home.glob("logs/*"))
    finally:
        lake.run("down")
        cluster.kill(*cluster.processes)
