"""Creates or upgrades Superset's database and its one user, and imports the dashboard.

Superset's own Python runs this, with the ZIP file and the user's name as arguments. Its commands
would take the password as an argument, and keep an old address of Trino.
"""

import os
import sys
from pathlib import Path
from zipfile import ZipFile

from flask_migrate import upgrade
from superset.app import create_app


def set_up(archive: str, name: str) -> None:
    # These can be imported only once there is an application.
    from superset import appbuilder, db, security_manager
    from superset.commands.importers.v1.assets import ImportAssetsCommand
    from superset.commands.importers.v1.utils import get_contents_from_bundle
    from superset.utils.core import override_user

    upgrade()
    appbuilder.add_permissions(update_perms=True)
    security_manager.sync_role_definitions()
    if not security_manager.find_user(name):
        password = Path(os.environ["SUPERSET_HOME"], "password").read_text(encoding="utf-8")
        role = security_manager.find_role("Admin")
        security_manager.add_user(name, "Hexlake", name, f"{name}@localhost", role, password)
    db.session.commit()
    with ZipFile(archive) as bundle, override_user(security_manager.find_user(name)):
        contents = get_contents_from_bundle(bundle)
        contents["metadata.yaml"] = contents["metadata.yaml"].replace("Dashboard", "assets")
        ImportAssetsCommand(contents).run()


with create_app().app_context():
    set_up(*sys.argv[1:])
