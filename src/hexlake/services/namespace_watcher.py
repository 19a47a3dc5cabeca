"""A service that publishes each edit of the namespaces, so that a running stream follows it."""

import json
import logging
import os
import sys
import time
from dataclasses import asdict
from pathlib import Path

import hexlake
from hexlake.base.errors import HexlakeError
from hexlake.clients.s3 import Bucket, Storage
from hexlake.config.namespaces import NAMESPACES_FILE, parse_policy
from hexlake.config.project import Project
from hexlake.config.settings import Settings
from hexlake.services.home import Home
from hexlake.services.namespace_policy import followed_folders, publish
from hexlake.services.service import Launch, Service

WATCHER = "namespaces"

_SECONDS_BETWEEN_LOOKS = 2

_log = logging.getLogger("namespaces")


class NamespaceWatcher(Service):
    group = "kafka"

    def install(self) -> None:
        """It is part of this program."""

    def launch(self) -> Launch:
        return Launch(
            [sys.executable, "-P", "-m", __name__],
            env={
                "HEXLAKE_HOME": str(self.home.path),
                "PYTHONPATH": str(Path(hexlake.__file__).parents[1]),
                "HEXLAKE_BUCKET": json.dumps(asdict(self.credentials.bucket())),
                **self.credentials.s3_environment(),
            },
        )

    def is_healthy(self) -> bool:
        return True


class Watcher:
    def __init__(self, home: Home, bucket: Bucket) -> None:
        self._home = home
        self._bucket = bucket
        self._seen: dict[str, str] = {}
        self._handled: dict[str, str] = {}
        self._problems: dict[str, str] = {}

    def look(self) -> None:
        for schema, folder in followed_folders(self._home).items():
            try:
                self._follow(schema, folder)
            except (HexlakeError, OSError) as error:
                if self._problems.get(schema) != str(error):
                    _log.warning("%s: %s The last good namespaces stay.", schema, error)
                self._problems[schema] = str(error)

    def _follow(self, schema: str, folder: Path) -> None:
        # Without its folder, a project would seem to have the packaged file.
        if not folder.is_dir():
            return
        text = Project(folder, Settings()).read(NAMESPACES_FILE)
        # Only what two looks agree on, because an editor may be halfway through saving.
        is_steady, self._seen[schema] = self._seen.get(schema) == text, text
        if is_steady and self._handled.get(schema) != text:
            parse_policy(text)
            publish(Storage(self._bucket), schema, text)
            self._handled[schema] = text
            self._problems.pop(schema, None)
            _log.info("%s: published the namespaces of %s", schema, folder)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    home = Home(Path(os.environ["HEXLAKE_HOME"]))
    watcher = Watcher(home, Bucket(**json.loads(os.environ["HEXLAKE_BUCKET"])))
    while True:
        watcher.look()
        time.sleep(_SECONDS_BETWEEN_LOOKS)
