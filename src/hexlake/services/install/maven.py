"""Maven, for downloads by coordinate and for building our jars."""

import os
import shutil
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from hexlake.base.files import locked
from hexlake.services.install import versions
from hexlake.services.install.cache import cached, conda_environment
from hexlake.services.install.java import java_home
from hexlake.services.install.tools import cache_folder, run_tool

_DEPENDENCY_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"
_POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>io.hexlake</groupId><artifactId>download</artifactId><version>1</version>
<dependencies><dependency>
<groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>
</dependency></dependencies></project>"""

# conda's JDK ignores the system's certificates, which a company proxy needs.
_SYSTEM_TRUST_STORES = (Path("/etc/ssl/certs/java/cacerts"), Path("/etc/pki/java/cacerts"))


class Maven:
    """Creating one installs Maven and a JDK, if the machine lacks them."""

    def __init__(self) -> None:
        self._program = shutil.which("mvn") or str(
            conda_environment("maven", [versions.MAVEN_PACKAGE], "Installing Maven") / "bin/mvn"
        )
        stores = [f"-Djavax.net.ssl.trustStore={s}" for s in _SYSTEM_TRUST_STORES if s.is_file()]
        options = ["-XX:TieredStopAtLevel=1", *stores[:1], os.environ.get("MAVEN_OPTS", "")]
        self.env = {
            # Only the newer JDK can read Trino's classes. Flink's jars are compiled for the older.
            "JAVA_HOME": str(java_home(versions.TRINO_JAVA)),
            "MAVEN_OPTS": " ".join(options),
        }

    def command(self, arguments: Sequence[str]) -> list[str]:
        repository = f"-Dmaven.repo.local={cache_folder() / 'maven-repository'}"
        return [self._program, "--batch-mode", "--no-transfer-progress", repository, *arguments]

    def run(self, arguments: Sequence[str], purpose: str, cwd: Path) -> None:
        # --update-snapshots also retries what an earlier run failed to find.
        command = self.command(["--quiet", "--update-snapshots", *arguments])
        with locked(cache_folder() / "maven-repository.lock", "another command that runs Maven"):
            run_tool(command, purpose, cwd=cwd, env=self.env)

    def download(self, coordinate: str, folder: Path) -> None:
        """Puts one artifact, without its dependencies, into a folder."""
        folder.mkdir(parents=True, exist_ok=True)
        arguments = [f"-Dartifact={coordinate}", f"-DoutputDirectory={folder}"]
        self.run([f"{_DEPENDENCY_PLUGIN}:copy", *arguments], f"download {coordinate}", folder)

    def cached_jar(self, coordinate: str) -> Path:
        name = coordinate.split(":")[1]
        folder = cached(name, coordinate, f"Installing {name}", partial(self.download, coordinate))
        return next(folder.glob("*.jar"))

    def download_with_dependencies(self, coordinate: str, folder: Path) -> None:
        group, artifact, version = coordinate.split(":")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "pom.xml").write_text(_POM.format(group, artifact, version))
        arguments = ["-DincludeScope=runtime", "-DoutputDirectory=."]
        goal = f"{_DEPENDENCY_PLUGIN}:copy-dependencies"
        self.run([goal, *arguments], f"download {coordinate}", folder)


if __name__ == "__main__":
    # The Makefile runs Maven this way, to get the same JDK and downloads as the program.
    maven = Maven()
    line = maven.command(sys.argv[1:])
    os.execve(line[0], line, {**os.environ, **maven.env})
