"""The dashboard of a schema, as the ZIP file that Superset imports."""

import re
import uuid
import zipfile
from io import BytesIO
from urllib.parse import urlsplit

from hexlake.config.endpoints import CATALOG, READER
from hexlake.config.project import PACKAGED
from hexlake.lake.schema import Schema

_FOLDER = PACKAGED / "service-config/superset/dashboard"
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")

# Superset asks for the password when it imports this in its place.
_MASKED_PASSWORD = "X" * 10

#: The dbt models that its charts read, and one for the user's own.
MARTS = ("recent_totals", "latest_hexagons", "hot_spots", "pipeline_health", "cell_balance")


def needs_password(schema: Schema) -> bool:
    own = schema.project.settings.trino
    return bool(own.url and own.password)


def bundle(schema: Schema) -> bytes:
    """Each schema gets ids of its own, so that one Superset can have several."""
    url = urlsplit(schema.stack.endpoints.url("trino"))
    login = f"{READER}:{_MASKED_PASSWORD}" if needs_password(schema) else READER
    port = "" if url.port else f":{443 if url.scheme == 'https' else 80}"
    values = {
        "schema": schema.name,
        "uri": f"trino://{login}@{url.netloc}{port}/{CATALOG}",
        "http_scheme": url.scheme,
    }
    content = BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in sorted(_FOLDER.rglob("*.yaml")):
            text = schema.project.render(str(path.relative_to(PACKAGED)), values)
            own = _UUID.sub(lambda found: str(uuid.uuid5(uuid.UUID(found[0]), schema.name)), text)
            # Without a date, so that the same dashboard gives the same bytes.
            archive.writestr(zipfile.ZipInfo(str(path.relative_to(_FOLDER.parent))), own)
    return content.getvalue()
