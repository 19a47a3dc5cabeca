"""Apicurio's schema registry, behind a front that asks for a certificate and a password."""

import base64
import json
import ssl
import tarfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import httpx
from confluent_kafka.schema_registry import SchemaRegistryClient

from hexlake.services.install import versions
from hexlake.services.install.cache import cached
from hexlake.services.install.java import java
from hexlake.services.install.maven import Maven
from support.cluster import OwnCluster

_ARCHIVE = "io.apicurio:apicurio-registry-app:3.3.3:tar.gz:all"
_CONFLUENTS_INTERFACE = "/apis/ccompat/v7"


class Front(ThreadingHTTPServer):
    def __init__(self, cluster):
        super().__init__(("127.0.0.1", 0), _Forwarding)
        self.cluster, self.is_down = cluster, False
        #: By Protobuf source. Confluent's interface gives these, whereas Apicurio garbles them.
        self.descriptors = {}
        self.behind = cluster.url("registry") + _CONFLUENTS_INTERFACE
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=cluster.folder / "ca.pem")
        tls.load_cert_chain(cluster.folder / "server.pem")
        tls.verify_mode = ssl.CERT_REQUIRED
        self.socket = tls.wrap_socket(self.socket, server_side=True)

    def client(self):
        """For serialisers, which an outage of the front spares."""
        return SchemaRegistryClient({"url": self.behind})

    def settings(self):
        folder = self.cluster.folder
        (folder / "password").write_text(self.cluster.password)
        return f"""
            [schema_registry]
            url = "https://127.0.0.1:{self.server_port}"
            user = "owner"
            password = "file:{folder / "password"}"
            ca_file = "{folder / "ca.pem"}"
            certificate_file = "{folder / "ca.pem"}"
            key = "file:{folder / "key"}"
            """


class _Forwarding(BaseHTTPRequestHandler):
    def do_GET(self):
        login = base64.b64encode(f"owner:{self.server.cluster.password}".encode()).decode()
        if self.headers["Authorization"] != f"Basic {login}":
            self.send_error(401)
        elif self.server.is_down:
            self.send_error(503)
        else:
            path = self.path.removesuffix("?format=serialized")
            answer = httpx.get(self.server.behind + path, trust_env=False)
            body = answer.json()
            if self.path != path:
                descriptor = self.server.descriptors[body["schema"]]
                body["schema"] = base64.b64encode(descriptor).decode()
            content = json.dumps(body).encode()
            self.send_response(answer.status_code)
            self.send_header("Content-Type", answer.headers["Content-Type"])
            self.send_header("Content-Length", len(content))
            self.end_headers()
            self.wfile.write(content)


def _install(folder):
    Maven().download(_ARCHIVE, folder)
    [path] = folder.iterdir()
    with tarfile.open(path) as archive:
        archive.extractall(folder)
    path.unlink()


@contextmanager
def running_registry(folder):
    cluster = OwnCluster(folder)
    cluster.start(
        *("registry", java(versions.TRINO_JAVA), "-Xmx400m", "-XX:TieredStopAtLevel=1"),
        *(f"-Dquarkus.{name}.host=127.0.0.1" for name in ("http", "management")),
        f"-Dquarkus.http.port={cluster.ports['registry']}",
        f"-Dquarkus.management.port={cluster.ports['registry-health']}",
        "-jar",
        cached("registry", _ARCHIVE, "Installing the registry", _install) / "quarkus-run.jar",
    )
    try:
        cluster.wait_for(lambda: cluster.get("registry", f"{_CONFLUENTS_INTERFACE}/subjects") == [])
        with Front(cluster) as front:
            Thread(target=front.serve_forever, daemon=True).start()
            yield front
            front.shutdown()
    finally:
        cluster.kill("registry")
