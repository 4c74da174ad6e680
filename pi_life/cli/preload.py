"""Loads now what would otherwise be loaded after root is given up, and be out of reach by then."""

import importlib
import os
from pathlib import Path

import numpy as np
from PIL import Image

from pi_life.settings.model import RemoteSettings
from pi_life.system.account import as_owner_of

_ALWAYS = ("astral.sun", "encodings.idna", "encodings.utf_8_sig", "numpy.ma", "traceback")


def preload_if_out_of_reach(remotes: RemoteSettings, state_folder: Path) -> None:
    """Only then, since it holds the first frame up."""
    with as_owner_of(state_folder):
        files = (os.__file__, np.__file__, __file__)
        if all(os.access(file, os.R_OK, effective_ids=True) for file in files):
            return
    modules = list(_ALWAYS)
    if remotes.web:
        modules += ["pi_life.remote.web", "concurrent.futures.thread"]
        Image.preinit()
    if remotes.mqtt_host:
        modules.append("pi_life.remote.mqtt")
    for module in modules:
        importlib.import_module(module)
