"""What a project folder's files were when `init` copied them, to tell edited ones from old ones."""

import hashlib
from pathlib import Path

from hexlake.base.files import read_json

ORIGIN_FILE = ".hexlake-origin.json"


def copied_hashes(folder: Path) -> dict[str, str]:
    """By name, the hash of each file as it was packaged. Empty where `init` made no copy."""
    return dict(read_json(folder / ORIGIN_FILE).get("sha256", {}))


def file_hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
