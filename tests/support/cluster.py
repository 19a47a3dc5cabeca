"""Services as their owner would run them: stock, each in a folder of its own, from a bundle."""

import hashlib
import os
import secrets
import shutil
import signal
import socket
import subprocess
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

import httpx
from confluent_kafka.admin import AclBinding, AdminClient
from pyarrow.fs import S3FileSystem

from hexlake.services.install import versions
from hexlake.services.install.cache import cached, conda_environment
from hexlake.services.install.flink import flink_connectors, stock_flink
from hexlake.services.install.java import java, java_home
from hexlake.services.install.kafka import kafka_jars
from hexlake.services.install.maven import Maven
from hexlake.services.install.trino import stock_trino
from hexlake.services.ports import choose_port
from hexlake.services.postgres import without_root
from support.lake import CHECKOUT, wait_for

_PORTS = (
    "s3 console postgres rest kafka controller rpc jobmanager gateway https trino-0 trino-1 "
    "trino-2 registry registry-health master volume filer s3-grpc master-grpc volume-grpc "
    "filer-grpc"
)
_ICEBERG = "1.10.0"  # the newest whose server is published


class OwnCluster:
    def __init__(self, folder):
        self.folder, self.processes, self.ports = folder, {}, {}
        for number, name in enumerate(_PORTS.split()):
            self.ports[name] = choose_port(24000 + number, self.ports.values())
        self.password = f"{secrets.token_hex(8)}:+/ x"
        self.token = secrets.token_hex(8)
        self.env = {
            **{name: os.environ[name] for name in ("PATH", "HOME")},
            "AWS_ACCESS_KEY_ID": "owner",
            "AWS_SECRET_ACCESS_KEY": secrets.token_hex(8),
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "CATALOG_PASSWORD": self.password,
            "KAFKA_PASSWORD": self.password,
            "PGPASSFILE": str(folder / "pgpass"),
        }
        escaped = self.password.replace(":", "\\:")
        (folder / "pgpass").write_text(f"*:*:*:owner:{escaped}\n")
        self._run(
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"),
            *(
                "-addext",
                "subjectAltName=IP:127.0.0.1,DNS:localhost",
                "-keyout",
                "key",
                "-out",
                "ca.pem",
            ),
        )
        pair = [(folder / name).read_text() for name in ("key", "ca.pem")]
        (folder / "server.pem").write_text("".join(pair))

    def url(self, name):
        return f"http://127.0.0.1:{self.ports[name]}"

    def database(self, name):
        return f"postgresql://127.0.0.1:{self.ports['postgres']}/{name}"

    def start(self, name, *command, **env):
        (self.folder / name).mkdir(exist_ok=True)
        with (self.folder / f"{name}.log").open("ab") as log:
            self.processes[name] = subprocess.Popen(
                list(map(str, command)),
                cwd=self.folder / name,
                env=self.env | env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def kill(self, *names):
        for name in names:
            process = self.processes.pop(name)
            if name == "postgres":
                process.send_signal(signal.SIGQUIT)
            else:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def wait_for(self, condition):
        def is_met():
            for name, process in self.processes.items():
                assert process.poll() is None, (self.folder / f"{name}.log").read_text()[-4000:]
            with suppress(OSError, httpx.HTTPError, ValueError):
                return condition()

        wait_for(is_met, seconds=600, pause=0.5)

    def wait_for_port(self, name):
        self.wait_for(
            lambda: socket.create_connection(("127.0.0.1", self.ports[name])).close() is None
        )

    def get(self, name, path):
        return httpx.get(self.url(name) + path, trust_env=False).raise_for_status().json()

    def start_minio(self):
        folder = conda_environment("minio", [versions.MINIO_PACKAGE], "Installing MinIO")
        self.start(
            *("s3", folder / "bin/minio", "server", "data", "--certs-dir=certificates"),
            f"--address=127.0.0.1:{self.ports['s3']}",
            f"--console-address=127.0.0.1:{self.ports['console']}",
            MINIO_ROOT_USER="owner",
            MINIO_ROOT_PASSWORD=self.env["AWS_SECRET_ACCESS_KEY"],
            MINIO_UPDATE="off",
        )
        self._create_bucket()

    def start_seaweedfs(self):
        """It takes its keys from the same variables as its clients."""
        folder = conda_environment("seaweedfs", ["seaweedfs=4.18"], "Installing SeaweedFS")
        parts = ("master", "volume", "filer", "s3")
        self.start(
            *("s3", folder / "bin/weed", "server", "-dir=.", "-s3", "-s3.port.iceberg=0"),
            *("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
            *("-master.volumeSizeLimitMB=256", "-volume.max=100"),
            *(f"-{part}.port={self.ports[part]}" for part in parts),
            *(f"-{part}.port.grpc={self.ports[f'{part}-grpc']}" for part in parts),
        )
        self._create_bucket()

    @cached_property
    def files(self):
        return S3FileSystem(
            access_key="owner",
            secret_key=self.env["AWS_SECRET_ACCESS_KEY"],
            region="us-east-1",
            endpoint_override=self.url("s3"),
            allow_bucket_creation=True,
        )

    def _create_bucket(self):
        def is_writable():
            self.files.create_dir("own-bucket")
            with self.files.open_output_stream("own-bucket/ready") as marker:
                return marker.write(b"yes")

        self.wait_for(is_writable)

    def start_postgres(self):
        programs = (
            conda_environment("postgres", [versions.POSTGRES_PACKAGE], "Installing PostgreSQL")
            / "bin"
        )
        data = self.folder / "postgres/data"
        data.mkdir(parents=True)
        if os.geteuid() == 0:
            shutil.chown(data, "nobody")
        (self.folder / "password").write_text(f"{self.password}\n")
        options = [
            "--username=owner",
            "--pwfile=password",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
        ]
        self._run(*without_root(), programs / "initdb", "-D", data, *options)
        self.start(
            *("postgres", *without_root(), programs / "postgres", "-D", data, "-k", ""),
            *("-h", "127.0.0.1", "-p", self.ports["postgres"], "-N", 300),
        )
        self.psql = partial(
            self._run, programs / "psql", "--username=owner", PGPASSWORD=self.password
        )
        ready = [programs / "pg_isready", "-q", "-d", self.database("postgres")]
        self.wait_for(lambda: subprocess.run(ready).returncode == 0)
        for name in ("catalog", "rest", "online"):
            self.psql("-d", self.database("postgres"), "-c", f"create database {name}")

    def start_kafka(self):
        """With TLS, a password and ACLs. The user `guest` starts with no rights."""
        broker, controller = (f"127.0.0.1:{self.ports[name]}" for name in ("kafka", "controller"))
        login = f'username="owner" password="{self.password}" user_owner="{self.password}"'
        login += f' user_guest="{self.password}"'
        module = "org.apache.kafka.common.security.plain.PlainLoginModule"
        _write(
            self.folder / "kafka/server.properties",
            f"""node.id=1
            process.roles=broker,controller
            listeners=SASL_SSL://{broker},CONTROLLER://{controller}
            advertised.listeners=SASL_SSL://{broker}
            controller.listener.names=CONTROLLER
            listener.security.protocol.map=SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
            controller.quorum.voters=1@{controller}
            security.inter.broker.protocol=SASL_SSL
            authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
            super.users=User:owner;User:ANONYMOUS
            offsets.topic.replication.factor=1
            sasl.enabled.mechanisms=PLAIN
            sasl.mechanism.inter.broker.protocol=PLAIN
            listener.name.sasl_ssl.plain.sasl.jaas.config={module} required {login};
            ssl.keystore.type=PEM
            ssl.keystore.location=../server.pem
            ssl.truststore.type=PEM
            ssl.truststore.location=../ca.pem
            log.dirs={self.folder / "kafka/data"}""",
        )
        command = [java(versions.FLINK_JAVA), "-Xmx400m", "-XX:TieredStopAtLevel=1"]
        command += ["-classpath", kafka_jars() / "*"]
        formatting = [
            "format",
            "--cluster-id=MkU3OEVBNTcwNTJENDM2Qk",
            "-c",
            "kafka/server.properties",
        ]
        self._run(*command, "kafka.tools.StorageTool", *formatting)
        self.start("kafka", *command, "kafka.Kafka", "server.properties")

    def allow_guest(self, operation, kind, name):
        admin = AdminClient(
            {
                "bootstrap.servers": f"127.0.0.1:{self.ports['kafka']}",
                "security.protocol": "SASL_SSL",
                "sasl.mechanism": "PLAIN",
                "sasl.username": "owner",
                "sasl.password": self.password,
                "ssl.ca.location": str(self.folder / "ca.pem"),
            }
        )
        rule = AclBinding(kind, name, "PREFIXED", "User:guest", "*", operation, "ALLOW")
        admin.create_acls([rule])[rule].result()

    def install_flink(self, name, bundle):
        home = self.folder / name
        shutil.copytree(stock_flink(), home, copy_function=_link)
        (home / "plugins/prometheus").mkdir(parents=True)
        for jar in home.glob("lib/flink-metrics-prometheus*"):
            jar.rename(home / "plugins/prometheus" / jar.name)
        shutil.copytree(bundle / "flink", home, copy_function=_link, dirs_exist_ok=True)
        (home / "log").mkdir()
        properties = {
            "jobmanager.rpc.port": self.ports["rpc"],
            "rest.port": self.ports["jobmanager"],
            "rest.bind-address": "localhost",
            "sql-gateway.endpoint.rest.port": self.ports["gateway"],
            "sql-gateway.endpoint.rest.address": "localhost",
            "sql-gateway.endpoint.rest.bind-address": "localhost",
            "io.tmp.dirs": home / "log",
        }
        ours = (home / "conf/hexlake.yaml").read_text()
        configure_as_the_image_does(home / "conf", ours, properties)

    def start_flink(self, name):
        script = "sql-gateway" if name == "gateway" else name.partition("-")[0]
        command = ["bash", self.folder / name / f"bin/{script}.sh", "start-foreground"]
        self.start(name, *command, JAVA_HOME=str(java_home(versions.FLINK_JAVA)))

    def wait_for_flink(self, task_managers):
        self.wait_for(lambda: self.get("jobmanager", "/overview")["taskmanagers"] == task_managers)
        self.wait_for(lambda: self.get("gateway", "/v1/info"))

    def start_trino(self, number, bundle, **env):
        """Node 0 is the coordinator, with TLS and a password."""
        name = f"trino-{number}"
        home = self.folder / name
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(stock_trino("plugin/password-authenticators/"), home, copy_function=_link)
        shutil.copytree(bundle / "trino", home, copy_function=_link, dirs_exist_ok=True)
        salt = secrets.token_bytes(8)
        hashed = hashlib.pbkdf2_hmac("sha1", self.password.encode(), salt, 1000, 64)
        _write(home / "etc/passwords", f"owner:1000:{salt.hex()}:{hashed.hex()}")
        _write(
            home / "etc/password-authenticator.properties",
            "password-authenticator.name=file\nfile.password-file=etc/passwords",
        )
        coordinator = f"""http-server.https.enabled=true
            http-server.https.port={self.ports["https"]}
            http-server.https.keystore.path={self.folder / "server.pem"}
            http-server.authentication.type=PASSWORD
            node-scheduler.include-coordinator={env.pop("works", "false")}"""
        _write(
            home / "etc/config.properties",
            f"""coordinator={str(number == 0).lower()}
            node.environment=own
            node.bind-ip=127.0.0.1
            node.internal-address=127.0.0.1
            discovery.uri={self.url("trino-0")}
            http-server.http.port={self.ports[name]}
            http-server.log.enabled=false
            internal-communication.shared-secret={self.token}
            {coordinator if number == 0 else ""}""",
        )
        flags = (CHECKOUT / "service-config/trino/jvm.config").read_text().splitlines()
        self.start(
            *(name, java(versions.TRINO_JAVA), *(flag for flag in flags if flag.startswith("-"))),
            *("-XX:TieredStopAtLevel=1", "-Dconfig=etc/config.properties", "-classpath", "lib/*"),
            "io.trino.server.TrinoServer",
            **env,
        )

    def wait_for_trino(self, nodes):
        for number in range(nodes):
            self.wait_for(lambda n=number: not self.get(f"trino-{n}", "/v1/info")["starting"])

    def start_rest_catalog(self):
        def download(folder):
            maven = Maven()
            for name in ("iceberg-core", "iceberg-aws"):
                maven.download_with_dependencies(f"org.apache.iceberg:{name}:{_ICEBERG}", folder)
            maven.download_with_dependencies("org.eclipse.jetty:jetty-servlet:11.0.26", folder)
            maven.download(f"org.apache.iceberg:iceberg-core:{_ICEBERG}:jar:tests", folder)
            maven.download(f"org.apache.iceberg:iceberg-aws-bundle:{_ICEBERG}", folder)

        jars = [cached("rest-catalog", _ICEBERG, "Installing the REST catalog", download) / "*"]
        for name in ("postgresql", "hadoop-client"):
            jars += flink_connectors().glob(f"lib/{name}*.jar")
        self.start(
            *(
                "rest",
                java(versions.FLINK_JAVA),
                "-Xmx400m",
                "-classpath",
                ":".join(map(str, jars)),
            ),
            *(Path(__file__).with_name("RestCatalog.java"), self.ports["rest"]),
            *(f"jdbc:{self.database('rest')}", "s3://own-bucket/rest", self.url("s3")),
            TOKEN=self.token,
        )
        self.wait_for_port("rest")

    def _run(self, *command, **env):
        result = subprocess.run(
            command, cwd=self.folder, env=self.env | env, capture_output=True, text=True
        )
        assert result.returncode == 0, (result.stdout + result.stderr)[-4000:]


def configure_as_the_image_does(conf, ours, properties):
    """docker/flink.Dockerfile appends our settings, and Flink's entrypoint rewrites the file."""
    with (conf / "config.yaml").open("a") as config:
        config.write(ours)
    flink = stock_flink()
    script = ["bash", flink / "bin/config-parser-utils.sh", conf, flink / "bin", flink / "lib"]
    env = {**os.environ, "JAVA_HOME": str(java_home(versions.FLINK_JAVA))}
    for settings in ({"blob.server.port": 0}, properties):
        flags = [f"-D{key}={value}" for key, value in settings.items()]
        subprocess.run([*script, *flags], env=env, check=True, capture_output=True)


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line.strip()}\n" for line in text.splitlines()))


def _link(source, target):
    """Jars are shared to save the disk. Whatever may be edited is copied."""
    if str(source).endswith(".jar"):
        with suppress(OSError):
            return os.link(source, target)
    return shutil.copy2(source, target)
