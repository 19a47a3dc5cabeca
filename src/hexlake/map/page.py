"""Puts the data, our script and Leaflet into one HTML file."""

import json
import re
import zipfile
from pathlib import Path
from typing import Any

from hexlake.services.install import versions
from hexlake.services.install.maven import Maven

_HERE = Path(__file__).parent


def render_page(payload: dict[str, Any]) -> str:
    with zipfile.ZipFile(Maven().cached_jar(versions.LEAFLET)) as jar:
        files = {Path(name).name: name for name in jar.namelist() if "/dist/" in name}
        script, style = (jar.read(files[name]).decode() for name in ("leaflet.js", "leaflet.css"))
    parts = {
        "style": style + _own("page.css"),
        "leaflet": re.sub(r"//# sourceMappingURL=.*", "", script),
        # No text of a user's can then end the element, or open a comment in it.
        "data": json.dumps(payload, separators=(",", ":")).replace("<", "\\u003c"),
        "script": "\n".join(map(_own, ("data.js", "colours.js", "details.js", "page.js"))),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda match: parts[match[1]], _own("page.html"))


def _own(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")
