"""The settings of the Superset that `hexlake dashboard` runs."""

import os
from pathlib import Path

from superset.config import TALISMAN_CONFIG

_FOLDER = Path(os.environ["SUPERSET_HOME"])

SECRET_KEY = (_FOLDER / "secret-key").read_text(encoding="utf-8")

# A browser shares cookies among the ports of a host, and each schema has its own Superset.
SESSION_COOKIE_NAME = f"superset_{_FOLDER.name}"

# Superset's pages would otherwise load a picture that tells its makers of each visit.
TALISMAN_CONFIG["content_security_policy"]["img-src"] = ["'self'", "blob:", "data:"]
