"""This module words the shell commands that messages suggest, so they work on this machine."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from pi_life.system.files import state_folder

SERVICE_UNIT = "/etc/systemd/system/pi-life.service"
_SERVICE_STATE_FOLDER = Path("/var/lib/pi-life")
_FOLDER_VARIABLES = ("CONFIGURATION_DIRECTORY", "STATE_DIRECTORY")


def as_typed(arguments: str) -> str:
    """Return the shell command that runs pi-life with these arguments on the same saved wall."""
    if state_folder() == _SERVICE_STATE_FOLDER:
        return f"sudo pi-life {arguments}"
    program = [sys.executable, "-m", "pi_life"]
    if Path(sys.argv[0]).name == "pi-life":
        program = ["pi-life" if shutil.which("pi-life") == sys.argv[0] else sys.argv[0]]
    folders = [f"{v}={shlex.quote(os.environ[v])}" for v in _FOLDER_VARIABLES if os.environ.get(v)]
    sudo = ["sudo"] if os.environ.get("SUDO_USER") else []
    return " ".join([*sudo, *folders, shlex.join(program), arguments])
