"""Keeps each schema's last good policy in the bucket, where Flink's workers read it."""

import json
from datetime import timedelta
from pathlib import Path

from hexlake.base.console import warn
from hexlake.base.errors import HexlakeError
from hexlake.base.files import locked, read_json, write_json
from hexlake.clients.s3 import Storage
from hexlake.config.namespaces import NAMESPACES_FILE, Policy, parse_policy
from hexlake.config.project import Project
from hexlake.services.home import Home


def policy_key(schema: str) -> str:
    return f"namespaces/{schema}/policy.json"


def followed_folders(home: Home) -> dict[str, Path]:
    """By schema, the project folder that last wrote to it."""
    return {schema: Path(folder) for schema, folder in read_json(_notes(home)).items()}


def adopt(project: Project, storage: Storage) -> None:
    """Publishes the project's policy, and has the watcher follow its edits from now on."""
    home, schema = Home(project.home), project.settings.schema
    with locked(home.lock("namespaces"), "another command that is publishing namespaces"):
        write_json(_notes(home), read_json(_notes(home)) | {schema: str(project.folder)})
    try:
        text = project.read(NAMESPACES_FILE)
        parse_policy(text)
    except HexlakeError as error:
        if _last_good(storage, schema) is None:
            raise
        warn(f"{error} The last good one stays.")
    else:
        publish(storage, schema, text)


def publish(storage: Storage, schema: str, text: str) -> None:
    policy = parse_policy(text)
    limits = {prefix: policy.namespaces[name].accept_back for prefix, name in policy.prefixes()}
    content = {
        "accept_back_ms": {
            prefix: None if limit is None else limit // timedelta(milliseconds=1)
            for prefix, limit in limits.items()
        },
        "blocked": policy.blocked,
        "file": text,
    }
    storage.put(policy_key(schema), json.dumps(content).encode())


def in_force(project: Project, storage: Storage) -> tuple[Policy, str | None]:
    """The project's policy; or the last good one, and what is wrong with the project's."""
    try:
        return parse_policy(project.read(NAMESPACES_FILE)), None
    except HexlakeError as error:
        text = _last_good(storage, project.settings.schema)
        return parse_policy(text) if text else Policy(), f"{error} The last good one stays."


def _last_good(storage: Storage, schema: str) -> str | None:
    content = storage.find(policy_key(schema))
    return None if content is None else str(json.loads(content)["file"])


def _notes(home: Home) -> Path:
    return home.path / "namespaces.json"
