"""Puts the data, our script and Leaflet into one HTML file."""

import json
import re
import zipfile
from pathlib import Path
from typing import Any

from hexlake.services.install import versions
from hexlake.services.install.maven import Maven

_WEB = Path(__file__).with_name("web")

# They share one scope, and each uses only those before it as it loads.
_SCRIPTS = (
    *("texts", "timeline", "feature", "file_source", "counted_values", "live_source"),
    *("colours", "hexagons", "ranking", "details", "choices", "screen", "page"),
)


def render_page(payload: dict[str, Any] | None) -> str:
    """Without a payload, the page asks the server that it came from."""
    with zipfile.ZipFile(Maven().cached_jar(versions.LEAFLET)) as jar:
        files = {Path(name).name: name for name in jar.namelist() if "/dist/" in name}
        script, style = (jar.read(files[name]).decode() for name in ("leaflet.js", "leaflet.css"))
    parts = {
        "style": style + _own("page.css"),
        "leaflet": re.sub(r"//# sourceMappingURL=.*", "", script),
        # No text of a user's can then end the element, or open a comment in it.
        "data": json.dumps(payload, separators=(",", ":")).replace("<", "\\u003c"),
        "script": "\n".join(_own(f"{name}.js") for name in _SCRIPTS),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda match: parts[match[1]], _own("page.html"))


def _own(name: str) -> str:
    return (_WEB / name).read_text(encoding="utf-8")
