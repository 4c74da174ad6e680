"""This module gives up root once the LED panel is set up. On Windows it avoids Unix imports."""

import contextlib
import ctypes
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from pi_life.errors import DeviceError, SettingError, printable
from pi_life.system.files import nearest_existing

if TYPE_CHECKING:
    from pwd import struct_passwd

_CAPABILITY_VERSION = 0x20080522


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def adopt_sudo_home() -> None:
    """Under sudo, use the config and the saved wall of the user who ran sudo."""
    user = os.environ.get("SUDO_USER")
    if user and is_root() and os.path.expanduser("~") == os.path.expanduser("~root"):
        os.environ["HOME"] = os.path.expanduser(f"~{user}")


@contextlib.contextmanager
def as_owner_of(folder: Path) -> Iterator[None]:
    """Switch from root to a folder's owner for the `with` block, to access the files in it."""
    # The systemd service runs as root, but without root's right to read other users' files.
    owner = nearest_existing(folder).stat()
    if not is_root() or owner.st_uid == 0:
        yield
        return
    group_before = os.getegid()
    os.setegid(owner.st_gid)
    os.seteuid(owner.st_uid)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(group_before)


def user_and_group(
    state_folder: Path, user_name: str | None, group_name: str | None
) -> tuple["struct_passwd", int]:
    """Return the user and group to run as: those named, or else the save folder's owner's."""
    import pwd

    owner = nearest_existing(state_folder).stat()
    name = user_name or str(owner.st_uid)
    try:
        user = pwd.getpwuid(int(name)) if name.isdecimal() else pwd.getpwnam(name)
    except KeyError:
        if user_name:
            raise SettingError("led_drop_priv_user", "there is no such user.") from None
        user = pwd.struct_passwd(("", "", owner.st_uid, owner.st_gid, "", "", ""))
    return user, _group(group_name) if group_name else user.pw_gid


def drop_root(state_folder: Path, user_name: str | None, group_name: str | None) -> None:
    """Give up root for good, becoming the named user or else the owner of the save folder."""
    is_roots = nearest_existing(state_folder).stat().st_uid == 0
    if not is_root() or (is_roots and not user_name and not group_name):
        return
    user, group = user_and_group(state_folder, user_name, group_name)
    if user.pw_uid != 0:
        try:
            os.initgroups(user.pw_name, group)
            os.setgid(group)
            os.setuid(user.pw_uid)
        except OSError as error:
            raise DeviceError(f"Cannot become user {user.pw_name}: {error.strerror}.") from None
        _clear_capabilities()


def _clear_capabilities() -> None:
    """Clear the inheritable capabilities, which newer systemd sets and setuid leaves alone."""
    if capset := getattr(ctypes.CDLL(None), "capset", None):
        capset((ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)())


def _group(name: str) -> int:
    import grp

    try:
        return (grp.getgrgid(int(name)) if name.isdecimal() else grp.getgrnam(name)).gr_gid
    except KeyError:
        raise SettingError("led_drop_priv_group", f"there is no '{printable(name)}'.") from None
